"""Judges a claim with the entailment model alone: each sentence near it has a say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import torch
from torch import Tensor

from sitrep.data.documents import LABELS
from sitrep.facts.comparison import mismatches
from sitrep.text.entailment import Entailment
from sitrep.text.questions import as_statement
from sitrep.text.subwords import Tokens
from sitrep.text.terms import terms
from sitrep.verifier.evidence import Piece, best
from sitrep.verifier.opinion import Case, Opinion
from sitrep.verifier.settings import EntailmentSettings
from sitrep.verifier.statement import Statement

# A premise's weight is its similarity to this power. An entailment model finds contradictions in
# what is about something else, so one that is a little farther must count for much less.
SHARPNESS = 4
_LEAST_SHARE = 0.4  # of the best similarity: what is farther would weigh a fortieth
_MOST_SENTENCES = 4
_NEUTRAL_WEIGHT = 0.1  # a sentence that does not bear on a claim says little against one that does
_YES_OR_NO = re.compile(r"^[^\W\d]{1,4}\. ")  # the first word of an answer


@dataclass(frozen=True)
class Premise:
    """One document's sentences, the nearest to a claim first. They are read in their own order."""

    pieces: list[Piece]
    weight: float

    @property
    def doc_id(self) -> str:
        return self.pieces[0].doc_id

    @property
    def text(self) -> str:
        return premise_text(sorted(self.pieces, key=lambda piece: piece.place))


def premise_text(pieces: Sequence[Piece]) -> str:
    text = " ".join(piece.text for piece in pieces)
    return f"{pieces[0].title}: {text}" if pieces and pieces[0].title else text


@lru_cache(maxsize=4096)
def hypothesis(claim: Statement) -> str:
    """The claim as a plain statement, which is all that an entailment model has learned to read."""
    if not claim.question:
        return as_statement(claim.text)
    asked = set(terms(claim.question))
    stands_alone = 2 * len(asked.intersection(terms(claim.text))) >= len(asked)
    return _YES_OR_NO.sub("", claim.text) if stands_alone else claim.query


def premises(pieces: Sequence[Piece], settings: EntailmentSettings) -> list[Premise]:
    """The nearest first. Evidence that came with the claim stands alone.

    Given several sentences, the model supports what their words could be put together to say. So
    sentences are read alone, and only the nearest document's together as well.
    """
    if given := [piece for piece in pieces if piece.given]:
        return [Premise(given, 1.0)]
    first, *_ = ordered = best(pieces, len(pieces))
    heard = list(dict.fromkeys(piece.doc_id for piece in ordered))[: settings.documents]
    found = [
        Premise([piece], share**SHARPNESS)
        for piece in ordered[:_MOST_SENTENCES]
        if piece.doc_id in heard and (share := piece.similarity / first.similarity) >= _LEAST_SHARE
    ]
    together = [piece for piece in ordered if piece.doc_id == first.doc_id][: settings.sentences]
    return found + [Premise(together, 1.0)] * (len(together) > 1)


def entailed(
    cases: Sequence[Case], model: Entailment, settings: EntailmentSettings
) -> list[Opinion]:
    claims = [hypothesis(claim) for claim, _ in cases]
    read = [
        [_fitted(one, claim, model) for one in premises(pieces, settings)]
        for claim, (_, pieces) in zip(claims, cases, strict=True)
    ]
    tokens = [
        model.tokens([(one.text, claim) for one in own])
        for claim, own in zip(claims, read, strict=True)
    ]
    odds = model.odds([one for own in tokens for one in own]).split(list(map(len, read)))
    return list(map(partial(_opinion, settings.caution), claims, read, tokens, odds))


def _opinion(
    caution: float, claim: str, read: Sequence[Premise], pairs: Sequence[Tokens], odds: Tensor
) -> Opinion:
    """Of the premises that agree with the verdict, it cites the first with the claim's values."""
    weights = torch.tensor([one.weight for one in read]) * (1 - (1 - _NEUTRAL_WEIGHT) * odds[:, 2])
    mixed = weights @ odds / torch.tensor([caution, 1, 1])
    mixed /= mixed.sum()
    label = int(mixed.argmax())
    agreeing = [at for at, own in enumerate(odds) if own.argmax() == label] or [0]
    nearest = [at for at in agreeing if read[at].doc_id == read[agreeing[0]].doc_id]
    whole = (at for at in agreeing if LABELS[label] != "supported" or _gives(read[at], claim))
    cited = next(whole, nearest[-1])
    return Opinion(mixed.log().tolist(), read[cited].pieces, pairs[cited].cut)


def _gives(premise: Premise, claim: str) -> bool:
    return not mismatches(claim, premise.text)


def _fitted(premise: Premise, claim: str, model: Entailment) -> Premise:
    """Without its farthest sentences, where the model has no room for all."""
    while len(premise.pieces) > 1 and model.tokens([(premise.text, claim)])[0].cut:
        premise = Premise(premise.pieces[:-1], premise.weight)
    return premise
