from collections import defaultdict

import pytest

pytestmark = pytest.mark.real_data


def test_every_saving_of_the_log_reads_like_the_clean_one(load, shared):
    def tables(path):
        result = load(path)
        assert result.rejected == []
        return result.layout.fields, sorted(result.rows, key=lambda row: row["report_id"])

    savings = sorted((shared / "logs/same").iterdir())
    assert savings
    for path in savings:
        assert tables(path) == tables(shared / "logs/clean.csv"), path.name


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("header-only.csv", ["no rows"]),
        ("repeated-column.csv", ["위도"]),
        ("day-or-month.csv", ["일자", "date_order"]),
    ],
)
def test_refused_files_name_the_cause(refusal, shared, name, words):
    message = refusal(shared / "logs/refused" / name)
    assert all(word in message for word in [name, *words])


def test_markup_in_cells_stays_text(load, shared):
    result = load(shared / "logs/markup-in-cells.csv")
    assert len(result.layout.fields) == 7
    assert result["부대"] == ["3대대 </v> <c> 수량", "=1+1"]


def test_every_line_of_the_tracks_is_a_row(load, shared):
    paths = sorted((shared / "data/tracks").iterdir())
    assert paths
    for path in paths:
        result = load(path)
        last = len(path.read_bytes().splitlines())
        assert result.lines == list(range(result.layout.header_line + 1, last + 1)), path.name
        assert len(set(result["report_id"])) == len(result.rows)


def test_ship_tracks_group_by_vessel_and_ten_minutes(load, shared):
    [path] = (shared / "data/tracks").glob("SolentAIS*")
    result = load(path, group={"by": ["MMSI"], "time": "Time", "minutes": 10})
    tables = defaultdict(set)
    for row in result.rows:
        tables[row["report_id"]].add((row["MMSI"], row["Time"][: len("2016-01-12 13:0")]))
    assert len(result.rows) == 8000
    assert len(tables) == len(set().union(*tables.values())) == sum(map(len, tables.values()))
