"""Documents, queries, claims, edits, trees and summaries, from the inbox to their examples."""

import json
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from sitrep.data.documents import VARIED, Claim
from tests.workspaces import Home
from warehouse.datasets.claims import generate_due
from warehouse.datasets.examples import LOADERS, Lake
from warehouse.history import erasure
from warehouse.models.indexes import current_corpus, index_of
from warehouse.store.catalogue import Catalogue

TREE = (
    "1\t{0}\t{0}\tNOUN\tNNG\t_\t2\tnsubj\t_\t_\n2\t간다\t가+ㄴ다\tVERB\tVV+EF\t_\t0\troot\t_\t_\n\n"
)


def put_documents(home, numbers, name="documents/a.csv"):
    lines = [[f"d{n}", f"{n}호 진지에는 전차 {n + 3}대가 배치되어 있다."] for n in numbers]
    return home.put(name, lines, ["문서번호", "본문"])


def held(home, kind):
    lake = Lake(home.records, Catalogue(home.records))
    return list(LOADERS[kind].load(lake)), lake.notes


def test_text_and_markdown_files_are_documents_named_by_their_file(home):
    folder = home.path / "inbox/documents"
    (folder / "교범.md").write_text("# 전차 운용\n\n전차는 3명이 운용한다.\n", encoding="utf-8")
    (folder / "메모.txt").write_bytes("교량은 북쪽에 있다. 폭은 12m이다.\r\n".encode("cp949"))
    home.ingest()
    documents = {one.doc_id: one for one in current_corpus(home.records).documents()}
    assert documents["교범"].title == "전차 운용"
    assert documents["메모"].text == "교량은 북쪽에 있다. 폭은 12m이다."


def test_a_later_file_replaces_a_document_and_says_so(home):
    put_documents(home, range(3))
    home.ingest()
    home.put("documents/b.csv", [["d1", "철수했다."]], ["doc_id", "text"])
    home.ingest()
    corpus = current_corpus(home.records)
    assert [one.text for one in corpus.documents() if one.doc_id == "d1"] == ["철수했다."]
    assert (corpus.facts["size"], corpus.facts["superseded"]) == (3, 1)


def test_bad_claims_are_quarantined_with_their_cause(home):
    good = [{"claim_id": n, "claim": f"전차는 {n}대다.", "label": "SUPPORTS"} for n in range(12)]
    bad = [
        {"claim_id": "a", "question": "몇 대인가?"},
        {"claim_id": "b", "claim": "없다.", "label": "maybe"},
        {"claim_id": "c", "claim": "없다.", "evidence": [1]},
    ]
    (home.path / "inbox/claims/a.jsonl").write_text("\n".join(map(json.dumps, good + bad)))
    home.ingest()
    reasons = dict(home.sql("SELECT line, reason FROM quarantine"))
    assert "neither a claim" in reasons[13]
    assert "label is not one of" in reasons[14]
    assert "evidence is not a list" in reasons[15]
    assert len(held(home, "claims")[0]) == 12


def test_a_treebank_takes_its_split_from_its_name_and_loses_only_its_broken_trees(home):
    trees = "".join(TREE.format(f"부대{n}") for n in range(16))
    (home.path / "inbox/treebank/latest-train.conllu").write_text(trees + "1\t전차\n", "utf-8")
    (home.path / "inbox/treebank/ko_test.conllu").write_text(TREE.format("적"), "utf-8")
    home.ingest()
    assert home.sql("SELECT line FROM quarantine") == [(49,)]
    splits = dict(home.sql("SELECT split, count(*) FROM splits WHERE kind = 'treebank' GROUP BY 1"))
    assert splits == {"train": 14, "dev": 2, "test": 1}


def test_what_is_asked_about_a_document_shares_its_split(home):
    put_documents(home, range(40))
    questions = [[f"{n}호 진지의 {what}?", f"d{n}"] for n in range(41) for what in ("전차", "위치")]
    home.put("queries/a.csv", questions, ["question", "doc_id"])
    home.ingest()
    generate_due(home.records)
    examples, notes = held(home, "queries")
    parts = dict(
        home.sql("SELECT example_id, coalesce(half, split) FROM splits WHERE kind = 'documents'")
    )
    assert {one.example.slice for one in examples} == {"people", "generated"}
    assert all(one.part == parts[one.example.references[0]] for one in examples)
    assert 26 <= Counter(parts.values())["train"] <= 30
    assert notes == ["2 queries name a document that has not been ingested"]


