import pytest


@pytest.fixture
def column(load):
    """Read cells as the column x, under a rule."""

    def column(*cells, rule=None, **settings):
        text = "n\tx\n" + "".join(f"r\t{cell}\n" for cell in cells)
        return load(text, fields={"x": rule or {}}, **settings)

    return column


@pytest.fixture
def ambiguity(refusal):
    def ambiguity(*cells, rule=None, **settings):
        text = "n\tx\n" + "".join(f"r\t{cell}\n" for cell in cells)
        return refusal(text, fields={"x": rule or {}}, **settings)

    return ambiguity


NUMBER, TIME, DATE = ({"type": name} for name in ("number", "time", "date"))


@pytest.mark.parametrize(
    "cell",
    [
        *("2026. 3. 14.", "2026.03.14", "2026/3/14", "2026-3-14", "2026년 3월 14일"),
        *("14/03/2026", "3/14/2026", "14.03.2026", "14 Mar 2026", "March 14th, 2026"),
    ],
)
def test_unambiguous_dates_become_iso(column, cell):
    assert column(cell, f"{cell} 7:30")["x"] == ["2026-03-14", "2026-03-14 7:30"]


def test_what_only_resembles_a_date_stays(column):
    cells = [
        "1.2.3",
        "10/20/30",
        "20260314",
        "2026.13.45",
        "2026.3.14 이후",
        "10.1.2026.7",
        "46095",
    ]
    assert column(*cells)["x"] == cells


def test_text_fields_and_own_columns_keep_their_dates(load):
    result = load("report_id,x\n2026.3.14,03/04/2026\n", fields={"x": {"type": "text"}})
    assert (result["report_id"], result["x"]) == (["2026.3.14"], ["03/04/2026"])


def test_day_or_month_needs_the_setting(column, ambiguity):
    message = ambiguity("", "03/04/2026 07:30")
    assert "line 3, column x" in message
    assert "date_order" in message
    assert column("03/04/2026", date_order="mdy")["x"] == ["2026-03-04"]


def test_one_telling_date_settles_the_column_however_late(column, small_blocks):
    assert column(*["03/04/2026"] * 9, "13/04/2026")["x"][0] == "2026-04-03"


def test_dates_in_both_orders_are_refused(ambiguity):
    assert "does not fit" in ambiguity("13/04/2026", "04/13/2026")


def test_a_declared_date_has_more_spellings(column, ambiguity):
    cells = ["20260314", "46095", "2026-03-14 00:00:00", "2026.3.14(토)", "26.03.14"]
    result = column(*cells, "", "2026-02-30", rule=DATE, date_order="ymd")
    assert result["x"] == ["2026-03-14"] * 5 + [""]
    assert result.reasons == {8: "x: '2026-02-30' is not a date"}
    assert '"ymd"' in ambiguity("26.03.14", rule=DATE)


@pytest.mark.parametrize(
    ("cell", "plain"),
    [
        *[("39.300", "39.300"), ("0730", "0730"), ("1,234.50", "1234.50"), ("12,5", "12.5")],
        *[("1.234,50", "1234.50"), ("1,234,567", "1234567"), ("1\xa0234", "1234"), ("+5", "5")],
        *[("−.5", "-0.5"), ("３７．３", "37.3"), ("3.730E+01", "37.30"), ("0,300", "0.300")],
    ],
)
def test_a_declared_number_comes_out_plain(column, cell, plain):
    assert column(cell, "", rule=NUMBER)["x"] == [plain, ""]


def test_undeclared_numbers_stay_as_typed(column):
    assert column("1,234", "12,5", "1e3")["x"] == ["1,234", "12,5", "1e3"]


def test_comma_and_three_digits_needs_the_setting(column, ambiguity):
    message = ambiguity("12", "39,300", rule=NUMBER)
    assert "line 3, column x" in message
    assert "decimal" in message
    assert column("39,300", "1.234", rule=NUMBER, decimal=",")["x"] == ["39.300", "1234"]
    assert column("39,300", "1.234", rule=NUMBER, decimal=".")["x"] == ["39300", "1.234"]


def test_one_telling_number_settles_the_column_however_late(column, small_blocks):
    assert column(*["39,300"] * 9, "12,5", rule=NUMBER)["x"][0] == "39.300"


def test_what_is_no_number_rejects_only_its_row(column):
    result = column("1.5", "2.5", "12,5", "NaN", "약 3", "1e99999", "-", rule={"min": 0})
    assert (result["x"], list(result.reasons)) == (["1.5", "2.5", "", ""], [4, 6, 7])


def test_rounding_is_half_up_on_the_decimal_text(column):
    result = column("2.675", "-1.005", "3", "-0.001", "9.99499", "", "x", rule={"round": 2})
    assert result["x"] == ["2.68", "-1.01", "3.00", "0.00", "9.99", ""]


@pytest.mark.parametrize(
    ("cell", "plain"),
    [
        *[("0730", "07:30"), ("730", "07:30"), ("7:30 pm", "19:30"), ("오전 12:05", "00:05")],
        *[("오후 7시 30분", "19:30"), ("073015", "07:30:15"), ("2400", "24:00"), ("", "")],
        ("19951212T050000Z", "1995-12-12 05:00:00Z"),
        ("202603140730", "2026-03-14 07:30"),
        ("2026. 3. 14. 오후 1:02:03", "2026-03-14 13:02:03"),
        ("2026-03-31T07:30:15.250+0900", "2026-03-31 07:30:15.250+09:00"),
    ],
)
def test_a_declared_time_comes_out_plain(column, cell, plain):
    assert column(cell, rule=TIME)["x"] == [plain]


def test_what_is_no_time_rejects_only_its_row(column):
    result = column("0730", "2561", "2026-02-30 07:30", "새벽", rule=TIME)
    assert list(result.reasons) == [3, 4, 5]
