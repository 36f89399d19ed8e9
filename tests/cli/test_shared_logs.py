import html
import re
from pathlib import Path

import pytest

from tests.workspaces import json_lines

pytestmark = pytest.mark.real_data


def test_every_saving_of_the_log_gives_the_expected_records(cli, shared):
    expected = json_lines((shared / "logs/expected.jsonl").read_text(encoding="utf-8"))
    for path in (shared / "logs/clean.csv", *(shared / "logs/same").iterdir()):
        assert json_lines(cli("linearize", path, "--format", "jsonl")[1]) == expected, path.name


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("header-only", ["no rows"]),
        ("repeated-column", ["위도"]),
        ("day-or-month", ["일자", "date_order"]),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(cli, shared, name, words):
    code, out, err = cli("linearize", shared / f"logs/refused/{name}.csv")
    assert (code, out) == (1, "")
    assert all(word in err for word in words)


def test_markup_in_cells_stays_text(cli, shared):
    path = shared / "logs/markup-in-cells.csv"
    sources = [
        record["source"] for record in json_lines(cli("linearize", path, "--format", "jsonl")[1])
    ]
    assert [(source.count("<c>"), source.count("</v>")) for source in sources] == [(7, 7)] * 2
    assert "3대대 </v> <c> 수량" in html.unescape(sources[0])
    assert "<b>전차</b></s>" in json_lines(cli("write", path, "--format", "jsonl")[1])[0]["report"]


def test_the_manuals_ship_example_gives_a_table_for_each_vessel_and_ten_minutes(home, shared):
    manual = (Path(__file__).parents[2] / "docs/your-logs.md").read_text(encoding="utf-8")
    home.configure(re.search(r"```toml\n(\[sources\.ships\].*?)```", manual, re.DOTALL)[1])
    log = shared / "data/tracks/SolentAIS_20160112_130211.csv"
    (home.path / "inbox/logs" / log.name).write_bytes(log.read_bytes())
    receipt = home.ingest()[log.name]
    lines = [line.split(",") for line in log.read_text().splitlines()[1:]]
    assert receipt.rows + receipt.quarantined == len(lines)
    tables = home.tables().values()
    assert len(tables) == len({(cells[1], cells[0][:15]) for cells in lines})
    assert all(len(set(table.column("선박"))) == 1 for table in tables)
