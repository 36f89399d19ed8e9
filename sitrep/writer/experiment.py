"""The methods of the paper's table 2, and two ablations."""

from sitrep.systems import Method

# At the Transformer's rate the LSTM hardly learns, which would make it a straw man.
_LSTM = {"optimizer": "muon", "learning_rate": 0.04}

METRICS = ("rouge-4", "bleu")
METHODS = {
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
