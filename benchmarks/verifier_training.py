"""What `sitrep run` adds to the entailment model: each method of one stored model, side by side.

With `--labelled N` it learns people's claims. Without, it learns generated claims alone, and the
documents are only those that the test is about.
"""

import json
from dataclasses import asdict, replace
from pathlib import Path

import verifier_data as data
from command_line import options, query, sitrep
from verifier_command import load, report, sample, with_documents

from sitrep import Verifier
from sitrep.search.index import Index
from sitrep.verifier.card import Card

NO_GENERATED = "claims.per_document = 0\n"
# `auto` would train nothing without people's claims.
ONLY_GENERATED = 'verifier.method = "xh"\n'


def write_claims(claims, count, path):
    """Dev has the 50 that training on top needs, and the gate only a few."""
    rest, dev = data.cut(claims, 60)
    rest, gate = data.cut(rest, 20)
    parts = {"train": sample(rest, count), "dev": dev, "test": gate}
    rows = (
        {"claim": one.text, "evidence": "\n".join(one.evidence), "split": split}
        | {name: getattr(one, name) for name in ("claim_id", "label", "doc_id")}
        for split, own in parts.items()
        for one in own
    )
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return path


def main():
    parser = options(__doc__)
    parser.add_argument("name", choices=("klue", "boolq", "fm2"))
    parser.add_argument("--work", type=Path, required=True, help="keeps the workspace")
    parser.add_argument("--labelled", type=int, help="claims by people to train on")
    parser.add_argument("--claims", type=int, help="judge only a sample of this size")
    given = parser.parse_args()
    documents, train, test = load(given.name, given.shared)
    claims, home = sample(test, given.claims), given.work
    if not home.exists():
        if given.labelled:
            with_documents(home, documents, NO_GENERATED)
            path = write_claims(train, given.labelled, home / "labelled.jsonl")
            sitrep(home, "ingest", "--kind", "claims", path)
        else:
            named = {claim.doc_id for claim in test}
            with_documents(home, [d for d in documents if d.doc_id in named], ONLY_GENERATED)
        sitrep(home, "run", "--only", "verifier", "--minutes", 60)
    print(*query(home, "SELECT decision, reason FROM releases"))
    (trained,) = query(home, "SELECT model_id, steps, seconds FROM models WHERE steps > 0")
    folder = home / "artifacts/models" / trained["model_id"]
    card, index = Card.load(folder), Index.load(next(home.glob("artifacts/indexes/*")))
    print(trained, "serves", card.claims.tuning.method, "; dev:", card.claims.tuning.accuracies)
    for method in card.claims.tuning.calibrations:
        chosen = replace(card.claims, tuning=replace(card.claims.tuning, method=method))
        verdicts = Verifier(folder, replace(card, claims=chosen), index).verify(claims)
        print(f"\n{method}")
        report(claims, list(map(asdict, verdicts)))


if __name__ == "__main__":
    main()
