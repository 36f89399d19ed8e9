"""What turns a word's segments and their tags into morphemes, categories and a universal tag."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from sitrep.parser.derivations import Derivation
from sitrep.parser.restoration import Restorer
from sitrep.parser.spacing import BOUND
from sitrep.text.analyser import Category
from sitrep.text.conllu import Sentence


@dataclass(frozen=True)
class Lexicon:
    """`clitics` are the particles and endings that can follow a name, as they are spelled."""

    restorer: Restorer
    categories: dict[str, Category]
    universal: dict[str, str]
    clitics: list[str]
    name_tag: str

    @classmethod
    def learn(
        cls,
        sentences: Sequence[Sentence],
        derivations: Sequence[Derivation],
        categories: dict[str, Category],
    ) -> Self:
        words = Counter(word for derivation in derivations for word in derivation.words)
        tagged = Counter((token.tags, token.upos) for one in sentences for token in one.tokens)
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for (tags, upos), count in tagged.items():
            for key in _keys(tags):
                votes[key][upos] += count
        clitics = {
            second.surface
            for first, second, *_ in (word for word in words if len(word) > 1)
            if categories[first.tags[-1]] in ("noun", "name")
            and categories[second.tags[0]] in BOUND
        }
        alone = Counter(segment.tag for word in words for segment in word)
        kinds = {tag: categories.get(tag) for tag in alone}
        return cls(
            Restorer.learn(words),
            categories,
            {key: own.most_common(1)[0][0] for key, own in votes.items()},
            sorted(clitics),
            max(alone, key=lambda tag: (kinds[tag] == "name", kinds[tag] == "noun", alone[tag])),
        )

    def upos(self, tags: Sequence[str]) -> str:
        return next(filter(None, map(self.universal.get, _keys(tags))), "X")


def _keys(tags: Sequence[str]) -> tuple[str, ...]:
    """From all of a word's tags down to its last or its first."""
    return "+".join(tags), f"{tags[0]} {tags[-1]}", f" {tags[-1]}", f"{tags[0]} "
