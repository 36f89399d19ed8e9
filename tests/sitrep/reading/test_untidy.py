"""Rows that are no records, headers of several rows, missing values and stray quotes."""

import io

import openpyxl
import pytest

STOCK = "창고,품목,반입,반출\n가,유류,10,4\n나,식수,20,5\n"
NAMES = "a second row of column names, not of data"
TOTAL = "a row of totals, not of data"


def aside(result):
    return {row.line: row.reason.partition(". If")[0] for row in result.rejected if row.no_record}


@pytest.mark.parametrize(
    "row",
    [
        "합계,,30,9",
        "합 계,-,30,9",
        "계,,30,9",
        ",총계,30,9",
        "[소계],,30,9",
        "합계,합계,30,9",
        "Total,,30,9",
        "GRAND TOTAL:,,30.0,9",
        "전체,,30,9",
        "평균,,15,4.5",
        "합계,전 품목,30,9",
    ],
)
@pytest.mark.parametrize("line", [2, 3, 4])
def test_a_total_is_set_aside_wherever_it_stands(load, row, line):
    lines = STOCK.splitlines()
    lines.insert(line - 1, row)
    result = load("\n".join(lines))
    assert (result.rows, aside(result)) == (load(STOCK).rows, {line: TOTAL})


def test_subtotals_are_checked_against_their_own_rows(load):
    log = "대,소,수\n1대대,가,1\n1대대,나,2\n1대대,소계,3\n"
    log += "2대대,가,5\n2대대,나,6\n2대대 계,,11\n총계,,14\n"
    assert aside(load(log)) == dict.fromkeys((4, 7, 8), TOTAL)
    assert "수 is 4, and they add up to 3" in aside(load(log.replace("소계,3", "소계,4")))[4]


def test_a_total_that_disagrees_puts_its_table_in_doubt(load):
    log = "report_id,부대,수\nA,가,1\nB,가,7\nA,나,2\nB,나,1\nA,합계,3\nB,합계,9\n"
    result = load(log)
    assert [row.table for row in result.rejected] == [None, ("", "B")]
    [warning] = result.batches[0].warnings
    assert warning.startswith("line 7: a row of totals that disagrees")
    assert "수 is 9, and they add up to 8" in warning


def test_sums_with_no_label_are_a_total_only_where_they_add_up(load):
    assert aside(load(STOCK + ",,30,9\n")) == {4: TOTAL}
    assert load(STOCK + ",,30,8\n").rejected == []


def test_a_row_that_only_looks_like_a_total_counts_toward_one(load):
    assert aside(load(STOCK + "전체,탄약,3,1\n합계,,33,10\n")) == {5: TOTAL}


def test_a_report_on_the_row_of_totals_is_kept(load):
    result = load("report_id,부대,수,report\nA,가,1,\nA,나,2,\nA,합계,3,모두 3대임.\n")
    assert (result["수"], result["report"][2]) == (["1", "2", ""], "모두 3대임.")
    assert aside(result) == {4: TOTAL}


def test_speeds_shares_and_times_are_not_added_up(load):
    log = '함정,시각,속력,명중률,발사\n가,0730,10,50%,"1,200"\n'
    log += '나,0730,20,25%,4\n합계,0730,15,38%,"1,204"\n'
    assert aside(load(log)) == {4: TOTAL}


def test_a_total_far_from_its_rows_is_not_said_to_disagree(load, small_blocks):
    result = load(STOCK * 1 + "다,탄약,1,1\n" * 9 + "합계,,39,18\n")
    assert list(aside(result)) == [13]
    assert not any(batch.warnings for batch in result.batches)


def test_a_total_is_found_by_a_column_that_is_dropped(load):
    assert list(aside(load(STOCK + "합계,,30,9\n", pick=["반입"]))) == [4]


@pytest.mark.parametrize(
    "row",
    [
        "전체,탄약,3,1",
        "다,Total,3,1",
        "다,All,30,9",
        "청소계,부품,3,1",
        "다,기계,3,1",
        "온도 계,부품,3,1",
    ],
)
def test_a_word_that_may_be_a_name_needs_the_sums(load, row):
    assert load(f"{STOCK}{row}\n").rejected == []


