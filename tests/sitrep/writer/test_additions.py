"""Templates with further sentences, and starters that give way."""

import pytest

from sitrep import InputError, Table, Writer
from sitrep.checker.settings import checked_lexicon
from sitrep.data.example import Example
from sitrep.training.job import Job
from sitrep.training.systems import entry
from sitrep.writer.settings import WriterSettings


def table(*lines):
    fields, *rows = (line.split(",") for line in lines)
    return Table.from_rows([dict(zip(fields, row, strict=True)) for row in rows])


LOSSES = table("부대,손실", "1대대,12", "7대대,25", "7대대,9")


def written(text, rows=LOSSES, writer=None):
    return (writer or Writer()).with_templates(f"[report]\n{text}").write([rows])[0]


def learned(pairs, folder):
    examples = [Example(rows, (text,)) for rows, text in pairs]
    system = entry("writer").system(WriterSettings(architecture="templates"))
    system.fit(examples, [], {}, folder, Job())
    return Writer.load(folder)


def test_the_first_alternative_with_its_values_and_condition_is_said():
    text = "+ 장비는 {장비}대임.\n| if count(rows) = 1: 한 건임.\n| 손실은 총 {total(손실)}명임."
    assert written(text).text == "손실은 총 46명임."


def test_a_list_has_the_commonest_cell_first():
    report = written("+ for 부대: 부대별로는 [[{부대} {count(rows)}건]]임.")
    assert report.text == "부대별로는 7대대 2건, 1대대 1건임."
    assert {one.verdict for one in report.statements} == {"proved"}


def test_a_false_sentence_is_left_out_with_a_note():
    report = written("+ 손실은 총 {total(손실)}명임.\n+ 1대대 손실은 {most(손실)}명임.")
    assert (report.text, report.flags) == ("손실은 총 46명임.", ())
    assert "line 3 is left out" in report.notes[0]


def test_half_a_sentence_is_never_left_standing():
    assert written("+ 1대대\n+ 손실은 {most(손실)}명임.").written_by == "read_out"


def test_a_cell_is_named_by_its_word():
    writer = Writer().with_words(checked_lexicon({"헬기": '종류 = "Helo"'}, {}))
    texts = [
        written("{종류 | name}이 {수량}대임.", table("종류,수량", f"{kind},2"), writer).text
        for kind in ("Helo", "K-21")
    ]
    assert texts == ["헬기가 2대임.", "K-21이 2대임."]


@pytest.mark.parametrize("line", ["+ for 부대: [[{부대}", "+ if 손실: 있음.", "+ 있음.\n없음."])
def test_a_mistake_is_refused_with_its_line(line):
    with pytest.raises(InputError, match="templates, line"):
        written(line)


def test_a_starter_gives_way_to_what_is_learned_and_another_template_does_not(tmp_path):
    pairs = [(table("부대,손실", f"{n}대대,2{n}"), f"{n}대대 손실 2{n}명 발생.") for n in (1, 2)]
    writer, rows = learned(pairs, tmp_path), table("부대,손실", "5대대,7")
    assert written("starter\n손실은 {손실}명임.", rows).text == "손실은 7명임."
    assert written("starter\n손실은 {손실}명임.", rows, writer).text == "5대대 손실 7명 발생."
    assert written("손실은 {손실}명임.", rows, writer).text == "손실은 7명임."


def test_a_learned_template_rewords_a_count_of_nothing(tmp_path):
    pairs = [
        (table("부대,격파", f"{n}대대,2{n}"), f"{n}대대는 교전하여 적 장비 2{n}대를 격파하였음.")
        for n in (1, 2)
    ]
    (report,) = learned(pairs, tmp_path).write([table("부대,격파", "5대대,0")])
    assert (report.text, report.flags) == ("5대대는 교전하여 적 장비 격파는 없음.", ())


def test_the_unit_of_a_distance_is_not_learned_as_a_names_counter(tmp_path):
    pairs = [
        (table("함명,거리_m", f"{name},{metres}"), f"{name}의 거리는 {said}임.")
        for name, metres, said in [("해성함", 2500, "2.5km"), ("달빛함", 400, "400m")] * 2
    ]
    assert "counter" not in learned(pairs, tmp_path).templates["report"]
