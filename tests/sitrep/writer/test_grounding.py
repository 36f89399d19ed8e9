import pytest

from sitrep import Checker, Table
from sitrep.facts.sheet import Sheet
from sitrep.facts.syntax import parse
from sitrep.writer.explain_page import explain_page
from sitrep.writer.grounding import cells_behind, ground
from sitrep.writer.linearize import delinearize, linearize
from tests.browser import browser, visit  # noqa: F401

MARKUP = "<img src=x><s>&"
TABLE = Table(
    "교전",
    ("부대", "손실", "위도", "경도", "비고"),
    (
        ("1대대", "12", "37.1", "127.1", MARKUP),
        ("7대대", "25", "37.2", "127.2", ""),
        ("3대대", "9", "37.3", "127.3", ""),
    ),
)
LOSSES = {(row, "손실") for row in range(3)}


@pytest.mark.parametrize(
    ("expression", "giving", "consulted"),
    [
        ("total(손실)", LOSSES, set()),
        ('손실[부대 = "3대대"]', {(2, "손실")}, {(2, "부대")}),
        ("most(손실)", {(1, "손실")}, LOSSES - {(1, "손실")}),
        ("부대[most(손실)]", {(1, "부대")}, LOSSES),
        ("손실[first] - 손실[last]", {(0, "손실"), (2, "손실")}, set()),
        ("distance(rows)", {(row, name) for row in (0, 2) for name in ("위도", "경도")}, set()),
    ],
)
def test_an_expression_names_the_cells_that_give_it_and_those_that_pick_them(
    expression, giving, consulted
):
    assert cells_behind(parse(expression), Sheet(TABLE)) == (giving, consulted)


def test_pointing_at_a_value_lights_the_cell_that_its_clause_selects(visit, tmp_path):  # noqa: F811
    report = Checker().check("1대대 손실은 25명임. 손실은 총 46명임.", TABLE)
    path = tmp_path / "explain.html"
    path.write_text(explain_page([ground(report, Sheet(TABLE))], [], "m"), encoding="utf-8")
    page = visit(path).page

    def lit(value):
        page.locator("mark", has_text=value).hover()
        return page.evaluate("""() => [...document.querySelectorAll(".cells td")]
            .filter((cell) => getComputedStyle(cell).backgroundColor === "rgb(255, 216, 102)")
            .map((cell) => cell.firstChild.textContent)""")

    assert lit("25") == ["12"]
    assert lit("46") == ["12", "25", "9"]
    assert "contradicted: the table gives 12" in page.inner_text(".values")
    assert MARKUP in page.inner_text(".cells")


def test_a_linearized_table_is_read_back():
    assert delinearize(linearize(TABLE)) == TABLE
