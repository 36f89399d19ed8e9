import pytest


def test_numbers_keep_their_text(load):
    result = load('{"a": 39.300, "b": 1234567890123456789, "c": null, "d": true}', "log.jsonl")
    assert [result[name][0] for name in "abcd"] == ["39.300", "1234567890123456789", "", "true"]


def test_nested_objects_become_dotted_columns_and_lists_stay_json(load):
    result = load('{"at": {"lat": 37.300}, "seen": [1.50, "전차"]}\n', "log.jsonl")
    assert (result["at.lat"], result["seen"]) == (["37.300"], ['[1.50, "전차"]'])


def test_a_key_that_appears_late_is_a_field_of_every_batch(load, small_blocks):
    result = load('{"a": 1}\n' * 9 + '{"a": 2, "b": 3}\n', "log.jsonl")
    assert len(result.batches) > 1
    assert result["b"] == [""] * 9 + ["3"]


def test_bad_lines_are_rejected_one_by_one(load):
    lines = ['{"a": 1', '{"a": 2}', "", "[1]", '{"a": 1, "a": 2}', '{"a": "\\ud800"}', "{}"]
    result = load("\n".join(lines), "log.jsonl")
    assert (result.lines, list(result.reasons), result.blank) == ([2], [1, 4, 5, 6], 2)
    assert result.rejected[0].cells == ('{"a": 1',)


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("log.json", '[\n{"a": 1},\n\n{"a":\n2}]', [2, 4]),
        ("log.json", '{"version": 1,\n"records": [{"a": 1},\n{"a": 2}]}', [2, 3]),
        ("log.json", '{"a": 1}\n{"a": 2}\n', [1, 2]),
        ("log.jsonl", '[{"a": 1}, {"a": 2}]', [1, 1]),
        ("log.txt", '{"a": 1}\r\n{"a": 2}', [1, 2]),
    ],
)
def test_the_content_decides_between_json_and_json_lines(load, name, text, lines):
    result = load(text, name)
    assert (result["a"], result.lines) == (["1", "2"], lines)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[]", "no rows"),
        ('[{"a": 1},\n{"a": ', "broken at line 2"),
        ("[1, 2]", "not a JSON object"),
        ('{"x": [{"a": 1}], "y": [{"a": 2}]}', "several lists"),
    ],
)
def test_a_document_without_records_is_refused(refusal, text, words):
    assert words in refusal(text, "log.json")
