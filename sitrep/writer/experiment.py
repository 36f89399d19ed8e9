"""The methods of the paper's table 2, two ablations, and templates."""

from dataclasses import replace

from sitrep.training.systems import TEMPLATES, Method

# At the Transformer's rate the LSTM hardly learns, which would make it a straw man.
_LSTM = {"optimizer": "muon", "learning_rate": 0.04}

METRICS = ("rouge-4", "bleu")
_NETWORKS = {
    "seq2seq": Method(
        "Structure-aware seq2seq",
        {
            "architecture": "seq2seq",
            "pretrained": None,
            "structure_tokens": True,
            "schedule": _LSTM,
        },
        per_slice=True,
    ),
    "transformer": Method("Transformer", {"pretrained": None}, per_slice=True),
    "no-multi-task": Method("TaT4 without multi-task", {}, per_slice=True),
    "tat4": Method("TaT4", {}),
    "no-structure": Method("TaT4 without structure tokens", {"structure_tokens": False}),
    "no-references": Method("TaT4 without cell references", {"mode": "plain"}),
}
# Each network is scored by itself, with no template to fall back on.
METHODS = {
    name: replace(method, changes={**method.changes, "templates": False})
    for name, method in _NETWORKS.items()
} | {"templates": Method("Templates", TEMPLATES)}
