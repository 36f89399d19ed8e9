"""Trains the verifier on public claims and scores it: KLUE-NLI, KoBEST BoolQ or FM2.

A tuning set is cut from train. BoolQ goes on from the KLUE-NLI model in the same `--work` folder.
A model that is already there is scored without training.
"""

import json
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import verifier_data as data
from command_line import options

from sitrep.data.documents import LABELS
from sitrep.interface.options import overlaid
from sitrep.search.index import Index, build_index
from sitrep.training.job import Job
from sitrep.verifier.card import Card
from sitrep.verifier.claim_only import ClaimOnly
from sitrep.verifier.claims import ClaimChecker
from sitrep.verifier.evidence import Finder, best
from sitrep.verifier.examples import of_claim
from sitrep.verifier.fit import fit
from sitrep.verifier.problem import FactVerification, counts
from sitrep.verifier.settings import VerifierSettings
from sitrep.verifier.statement import Answer, Statement

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
KOREAN = {
    "method": "xh",
    "encoder": {"pretrained": MULTILINGUAL, "frozen_layers": 3},
    "evidence": {"least_share": 0.5},
    "graph": {"max_tokens": 128},
}
RECIPES = {
    "klue": KOREAN
    | {
        "distractors": 0.1,
        "unanswerable": 0.05,
        "pairs": {"steps": 800, "learning_rate": 1.5e-4, "checks": 2, "warmup_steps": 50},
        "graphs": {"steps": 50, "batch_size": 16, "checks": 1, "learning_rate": 4e-5},
    },
    "boolq": KOREAN
    | {
        "pairs_first": False,
        "graphs": {"steps": 30, "batch_size": 16, "checks": 1, "learning_rate": 6e-5},
        "most_dev_claims": 100,
    },
    "fm2": {
        "encoder": {"pretrained": "cross-encoder/ms-marco-MiniLM-L6-v2", "frozen_layers": 3},
        "evidence": {"candidates": 7},
        "graph": {"max_tokens": 96},
        "unanswerable": 0,
        "pairs": {"steps": 260, "batch_size": 16, "checks": 2, "warmup_steps": 20},
        "graphs": {"steps": 30, "checks": 1, "warmup_steps": 3},
        "selector": {"most_claims": 400, "exploration": 100, "schedule": {"steps": 500}},
    },
}


def load(name, shared):
    """Documents, and the claims of train, tuning and test."""
    if name == "fm2":
        documents, claims = data.fm2(shared)
        rest, test = data.cut(claims, 200)
        return documents, *data.cut(rest, 60), test
    reader = getattr(data, name)
    (documents, train), (more, test) = reader(shared, "train"), reader(shared, "dev")
    return list(dict.fromkeys(documents + more)), *data.cut(train, 300), test


def report(title, claims, odds, evidence):
    """Two-way accuracy takes the likelier of supported and refuted, on claims that are either."""
    labels = np.array([LABELS.index(claim.label) for claim in claims])
    right, either = odds.argmax(1) == labels, labels < 2
    rows = [
        counts(Answer(claim.label, claim.evidence), Answer(LABELS[row.argmax()], tuple(texts)))
        for claim, row, texts in zip(claims, odds, evidence, strict=True)
    ]
    bins = np.minimum((odds.max(1) * 10).astype(int), 9)
    figures = {
        "two-way": 100 * (odds[:, :2].argmax(1) == labels)[either].mean(),
        "two-way, abstaining is wrong": 100 * right[either].mean(),
        "three-way": 100 * right.mean(),
        "calibration error": 100 * abs(np.bincount(bins, odds.max(1) - right)).sum() / len(right),
    }
    for metric in FactVerification().metrics:
        if metric.name.startswith(("evidence", "fever")):
            figures[metric.name] = metric.formula(np.sum([row[metric.name] for row in rows], 0))
    figures["pieces"] = np.mean(list(map(len, evidence)))
    print(title, json.dumps({name: round(float(v), 1) for name, v in figures.items()}), flush=True)


