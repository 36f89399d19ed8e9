import pytest

from sitrep.facts.quoting import gives


@pytest.mark.parametrize(
    ("cell", "giving", "other"),
    [
        ("1200", "손실 1,200명", "손실 11,200명"),
        ("7", "전차 일곱 대", "K-7 17대"),
        ("36.481", "북위 36.481", "북위 36.5"),
        ("1930", "오후 7시 30분경", "7시 30분"),
        ("07:30", "0730에", "07시에"),
        ("2026-03-14", "on 14.03.2026", "2026년 3월"),
        ("1대대", "1대대는", "11대대는"),
        ("K-2", "K-2를", "K-21을"),
        ("적", "적이 이동함", "적재함"),
        ("고지", "고지에서", "무명고지에서"),
        ("Harbour", "the harbour", "the harbourmaster"),
        ("US", "the US", "with us"),
    ],
)
def test_a_cell_is_given_in_any_spelling_but_only_in_full(cell, giving, other):
    assert gives(giving, cell) and not gives(other, cell)
