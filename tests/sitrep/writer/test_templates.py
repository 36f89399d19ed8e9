import csv

import pytest

from benchmarks.other_trade import write_log
from benchmarks.stand_ins import simulated_examples
from sitrep import InputError, Table, Writer
from sitrep.data.example import Example
from sitrep.facts.sheet import Sheet
from sitrep.simulator.truth import faults
from sitrep.training.job import Job
from sitrep.training.systems import entry
from sitrep.writer.settings import WriterSettings
from sitrep.writer.slots import Formula, Slot, make_parts, realize
from sitrep.writer.style import study
from sitrep.writer.templates import as_text, read_templates

FIGHT = {"일자": "2026-12-20", "시각": "0930", "지역": "별내 삼거리", "상대부대": "61기계화대대"}
SEEN = {"일자": "2026-12-20", "시각": "0910", "부대": "3대대", "위도": "36.447", "경도": "127.926"}


def trained(examples, folder):
    outcome = (
        entry("writer")
        .system(WriterSettings(architecture="templates"))
        .fit(examples, [], {}, folder, Job())
    )
    return Writer.load(folder), outcome.notes


@pytest.fixture(scope="module")
def writer(tmp_path_factory):
    examples = simulated_examples(3000)
    small = [one for one in examples if one.slice in ("engagement_result", "ground_observation")]
    return trained(small + examples[::20], tmp_path_factory.mktemp("templates"))[0]


def losses(*pairs):
    rows = [FIGHT | {"부대": unit, "손실인원": loss} for unit, loss in pairs]
    return Table.from_rows(rows, "engagement_result")


def rows_of(table):
    return [dict(zip(table.fields, row, strict=True)) for row in table.rows]


def test_by_the_simulators_own_truth_nothing_false_is_written_without_a_flag(writer):
    tables = [one.input for one in simulated_examples(300, seed=4)]
    clean = [(t, r) for t, r in zip(tables, writer.write(tables), strict=True) if not r.flags]
    assert len(clean) > 240
    assert [r.text for t, r in clean if faults(t.report_type, rows_of(t), r.text).false] == []


@pytest.mark.parametrize(
    ("table", "said", "unsaid"),
    [
        (losses(("3대대", 2), ("1대대", 40), ("2대대", 7)), "1대대 손실이 40명", "3대대 손실"),
        (losses(("1대대", 12), ("3대대", 12)), "24명", "가장"),
        (losses(("1대대", 9), ("3대대", ""), ("4대대", 4)), "확인된 인원만 13명", "총"),
        (losses(("1대대", 10), ("1대대", 8), ("3대대", 5)), "2개 부대", "10명"),
    ],
)
def test_an_order_a_tie_a_blank_and_a_repeated_name_give_true_prose(writer, table, said, unsaid):
    (report,) = writer.write([table])
    assert (report.written_by, report.flags) == ("template", ())
    assert said in report.text and unsaid not in report.text


@pytest.mark.parametrize(
    "table",
    [
        losses(("1대대", 10), ("3대대", -4)),
        losses(("1대대", 13), ("3대대", 12), ("합계", 25)),
        Table.from_rows([SEEN | {"종류": "민간 버스", "수량": 3}], "ground_observation"),
        Table.from_rows([SEEN | {"종류": "T-72", "수량": "미상"}], "ground_observation"),
    ],
)
def test_a_table_that_no_wording_is_known_to_suit_is_flagged(writer, table):
    (report,) = writer.write([table])
    assert "unusual_table" in [flag.kind for flag in report.flags]
    assert "[?]" not in report.text


def test_a_southern_position_takes_its_own_hemisphere(writer):
    row = SEEN | {"위도": "-33.865", "경도": "-70.650", "종류": "T-72", "수량": 4}
    assert (
        "남위 33.865, 서경 70.650"
        in writer.write([Table.from_rows([row], "ground_observation")])[0].text
    )


