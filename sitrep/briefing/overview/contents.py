"""What an exercise's overview holds. A `place` is that of a report among the briefing's items."""

from dataclasses import dataclass, field
from typing import Literal

EVENTS, ENTITIES, KINDS, SPAN, LEAST, MOST = "events", "entities", "kinds", "span", "least", "most"

Point = tuple[float, float]
Places = tuple[int, ...]
ClockKind = Literal["dated", "daily", "count"]


@dataclass(frozen=True)
class Reason:
    """A measure with its amount, a `rare` kind of event, or a column's `change`."""

    kind: Literal["measure", "rare", "change"]
    subject: str
    amount: float = 0


@dataclass(frozen=True)
class Importance:
    """Why a report matters, the weightiest reason first. `entities` are those that it is about,
    `side` and `category` those of its first row, and `corrects` the report_id that it replaces."""

    weight: float = 0
    reasons: tuple[Reason, ...] = ()
    entities: tuple[str, ...] = ()
    side: str | None = None
    category: str | None = None
    corrects: str = ""


@dataclass(frozen=True)
class Counted:
    """A measure as it was worked out. Figures compare only under one `definition`."""

    name: str
    expression: str
    definition: str
    label: tuple[str, str] | None = None
    weight: float = 0


@dataclass(frozen=True)
class Figure:
    """It comes from `count` rows, of which `rows` are in the overview's excerpt.
    `before` is its value in the last briefing, if that had the measure."""

    measure: str
    side: str | None
    category: str | None
    value: float
    expression: str = ""
    count: int = 0
    rows: tuple[int, ...] = ()
    places: Places = ()
    before: float | None = None


@dataclass(frozen=True)
class Excerpt:
    """Rows of the log in time order, each with its file and line, and its report's place or -1."""

    fields: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    origins: tuple[str, ...] = ()
    places: Places = ()


@dataclass(frozen=True)
class Span:
    """In seconds since 1970 or since midnight, or else in what the log counts."""

    kind: ClockKind
    start: float
    end: float
    zone: str = ""
    fields: tuple[str, ...] = ()


@dataclass(frozen=True)
class Lane:
    """A value for each stretch of time: of a measure, of a kind of event, or a column's mean."""

    kind: Literal["measure", "event", "mean"]
    subject: str
    values: tuple[float | None, ...]
    side: str | None = None
    is_of_side: bool = False


@dataclass(frozen=True)
class Timeline:
    """`places` has the reports of each stretch."""

    start: float
    step: float
    lanes: tuple[Lane, ...]
    places: tuple[Places, ...]


@dataclass(frozen=True)
class Mark:
    """One side's rows near a point, with the amount of each measure, the weightiest first.
    With a `name` it is an entity's last position on the map, and `paths` are the way that it came.
    That `is_end` of its track, unless the track goes on outside."""

    at: Point
    side: str | None
    amounts: tuple[tuple[str, float], ...]
    stretches: tuple[int, ...]
    places: Places
    name: str | None = None
    paths: tuple[tuple[Point, ...], ...] = ()
    is_end: bool = False


@dataclass(frozen=True)
class Map:
    """Points are in pixels from the top left. A grid line has its pixel and its label, and `scale`
    its length and label. `trails` join the places of an entity's events. `inset` has the corners
    of the part that the next map enlarges."""

    width: int
    height: int
    meridians: tuple[tuple[float, str], ...]
    parallels: tuple[tuple[float, str], ...]
    scale: tuple[float, str]
    marks: tuple[Mark, ...]
    trails: tuple[tuple[str | None, tuple[Point, ...]], ...] = ()
    inset: tuple[Point, Point] | None = None


@dataclass(frozen=True)
class Caveat:
    """What the figures or the pictures leave out. `kind` names its label."""

    kind: str
    count: int = 0
    subject: str = ""

    @property
    def is_of_pictures(self) -> bool:
        return self.kind in ("untimed", "unplaced", "outside", "more_tracks")


@dataclass(frozen=True)
class Overview:
    """`basis` is empty where all the exercise's files count. `since` is the date of the briefing
    that it is compared with. One that `is_shown` has an excerpt and pictures."""

    source: str
    exercise_id: str
    basis: str = ""
    files: tuple[str, ...] = ()
    span: Span | None = None
    measures: tuple[Counted, ...] = ()
    figures: tuple[Figure, ...] = ()
    sides: tuple[str | None, ...] = ()
    words: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    has_events: bool = False
    since: str = ""
    caveats: tuple[Caveat, ...] = ()
    is_shown: bool = False
    excerpt: Excerpt = Excerpt()
    timeline: Timeline | None = None
    maps: tuple[Map, ...] = ()
