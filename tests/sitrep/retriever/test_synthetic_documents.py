import csv
import json

from sitrep.simulator.documents import simulate_documents
from sitrep.text.sentences import split_sentences


def simulated(folder, seed):
    paths = simulate_documents(folder, 30, seed)
    return {p.parent.name: list(csv.DictReader(p.read_text("utf-8").splitlines())) for p in paths}


def test_evidence_is_a_sentence_of_the_claims_document(tmp_path):
    rows = simulated(tmp_path, 0)
    sentences = {row["doc_id"]: split_sentences(row["text"]) for row in rows["documents"]}
    assert all(8 <= len(own) <= 15 for own in sentences.values())
    assert len({row["label"] for row in rows["claims"]}) == 3
    for row in rows["claims"]:
        evidence = json.loads(row["evidence"])
        assert set(evidence) <= set(sentences[row["doc_id"]])
        assert bool(evidence) == (row["label"] != "not_enough_info")


def test_a_seed_repeats_itself_and_shares_no_id_or_file_with_another(tmp_path):
    first, again, other = (simulated(tmp_path, seed) for seed in (1, 1, 2))
    assert first == again
    assert not {r["doc_id"] for r in first["documents"]} & {r["doc_id"] for r in other["documents"]}
    assert len(list(tmp_path.glob("*/synthetic-*.csv"))) == 8
