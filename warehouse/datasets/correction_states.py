"""The life of one table's corrections: which stands, which wait for a person, which are past.

The states are worked out afresh from all that was ever offered, so a file that comes late, twice,
or is retracted needs no case of its own.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from sitrep.data.corrections import STANDING, CorrectionState


@dataclass(frozen=True)
class Offer:
    """A text for the table. `based_on` is the text that its author saw, where the file says so,
    and `follows` are the corrections that it builds on. `doubt` is the checker's objection.

    One that `is_given` is no correction, but the report that the table came with.
    """

    id: str
    text: str
    file_id: str = ""
    based_on: str = ""
    follows: tuple[str, ...] = ()
    doubt: str = ""
    is_given: bool = False


@dataclass(frozen=True)
class Decision:
    """A person's word on the correction `about`, which read `text`. `based_on` then stood."""

    about: str
    text: str
    accepts: bool
    author: str = ""
    based_on: str = ""


@dataclass(frozen=True)
class State:
    """`other_id` is what it clashes with, or what replaced it."""

    status: CorrectionState
    other_id: str = ""
    decided_by: str = ""


Event = Offer | Decision


def replay(events: Sequence[Event]) -> dict[str, State]:
    """Each offer's state after these events, which are in the order of their arrival."""
    life = _Life()
    for event in _causes_first(events):
        if isinstance(event, Offer):
            life.offer(event)
        elif event.about in life.offers and life.offers[event.about].text == event.text:
            life.decide(event)
    return life.states


def _causes_first(events: Sequence[Event]) -> Iterator[Event]:
    """Files are carried by hand, so a correction may come after the one that builds on it."""
    first = {e.id: at for at, e in reversed(list(enumerate(events))) if isinstance(e, Offer)}
    reached: set[int] = set()
    for start in range(len(events)):
        path = [] if start in reached else [start]
        reached.add(start)
        while path:
            event = events[path[-1]]
            causes = event.follows if isinstance(event, Offer) else (event.about,)
            if waiting := [first[c] for c in causes if c in first and first[c] not in reached]:
                path.append(waiting[0])
                reached.add(waiting[0])
            else:
                yield events[path.pop()]


@dataclass
class _Life:
    """`earlier` has what stood before each change, for when the change is refused."""

    offers: dict[str, Offer] = field(default_factory=dict)
    states: dict[str, State] = field(default_factory=dict)
    earlier: list[dict[str, State]] = field(default_factory=list)

    def offer(self, new: Offer) -> None:
        was, standing = self.states.get(new.id), self._having(*STANDING)
        self.offers[new.id] = new
        if was and not new.is_given:
            # A file that names no starting text may be repeating old work, or going back to it.
            if was.status == "replaced" and standing and not (new.based_on or new.doubt):
                self.states[new.id] = State("clashing", standing[0].id)
        elif new.doubt:
            self._replace((o for o in self._having("held") if o.id in new.follows), new)
            self.states[new.id] = State("held")
        elif unseen := self._unseen(new.text, new.based_on, new.follows):
            self._replace((o for o in self._having("held", "clashing") if o.id in new.follows), new)
            self.states[new.id] = State("clashing", unseen.id)
        else:
            self._stand(new, State("taken"))

    def decide(self, decision: Decision) -> None:
        offer = self.offers[decision.about]
        if not decision.accepts:
            self.states[offer.id] = State("refused", decided_by=decision.author)
            while self.earlier and not self._having(*STANDING):
                for name, state in self.earlier.pop().items():
                    if self.states[name].status == "replaced":
                        self.states[name] = state
        elif unseen := self._unseen(offer.text, decision.based_on, ()):
            self.states[offer.id] = State("clashing", unseen.id)
        else:
            self._stand(offer, State("accepted", decided_by=decision.author))

    def _having(self, *statuses: str) -> list[Offer]:
        return [self.offers[name] for name, own in self.states.items() if own.status in statuses]

    def _unseen(self, text: str, based_on: str, follows: Sequence[str]) -> Offer | None:
        """The person's text that this one would undo without its author having seen it."""
        standing = self._having(*STANDING)
        is_seen = any(one.text in (text, based_on) or one.id in follows for one in standing)
        return standing[0] if standing and based_on and not is_seen else None

    def _stand(self, new: Offer, state: State) -> None:
        def goes_with(one: Offer) -> bool:
            """Plain reports in one file are alternatives."""
            is_plain = not (one.based_on or new.based_on)
            return one.id == new.id or (is_plain and one.file_id == new.file_id)

        ousted = [o for o in self._having(*STANDING) if o.text != new.text and not goes_with(o)]
        if ousted:
            self.earlier.append({one.id: self.states[one.id] for one in ousted})
        self._replace(ousted, new)
        self._replace((one for one in self._having("held") if not goes_with(one)), new)
        for one in self._having("clashing", *["replaced"] * new.is_given):
            if one.text == new.text and not one.doubt:
                self.states[one.id] = State("taken")
            elif one.id in new.follows or one.text == new.text:
                self._replace([one], new)
            elif self.states[one.id].status == "clashing":
                self.states[one.id] = replace(self.states[one.id], other_id=new.id)
        self.states[new.id] = state

    def _replace(self, offers: Iterable[Offer], by: Offer) -> None:
        for one in list(offers):
            self.states[one.id] = State("replaced", by.id)
