"""What a profile says of its log, for the overview and the summary."""

from pydantic import Field, field_validator

from sitrep.briefing.overview.contents import ENTITIES, EVENTS, KINDS, LEAST, MOST, SPAN
from sitrep.facts.expressions import Call, is_condition
from sitrep.facts.expressions import Field as Column
from sitrep.facts.syntax import parse
from sitrep.interface.errors import InputError
from sitrep.interface.options import Options


class Measure(Options):
    """One figure, worked out for each side and category."""

    value: str = Field(description='Such as count(rows[event = "fired"]), or total(dead[filled]).')
    label: tuple[str, str] | None = Field(None, description="Its name in Korean and in English.")
    side: str | None = Field(None, description="The column of the side that it is credited to.")
    category: str | None = Field(None, description="The column of its category.")
    weight: float | None = Field(
        None, ge=0, allow_inf_nan=False, description="What it adds to a report's importance."
    )

    @field_validator("label", mode="before")
    @classmethod
    def _one_or_both(cls, label: object) -> object:
        return (label, label) if isinstance(label, str) else label

    @field_validator("value")
    @classmethod
    def _adds_up(cls, text: str) -> str:
        """The figures of the sides must add up to the whole, and each row must speak for itself."""
        try:
            expression = parse(text)
        except InputError as error:
            raise ValueError(str(error)) from error
        match expression:
            case Call("count" | "total" as name, (Column(field, picks),)) if (
                field or name == "count"
            ) and all(pick == "filled" or _is_of_one_row(pick, True) for pick in picks):
                return text
        raise ValueError(
            "a measure is count(…) or total(…) of rows or of a field, picked by filled or by "
            "conditions on a row's own cells"
        )


def _is_of_one_row(part: object, must_be_condition: bool = False) -> bool:
    if isinstance(part, Call):
        return (
            (is_condition(part) or not must_be_condition)
            and (not part.name.isalpha() or part.name in _ROW_FUNCTIONS)
            and all(map(_is_of_one_row, part.arguments))
        )
    return not must_be_condition and not (isinstance(part, Column) and part.picks)


_ROW_FUNCTIONS = ("and", "or", "in", "not", "abs", "missing", "moment")


class Weights(Options):
    """What else makes a report important. Losses weigh 10, hits 3 and other measures 1."""

    rare: float = Field(4, ge=0, allow_inf_nan=False, description="An event that seldom happens.")
    change: float = Field(2, ge=0, allow_inf_nan=False, description="An entity's state changed.")


class OverviewSettings(Options):
    """Columns are named as they are after `rename`. Times and positions come from their roles."""

    side: str | None = Field(None, description="The column of a row's side.")
    category: str | None = Field(None, description="The column of its category, such as tank.")
    entity: str | None = Field(None, description="The column whose rows join up into a track.")
    name: str | None = Field(None, description="The column that names an entity to a reader.")
    event: str | None = Field(None, description="The column that says what happened.")
    states: tuple[str, ...] = Field((), description="Columns whose change matters, for an entity.")
    corrects: str | None = Field(None, description="The column that names a corrected report_id.")
    sides: tuple[str, ...] = Field((), description="The order of the sides. The first is blue.")
    words: dict[str, str] = Field({}, description="Korean for a side, a category or an event.")
    measures: dict[str, Measure] = Field({}, description="Figures beside the count of events.")
    weights: Weights = Weights()

    @field_validator("measures")
    @classmethod
    def _are_not_ours(cls, measures: dict[str, Measure]) -> dict[str, Measure]:
        if taken := sorted(measures.keys() & {EVENTS, ENTITIES, KINDS, SPAN, LEAST, MOST}):
            raise ValueError(f"{taken[0]} is a figure of every overview: choose another name")
        return measures
