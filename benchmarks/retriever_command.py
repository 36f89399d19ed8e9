"""What `sitrep search` gives with the cpu preset, on documents alone, before and after `pull`."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from command_line import options, records, sitrep
from retriever_data import klue, korquad, scifact
from retriever_quality import bigrams, peer, stems

from sitrep.metrics.metric import ratio
from sitrep.metrics.uncertainty import margin
from sitrep.retriever.problem import ndcg

SETS = {"klue": (klue, bigrams), "korquad": (korquad, bigrams), "scifact": (scifact, stems)}


def searched(home, examples):
    found = records(home, "search", home / "asked.txt", "--top", 10)
    return np.array(
        [ndcg(f["doc_ids"], e.references) for f, e in zip(found, examples, strict=True)]
    )


def main():
    parser = options(__doc__)
    parser.add_argument("name", choices=SETS)
    given = parser.parse_args()
    load, tokenize = SETS[given.name]
    data = load(given.shared)
    with TemporaryDirectory() as folder:
        home = Path(folder)
        lines = (json.dumps(vars(one), ensure_ascii=False) for one in data.documents)
        (home / "documents.jsonl").write_text("\n".join(lines), encoding="utf-8")
        asked = (" ".join(example.input.split()) for example in data.test)
        (home / "asked.txt").write_text("\n".join(asked), encoding="utf-8")
        sitrep(home, "init", "--preset", "cpu")
        sitrep(home, "ingest", "--kind", "documents", home / "documents.jsonl")
        before = searched(home, data.test)
        sitrep(home, "pull")
        ours = searched(home, data.test)
    print(f"nDCG@10 {100 * ours.mean():.2f} on {len(ours)} questions")
    for name, theirs in (("without pull", before), ("bm25s", peer(data, tokenize))):
        gains = np.stack([ours - theirs, np.ones_like(ours)], 1)
        spread = margin(ratio, gains, [example.group for example in data.test], 0.025)
        print(
            f"{name} {100 * theirs.mean():.2f}: gain {100 * gains[:, 0].mean():.2f} ± {spread:.2f}"
        )


if __name__ == "__main__":
    main()
