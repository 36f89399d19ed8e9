"""Gives a log's columns their parts: when, where, who, on which side, and what happened."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from sitrep.facts.data import DAY, LATITUDE, LONGITUDE
from sitrep.facts.roles import Role, named_role
from sitrep.profiles.columns import Column, first
from sitrep.profiles.motion import Positions, is_heading, speed_unit

PARTS = ("elapsed", "entity", "label", "side", "class", "event")
"""What a user may say of a column beside its role. `label` names an entity to a reader."""

_MOSTLY = 0.9
_MOST_SIDES, _MOST_KINDS = 6, 60
_FEWEST_DECIMALS = 4  # of a position that no header announces
_SMOOTH = 0.5  # the most roughness of a track
_FEW_ROWS = 12  # too few to show whether positions join up


class Cast:
    """`parts` has a column for each part that the log fills. `doubts` are sentences for the user.
    `given` are the parts and roles that the user has set, by column."""

    def __init__(self, columns: list[Column], given: Mapping[str, str]) -> None:
        self.columns = [column for column in columns if column.distinct]
        self.parts = {given[c.name]: c for c in self.columns if given.get(c.name) in PARTS}
        self.doubts: list[str] = []
        self._given = given
        self._when()
        self._positions = self._where()
        self._assign("event", self._event(by_header=True))
        self._assign("side", first(self._names(_MOST_SIDES), lambda one: one.says("side")))
        if self._positions and "event" not in self.parts:
            self._assign("entity", self._smoothest(self._positions))
        self.is_track = self._joins_up()
        self._who()
        if not self.is_track:
            self._assign("event", self._event(by_header=False))
        self._of_entity()
        self._of_motion()
        for part in {"entity", "label", "side", "class", "event"} & self.parts.keys():
            if not self.parts[part].is_text:
                self.parts[part].role = Role("category")

    @property
    def clock(self) -> Column | None:
        return next(filter(None, map(self.parts.get, ("time", "elapsed", "date"))), None)

    def _joins_up(self) -> bool:
        """Whether an entity's rows are one thing on its way."""
        if not self._positions or "event" in self.parts:
            return False
        entity = self.parts.get("entity")
        if entity and self._given.get(entity.name) == "entity":
            return True
        # The position may be that of something which the entity saw or struck.
        is_observer = not (entity and entity.says("tracked"))
        if is_observer and any(c.is_text and c.says("patient", "tracked") for c in self.others):
            return False
        if any(
            one.is_text and one.says("kind") and self._changes(one) > 0.3 for one in self.others
        ):
            return False
        if len(self._positions.north) > _FEW_ROWS:
            return self._positions.roughness(self._entities()) < _SMOOTH
        others = [one for one in self._names() if not one.says("state")]
        if not entity and len(others) == 1 and len(others[0].distinct) == 1:
            others = []  # it names the one thing that the log follows
        is_named = not entity or entity.says("entity", "name")
        return not is_observer or (is_named and not others)

    @property
    def shape(self) -> str:
        if self.is_track:
            return "track"
        is_series = self.clock and not self._positions and "event" not in self.parts
        return "status" if is_series and self._is_one_at_a_time() else "event"

    @property
    def is_dated(self) -> bool:
        time = self.parts.get("time")
        return "date" in self.parts or bool(time and np.nanmax(time.values) > DAY)

    def varies(self, column: Column) -> bool:
        """Whether it ever changes for an entity."""
        return self._changes(column) > 0

    @property
    def others(self) -> list[Column]:
        """The columns with no part."""
        return [column for column in self.columns if column not in self.parts.values()]

    def _assign(self, part: str, column: Column | None) -> None:
        if column:
            self.parts.setdefault(part, column)

    def _names(self, most: float = np.inf) -> list[Column]:
        own = (one for one in self.others if one.is_text and not one.is_prose)
        return [one for one in own if len(one.distinct) <= most and one.filled >= _MOSTLY]

    def _numbers(self) -> list[Column]:
        return [one for one in self.others if one.role.kind == "number"]

    def _entities(self) -> np.ndarray | None:
        return self.parts["entity"].codes if "entity" in self.parts else None

    def _when(self) -> None:
        filled = [column for column in self.others if column.filled >= _MOSTLY]
        if "elapsed" not in self.parts:
            self._assign("time", first(filled, lambda one: one.role.kind == "time"))
            time = self.parts.get("time")
            if not time or np.nanmax(time.values) <= DAY:
                self._assign("date", first(filled, lambda one: one.role.kind == "date"))
        if not self.clock:
            rising = [one for one in self._numbers() if one in filled and _never_falls(one)]
            self._assign("elapsed", first(rising, lambda one: one.says("elapsed", "time", "date")))
        if clock := self.parts.get("elapsed"):
            self.doubts.append(
                f"{clock.name} is taken to count from a start that the log does not give, so "
                "reports quote it as a number. For times of day, set its start and counts in the "
                "source's fields, and inspect again."
            )
        elif not self.clock:
            self.doubts.append("No column gives the time. If one does, add --role COLUMN=time.")

    def _seconds(self) -> np.ndarray:
        own = [self.parts[p].values for p in ("time", "date", "elapsed") if p in self.parts]
        return sum(own[1:], own[0]) if own else np.arange(len(self.columns[0].codes), dtype=float)

    def _where(self) -> Positions | None:
        north, east = (self._of_kind(kind) for kind in (LATITUDE, LONGITUDE))
        if not (north and east):
            north, east = self._unannounced() or (None, None)
        for column, kind, limit in ((north, LATITUDE, 90), (east, LONGITUDE, 180)):
            if not column or np.mean(abs(column.values) > limit) > 1 - _MOSTLY:
                return None
            column.role = named_role(kind) or column.role
        assert north and east
        self.parts |= {LATITUDE: north, LONGITUDE: east}
        return Positions(north.values, east.values, self._seconds())

    def _of_kind(self, kind: str) -> Column | None:
        return first(self.others, lambda one: one.role.kind == kind)

    def _unannounced(self) -> tuple[Column, Column] | None:
        """Two neighbours that look like degrees. Which is which must be shown, as a mistake would
        put every report in the wrong place."""
        fine = [
            one
            for one in self._numbers()
            if one.decimals >= _FEWEST_DECIMALS
            and one.role.unit in ("", "deg")
            and one.name not in self._given
            and np.mean(abs(one.values) <= 180) >= _MOSTLY
        ]
        pairs = [pair for pair in pairwise(self.columns) if all(one in fine for one in pair)]
        for pair in pairs[:4]:
            orders = [own for own in (pair, pair[::-1]) if np.nanmedian(abs(own[0].values)) <= 90]
            support = [self._support(*own) for own in orders]
            if support and support.count(max(support)) == 1 and max(support):
                north, east = orders[support.index(max(support))]
                self.doubts.append(
                    f"{north.name} and {east.name} are taken as latitude and longitude, since "
                    "the speeds or headings agree with them."
                )
                return north, east
        for one, other in pairs[:1]:
            self.doubts.append(
                f"{one.name} and {other.name} may be a position, but nothing shows it. If they "
                f"are, add --role {one.name}=latitude --role {other.name}=longitude, "
                "or the reverse."
            )
        return None

    def _support(self, north: Column, east: Column) -> int:
        """Whether a speed, and whether a heading, agrees with the movement of these positions."""
        positions = Positions(north.values, east.values, self._seconds())
        entity = self._smoothest(positions)
        if not (legs := positions.moving(entity.codes if entity else None)):
            return 0
        others = [
            one.values
            for one in self.others
            if not one.is_text and one not in (north, east) and len(one.distinct) > 3
        ]
        is_timed = "time" in self.parts
        return any(is_heading(legs, own) for own in others) + (
            is_timed and any(speed_unit(legs, own) for own in others)
        )

    def _candidates(self) -> list[Column]:
        """Names and whole numbers that repeat."""
        whole = [
            one
            for one in self._numbers()
            if not (one.decimals or one.role.dimension or one.header.counters)
            and one.filled >= _MOSTLY
            and one.name not in self._given
        ]
        own = [one for one in (*self._names(), *whole) if not one.says("date", "time")]
        return [one for one in own if 1 < len(one.distinct) <= max(2, len(one.codes) / 1.5)]

    def _smoothest(self, positions: Positions) -> Column | None:
        """The column by which rows join up into tracks."""
        rough = {one: positions.roughness(one.codes) for one in self._candidates()}
        whole = positions.roughness()
        best = min([whole, *rough.values()])
        near = [one for one in rough if rough[one] <= 1.1 * best]
        near.sort(key=lambda one: -len(one.distinct))
        is_needed = best < _SMOOTH * min(whole, 1)
        return first(
            near,
            lambda one: one.says("tracked") and not one.says("kind"),
            lambda one: one.says("entity", "name") and not one.says("kind"),
            lambda _: is_needed,
        )

    def _who(self) -> None:
        if not self.is_track and "entity" not in self._given.values():
            self.parts.pop("entity", None)
        candidates = self._candidates()
        named = [one for one in candidates if not one.says("kind", "state", "patient")]
        if not self.is_track:
            is_crowded = self.clock and not self._is_one_at_a_time()
            apart = [one for one in named if is_crowded and self._is_one_at_a_time(one)]
            apart = [one for one in apart if one.is_text or _is_roll(one, self._seconds())]
            said = [one for one in named if one.says("entity", "actor", "name")]
            said.sort(key=lambda one: (one not in apart, not one.says("entity", "actor")))
            guesses = sorted(apart, key=lambda one: len(one.distinct))
            self._assign("entity", next(iter(said + guesses), None))
        entity = self.parts.get("entity")
        if entity and not entity.says("entity", "actor", "name") and entity.name not in self._given:
            self.doubts.append(
                f"{entity.name} is taken to say who a row is about. If another column does, add "
                "--role COLUMN=entity."
            )
        said = [one for one in self._names() if one.says("entity")]
        if not entity and len(said) == 1 and len(said[0].distinct) == 1:
            self._assign("entity", said[0])

    def _is_one_at_a_time(self, entity: Column | None = None) -> bool:
        """Whether no entity has two rows for a moment."""
        entity = entity or self.parts.get("entity")
        seconds = self._seconds()
        keys = np.column_stack([seconds, entity.codes if entity else np.zeros(len(seconds))])
        return len(np.unique(keys, axis=0)) >= 0.98 * len(keys)

    def _event(self, by_header: bool) -> Column | None:
        """Where no header says so, a few words that change from most rows to the next."""
        kinds = self._names(_MOST_KINDS)
        if by_header:
            return first(
                [one for one in kinds if not one.says("name")],
                lambda one: one.says("event") and len(one.distinct) > 1,
            )
        restless = [
            one
            for one in kinds
            if 2 * len(one.distinct) <= len(one.codes)
            and not one.says("state", "patient", "origin", "destination", "place", "entity")
            and self._changes(one) > 0.3
        ]
        found = first(restless, lambda one: one.says("kind"), lambda _: not self._is_regular())
        if found and "event" not in self.parts:
            self.doubts.append(
                f"{found.name} is taken to say what happened. If another column does, add "
                "--role COLUMN=event."
            )
        return found

    def _neighbours(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row, and the same entity's next."""
        seconds, entities = self._seconds(), self._entities()
        entities = np.zeros(len(seconds)) if entities is None else entities
        rows = np.lexsort((seconds, entities))
        same = entities[rows[:-1]] == entities[rows[1:]]
        return rows[:-1][same], rows[1:][same]

    def _changes(self, column: Column) -> float:
        before, after = (column.codes[rows] for rows in self._neighbours())
        known = (before >= 0) & (after >= 0)
        return float(np.mean(before[known] != after[known])) if known.any() else 0.0

    def _is_regular(self) -> bool:
        """Whether rows come at a steady beat, as readings do and events do not."""
        before, after = (self._seconds()[rows] for rows in self._neighbours())
        counts = np.unique(after - before, return_counts=True)[1]
        return bool(self.clock and len(before) and counts.max() > 0.6 * len(before))

    def _of_entity(self) -> None:
        """The columns that stay the same for an entity describe it."""
        entity = self.parts.get("entity")
        fixed = [
            one
            for one in self.others
            if one.is_text and not one.is_prose and not self._changes(one)
        ]
        self._assign("class", first(fixed, lambda one: one.says("kind")))
        if entity:
            own = [one for one in fixed if one in self.others and one.says("entity")]
            own *= not entity.says("tracked")  # the other may be who tracks it
            is_telling = (one for one in own if 2 * len(one.distinct) > len(entity.distinct))
            self._assign("label", next((one for one in is_telling if not one.says("name")), None))

    def _of_motion(self) -> None:
        numbers = self._numbers()
        self._assign("heading", self._of_kind("heading"))
        self._assign("speed", first(numbers, lambda one: one.says("speed")))
        self._assign("altitude", first(numbers, lambda one: one.says("altitude")))
        if not (self._positions and self.is_track):
            for part in ("speed", "altitude"):
                self.parts.pop(part, None)
            return
        speed, legs = self.parts.get("speed"), self._positions.moving(self._entities())
        free = [one for one in self._numbers() if len(one.distinct) > 3]
        for column in [speed] if speed else free:
            unit = speed_unit(legs, column.values) if legs and "time" in self.parts else None
            if (
                unit
                and column.role.unit in ("", unit)
                and "speed" in (column.role.dimension or "speed")
            ):
                if not column.role.unit:
                    self.doubts.append(
                        f"{column.name} is taken as a speed in {unit}, as the positions show."
                    )
                column.role, self.parts["speed"] = Role("number", unit, "speed"), column
                break
        else:
            if speed and legs and "time" in self.parts and not speed.role.unit:
                self.doubts.append(f"In no usual unit does {speed.name} agree with the positions.")
        speeds = [one for one in numbers if one.role.dimension == "speed"]
        self._assign("speed", speeds[0] if len(speeds) == 1 else None)
        if legs and "heading" not in self.parts:
            free = [one for one in free if one in self.others and not one.role.dimension]
            if heading := first(free, lambda one: is_heading(legs, one.values)):
                heading.role, self.parts["heading"] = Role("heading", "deg", "degree"), heading
        for part in ("speed", "altitude"):
            if (own := self.parts.get(part)) and not own.role.unit:
                self.doubts.append(
                    f"The unit of {own.name} is not known, so reports give none. To set it, add "
                    f"--role {own.name}={'kt' if part == 'speed' else 'm'}, or another unit."
                )


def _never_falls(column: Column) -> bool:
    """But for where a run starts anew."""
    steps = np.diff(column.values)
    return bool(len(steps) and np.mean(steps < 0) <= 1 - _MOSTLY and np.any(steps > 0))


def _is_roll(column: Column, seconds: np.ndarray) -> bool:
    """Whether most of its numbers answer at each moment, as ids do and measurements do not."""
    return bool(len(column.distinct) <= 2 * len(seconds) / len(np.unique(seconds)))
