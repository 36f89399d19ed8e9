import gzip
from unicodedata import normalize

import pytest

BODY = 'R1,1대대,0730,37.300,"전차 12대, 관측함."\nR2,NA,0745,37.410,\n'
LOG = "report_id,부대,시각,위도,report\n" + BODY

SAVINGS = {
    "crlf": LOG.replace("\n", "\r\n"),
    "old mac": LOG.replace("\n", "\r"),
    "no last line end": LOG.strip(),
    "bom": LOG.encode("utf-8-sig"),
    "cp949": LOG.encode("cp949"),
    "utf-16": LOG.replace("\n", "\r\n").encode("utf-16"),
    "gzip": gzip.compress(LOG.encode("cp949")),
    "decomposed": normalize("NFD", LOG),
    "semicolons": LOG.replace(",", ";").replace("; ", ", "),
    "tabs": LOG.replace(",", "\t").replace("\t ", ", "),
    "space after separators": LOG.replace(",", ", ").replace(",  ", ", "),
    "padded": LOG.replace("1대대", "\u3000 1대대\xa0").replace("R2", " R2\0"),
    "title": "훈련 기록\n\n" + LOG,
    "export details": "Report,daily,,,\nExported,2026-03-14,,,\n,,,,\n" + LOG,
    "separator hint": "sep=,\n" + LOG,
    "group names": "식별,식별,위치,위치,글\n" + LOG,
    "header behind hash": "# FORMAT, V1\n# " + LOG,
    "header case": "Report ID, 부대 ,시각,위도,REPORT\n" + BODY,
    "korean header": "보고 번호,부대,시각,위도,보고문\n" + BODY,
    "separator ends every line": LOG.replace("\n", ",\n"),
    "separator ends the rows": LOG.replace(BODY, BODY.replace("\n", ",\n")),
    "separator ends the header": LOG.replace("report\n", "report,\n"),
    "empty rows": LOG.replace("R2", ",,,,\n   \n\nR2"),
    "header again": LOG.replace("R2", "\ufeffreport_id,부대,시각,위도,report\nR2"),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_ordinary_savings_read_alike(load, saving):
    result = load(SAVINGS[saving])
    assert (result.rows, result.rejected) == (load(LOG).rows, [])


def test_cells_stay_as_typed(load):
    result = load("a,b,c,d\n0730,39.300,NA,1234567890123456789\n")
    assert [result[name][0] for name in "abcd"] == ["0730", "39.300", "NA", "1234567890123456789"]


def test_layout_says_how_the_file_was_understood(load):
    layout = load("제목\n보고번호;부대;비고\nR1;1대대;x\n".encode("cp949"), drop=["비고"]).layout
    assert (layout.format, layout.encoding, layout.delimiter) == ("csv", "cp949", ";")
    assert layout.header_line == 2
    assert layout.columns == {"보고번호": "report_id", "부대": "부대", "비고": None}


@pytest.mark.parametrize("cell", ["37.5°", "é", "±3", "℃", "㎞", "北", "Доти", "①★", "·"])
def test_one_symbol_is_enough_to_tell_utf8(load, cell):
    assert load(f"a,b\nx,{cell}\n")["b"] == [cell]


def test_every_line_is_accounted_for(load):
    result = load('title\n\na,b\n1,"x\ny"\n\n2\n3,4,"5\n6"\n,\n7,8\n')
    assert result.lines == [4, 11]
    assert [(row.line, row.cells) for row in result.rejected] == [
        (7, ("2",)),
        (8, ("3", "4", "5\n6")),
    ]
    assert result.blank == 2


def test_raw_holds_the_cells_before_any_change(load):
    [batch] = load("보고번호,일자,x\n R1,2026.3.14,y\n,,\n", drop=["x"]).batches
    assert batch.raw.to_pylist() == [{"보고번호": " R1", "일자": "2026.3.14", "x": "y"}]


def test_an_unquoted_separator_does_not_shift_cells(load):
    result = load("a,b,c\n1,x,\n2,y,z,\n3,x,\n")
    assert result.reasons == {3: "the header has 3 cells, and this row 4"}


def test_an_unnamed_column_with_values_is_a_field(load):
    assert load(",a\n0,x\n1,y\n")["column 1"] == ["0", "1"]


def test_a_late_value_in_an_unnamed_column_is_not_lost(load):
    assert list(load("a,b,\n" + "1,2,\n" * 300 + "1,2,3\n").reasons) == [302]


def test_a_totals_row_is_not_data(load):
    assert list(load("부대,종류,수량\n1대대,전차,3\n합계,,3\n").reasons) == [3]


def test_a_total_among_words_or_in_a_text_field_is_data(load):
    assert load("loss,unit\nTotal,1대대\n").rejected == []
    assert load("loss,n\nTotal,3\n", fields={"loss": {"type": "text"}}).rejected == []


def test_a_row_of_units_below_the_header_is_not_data(load):
    result = load("unit,lat,alt\n-,deg,(m)\nA,37.3,100\n-,-,-\n")
    assert (list(result.reasons), result.lines) == ([2], [3, 4])


def test_a_file_of_one_column_is_not_split(load):
    assert load("memo\na;b\nc\nd\n")["memo"] == ["a;b", "c", "d"]


def test_settings_overrule_detection(load):
    text = "a:b\n2025:2026\né:y\n".encode("cp1252")
    assert load(text, encoding="cp1252", delimiter=":", header_line=2)["2025"] == ["é"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "no rows"),
        ("\n \n", "no rows"),
        ("a,b\n", "no rows"),
        ("a,b\n,\n\n", "no rows"),
        ("a,위도,위도\n1,2,3\n", "위도 appears more than once"),
        ("report,보고문\nx,y\n", "report and 보고문 are both"),
        ("1,2.5,x\n3,4.5,y\n", "header_line"),
        ('a,b\n1,2\n3,"x\n5,6\n', "opens on line 3"),
        ('a,b\n1,"x\n3,"y"\n5,6\n', "opens on line 2"),
        ("a,b\nx,é\n".encode("cp1252"), "Set encoding"),
        (b"a,b\n" + b"1,2\n" * 70_000 + b"3,\xff\n", "line 70002 has bytes"),
        (gzip.compress(LOG.encode())[:-12], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_fault_of_the_whole_file_names_file_and_cause(refusal, content, words):
    message = refusal(content)
    assert "log.csv: " in message
    assert words in message


def test_other_formats_and_missing_files_are_refused(refusal, tmp_path):
    assert ".pdf is not a format" in refusal("%PDF-1.4", "log.pdf")
    assert "No such file" in refusal(tmp_path / "gone.csv")
    assert "not a plain file" in refusal(tmp_path)
