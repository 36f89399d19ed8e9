"""Whether a negation bears on some words."""

from sitrep.checker.clauses import Clause, Passage
from sitrep.checker.measures import beside
from sitrep.facts.language import is_hangul, pattern


def is_negated(passage: Passage, clause: Clause, start: int, end: int) -> bool:
    """Korean negates the word before, and English the words after."""
    text = passage.text
    for cue in clause.cues:
        if cue.name == "not":
            follows = is_hangul(text[cue.start]) and cue.end - cue.start > 1
            a, b = (end, cue.start) if follows else (cue.end, start)
            if a <= b and text[a:b].count(" ") <= (1 if follows else 3):
                return True
    return text[max(0, start - 4) : start].lower() in ("non-", "non ")


def is_name_denied(passage: Passage, clause: Clause, start: int, end: int) -> bool:
    """A name is also denied by 없음 or "no", and from further off by 아님."""
    text = passage.text
    for cue in clause.cues:
        a, b = (end, cue.start) if is_hangul(text[cue.start]) else (cue.end, start)
        if pattern("neither").match(text, cue.start) and cue.end <= start:
            subject = next(one for one in clause.names if one.start >= cue.end)
            others = [
                n
                for n in clause.names
                if n.start > cue.end and n.cells.keys() != subject.cells.keys()
            ]
            if others and not text[clause.start : cue.start].strip():
                return others[0].start == start  # what is said of them is denied
        if (
            cue.name == "none"
            and a <= b
            and text[a:b].count(" ") <= 1
            and not beside(passage, clause, cue.start, cue.end)
            and not any(a <= v.start < b for v in clause.values)
        ):
            return True
        if cue.name == "not" and a <= b and pattern("copula").match(text, cue.start):
            # 정상 상태가 아님: the name, then a noun for its kind
            is_subject = pattern("topic").match(text, end)
            if not is_subject and text[a:b].count(" ") == 2 and 1 not in passage.taken[a:b]:
                return True
    return is_negated(passage, clause, start, end)
