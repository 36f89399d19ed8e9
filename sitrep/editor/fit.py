"""Trains an editor and saves it as a self-contained folder."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils import parametrize

from sitrep.artifacts.folders import include
from sitrep.data.edit_requests import TASKS, EditRequest
from sitrep.data.example import Example
from sitrep.editor.card import ENCODER, PARSER, WEIGHTS, Card
from sitrep.editor.corpus import Tagged
from sitrep.editor.items import TaggingItem, collate, make_items, readable
from sitrep.editor.lessons import prepare
from sitrep.editor.lexicon import RARE
from sitrep.editor.network import NEVER, Decoder, Network
from sitrep.editor.settings import EditorSettings
from sitrep.interface.errors import InputError
from sitrep.text.encoder import Encoder
from sitrep.training.job import Job, Outcome
from sitrep.training.loop import Loop
from sitrep.training.upstream import load_analyser

_MOST_DEV_PAIRS = 1000  # checks must stay a small part of the time budget
_DECODER_RATE = 2e-3  # AdamW's rate for the new decoder, whatever suits a pretrained encoder


def fit(
    train: Sequence[Example[EditRequest]],
    dev: Sequence[Example[EditRequest]],
    upstream: Mapping[str, Path],
    folder: Path,
    settings: EditorSettings,
    job: Job,
) -> Outcome:
    torch.manual_seed(job.seed)
    by_morpheme = settings.unit == "morpheme"
    parser = upstream.get("parser") if by_morpheme and settings.analyser == "parser" else None
    dev = Random(job.seed).sample(dev, min(len(dev), _MOST_DEV_PAIRS))
    lessons = prepare(train, dev, load_analyser(parser) if by_morpheme else None, settings)
    card, notes = lessons.card, lessons.notes
    job = job.going_on_from(job.parent if _can_go_on_from(job.parent, settings) else None)
    encoder = _starting_point(lessons.train, settings, job.parent)
    items = _items(lessons.train, encoder, card)
    if too_long := len(lessons.train) - len(items):
        notes += (f"{too_long} texts are longer than `max_tokens`, and are left out",)
    if not items:
        raise InputError(f"No pair is left to train on: {'; '.join(notes) or 'none was given'}.")
    network = Network(encoder, card)
    if job.parent:
        _inherit(network.decoder, card, job.parent)
    prior = network.decoder.prior.copy_(_prior(items, len(card.tags)))
    dev_items = [_askable(item, prior) for item in _items(lessons.dev, encoder, card)]
    schedule = settings.schedule
    gain = _DECODER_RATE / schedule.learning_rate if schedule.optimizer == "adamw" else 1
    with _faster(network.decoder, gain):
        loop = Loop(network, items, dev_items, collate, schedule, job)
        for progress in loop:
            job.on_progress(progress)
    if loop.accelerator.is_main_process:
        encoder.save(folder / ENCODER)
        save_file({n: w.cpu() for n, w in network.decoder.state_dict().items()}, folder / WEIGHTS)
        if parser:
            include(parser, folder / PARSER)
        card.save(folder)
    return replace(loop.outcome, notes=notes)


def _can_go_on_from(parent: Path | None, settings: EditorSettings) -> bool:
    old = Card.load(parent).settings if parent else None
    return bool(old and (old.encoder, old.decoder) == (settings.encoder, settings.decoder))


@torch.no_grad()
def _inherit(decoder: Decoder, card: Card, parent: Path) -> None:
    """Tags and names are numbered by frequency, so their rows move. New ones start afresh."""
    old, stored = Card.load(parent), load_file(parent / WEIGHTS)
    tags = _moves(old.tags, card.tags)
    names = _moves((0, RARE, *old.lexicon.names), (0, RARE, *card.lexicon.names))
    moves = {"names": names, "head": tags, "history.previous": tags}
    for name, weight in decoder.named_parameters():
        was, now = moves.get(name.rpartition(".")[0], (slice(None), slice(None)))
        weight[now] = stored[name][was]


def _moves(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[list[int], list[int]]:
    was = {one: at for at, one in enumerate(old)}
    kept = [at for at, one in enumerate(new) if one in was]
    return [was[new[at]] for at in kept], kept


def _starting_point(
    corpus: Sequence[Tagged], settings: EditorSettings, parent: Path | None
) -> Encoder:
    if parent:
        return Encoder.load(parent / ENCODER)
    return Encoder.create(settings.encoder, (readable(one.source.text, False) for one in corpus))


def _items(corpus: Sequence[Tagged], encoder: Encoder, card: Card) -> list[TaggingItem]:
    numbers = {tag: number for number, tag in enumerate(card.tags)}
    sources, tasks = [one.source for one in corpus], [one.task for one in corpus]
    return [
        replace(
            item,
            labels=[numbers.get(tag, 0) for tag in one.tags],
            taught=[tag in numbers and i not in one.unknown for i, tag in enumerate(one.tags)],
        )
        for one, item in zip(corpus, make_items(sources, tasks, encoder, card.lexicon), strict=True)
        if item.length <= min(card.settings.max_tokens, encoder.max_tokens)
    ]


def _prior(items: Sequence[TaggingItem], tags: int) -> Tensor:
    """Each task's log share of each tag, so that training starts from the right frequencies."""
    counts = torch.zeros(len(TASKS), tags)
    seen = Counter(
        (item.slice, label)
        for item in items
        for label, taught in zip(item.labels, item.taught, strict=True)
        if taught
    )
    for (task, label), count in seen.items():
        counts[TASKS.index(task), label] = count
    counts[:, 0] += 1
    return (counts / counts.sum(1, keepdim=True)).log().clamp(min=NEVER)


def _askable(item: TaggingItem, prior: Tensor) -> TaggingItem:
    """A tag that the task never used in train cannot be learned, and would swamp the dev loss."""
    possible = (prior[TASKS.index(item.slice), item.labels] > NEVER).tolist()
    return replace(item, taught=[a and b for a, b in zip(item.taught, possible, strict=True)])


class _Scaled(nn.Module):
    def __init__(self, gain: float) -> None:
        super().__init__()
        self.gain = gain

    def forward(self, stored: Tensor) -> Tensor:
        return stored * self.gain

    def right_inverse(self, weight: Tensor) -> Tensor:
        return weight / self.gain


@contextmanager
def _faster(module: nn.Module, gain: float) -> Iterator[None]:
    """Adam moves a weight by about its rate, so one stored `gain` times smaller learns faster."""
    weights = [
        (part, name)
        for part in module.modules()
        for name, _ in part.named_parameters(recurse=False)
    ]
    for part, name in weights if gain > 1 else ():
        parametrize.register_parametrization(part, name, _Scaled(gain))
    yield
    for part, name in weights if gain > 1 else ():
        parametrize.remove_parametrizations(part, name)