def test_a_unit_named_as_a_total_is_kept_by_the_setting_that_the_reason_names(load):
    log = STOCK + "합계,탄약,3,1\n"
    assert 'fields.창고.type = "text"' in load(log).rejected[0].reason
    assert load(log, fields={"창고": {"type": "text"}})["창고"] == ["가", "나", "합계"]


@pytest.mark.parametrize(
    "note",
    [
        "※ 자료: 군수과,,,",
        "※ 자료: 군수과",
        "* 잠정치,,,",
        "주1) 추정,,,",
        ",출처: 상황실,,",
        "※ 가, 나, 다, 라, 마 창고",
        "Exported by the depot system,,,",
        "End of the report",
    ],
)
def test_a_footnote_is_set_aside(load, note):
    result = load(f"{STOCK}\n{note}\n")
    assert (result.rows, list(aside(result))) == (load(STOCK).rows, [5])


def test_a_row_with_only_a_name_is_a_record(load):
    assert load(STOCK + "제3 창고,,,\n").rejected == []


SIDES = ("부대", "아군 사망", "아군 부상", "적군 사망", "적군 부상")


@pytest.mark.parametrize(
    ("header", "fields"),
    [
        ("부대,아군,,적군,\n,사망,부상,사망,부상", SIDES),
        ("부대,아군,아군,적군,적군\n부대,사망,부상,사망,부상", SIDES),
        (",아군,,적군,\n부대,사망,부상,사망,부상", SIDES),
        ("손실 현황\n\n부대,아군,,적군,\n,사망,부상,사망,부상", SIDES),
        (
            "부대,손실,,,\n,아군,,적군,\n,사망,부상,사망,부상",
            ("부대", *(f"손실 {name}" for name in SIDES[1:])),
        ),
        ("부대,손실,,시각,수\n,2025,2026,,", ("부대", "손실 2025", "손실 2026", "시각", "수")),
    ],
)
def test_the_rows_of_a_header_are_joined(load, header, fields):
    result = load(f"{header}\n가,1,2,3,4\n나,5,6,7,8\n")
    assert (result.layout.fields, result[fields[4]], result.rejected) == (fields, ["4", "8"], [])


@pytest.mark.parametrize(
    ("log", "fields"),
    [
        ("배,위치,\n,위도,경도\n,(도),(도)\n가,37,127\n", ("배", "위치 위도", "위치 경도")),
        ("배,급,장비,\n,,종류,상태\n가,상,포,고장\n", ("배", "급", "장비 종류", "장비 상태")),
        ("식별,,아군,적군\nreport_id,배,수,수\nA,가,1,2\n", None),
        ("배,속력,수\n,노트,척\n가,1,2\n", ("배", "속력", "수")),
    ],
)
def test_no_part_of_a_header_becomes_a_row(load, log, fields):
    result = load(log)
    assert len(result.rows) == 1
    assert result.layout.fields == (fields or ("식별 배", "아군 수", "적군 수"))


def test_a_header_of_two_rows_may_come_again_on_each_page(load):
    page = "부대,아군,,적군,\n,사망,부상,사망,부상\n가,1,2,3,4\n"
    assert (load(page * 2).lines, load(page * 2).rejected) == ([3, 6], [])


def test_our_own_columns_keep_their_names_in_a_joined_header(load):
    result = load(
        ",위치,,\n보고번호,위도,위도,보고문\nR1,1,2,글\n".replace(",위치,,", ",시점,종점,")
    )
    assert (result.layout.fields, result["report"]) == (("시점 위도", "종점 위도"), ["글"])


def test_a_row_of_data_is_not_joined_to_a_header_with_a_gap(load):
    assert load("부대,수,\n가,미상,z\n나,2,w\n")["부대"] == ["가", "나"]


def test_names_in_a_second_language_are_set_aside(load):
    result = load(STOCK.replace("가,", "depot,item,in,out\n가,"))
    assert (result.rows, aside(result)) == (load(STOCK).rows, {2: NAMES})


def workbook(rows, merged=()):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(stream)
    return stream.getvalue()


def test_a_workbook_s_merged_header_is_joined(load):
    rows = [["부대", "아군", None, "적군"], [None, *["사망", "부상"] * 2], ["가", 1, 2, 3, 4]]
    result = load(workbook(rows, ["A1:A2", "B1:C1", "D1:E1"]), "log.xlsx")
    assert (result.layout.fields, result["부대"]) == (SIDES, ["가"])


