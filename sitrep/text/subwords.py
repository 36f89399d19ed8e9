"""Turns texts, pairs and words into an encoder's token ids."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tokenizers import Encoding, Regex, Tokenizer, models, normalizers, pre_tokenizers, processors
from tokenizers.trainers import BpeTrainer

_FILE = "tokenizer.json"
_MARKS = ["[PAD]", "[CLS]", "[SEP]"]
_BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
# A learned piece is letters, one digit or one other character, and may open with a space.
_RUN = r"▁?(?:[\p{L}\p{M}]+|[^▁])|▁"


@dataclass(frozen=True)
class Tokens:
    """One input, with the model's marks, such as [CLS], around it.

    `offsets` gives each token's characters in its own text or word, and (0, 0) for a mark.
    `words` gives each pre-split word's tokens as (start, end). `cut` says that text was left out.
    """

    ids: list[int]
    types: list[int]
    offsets: list[tuple[int, int]]
    words: Sequence[tuple[int, int]] = ()
    cut: bool = False

    def __len__(self) -> int:
        return len(self.ids)


class Subwords:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        self._tokenizer = tokenizer

    @classmethod
    def learn(cls, texts: Iterable[str], size: int) -> Self:
        """Byte-pair merges. A character that `texts` lacks is spelled in bytes."""
        tokenizer = Tokenizer(models.BPE())
        tokenizer.normalizer = normalizers.Sequence(
            [normalizers.NFKC(), normalizers.Replace(Regex(r"\s+"), " ")]
        )
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [pre_tokenizers.Metaspace(), pre_tokenizers.Split(Regex(_RUN), "isolated")]
        )
        trainer = BpeTrainer(
            vocab_size=size,
            min_frequency=2,
            initial_alphabet=list("▁0123456789"),
            show_progress=False,
        )
        tokenizer.train_from_iterator(texts, trainer)
        learned = json.loads(tokenizer.to_str())["model"]
        pieces = [*_MARKS, *_BYTES, *learned["vocab"]]
        tokenizer.model = models.BPE(
            {piece: index for index, piece in enumerate(pieces)},
            [(left, right) for left, right in learned["merges"]],
            byte_fallback=True,
        )
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
        return cls(tokenizer)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Tokenizer.from_str((folder / _FILE).read_text("utf-8")))

    def save(self, folder: Path) -> None:
        self._limit(None)
        (folder / _FILE).write_text(self._tokenizer.to_str(), "utf-8")

    def __len__(self) -> int:
        return self._tokenizer.get_vocab_size()

    def encode(
        self, texts: Sequence[str | tuple[str, str]], max_tokens: int | None = None
    ) -> list[Tokens]:
        """Texts or pairs. Past `max_tokens`, the longer of a pair loses its end first."""
        self._limit(max_tokens)
        return [
            Tokens(found.ids, found.type_ids, found.offsets, cut=bool(found.overflowing))
            for found in self._tokenizer.encode_batch(list(texts))
        ]

    def encode_words(self, sentences: Sequence[Sequence[str]]) -> list[Tokens]:
        """Pre-split words. Each gets at least one token, and nothing is cut."""
        self._limit(None)
        batch = self._tokenizer.encode_batch([list(s) for s in sentences], is_pretokenized=True)
        return [self._by_word(*both) for both in zip(sentences, batch, strict=True)]

    def _by_word(self, words: Sequence[str], found: Encoding) -> Tokens:
        read = set(found.word_ids) - {None}
        if len(read) < len(words):  # the normalizer drops control and zero-width characters
            shown = [word if index in read else "?" for index, word in enumerate(words)]
            found = self._tokenizer.encode(shown, is_pretokenized=True)
        spans: dict[int, tuple[int, int]] = {}
        for at, word in enumerate(found.word_ids):
            if word is not None:
                spans[word] = (spans[word][0] if word in spans else at, at + 1)
        return Tokens(found.ids, found.type_ids, found.offsets, list(spans.values()))

    def _limit(self, max_tokens: int | None) -> None:
        if max_tokens is None:
            self._tokenizer.no_truncation()
        else:
            self._tokenizer.enable_truncation(max_tokens)
