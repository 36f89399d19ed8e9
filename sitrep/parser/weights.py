"""Saves and loads a parser's networks: one if it is joint, two if it is a pipeline."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from sitrep.interface.errors import DamagedError
from sitrep.parser.card import Card
from sitrep.parser.network import Network, Task
from sitrep.parser.settings import ParserSettings
from sitrep.parser.transitions import Actions
from sitrep.text.encoder import Encoder

_CONTEXT = "encoder.context."


def served_tasks(settings: ParserSettings) -> tuple[Task, ...]:
    return ("joint",) if settings.architecture == "joint" else ("morphology", "syntax")


def save_network(network: Network, folder: Path) -> None:
    weights = {n: w.cpu() for n, w in network.state_dict().items() if not n.startswith(_CONTEXT)}
    save_file(weights, folder / f"{network.task}.safetensors")
    if network.encoder.context:
        network.encoder.context.save(folder / f"{network.task}-encoder")


def load_network(task: Task, card: Card, folder: Path) -> Network:
    """With a card that has more n-grams or actions than the folder's, the new rows start afresh."""
    try:
        pretrained = card.settings.encoder.pretrained
        context = Encoder.load(folder / f"{task}-encoder") if pretrained else None
        stored = load_file(folder / f"{task}.safetensors")
    except (FileNotFoundError, SafetensorError) as error:
        raise DamagedError(f"{folder} is damaged: {error}.") from error
    network = Network(task, len(card.grams), Actions(card.actions), card.settings, context)
    with torch.no_grad():
        for name, weight in network.named_parameters():
            if not name.startswith(_CONTEXT):
                weight[: len(stored[name])] = stored[name]
    return network.eval()
