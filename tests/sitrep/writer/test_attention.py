import pytest

from sitrep import InputError, Table
from sitrep.writer.attention import explain
from sitrep.writer.explain_page import heat_map
from tests.browser import browser, visit  # noqa: F401

CELLS = {"시각": "0730", "부대": "달빛함", "위도": "37.300", "경도": "127.050", "수량": "2"}
MARKUP = "<img src=http://127.0.0.1:9/x><b>함</b>"


@pytest.fixture(scope="module")
def explanations(writer_folder):
    tables = [
        Table.from_rows([CELLS | more], "warship_observation") for more in ({"종류": MARKUP}, {})
    ]
    return explain(writer_folder, tables)


def test_each_word_of_the_report_spreads_its_attention_over_the_fields(explanations):
    for one in explanations:
        assert set(one.fields) == set(one.table.fields)
        assert " ".join(one.words) == one.report.text
        assert [sum(row) for row in (*one.weights, one.shares)] == pytest.approx(
            [1] * (len(one.words) + 1)
        )


def test_the_heat_maps_stand_side_by_side_and_markup_stays_text(explanations, visit, tmp_path):  # noqa: F811
    path = tmp_path / "explain.html"
    path.write_text(heat_map(explanations, "writer-1"), encoding="utf-8")
    page = visit(path).page
    left, right = (section.bounding_box() for section in page.locator("section").all())
    assert left["y"] == right["y"]
    assert MARKUP in page.inner_text("body")
    assert page.locator("img, b").count() == 0


def test_a_table_that_the_model_did_not_read_has_no_attention(writer_folder):
    with pytest.raises(InputError, match="no report of type weather"):
        explain(writer_folder, [Table.from_rows([CELLS], "weather")])
