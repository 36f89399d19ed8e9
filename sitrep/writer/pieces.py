"""Word pieces: learned from train, or a pretrained model's, cut down to what train needs.

A piece carries a real space where SentencePiece has ▁, and text is never normalized, so decoding
gives back exactly what was encoded.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

Scores = dict[str, float]

_WORD = re.compile(r" ?[^ ]+| ")
# Learned pieces stop at punctuation and hold one digit, so that numbers are all spelled alike.
_RUN = re.compile(r" ?(?:\d|(?:[^\W\d]|')+|.)", re.DOTALL)
_NO_PIECE = "  "  # no word holds two spaces, so this matches nothing


def words(text: str) -> list[str]:
    return _WORD.findall(text)


class Segmenter:
    """Cuts a word into its most likely pieces. What has no piece comes back as it is."""

    def __init__(self, scores: Mapping[str, float]) -> None:
        from tokenizers.models import Unigram

        self._model = Unigram([(_NO_PIECE, -100.0), *scores.items()], 0)

    def __call__(self, word: str) -> list[str]:
        return [token.value for token in self._model.tokenize(word)]


def learn_pieces(counts: Counter[str], size: int) -> Scores:
    """Byte-pair merges of the words in `counts`. Equal scores make the fewest pieces win."""
    from tokenizers import Tokenizer, models, trainers

    runs = (_RUN.findall(word) * min(n, 200) for word, n in counts.items())
    tokenizer = Tokenizer(models.BPE())
    trainer = trainers.BpeTrainer(vocab_size=size, min_frequency=3, show_progress=False)
    tokenizer.train_from_iterator(runs, trainer)
    return trim(dict.fromkeys(sorted({*tokenizer.get_vocab(), *" 0123456789"}), -1.0), counts)


def trim(scores: Scores, seen: Iterable[str]) -> Scores:
    """Keep the pieces that the words `seen` use, and single characters for unseen text."""
    segment = Segmenter(scores)
    used = {piece for word in seen for piece in segment(word)}
    return {piece: score for piece, score in scores.items() if piece in used or len(piece) == 1}


def add_domain_words(scores: Scores, counts: Counter[str], most: int) -> Scores:
    """Add the characters that `scores` lacks, and the `most` words that it breaks up worst."""
    rarest = min(scores.values())
    missing = sorted({character for word in counts for character in word} - scores.keys())
    scores = scores | dict.fromkeys(missing, rarest)
    segment = Segmenter(scores)
    runs: Counter[str] = Counter()
    for word, count in counts.items():
        for run in _RUN.findall(word):
            runs[run] += count
    saved = {run: n * (len(segment(run)) - 1) for run, n in runs.items() if n >= 5}
    chosen = sorted(
        (run for run in saved if saved[run] and run[-1].isalpha()), key=saved.__getitem__
    )
    # Slightly likelier than its parts: the word wins where they stood, and changes nothing else.
    return scores | {
        run: sum(scores[piece] for piece in segment(run)) + 0.01 for run in chosen[::-1][:most]
    }
