import gzip

import pytest

from sitrep.reading import limits

LOG = """<?xml version="1.0" encoding="{encoding}"?>
<Run xmlns:g="urn:g" version="2">
  <About><Name>봄 훈련</Name><Began>2026-03-14T08:00:00Z</Began></About>
  <Entries>
    <Entry><At>90.5</At><Who id="7"><Name>1대대</Name></Who><g:Did>사격</g:Did></Entry>
    <!-- a remark -->
    <Entry><At>120</At><Who id="8"><Name><![CDATA[<b>&]]></Name></Who><Hits>2</Hits></Entry>
  </Entries>
</Run>
"""


@pytest.mark.parametrize("encoding", ["utf-8", "euc-kr", "utf-16"])
@pytest.mark.parametrize("name", ["log.xml", "log.xml.gz", "log.txt"])
def test_nested_fields_are_flattened(load, encoding, name):
    content = LOG.format(encoding=encoding).encode(encoding)
    result = load(gzip.compress(content) if name.endswith(".gz") else content, name)
    assert result.layout.fields == ("At", "Who.id", "Who.Name", "Did", "Hits")
    assert result["Who.Name"] == ["1대대", "<b>&"]
    assert (result["Did"], result["Hits"], result.lines) == (["사격", ""], ["", "2"], [5, 7])


def test_the_head_gives_a_start_and_any_column_that_is_asked_for(load):
    log, fields = LOG.format(encoding="utf-8"), {"At": {"start": "Began"}}
    result = load(log, "log.xml", fields=fields, rename={"About.Name": "exercise_id"})
    assert result["At"] == ["2026-03-14 08:01:30.5Z", "2026-03-14 08:02:00Z"]
    assert result["exercise_id"] == ["봄 훈련"] * 2


def test_records_share_the_values_of_the_element_that_holds_them(load):
    steps = "".join(f'<step t="{t}"><car id="a" x="{t}"/><car id="b" x="9"/></step>' for t in "12")
    result = load(f"<out>{steps}</out>", "log.xml")
    assert (result["step.t"], result["id"]) == (list("1122"), list("abab"))


def test_a_part_that_repeats_is_numbered(load):
    fight = "<fight><at>{}</at><unit><n>A</n></unit><unit><n>B</n></unit></fight>"
    log = f"<log>{fight.format(1)}{fight.format(2)}</log>"
    result = load(log, "log.xml")
    assert (result["unit.n"], result["unit.2.n"]) == (["A", "A"], ["B", "B"])
    assert load(log, "log.xml", record="unit")["n"] == list("ABAB")


def test_records_of_several_elements_say_which_they_are(load):
    result = load('<log><fire by="a"/><hit by="b"/><fire by="c"/></log>', "log.xml")
    assert (result["element"], result["by"]) == (["fire", "hit", "fire"], list("abc"))


def test_an_unknown_record_is_refused_with_the_likely_one(refusal):
    assert 'Try "Entries/Entry"' in refusal(LOG.format(encoding="utf-8"), "log.xml", record="Row")


def test_a_file_that_is_cut_off_or_broken_is_refused_at_its_place(refusal):
    log = LOG.format(encoding="utf-8")
    assert "cut off at line 7" in refusal(log[: log.index("<Hits") + 3], "log.xml")
    assert "broken at line 5" in refusal(log.replace("</At>", "</at>", 1), "log.xml")
    assert "cut" in refusal(gzip.compress(log.encode())[:-20], "log.xml.gz")


def test_deep_nesting_is_refused_at_its_place(refusal):
    said = refusal("<a>\n" * 100_000, "log.xml")
    assert f"{limits.MAX_XML_DEPTH} levels deep at line {limits.MAX_XML_DEPTH + 1}" in said


def test_entities_are_never_read(refusal, tmp_path):
    (tmp_path / "other.txt").write_text("elsewhere")
    for entity in '"text"', f'SYSTEM "{(tmp_path / "other.txt").as_uri()}"':
        log = f"<!DOCTYPE a [<!ENTITY e {entity}>]><a><r><v>&e;</v></r></a>"
        assert "an entity of its own at line 1" in refusal(log, "log.xml")


@pytest.mark.real_data
def test_a_real_debriefing(load, shared):
    fields = {"Time": {"start": "MissionTime"}}
    result = load(shared / "data/tacview/gameday.xml.gz", fields=fields)
    assert (len(result.rows), result.rejected) == (1528, [])
    assert result["Action"].count("HasFired") == 701
    assert result["Time"][0] == "1986-05-27 06:17:07.14Z"
