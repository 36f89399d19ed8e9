"""Keeps apart the parts of a clause such as "A reached X and B reached Y"."""

from collections.abc import Sequence
from typing import NamedTuple

from sitrep.checker.selectors import Selector
from sitrep.facts.language import pattern, stands_before


class _Part(NamedTuple):
    start: int
    selectors: list[Selector]


def in_reach(text: str, selectors: Sequence[Selector], start: int) -> list[Selector]:
    """The clause's selectors, without those that only its other parts are about.

    A value keeps all that its own part does not name anew, since a part may leave words out.
    A name is judged against the rest, so it keeps only what the parts surely share.
    """
    is_name = any(one.names and one.start == start for one in selectors)
    parts = _parts(text, selectors, joined_only=not is_name)
    own = next(part for part in reversed(parts) if part.start <= start)
    if len(parts) == 1 or own.selectors[0].start > start:
        return list(selectors)
    renamed = {one.field for one in own.selectors}
    others = [part.selectors for part in parts if part is not own]
    apart = [one for part in others for one in part if one.field in renamed]
    for part in others if is_name else ():
        fork = next((one.start for one in part if one.field in renamed), len(text))
        apart += (one for one in part if one.start > fork or is_complement(text, one, part))
    return [one for one in selectors if one not in apart]


def _parts(text: str, selectors: Sequence[Selector], joined_only: bool) -> list[_Part]:
    """A part opens where a field is named again, or at the "and" or the owner before that."""
    parts = [_Part(0, [])]
    for one in selectors:
        part = parts[-1].selectors
        again = next((at for at, own in enumerate(part) if own.field == one.field != ""), len(part))
        part.append(one)
        for at in range(len(part) - 1, again, -1):
            gap = text, part[at - 1].end, part[at].start
            if joint := pattern("and").match(*gap) or pattern("joins").search(*gap):
                start = joint.end()
                break
        else:
            if joined_only or again == len(part) - 1:
                continue
            is_owned = part[-2] is not part[again] and pattern("owns").fullmatch(
                text, part[-2].end, one.start
            )
            at = len(part) - 1 - bool(is_owned)
            start = part[at].start
        parts.append(_Part(start, part[at:]))
        del part[at:]
    return parts


def is_complement(text: str, selector: Selector, part: Sequence[Selector]) -> bool:
    """The A of "served as A in X and in Y" may be X's alone. An opening "In A" is shared."""
    before = text[max(0, selector.start - 8) : selector.start]
    is_opening = selector is part[0] and not before.islower()
    is_led = stands_before("leads_role", text, selector.start)
    return bool(selector.names) and is_led and not is_opening
