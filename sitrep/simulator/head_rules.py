"""Heads and UD relations for Sejong-tagged words, by rules that suit the simulator's sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sitrep.text.conllu import Token

_ROLES = {"JKS": "nsubj", "JKC": "nsubj", "JKO": "obj", "MAG": "advmod", "MAJ": "cc"}
_ADVERBIAL_NOUNS = ("분", "현재", "결과", "일", "후", "동안")
_PREDICATE_TAGS = {"VV", "VA", "VX", "VCP", "VCN", "XSV", "XSA"}

Arcs = dict[int, tuple[int, str]]


@dataclass
class _Phrase:
    """A content word. `last` is it, or the auxiliary or particle after it, and gives its role."""

    at: int
    token: Token
    last: Token

    @property
    def ending(self) -> str:
        return self.last.tags[-1]

    @property
    def is_predicate(self) -> bool:
        return not _PREDICATE_TAGS.isdisjoint(self.token.tags)

    @property
    def is_bare(self) -> bool:
        return not self.is_predicate and not self.ending.startswith(("J", "E", "MA"))


def attach(tokens: Sequence[Token]) -> tuple[Token, ...]:
    arcs: Arcs = {}
    outer: list[_Phrase] = []
    phrases, opened = outer, 0
    for at, token in enumerate(tokens):
        if token.form == "(" and phrases is outer and outer:
            phrases, opened = [], at
        elif token.form == ")" and phrases is not outer:
            inner = _join(phrases, arcs, (outer[-1].at, "appos")) if phrases else outer[-1].at
            arcs[opened] = arcs[at] = (inner, "punct")
            phrases = outer
        elif phrases and (relation := _function(token, phrases[-1])):
            arcs[at] = (phrases[-1].at, relation)
            phrases[-1].last = phrases[-1].last if relation == "punct" else token
        else:
            phrases.append(_Phrase(at, token, token))
    root = _join(outer, arcs, (-1, "root"))
    chosen = (arcs.get(at, (root, "dep")) for at in range(len(tokens)))
    return tuple(
        replace(token, head=head + 1, relation=relation)
        for token, (head, relation) in zip(tokens, chosen, strict=True)
    )


def _function(token: Token, before: _Phrase) -> str | None:
    if token.upos == "PUNCT":
        return "punct"
    if token.tags[0] == "VX" and before.is_predicate:
        return "aux"
    return "case" if token.tags[0].startswith("J") else None


def _join(phrases: Sequence[_Phrase], arcs: Arcs, last_arc: tuple[int, str]) -> int:
    """Each phrase gets a later one as its head, so they form a tree under the last."""
    for number, phrase in enumerate(phrases[:-1]):
        head, relation = _head(phrase, phrases[number + 1 :])
        arcs[phrase.at] = (head.at, relation)
    arcs[phrases[-1].at] = last_arc
    return phrases[-1].at


def _head(phrase: _Phrase, later: Sequence[_Phrase]) -> tuple[_Phrase, str]:
    ending, following = phrase.ending, later[0]
    noun = next((one for one in later if not one.is_bare), later[-1])
    predicate = next((one for one in later if one.is_predicate), later[-1])
    clause = next((one for one in later if one.is_predicate and one.ending != "ETM"), later[-1])
    if ending in ("ETM", "JKG", "JC"):
        return noun, "acl" if ending == "ETM" else "nmod"
    if phrase.is_bare:
        before_verb = following.is_predicate and "VCP" not in following.token.tags
        if before_verb or phrase.last.morphemes[-1] in _ADVERBIAL_NOUNS:
            return following if before_verb else clause, "obl"
        return following, {"MM": "det", "SN": "nummod", "NR": "nummod"}.get(ending, "compound")
    if ending in _ROLES:
        return clause if ending == "JKS" and predicate is not following else predicate, _ROLES[
            ending
        ]
    if ending == "JX" and not phrase.is_predicate and "JKB" not in phrase.last.tags:
        return clause, "nsubj"
    if ending.startswith("E"):
        return clause, "advcl"
    is_near = predicate is following or phrase.last.morphemes[-1] in ("로", "으로")
    return predicate if is_near else clause, "obl"
