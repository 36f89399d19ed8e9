import os
import sys

import pytest

from sitrep.interface.errors import InputError
from sitrep.reading.files import find_files, still_growing


def test_folders_give_their_finished_visible_files_in_order_and_once(tmp_path):
    for name in "b.csv", "a/z.csv", ".git/x", ".x.csv", "~$b.xlsx", "c.csv.part", "d.TMP":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert find_files([tmp_path, tmp_path / "b.csv"]) == [tmp_path / "a/z.csv", tmp_path / "b.csv"]


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(InputError, match="gone"):
        find_files([tmp_path / "gone"])


def test_a_file_that_changes_while_it_settles_is_growing(tmp_path, monkeypatch):
    path = tmp_path / "log.csv"
    path.write_text("a")
    assert not still_growing(path, 0.05)
    monkeypatch.setattr("time.sleep", lambda seconds: path.write_text("ab"))
    assert still_growing(path, 60)


def test_an_old_file_is_not_waited_for(tmp_path, monkeypatch):
    path = tmp_path / "log.csv"
    path.write_text("a")
    os.utime(path, (0, 0))
    monkeypatch.setattr("time.sleep", pytest.fail)
    assert not still_growing(path, 60)


@pytest.mark.skipif(sys.platform != "linux", reason="leases are Linux's")
def test_a_stalled_copy_is_growing_until_it_is_closed(tmp_path):
    path = tmp_path / "log.csv"
    with path.open("w"):
        assert still_growing(path, 0)
    assert not still_growing(path, 0)
