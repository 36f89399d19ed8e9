"""Attaches punctuation as people write it, for treebanks that put a space after every word."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from sitrep.text.analyser import Category
from sitrep.text.conllu import Sentence, Token

_OPENERS, _CLOSERS, _QUOTES = "([{<〈《「『‘“`", ")]}>〉》」』’”%", "\"'"
_STOPS, _LINKS = ".,!?:;…", "·~/"
BOUND: tuple[Category, ...] = ("particle", "copula", "ending", "affix")


def naturally_spaced(sentence: Sentence, categories: Mapping[str, Category]) -> Sentence:
    """A sentence that already has an attached word is left as it is."""
    if not all(token.space_after for token in sentence.tokens[:-1]):
        return sentence
    tokens: list[Token] = []
    open_quotes: set[str] = set()
    for token, following in pairwise(sentence.tokens):
        own, next_one = token.form, following.form
        open_quotes ^= {own} & set(_QUOTES)
        closes = own in _CLOSERS or (own in _QUOTES and own not in open_quotes)
        attached = (
            own in _OPENERS + _LINKS
            or own in open_quotes
            or next_one in open_quotes
            or set(next_one) <= set(_CLOSERS + _STOPS + _LINKS + "(")
            or (closes and categories.get(following.tags[0]) in BOUND)
        )
        tokens.append(replace(token, space_after=False) if attached else token)
    return replace(sentence, tokens=(*tokens, sentence.tokens[-1]))
