"""Pads sentences into the tensors that the encoders read."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from sitrep.parser.states import padded
from sitrep.parser.syllables import BORDER, Syllables
from sitrep.text.subwords import Subwords

_UNREADABLE = dict.fromkeys(range(0xD800, 0xE000), "?")  # lone surrogates


def make_batch(sentences: Sequence[Syllables], subwords: Subwords | None) -> dict[str, Tensor]:
    features = padded([sentence.features for sentence in sentences])
    closes = features[..., BORDER] > 0
    runs, (rows, positions) = closes.sum(1), closes.nonzero()
    run_of = np.minimum(closes.cumsum(1) - closes, runs[:, None] - 1)
    ends = np.zeros((len(sentences), runs.max()), np.int64)
    ends[rows, run_of[rows, positions]] = positions
    batch = {
        "features": features,  # (sentences, syllables, 9)
        "lengths": np.array([len(sentence.features) for sentence in sentences]),
        "run_of": run_of,  # (sentences, syllables)
        "runs": runs,
        "starts": np.minimum(np.pad(ends[:, :-1] + 1, ((0, 0), (1, 0))), ends),
        "ends": ends,  # (sentences, runs)
    }
    if subwords:
        batch |= _pieces(sentences, subwords)
    return {name: torch.from_numpy(array) for name, array in batch.items()}


def _pieces(sentences: Sequence[Syllables], subwords: Subwords) -> dict[str, np.ndarray]:
    """The transformer's ids, and the piece that each syllable lies in."""
    cuts = [[0, *(np.flatnonzero(one.borders[:-1]) + 1).tolist()] for one in sentences]
    runs = [
        [one.text[start:end].translate(_UNREADABLE) for start, end in pairwise(own)]
        for one, own in zip(sentences, cuts, strict=True)
    ]
    ids, owners = [], []
    for own, tokens in zip(cuts, subwords.encode_words(runs), strict=True):
        owner = np.full(own[-1] + 1, len(tokens) - 1)
        for (start, end), (first, stop) in zip(pairwise(own), tokens.words, strict=True):
            owner[start:end] = first
            for piece in range(first + 1, stop):
                owner[start + tokens.offsets[piece][0] : end] = piece
        ids.append(np.array(tokens.ids))
        owners.append(owner)
    return {"pieces": padded(ids, -1), "piece_of": padded(owners)}
