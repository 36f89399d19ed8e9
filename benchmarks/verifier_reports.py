"""Plants errors in correct reports that training never saw, and counts what is flagged by whom."""

import json
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import e2e_data
import verifier_errors as errors
from command_line import options
from stand_ins import simulated_examples

from sitrep.example import Example
from sitrep.options import overlaid
from sitrep.text.sentences import split_sentences
from sitrep.training.job import Job
from sitrep.verifier.fit import fit
from sitrep.verifier.settings import PRESETS, VerifierSettings
from sitrep.verifier.statement import Answer, Statement
from sitrep.verifier.verifier import Verifier
from sitrep.writer.bearings import learn_bearings
from sitrep.writer.corpus import find_all_mentions
from sitrep.writer.guard import Guard
from sitrep.writer.report import Report


def load(name, shared, on_dev):
    """Train, dev and the examples to plant errors in. Each seed has its own exercises."""
    if name == "synthetic":
        judged = simulated_examples(1500, 2 if on_dev else 3)
        return simulated_examples(1300), simulated_examples(190, 1), judged
    dev = e2e_data.load(shared, "dev")
    return e2e_data.load(shared, "train"), dev, dev if on_dev else e2e_data.load(shared, "test")


def true_sentences(examples):
    true = (Answer("supported").dumps(),)
    return [
        Example(Statement(sentence, table=example.input), true)
        for example in examples
        for text in example.references
        for sentence in split_sentences(text)
    ]


def learn_guard(train):
    bearings = learn_bearings((one.input, text) for one in train for text in one.references)
    return Guard.learn([r for own in find_all_mentions(train, bearings) for r in own], bearings)


def flagged(title, reports, guard, verifier):
    """Percentages. A report of a type that the verifier has not learned is not flagged by it."""
    tables, texts = zip(*reports, strict=True)
    checks = verifier.check_reports(tables, texts)
    by_guard = [bool(guard.check(Report(text), table).flags) for table, text in reports]
    by_verifier = [any(check.label == "refuted" for check in own) for own in checks]
    unjudged = [any(check.label == "not_enough_info" for check in own) for own in checks]
    columns = by_guard, by_verifier, list(map(max, by_guard, by_verifier)), unjudged
    shares = " | ".join(f"{100 * sum(column) / len(reports):.1f}" for column in columns)
    print(f"| {title} | {len(reports)} | {shares} |", flush=True)


def main():
    parser = options(__doc__)
    parser.add_argument("name", choices=("synthetic", "e2e"))
    parser.add_argument("--preset", choices=PRESETS, default="tiny")
    parser.add_argument("--settings", type=json.loads, default={}, help="changes, as JSON")
    parser.add_argument("--each", type=int, default=400, help="reports for each kind of error")
    parser.add_argument("--on-dev", action="store_true", help="plant in other reports than test")
    arguments = parser.parse_args()
    train, dev, test = load(arguments.name, arguments.shared, arguments.on_dev)
    settings = VerifierSettings(**overlaid(PRESETS[arguments.preset], arguments.settings))
    guard, random = learn_guard(train), Random(0)
    reports = [(one.input, text) for one in test for text in one.references]
    others = defaultdict(list)
    for one in train:
        others[one.input.report_type].append(one.input)
    others = {name: random.sample(own, min(len(own), 200)) for name, own in others.items()}
    with TemporaryDirectory() as folder:
        started = time.process_time()
        fit(true_sentences(train), true_sentences(dev), None, Path(folder), settings, Job())
        print(f"Trained in {time.process_time() - started:.0f} CPU seconds")
        verifier = Verifier.load(folder)
        print("| Kind | Reports | Guard | Verifier | Either | Not judged |")
        flagged("correct", reports, guard, verifier)
        for kind, plant in (errors.E2E if arguments.name == "e2e" else errors.SYNTHETIC).items():
            planted = []
            for table, text in random.sample(reports, len(reports)):
                case = errors.Case(table, text, others.get(table.report_type, ()), random)
                if len(planted) < arguments.each and (false := plant(case)):
                    planted.append((table, false))
            flagged(kind, planted, guard, verifier)


if __name__ == "__main__":
    main()
