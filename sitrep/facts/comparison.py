"""Compares the values of a claim with those of its evidence. A model takes 46 and 48 alike."""

from dataclasses import dataclass

from sitrep.facts.agreement import BOUNDS, agrees, tells
from sitrep.facts.data import DAY, Moment, Quantity, dimension
from sitrep.facts.figures import figures
from sitrep.facts.quoting import gives
from sitrep.facts.scanner import Mention, as_clock, scan

_COMPARED = ("number", "date", "time", "duration", "position", "ordinal", "weekday", "identifier")


@dataclass(frozen=True)
class Mismatch:
    """A value that the evidence lacks, and the one that it has in that place, if that is clear."""

    claimed: str
    instead: str | None = None


def mismatches(claim: str, evidence: str) -> list[Mismatch]:
    said, given = _values(claim), _values(evidence)
    numbers = {one.number for one in figures(evidence)}

    def is_given(one: Mention) -> bool:
        if one.kind == "identifier":
            return gives(evidence.casefold(), claim[one.start : one.end].casefold())
        if any(_same(one, claim, other, evidence) for other in given):
            return True
        # The number may stand inside a date or a name, unless the evidence has it in another unit.
        is_alone = all(other.number != one.number or not other.unit for other in given)
        own = {figure.number for figure in figures(claim[one.start : one.end])}
        is_plain = one.kind in ("number", "ordinal") or len(own) == 1 == len(one.dates)
        is_there = own <= numbers if own else one.number in numbers
        return is_plain and (is_alone or not one.unit) and is_there

    spare = [one for one in given if not any(_same(own, claim, one, evidence) for own in said)]
    found = []
    for one in said:
        if not is_given(one):
            rivals = {evidence[r.lead : r.reach] for r in spare if _is_rival(one, r)}
            if any(tells(theirs, own) for r in given for theirs in r.dates for own in one.dates):
                rivals.clear()  # the evidence has this date, but less of it
            found.append(
                Mismatch(claim[one.lead : one.reach], rivals.pop() if len(rivals) == 1 else None)
            )
    return found


def _values(text: str) -> list[Mention]:
    """A weak one, such as the 3 of 3사단, counts where it is in digits."""
    found = (one for one in scan(text) if one.kind in _COMPARED)
    return [one for one in found if not one.weak or text[one.start].isdigit()]


def _same(one: Mention, claim: str, other: Mention, evidence: str) -> bool:
    if "time" in (one.kind, other.kind):
        one, other = as_clock(one, claim) or one, as_clock(other, evidence) or other
    if one.kind == "date":
        on_time = one.number is None or one.number == other.number
        return on_time and any(tells(own, theirs) for own in one.dates for theirs in other.dates)
    if other.number is None:
        return False
    if one.kind == "time":
        late = (0, DAY // 2) if other.either_half else (0,)
        moments = (Moment(None, int(other.number) + seconds) for seconds in late)
        return other.kind in ("time", "date") and any(agrees(one, at) for at in moments)
    if "weekday" in (one.kind, other.kind):
        return (one.kind, one.number) == (other.kind, other.number)
    return other.kind not in ("time", "date") and agrees(one, Quantity(other.number, other.unit))


def _is_rival(one: Mention, other: Mention) -> bool:
    """Whether both cannot be true of one thing. Another name or rank is another thing."""
    if one.kind != other.kind or one.kind in ("identifier", "ordinal"):
        return False
    if one.weak or other.weak or other.hedge or one.hedge not in ("", *BOUNDS):
        return False
    if one.kind == "date":
        parts = (zip(own, theirs, strict=True) for own in one.dates for theirs in other.dates)
        return all(any(a and b and a != b for a, b in pairs) for pairs in parts)
    return (dimension(one.unit), one.counter) == (dimension(other.unit), other.counter)