def test_another_trades_durations_leaders_differences_and_counts_come_out_exactly(tmp_path):
    def examples(count, seed):
        reports, rows = write_log(tmp_path / "log.csv", count, seed, False), {}
        with (tmp_path / "log.csv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                rows.setdefault(row.pop("report_id"), []).append(row | {"report_type": ""})
        return [Example(Table.from_rows(rows[name]), (text,)) for name, text in reports.items()]

    writer, _ = trained(examples(200, 0), tmp_path)
    new = examples(60, 1)
    reports = writer.write([one.input for one in new])
    assert (
        sum(
            r.text == one.references[0] and not r.flags for r, one in zip(reports, new, strict=True)
        )
        >= 58
    )


def test_parts_give_back_their_reports_with_the_simulators_own_particles():
    studied = study(simulated_examples(200, seed=2), WriterSettings())
    for (report,) in studied.reports:
        sheet = report.judgement.passage.sheet
        counters = studied.style.counters(sheet.table.report_type)
        assert realize(make_parts(report.text, report.spans), sheet, counters).text == report.text


def test_equal_cells_are_told_apart_and_a_false_report_is_listed_and_not_learned(tmp_path):
    def example(tanks, losses, wording="손실 {1}명, 전차 {0}대."):
        table = Table.from_rows([{"전차": tanks, "손실": losses}], report_id=f"R{tanks}")
        return Example(table, (wording.format(tanks, losses),))

    false = example(99, 5, "손실 {0}명 급보.")
    writer, notes = trained([example(7, 7), example(2, 12), false], tmp_path)
    assert writer.write([example(3, 40).input])[0].text == "손실 40명, 전차 3대."
    assert "R99" in notes[-1] and "급보" not in writer.templates["report"]


def test_printed_templates_read_back_and_write_the_same(writer):
    text = writer.templates["engagement_result"]
    (book,) = read_templates(text).values()
    assert as_text("engagement_result", book).count("\nwhen ") == text.count("\nwhen ")
    table = losses(("3대대", 2), ("1대대", 40), ("2대대", 7))
    assert Writer().with_templates(text).write([table])[0].text == writer.write([table])[0].text


OWN = """
[engagement_result]
counter 부대: 1대대 = 명

# A false one is passed over.
when count(rows) > 2
{부대[1]} 손실이 가장 많음.

when total(손실인원) > 0
{{속보}} {부대[most(손실인원)]}이 {most(손실인원) | words in ko} {부대[2] | counter}을 잃음.
"""


def test_the_users_template_comes_first_if_it_is_true_and_its_particles_agree(writer):
    (report,) = writer.with_templates(OWN).write(
        [losses(("3대대", 2), ("1대대", 40), ("2대대", 7))]
    )
    assert (report.text, report.written_by) == ("{속보} 1대대가 마흔 명을 잃음.", "template")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("{부대}", "line 1: Name the report type"),
        ("[a]\n\n{total(부대}", r"line 3: .*where \) should be"),
        ("[a]\n{부대 | loudly}", "line 2: There is no form named loudly"),
        ("[a]\nwhen 손실인원\nx", "line 2: 손실인원 is no condition"),
        ("[a]\n{부대", "line 2: A { is not matched"),
        ("[a]\nwhen 1 = 1\n\nx", "line 3: The conditions above have no text"),
        ("[a]\n{exec(1)}", "line 2: There is no function exec"),
        ("[engagement_result]\n\n{손실인윈}", "line 3: .* no field 손실인윈. Is it 손실인원?"),
    ],
)
def test_a_mistake_in_a_template_is_refused_with_its_line(writer, text, said):
    with pytest.raises(InputError, match=f"mine.txt, {said}"):
        writer.with_templates(text, "mine.txt").write([losses(("1대대", 3))])


def test_a_slot_with_no_value_leaves_a_visible_gap_and_a_glued_digit_is_no_value():
    sheet, slot = Sheet(Table.from_rows([{"고도": "1200"}])), Slot(Formula("속도", ""), True)
    report = realize(["속도", slot], sheet, {})
    assert (report.text, report.flags[0].kind) == ("속도 [?]", "missing_cell")
    assert realize(["고도 1", Slot(Formula("고도", ""), False)], sheet, {}).values == ()


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("[engagement_result]\n손실은 총 {손실인원[1]}명임.", "the table gives 7"),
        ("[engagement_results]\n교전함.", "not [engagement_result]"),
    ],
)
def test_a_users_template_that_is_not_used_leaves_its_reason(text, note):
    (report,) = Writer().with_templates(text).write([losses(("1대대", 3), ("2대대", 4))])
    assert report.written_by == "read_out" and note in report.notes[-1]


def test_what_is_learned_from_free_prose_is_flagged_as_such(tmp_path):
    asides = ("Rain fell early.", "Crowds were thin.", "Spirits stayed high.", "Nobody left.")
    tables = [Table.from_rows([{"shop": f"Shop{n}", "sales": 10 + n}]) for n in range(9)]
    examples = [
        Example(table, (" ".join((f"Shop{n} made {10 + n} sales.", *asides)),))
        for n, table in enumerate(tables[:8])
    ]
    (report,) = trained(examples, tmp_path)[0].write(tables[8:])
    assert report.text == "Shop8 made 18 sales."
    assert [flag.kind for flag in report.flags] == ["unusual_wording"]


def test_losses_that_are_all_blank_have_no_total(writer):
    (report,) = writer.write([losses(("1대대", ""), ("3대대", ""))])
    assert report.flags and "0명" not in report.text


def test_a_track_starts_at_its_earliest_row_and_its_count_must_not_change(tmp_path):
    def track(*rows):
        return Table.from_rows([{"시각": t, "위도": lat, "수량": n} for t, lat, n in rows])

    examples = [
        Example(
            track(("0710", f"36.{n}1", n), ("0720", f"36.{n}2", n)),
            (f"헬기 {n}대가 0710 북위 36.{n}1에서 0720 북위 36.{n}2로 이동함.",),
        )
        for n in range(2, 8)
    ]
    newest_first, split = trained(examples, tmp_path)[0].write(
        [track(("0950", "37.5", 9), ("0940", "37.4", count)) for count in (9, 3)]
    )
    assert newest_first.text == "헬기 9대가 0940 북위 37.4에서 0950 북위 37.5로 이동함."
    assert not newest_first.flags and split.written_by == "read_out"