def test_formulas_with_no_saved_value_are_named(load):
    rows = [[None, "품목", "잔량", "반입"], [None, "유류", "=D2*2", 3]]
    [warning] = load(workbook(rows), "log.xlsx").layout.warnings
    assert warning.startswith("잔량: formulas with no saved value")


@pytest.mark.parametrize("word", ["미상", "N/A", "없음", "-", "—", "null"])
@pytest.mark.parametrize("rule", [{}, {"type": "number"}, {"round": 0}])
def test_a_word_for_no_value_leaves_a_number_empty_and_the_row_in(load, word, rule):
    result = load(f"배,수\n가,{word}\n나,2\n", fields={"수": rule})
    assert (result["수"], result.rejected) == (["", "2"], [])


def test_among_words_it_is_a_word(load):
    result = load("배,피해,특이사항,속력\n미상,없음,없음,N/A\n나,경미,없음,-\n")
    assert list(result.rows[0].values())[-4:] == ["미상", "없음", "없음", ""]


def test_a_column_tells_what_it_holds_however_late(load, small_blocks):
    assert set(load("배,x\n" + "가,미상\n" * 9 + "나,2\n")["x"]) == {"", "2"}


def test_a_row_with_a_missing_value_has_the_id_that_it_always_had(load):
    log = "배,수\n가,미상\n나,2\n"
    assert load(log)["report_id"] == load(log, fields={"수": {"type": "text"}})["report_id"]


def test_a_source_names_its_own_marks(load):
    assert load("배,v\n가,102.3\n나,2\n", fields={"v": {"missing": [102.3]}})["v"] == ["", "2"]


def test_a_position_or_heading_that_cannot_be_is_missing_and_said(load):
    result = load("Lat,경도,heading_deg\n91,181,511\n-90,200.5,360\n")
    assert [list(row.values())[-3:] for row in result.rows] == [[""] * 3, ["-90", "200.5", "360"]]
    assert "line 2: Lat cannot be 91" in result.batches[0].warnings[0]


def test_a_column_in_another_unit_is_left_alone(load):
    assert load("방위병,Long shots\n400,500\n").batches[0].warnings == ()
    assert load("포,방위각\n가,1600\n나,3200\n다,4800\n")["방위각"] == ["1600", "3200", "4800"]


@pytest.mark.parametrize(
    "rows",
    [
        'B,",0735,5\nC,",0740,6',
        'B,",0735,5\nC,나,",6',
        'B,"포,0735,5\nC,5",0740,6',
        'B,나,0735,"\nC,나,0740,"',
        'B,",0735,5\nC,나,0736,1\nD,",0740,6',
    ],
)
def test_a_lone_quote_never_swallows_a_row(refusal, rows):
    assert "lines 3 and " in refusal(f"id,부대,시각,수\nA,가,0730,4\n{rows}\nZ,다,0800,1\n")


def test_an_inch_mark_and_a_text_of_several_lines_are_read(load):
    assert load('id,포\nA,5" 함포\nB,3"\nC,"하나\n둘, 셋"\n')["포"] == [
        '5" 함포',
        '3"',
        "하나\n둘, 셋",
    ]


def test_short_rows_are_taken_by_the_setting_that_the_reason_names(load):
    log = "제목\nid,부대,수,비고\nA,가,1\nB,나\nC,다,3,끝\nD,라,4\n"
    assert "short_rows" in load(log).rejected[0].reason
    result = load(log, short_rows=True)
    assert (result.lines, result.rejected) == ([3, 4, 5, 6], [])
    assert (result["수"], result["비고"]) == (["1", "", "3", "4"], ["", "", "끝", ""])


def test_short_rows_never_hide_cells_that_quotes_have_joined(load):
    assert list(load('id,a,b,c\nA,x,y,1\nB,",",2\n', short_rows=True).reasons) == [3]


def test_a_bad_row_names_its_table(load):
    log = "report_id,배,시각,수\nA,가,07:31,1\nA,가,07:32\nB,나,07:33,많음\n"
    fields = {"수": {"type": "number"}}
    assert [row.table for row in load(log, fields=fields).rejected] == [("", "A"), ("", "B")]
    grouped = load(log, fields=fields, group={"by": "배", "time": "시각"}, exercise_id="E")
    assert [row.table for row in grouped.rejected] == [("E", "가@07:30"), ("E", "나@07:30")]
