"""What `sitrep verify` gives with the cpu preset, after `pull` and with documents alone."""

import csv
import json
from collections import Counter
from pathlib import Path
from random import Random

import verifier_data as data
from command_line import options, pulled_workspace, records, sitrep


def load(name, shared):
    """The documents, the claims of train, and those of test."""
    if name == "fm2":
        documents, claims = data.fm2(shared)
        return documents, *data.cut(claims, 200)
    reader = getattr(data, name)
    (documents, train), (more, test) = reader(shared, "train"), reader(shared, "dev")
    return list(dict.fromkeys(documents + more)), train, test


def with_documents(home, documents, settings=""):
    pulled_workspace(home, settings)
    lines = (json.dumps(vars(one), ensure_ascii=False) for one in documents)
    (home / "documents.jsonl").write_text("\n".join(lines), encoding="utf-8")
    sitrep(home, "ingest", "--kind", "documents", home / "documents.jsonl")


def sample(claims, count):
    return Random(0).sample(claims, min(len(claims), count or len(claims)))


def report(claims, verdicts):
    both = list(zip(claims, verdicts, strict=True))
    pairs = Counter((c.label, v["label"]) for c, v in both)
    either = ("supported", "refuted")

    def share(wanted, said, among_wanted, among_said):
        right = sum(pairs[both] for both in zip(wanted, said, strict=True))
        total = sum(n for (w, s), n in pairs.items() if w in among_wanted and s in among_said)
        return f"{100 * right / max(total, 1):.1f} ({right} of {total})"

    labels = (*either, "not_enough_info")
    leaning = [c.label == v["leaning"] for c, v in both if c.label in either]
    print("three-way:", share(labels, labels, labels, labels))
    print(f"two-way, by leaning: {100 * sum(leaning) / len(leaning):.1f}")
    print("two-way, abstaining is wrong:", share(either, either, either, labels))
    print("two-way, where it decides:", share(either, either, either, either))
    print("false claims called supported:", share(["refuted"], ["supported"], ["refuted"], labels))
    print("of those called supported, right:", share(either[:1], either[:1], labels, either[:1]))


def main():
    parser = options(__doc__)
    parser.add_argument("name", choices=("klue", "boolq", "fm2"))
    parser.add_argument("--work", type=Path, required=True, help="keeps the workspace")
    parser.add_argument("--claims", type=int, help="judge only a sample of this size")
    given = parser.parse_args()
    documents, _, test = load(given.name, given.shared)
    claims, home = sample(test, given.claims), given.work / given.name
    if not home.exists():
        with_documents(home, documents)
    with (home / "claims.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("claim_id", "claim"), *((c.claim_id, c.text) for c in claims)])
    verdicts = records(home, "verify", home / "claims.csv")
    (home / "verdicts.json").write_text(json.dumps(verdicts, ensure_ascii=False), encoding="utf-8")
    print(len(documents), "documents;", len(claims), "claims")
    report(claims, verdicts)


if __name__ == "__main__":
    main()
