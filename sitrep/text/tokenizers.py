"""The fixed tokenizers behind every metric. No trained model of ours ever changes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any, Literal

TokenizerName = Literal["morpheme", "13a", "whitespace", "character"]


@dataclass(frozen=True)
class Tokenizer:
    name: TokenizerName = "morpheme"
    lowercase: bool = False

    @property
    def signature(self) -> str:
        name = f"kiwi-{version('kiwipiepy')}" if self.name == "morpheme" else self.name
        return f"tok:{name}|case:{'lc' if self.lowercase else 'mixed'}"

    def __call__(self, texts: Sequence[str]) -> list[list[str]]:
        if self.lowercase:
            texts = [text.lower() for text in texts]
        return _TOKENIZERS[self.name](texts)


@cache
def kiwi() -> Any:
    from kiwipiepy import Kiwi

    # The dictionaries of typos and of multi-word names would hide a misspelling from a metric.
    return Kiwi(load_typo_dict=False, load_multi_dict=False)


def _morphemes(texts: Sequence[str]) -> list[list[str]]:
    return [
        [part for token in tokens for part in token.form.split()]
        for tokens in kiwi().tokenize(list(texts))
    ]


def _mteval(texts: Sequence[str]) -> list[list[str]]:
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

    tokenize = Tokenizer13a()
    return [tokenize(text).split() for text in texts]


_TOKENIZERS: dict[str, Callable[[Sequence[str]], list[list[str]]]] = {
    "morpheme": _morphemes,
    "13a": _mteval,
    "whitespace": lambda texts: [text.split() for text in texts],
    "character": lambda texts: [list("".join(text.split())) for text in texts],
}
