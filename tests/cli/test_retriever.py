import json

import pytest

from sitrep.data.documents import Document
from sitrep.search.index import build_index


@pytest.fixture
def search(cli, tmp_path):
    documents = [
        Document("007", "전차 3대가 철원에 있다."),
        Document("배", "초계함이 철원호를 지났다."),
    ]
    build_index(documents, tmp_path / "model/index")

    def run(content, *options):
        (tmp_path / "queries.txt").write_bytes(content)
        return cli("search", "queries.txt", "--model", "model", *options)

    return run


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp949", "utf-16"])
def test_each_query_gets_its_documents_in_order(search, encoding):
    content = "철원의 전차는?\r\n\r\n초계함\r\n잠수정".encode(encoding)
    code, output, _ = search(content, "--format", "jsonl")
    records = list(map(json.loads, output.splitlines()))
    assert code == 0
    assert [(record["query"], record["doc_ids"]) for record in records] == [
        ("철원의 전차는?", ["007", "배"]),
        ("초계함", ["배"]),
        ("잠수정", []),
    ]


def test_the_table_shows_the_top_passages(search):
    _, output, _ = search("철원 전차\n잠수정".encode(), "--top", 1)
    assert "전차 3대가 철원에 있다." in output
    assert "초계함" not in output
    assert "Nothing was found." in output


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\n \n", "has no query"), (b"a\n" + b"b " * 9000, "line 2")],
    ids=("empty", "long"),
)
def test_a_file_that_is_not_queries_is_refused(search, content, cause):
    code, output, errors = search(content)
    assert (code, output) == (1, "")
    assert cause in errors