def test_a_document_follows_the_split_that_its_claims_name(home):
    put_documents(home, range(30))
    lines = [[n, "전차가 있다.", "supported", f"d{n}", "test"] for n in range(20)]
    home.put("claims/a.csv", lines, ["claim_id", "claim", "label", "doc_id", "split"])
    home.ingest()
    splits = dict(home.sql("SELECT example_id, split FROM splits WHERE kind = 'documents'"))
    assert {splits[f"d{n}"] for n in range(20)} == {"test"}


@settings(max_examples=4)
@given(st.lists(st.integers(1, 60), min_size=2, max_size=3))
def test_new_pairs_never_move_old_ones_between_splits(tmp_path_factory, sizes):
    home, before = Home.new(tmp_path_factory.mktemp("edits")), {}
    for night in range(len(sizes)):
        lines = [[f"원문 {n}", f"수정 {n}"] for n in range(sum(sizes[: night + 1]))]
        home.put("edits/a.csv", lines, ["source", "target"])
        home.ingest()
        parts = {one.example.input.text: one.part for one in held(home, "edits")[0]}
        assert before.items() <= parts.items()
        assert abs(Counter(parts.values())["train"] - 0.7 * len(parts)) <= 1.5
        before = parts


def test_claims_are_generated_once_for_each_version_of_a_document(home):
    put_documents(home, range(4))
    home.ingest()
    assert generate_due(home.records).documents == 4
    assert generate_due(home.records).documents == 0
    lines = [["d0", "0호 진지에는 장갑차 9대가 배치되어 있다."]]
    home.put("documents/b.csv", lines, ["doc_id", "text"])
    home.ingest()
    assert generate_due(home.records).documents == 1
    evidence = home.sql("SELECT DISTINCT evidence FROM generated_claims WHERE doc_id = 'd0'")
    assert evidence == [([lines[0][1]],)]


def test_claims_that_the_entailment_model_chose_are_for_training_alone(home, monkeypatch):
    put_documents(home, range(30))
    home.ingest()
    made = [
        (Claim("참", "", str(n), "supported", f"d{n}", (), "rules" + VARIED), []) for n in range(30)
    ]
    monkeypatch.setattr("warehouse.datasets.examples.generated_claims", lambda *_: made)
    assert Counter(one.part for one in held(home, "claims")[0]) == {"train": 21}


def test_reports_by_people_can_be_found_and_tables_without_one_cannot(home):
    home.put(
        "logs/a.csv",
        [["E", "1", "t", "1대대", "3", "전차 3대."], ["E", "2", "t", "2대대", "4", ""]],
    )
    home.ingest()
    assert [one.doc_id for one in current_corpus(home.records).documents()] == ["report/E/1"]
    home.configure("[documents]\ninclude_reports = false")
    assert not current_corpus(home.records).documents()


def test_old_indexes_do_not_pile_up(home):
    for night in range(4):
        put_documents(home, [night], f"documents/{night}.csv")
        home.ingest()
        index, is_new = index_of(current_corpus(home.records), None)
        assert is_new
    assert index_of(current_corpus(home.records), None) == (index, False)
    assert len(list(index.folder.parent.iterdir())) == 2


def test_a_retracted_document_leaves_no_trace(home):
    put_documents(home, range(3))
    secret = home.put(
        "documents/b.csv", [["s", "비밀기지에는 헬기 7대가 있다."]], ["doc_id", "text"]
    )
    home.ingest()
    generate_due(home.records)
    index, _ = index_of(current_corpus(home.records), None)
    assert home.sql("FROM generated_claims WHERE doc_id = 's'")
    erasure.retract(home.workspace, str(secret))
    assert not index.folder.exists()
    assert "비밀" not in str(home.records.read("claims"))
    assert len(current_corpus(home.records).documents()) == 3
