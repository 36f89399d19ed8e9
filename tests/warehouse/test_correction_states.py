"""Several analysts correct one report from pages of any age, and their files come in any order."""

from hypothesis import given, settings
from hypothesis import strategies as st

from sitrep.data.corrections import STANDING
from warehouse.datasets.correction_states import Decision, Offer, replay


def statuses(*events):
    return {name: state.status for name, state in replay(events).items()}


def offer(name, based_on="draft", *follows, doubt=""):
    return Offer(name, f"text {name}", name, based_on, follows, doubt)


def test_the_second_of_two_from_one_draft_clashes_until_a_person_decides():
    a, b = offer("a"), offer("b")
    assert statuses(a, b) == {"a": "taken", "b": "clashing"}
    assert statuses(a, b, Decision("b", b.text, True)) == {"a": "replaced", "b": "accepted"}
    assert statuses(a, b, Decision("b", b.text, False)) == {"a": "taken", "b": "refused"}


def test_a_decision_from_a_page_that_is_out_of_date_undoes_nothing():
    a, b, c = offer("a"), offer("b"), offer("c", "text a")
    late = Decision("b", b.text, True, based_on=a.text)
    assert statuses(a, b, c, late) == {"a": "replaced", "b": "clashing", "c": "taken"}


def test_refusing_what_stands_brings_back_what_it_replaced():
    a, b = offer("a"), offer("b", "text a")
    assert statuses(a, b, Decision("b", b.text, False)) == {"a": "taken", "b": "refused"}


def test_an_analysts_second_thought_wins_whichever_file_comes_first():
    first, second = offer("first"), offer("second", "draft", "first")
    assert statuses(second, first) == {"first": "replaced", "second": "taken"}


@settings(max_examples=300)
@given(st.data())
def test_every_text_has_a_state_and_none_is_undone_unseen(data):
    events, offers, pages, carried = [], {}, ["draft"], []
    for step in range(data.draw(st.integers(1, 14))):
        act = data.draw(
            st.sampled_from(["write", "write", "deliver", "deliver", "again", "decide"])
        )
        before = replay(events)
        if act == "write":
            follows = (
                data.draw(st.lists(st.sampled_from(list(offers)), max_size=1)) if offers else []
            )
            doubt = data.draw(st.sampled_from(["", "", "false"]))
            new = offer(str(step), data.draw(st.sampled_from(pages)), *follows, doubt=doubt)
            offers[new.id] = new
            carried.append(new)
        elif act == "deliver" and carried:
            events.append(carried.pop(data.draw(st.integers(0, len(carried) - 1))))
        elif act == "again" and before:
            events.append(offers[data.draw(st.sampled_from(list(before)))])
            assert replay(events) == before
        elif act == "decide" and before:
            about = offers[data.draw(st.sampled_from(list(before)))]
            events.append(Decision(about.id, about.text, data.draw(st.booleans())))
        states = replay(events)
        assert states.keys() == {event.id for event in events if isinstance(event, Offer)}
        standing = [name for name, state in states.items() if state.status in STANDING]
        assert len(standing) <= 1
        pages += [offers[name].text for name in standing]
        decided = {event.about for event in events if isinstance(event, Decision)}
        for name, state in states.items():
            assert not (offers[name].doubt and state.status in STANDING and name not in decided)
            if state.status == "replaced" and not offers[name].doubt and name not in decided:
                by = offers[state.other_id]
                assert by.id in decided or by.based_on == offers[name].text or name in by.follows
