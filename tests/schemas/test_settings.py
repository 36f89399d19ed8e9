from pathlib import Path

import pytest

from schemas.settings import Settings
from sitrep import InputError


def test_a_setting_changes_only_its_own_part_of_the_preset():
    settings = Settings.from_mapping({"preset": "paper", "writer": {"schedule": {"epochs": 2}}})
    writer = settings.systems["writer"]
    assert (writer.mode, writer.beam, writer.pretrained) == ("plain", 3, "KETI-AIR/ke-t5-base")
    schedule = writer.schedule
    assert (schedule.optimizer, schedule.learning_rate, schedule.batch_size) == (
        "adafactor",
        0.001,
        64,
    )
    assert schedule.epochs == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[writer]\nbeams = 3", "writer.beams: there is no such setting"),
        ("[training]\nminutes = -1", "training.minutes: Input should be greater than 0"),
        ('preset = "large"', "preset: Input should be 'tiny'"),
        ("[sources.a.fields.x]\npattern = '('", "sources.a.fields.x.pattern"),
        ("preset = ", "line 1"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, message):
    (tmp_path / "sitrep.toml").write_text(f"{text}\n")
    with pytest.raises(InputError, match=message):
        Settings.load(tmp_path / "sitrep.toml")


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("inbox/logs/AIS-1.csv", "ships"),
        ("inbox/logs/air/x.csv", "air"),
        ("ais-1/x.csv", "default"),
    ],
)
def test_a_file_belongs_to_the_first_source_whose_pattern_matches_its_end(path, source):
    sources = {"ships": {"files": ["ais-*.csv"]}, "air": {"files": ["air/*"]}}
    assert Settings.from_mapping({"sources": sources}).source_for(Path(path))[0] == source
