import pytest
from pydantic import ValidationError

from sitrep.data.table import DEFAULT_TYPE
from sitrep.reading.kinds import LOGS, REPORTS
from sitrep.reading.source import Source

SHIPS = """Time,MMSI,SOG
2016-01-12 13:02:11.218,7,5.94
2016-01-12 13:09:59.999,7,6
2016-01-12 13:10:00,7,6
2016-01-12T22:05:00+09:00,8,1
"""
BY_SHIP = {"by": ["MMSI"], "time": "Time", "minutes": 10}


def test_logs_always_have_every_own_column_and_then_the_fields(load):
    [row] = load("b,a\n1,2\n").rows
    assert list(row) == [*LOGS.columns, "b", "a"]
    assert row["report_type"] == DEFAULT_TYPE


def test_settings_use_the_names_after_rename_in_any_case(load):
    result = load(
        "No,LAT,Lon,junk\nR1,37.25,127,x\n",
        rename={"no": "report_id", "lat": "위도"},
        pick=["lon", "위도"],
        fields={"위도": {"round": 1}},
        report_type="ship",
        exercise_id="EX",
    )
    assert result.layout.fields == ("lon", "위도")
    assert list(result.rows[0].values()) == ["R1", "ship", "EX", "", "", "127", "37.3"]


@pytest.mark.parametrize(
    ("settings", "setting"),
    [
        ({"pick": ["x"]}, "pick"),
        ({"group": {"by": ["x"]}}, "group.by"),
        ({"fields": {"x": {"required": True}}}, "fields.x.required"),
    ],
)
def test_a_missing_column_names_the_setting_that_wants_it(refusal, settings, setting):
    assert f"no column x, which {setting} " in refusal("a,b\n1,2\n", **settings)


def test_split_synonyms_are_mapped_and_strange_values_passed_on(load):
    result = load("a,split\n1,Train\n2,VALID\n3,평가\n4,Later\n5,\n")
    assert result["split"] == ["train", "dev", "test", "later", ""]


def test_generated_ids_survive_new_rows_new_order_and_new_reports(load):
    before = load("a,b\n1,x\n2,y\n")["report_id"]
    after = load("b,report,a,c\nz,,0,new\nx,보고,1,\ny,,2,\n")["report_id"]
    assert after[1:] == before
    assert len(set(after)) == 3


def test_a_generated_id_is_the_same_in_every_release(load):
    assert load("a,b\n1,x\n")["report_id"] == ["row-72471d6983601f77"]


def test_equal_rows_are_numbered_across_batches_and_passes(load, small_blocks):
    ids = load("a,b\n" + "1,x\n2,y\n" * 10)["report_id"]
    assert ids[::2] == [ids[0], *(f"{ids[0]}-{copy}" for copy in range(2, 11))]


def test_rows_group_by_entity_and_fixed_window(load):
    result = load(SHIPS, group=BY_SHIP, pick=["SOG"])
    assert result["report_id"] == [
        *("7@2016-01-12T13:00", "7@2016-01-12T13:00", "7@2016-01-12T13:10", "8@2016-01-12T13:00")
    ]
    assert result.layout.fields == ("SOG",)


def test_a_row_without_entity_or_time_is_rejected(load):
    result = load(SHIPS + "soon,7,1\n,7,1\n2016-01-12 13:10:00,,1\n", group=BY_SHIP)
    assert list(result.reasons) == [6, 7, 8]


def test_bare_digits_are_seconds_or_a_clock_as_declared(load, refusal):
    text, group = "t,x\n0559,a\n0601,b\n", {"time": "t"}
    assert "fields.t.type" in refusal(text, group=group)
    for kind, ids in ("number", ["0s", "600s"]), ("time", ["05:50", "06:00"]):
        assert load(text, group=group, fields={"t": {"type": kind}})["report_id"] == ids


def test_different_entities_never_share_an_id(load):
    assert len(set(load("a,b\nx/y,z\nx,y/z\n", group={"by": ["a", "b"]})["report_id"])) == 2


def test_reports_ignore_other_columns_and_unwritten_rows(load):
    result = load("보고번호,부대,보고문\nR1,03/04/2026,관측함.\nR2,x,\n", kind=REPORTS, pick=["y"])
    assert result.rows == [
        dict.fromkeys(REPORTS.columns, "") | {"report_id": "R1", "report": "관측함."}
    ]
    assert (result.blank, result.rejected) == (1, [])
    assert load("report_id,report\nR1,\n", kind=REPORTS).rows == []


def test_reports_need_their_columns(refusal):
    assert "no column report," in refusal("report_id,text\nR1,x\n", kind=REPORTS)


def test_a_file_exported_for_mending_gives_its_origins(load):
    result = load("sitrep_origin,sitrep_reason,a\nf.csv:2,why,'=1+1\nf.csv:9,why,'x\n")
    assert (result.layout.origin, result.layout.fields) == ("f.csv:2", ("a",))
    assert result.batches[0].origins.to_pylist() == ["f.csv:2", "f.csv:9"]
    assert result["a"] == ["=1+1", "'x"]
    assert load("a,b\n'=1+1,x\n")["a"] == ["'=1+1"]


@pytest.mark.parametrize(
    "settings",
    [
        {"encoding": "korean-ish"},
        {"delimiter": "||"},
        {"pick": ["a"], "drop": ["a"]},
        {"group": {}},
        {"fields": {"a": {"min": 2, "max": 1}}},
        {"fields": {"a": {"type": "text", "round": 1}}},
        {"fields": {"a": {"pattern": "("}}},
    ],
)
def test_senseless_settings_are_refused(settings):
    with pytest.raises(ValidationError):
        Source(**settings)
