from pathlib import Path
from types import SimpleNamespace

import pytest

from sitrep import Editor, Table, Writer
from sitrep.briefing.contents import Item
from sitrep.briefing.desk import Desk
from sitrep.editor.difference import difference
from sitrep.editor.editor import Edited

TABLE = Table.from_rows([{"부대": "1대대", "손실": "12"}, {"부대": "7대대", "손실": "25"}])
DRAFT = "7대대 손실이 25명으로 가장 많음."


@pytest.mark.parametrize(
    ("edit", "is_kept"),
    [
        ("7대대의 손실이 25명으로 가장 많음.", True),
        ("7대대 손실이 25명으로 가장 적음.", False),
        ("1대대 손실이 25명으로 가장 많음.", False),
    ],
)
def test_an_edit_that_the_table_does_not_prove_gives_way_to_the_draft(monkeypatch, edit, is_kept):
    editor = SimpleNamespace(edit=lambda *_: [Edited(DRAFT, edit, difference(DRAFT, edit))])
    monkeypatch.setattr(Editor, "load", lambda _: editor)
    draft = Item("default", TABLE, Writer().check(DRAFT, TABLE), "writer")
    contents = Desk({"editor": Path}).compose([draft], {}, 3)
    (item,) = contents.items
    assert (item.report.text, item.draft) == ((edit, DRAFT) if is_kept else (DRAFT, ""))
    assert item.report.count("proved")
    assert not (item.report.flags or contents.failures)