def score(name, folder, index, claims):
    card = Card.load(folder)
    finder = Finder(Index.load(index), card.claims.tfidf, card.settings.evidence)
    checker = ClaimChecker(folder, card.claims, card.settings, finder)
    judge, tuning = checker.judge, card.claims.tuning
    asked = [Statement(claim.text) for claim in claims]
    guesses = ClaimOnly.load(folder).scores([claim.text for claim in claims])
    guesses = np.exp(guesses) / np.exp(guesses).sum(1, keepdims=True)
    report("claim only", claims, guesses, [()] * len(claims))
    print("tuning", tuning.method, tuning.accuracies, "margin", tuning.margin)

    def show(title, method, opinions):
        odds = np.tile([0.0, 0.0, 1.0], (len(claims), 1))  # where nothing relevant is found
        evidence = [()] * len(claims)
        for at, opinion in zip(judged, opinions, strict=True):
            odds[at] = tuning.calibrations[method](opinion.scores)
            evidence[at] = [piece.text for piece in opinion.evidence]
        report(title, claims, odds, evidence)

    ways = {"retrieved": list(map(finder.pieces, asked, finder.retrieve(asked)))}
    if name == "klue":
        told = (Statement(c.text, "", c.doc_id, c.evidence) for c in claims)
        ways["own document"] = [finder.pieces(statement, ()) for statement in told]
    for way, found in ways.items():
        judged = [at for at, pieces in enumerate(found) if pieces and judge.reader.fits(asked[at])]
        cases = [(asked[at], found[at]) for at in judged]
        opinions = judge(cases, "xh", None)
        show(f"XH, {way}", "xh", opinions)
        if way == "retrieved":
            top = [replace(o, evidence=best(c[1], 5)) for o, c in zip(opinions, cases, strict=True)]
            show("XH with the TF-IDF top 5 as its evidence", "xh", top)
        if judge.selector:
            chosen = judge.dqn(cases, judge.encode(cases), tuning.margin)
            show("DQN", "dqn", chosen)
            show("XH-DQN", "xh-dqn", judge.xh_dqn(cases, chosen))
            sizes = [len(opinion.evidence) for opinion in chosen]
            cut = [
                (claim, best(pieces, n)) for (claim, pieces), n in zip(cases, sizes, strict=True)
            ]
            read = [replace(o, evidence=c[1]) for o, c in zip(judge.xh(cut), cut, strict=True)]
            show("XH on TF-IDF cut to the DQN's size", "xh", read)


def main():
    parser = options(__doc__)
    parser.add_argument("name", choices=RECIPES)
    parser.add_argument("--work", type=Path, required=True, help="keeps the models and indexes")
    parser.add_argument("--settings", type=json.loads, default={}, help="changes, as JSON")
    parser.add_argument("--on-tuning-set", action="store_true", help="score that, and not test")
    arguments = parser.parse_args()
    name = arguments.name
    documents, train, dev, test = load(name, arguments.shared)
    print(len(documents), "documents;", len(train), len(dev), len(test), "claims")
    folder, index = arguments.work / name, arguments.work / f"{name}-index"
    shutil.rmtree(index, ignore_errors=True)
    build_index(documents, index)
    if not (folder / "verifier.json").exists():

        def log(at):
            if at.step % 50 == 0 or at.dev_loss:
                print(at, f"{time.process_time():.0f} CPU s", file=sys.stderr, flush=True)

        parent = arguments.work / "klue" if name == "boolq" else None
        job = Job(checkpoint=arguments.work / f"{name}.safetensors", parent=parent, on_progress=log)
        settings = VerifierSettings(**overlaid(RECIPES[name], arguments.settings))
        examples = ([one for claim in part for one in of_claim(claim)] for part in (train, dev))
        print(
            fit(*examples, {"index": index}, folder, settings, job),
            f"{time.process_time():.0f} CPU s",
        )
    score(name, folder, index, dev if arguments.on_tuning_set else test)


if __name__ == "__main__":
    main()
