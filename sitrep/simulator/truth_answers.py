"""What a simulated table gives for each slot and condition of a phrase.

This repeats the wordings' arithmetic on purpose: sharing code would hide a mistake made by both.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from sitrep.simulator.truth_forms import minute_of_day, number

Cells = Mapping[str, str]


@dataclass(frozen=True)
class Scene:
    """A table with no empty cells, the row that a sentence is about, and a phrase's slots."""

    rows: Sequence[Cells]
    row: Cells
    said: Cells


def answer(key: str, scene: Scene) -> str | None:
    """A derived value, a field of the row, or `first.FIELD` or `last.FIELD` by time."""
    if key in _DERIVED:
        value = _DERIVED[key](scene)
        return None if value is None else str(value)
    end, _, field = key.rpartition(".")
    return (_ends(scene)[end == "last"] if end else scene.row).get(field)


def agreed(rows: Sequence[Cells]) -> Cells:
    """The fields that have one value wherever they are filled."""
    values = {field: {row[field] for row in rows if field in row} for row in rows for field in row}
    return {field: cells.pop() for field, cells in values.items() if len(cells) == 1}


def _ends(scene: Scene) -> tuple[Cells, Cells]:
    if any(minute_of_day(row.get("시각", "")) is None for row in scene.rows):
        return {}, {}
    rows = sorted(scene.rows, key=lambda row: (row.get("일자", ""), minute_of_day(row["시각"])))
    return rows[0], rows[-1]


def _duration(scene: Scene) -> int | None:
    start, end = (minute_of_day(row.get("시각", "")) for row in _ends(scene))
    return None if start is None or end is None else (end - start) % (24 * 60)


def _lowest(rows: Sequence[Cells]) -> Decimal | None:
    altitudes = [number(row.get("고도", "")) for row in rows]
    known = [altitude for altitude in altitudes if altitude is not None]
    return min(known) if known and len(known) == len(altitudes) else None


def _lost(rows: Sequence[Cells]) -> Decimal | None:
    """The rows' losses, if every one is a count."""
    cells = [number(row.get("손실인원", "")) for row in rows]
    counts = [cell for cell in cells if cell is not None and cell >= 0]
    return sum(counts, Decimal()) if counts and len(counts) == len(cells) else None


def _units(scene: Scene) -> set[str]:
    return {row["부대"] for row in scene.rows if "부대" in row}


def _lost_by(scene: Scene, unit: str) -> Decimal | None:
    return _lost([row for row in scene.rows if row.get("부대") == unit])


def _losses(scene: Scene) -> dict[str, Decimal]:
    """By unit. Empty where one loss is unknown, since the units cannot then be ranked."""
    if _lost(scene.rows) is None:
        return {}
    return {unit: _lost_by(scene, unit) or Decimal() for unit in _units(scene)}


def _worst(scene: Scene) -> str | None:
    losses = _losses(scene)
    worst = [unit for unit, lost in losses.items() if lost == max(losses.values()) > 0]
    return worst[0] if len(worst) == 1 else None


def _own_loss(scene: Scene) -> Decimal | None:
    return _lost_by(scene, scene.said.get("unit") or scene.said["worst"])


def _each(scene: Scene) -> Decimal | None:
    losses = set(_losses(scene).values())
    return losses.pop() if len(losses) == 1 else None


def _lead(scene: Scene) -> Decimal | None:
    own, other = _own_loss(scene), _lost_by(scene, scene.said["other"])
    return own - other if own is not None and other is not None and own > other else None


def _share(scene: Scene) -> Decimal | None:
    own, total = _own_loss(scene), _lost(scene.rows)
    return round(100 * own / total, 3) if own is not None and total else None


def _pending(scene: Scene) -> list[str]:
    return [row.get("부대", "") for row in scene.rows if number(row.get("손실인원", "")) is None]


def _among(said: str, names: Sequence[str] | set[str]) -> str | None:
    return said if said in names else None


def _side(scene: Scene) -> str | None:
    kind = scene.row.get("종류", "")
    if not kind or kind.startswith("민간"):
        return None
    return "아군" if kind.startswith("아군") else "대항군"


def _counter(scene: Scene) -> str:
    kind = scene.said.get("종류") or scene.row.get("종류", "")
    for counter, endings in (("척", ("함", "정", "선")), ("명", ("병", "요원")), ("문", ("포",))):
        if kind.endswith(endings):
            return counter
    return "대"


def _pace(scene: Scene, field: str, fast_from: int) -> str | None:
    if not (speed := number(scene.row.get(field, ""))):
        return None
    return "저속" if speed < fast_from else "고속"


def _moving(scene: Scene) -> bool:
    speed = number(scene.row.get("속력") or scene.row.get("속도", ""))
    return speed > 0 if speed is not None else bool(scene.row.keys() & {"침로", "이동방향"})


def _sighted(scene: Scene) -> bool:
    return any(row.keys() & {"종류", "수량"} for row in scene.rows)


_DERIVED: dict[str, Callable[[Scene], object]] = {
    "side": _side,
    "counter": _counter,
    "sea_pace": lambda scene: _pace(scene, "속력", 20),
    "land_pace": lambda scene: _pace(scene, "속도", 30),
    "air_pace": lambda scene: _pace(scene, "속력", 300),
    "plots": lambda scene: len(scene.rows),
    "duration": _duration,
    "lowest": lambda scene: _lowest(scene.rows),
    "lowest_known": lambda scene: _lowest([row for row in scene.rows if "고도" in row]),
    "units": lambda scene: len(_units(scene)),
    "unit": lambda scene: _among(scene.said["unit"], _units(scene)),
    "other": lambda scene: _among(scene.said["other"], _units(scene)),
    "pending": lambda scene: _among(scene.said["pending"], _pending(scene)),
    "total": lambda scene: _lost(scene.rows),
    "total_known": lambda scene: _lost([row for row in scene.rows if "손실인원" in row]),
    "worst": _worst,
    "most": lambda scene: max(_losses(scene).values(), default=None),
    "each": _each,
    "own_loss": _own_loss,
    "lead": _lead,
    "share": _share,
}

CONDITIONS: dict[str, Callable[[Scene], bool]] = {
    "sighted": _sighted,
    "nothing_sighted": lambda scene: not _sighted(scene),
    "unidentified": lambda scene: "종류" not in scene.row,
    "moving": _moving,
    "moved": lambda scene: len({(row.get("위도"), row.get("경도")) for row in scene.rows}) > 1,
    "no_speed": lambda scene: "속력" not in scene.row,
    "no_course": lambda scene: "침로" not in scene.row,
    "loss_pending": lambda scene: bool(_pending(scene)),
    "attacking": lambda scene: scene.row.get("작전형태") == "공격",
    "defending": lambda scene: scene.row.get("작전형태") == "방어",
    "ambushing": lambda scene: scene.row.get("작전형태") == "매복",
    "fighting": lambda scene: scene.row.get("작전형태") in ("공격", "방어", "매복"),
}
