"""The verifier's settings and presets."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from sitrep.artifacts.downloads import ENTAILMENT
from sitrep.interface.options import Options, overlaid
from sitrep.text.encoder_settings import EncoderSettings
from sitrep.training.settings import Schedule

MethodName = Literal["entailment", "xh", "dqn", "xh-dqn"]


class EvidenceSettings(Options):
    unit: Literal["sentence", "ver1", "ver2"] = Field(
        "sentence",
        description="`ver1` adds a chosen sentence's two neighbours; `ver2` ranks runs of three.",
    )
    documents: int = Field(5, gt=0, description="Documents retrieved for a claim.")
    nodes: int = Field(5, gt=0, le=50, description="Pieces of evidence that Transformer-XH reads.")
    candidates: int = Field(10, gt=0, le=100, description="Pieces that the DQN chooses from.")
    reranked: int = Field(
        0, ge=0, description="Nearest pieces that the index's reranker, if it has one, reorders."
    )
    least_similarity: float = Field(
        0.05, ge=0, le=1, description="With no TF-IDF cosine above this, nothing relevant is found."
    )
    least_share: float = Field(
        0, ge=0, le=1, description="To save time, skip pieces below this share of the best cosine."
    )


class EntailmentSettings(Options):
    pretrained: str | None = Field(
        None, description="An entailment model, by hub name or folder. It needs no training."
    )
    documents: int = Field(3, gt=0, description="Most documents that have a say on a claim.")
    sentences: int = Field(3, gt=0, description="Most sentences that are read together.")
    max_tokens: int = Field(384, ge=32, description="Longest pair of evidence and claim.")
    caution: float = Field(
        3, ge=1, description="The untrained model's odds of `supported` are divided by this."
    )
    sure: float = Field(
        0.7, ge=0, le=1, description="A verdict less likely than this becomes `not_enough_info`."
    )
    fewest_dev_claims: int = Field(
        50, gt=0, description="With fewer by people in dev, `auto` trains nothing on top."
    )


class GraphSettings(Options):
    hops: int = Field(3, ge=0, description="Last layers that hop attention follows.")
    max_tokens: int = Field(192, ge=32, description="Longest node: a claim with its evidence.")
    hints: bool = Field(True, description="Tell the model which words claim and evidence share.")
    precision: Literal["auto", "fp32", "bf16"] = Field(
        "auto", description="For judging. `auto` is bf16 where the device has it in hardware."
    )


class SelectorSettings(Options):
    """In its schedule, `batch_size` is the claims that are played before each update."""

    most_evidence: int = Field(3, gt=0, description="Largest evidence set.")
    width: int = Field(64, gt=0, multiple_of=16, description="Hidden size of the Q network.")
    memory: int = Field(2000, gt=0, description="Transitions in the replay memory.")
    replayed: int = Field(32, gt=0, description="Transitions in one update.")
    discount: float = Field(0.95, ge=0, le=1, description="Discount of later rewards.")
    target_every: int = Field(10, gt=0, description="Updates between copies to the target network.")
    exploration: int = Field(
        300, gt=0, description="Time constant, in updates, of epsilon's fall from 0.9 to 0.05."
    )
    most_claims: int = Field(1500, gt=0, description="Most training claims that are encoded.")
    longer_sets: bool = Field(
        True, description="Keep choices after the best one while Q passes a margin tuned on dev."
    )
    schedule: Schedule = Schedule(
        steps=1500, batch_size=4, optimizer="adamw", learning_rate=0.001, precision="fp32"
    )


class VerifierSettings(Options):
    method: Literal["auto", MethodName] = Field(
        "auto", description="What judges claims. `auto` takes the best on dev."
    )
    claim_only: bool = Field(False, description="Serve the baseline that sees no evidence.")
    distractors: float = Field(
        1, ge=0, description="Wrong pieces of evidence for each claim, in an epoch of pairs."
    )
    unanswerable: float = Field(
        0.15, ge=0, lt=1, description="Share of graphs whose deciding evidence is taken away."
    )
    most_dev_claims: int = Field(300, gt=0, description="Dev claims that checks and tuning use.")
    pairs_first: bool = Field(True, description="Train on single pairs before whole graphs.")
    entailment: EntailmentSettings = EntailmentSettings()
    encoder: EncoderSettings = EncoderSettings(width=96)
    evidence: EvidenceSettings = EvidenceSettings()
    graph: GraphSettings = GraphSettings()
    pairs: Schedule = Schedule(epochs=4, checks=4)
    graphs: Schedule = Schedule(
        epochs=1, min_steps=200, batch_size=8, learning_rate=0.002, warmup_steps=10, checks=4
    )
    selector: SelectorSettings = SelectorSettings()

    @model_validator(mode="before")
    @classmethod
    def _over_defaults(cls, given: Any) -> Any:
        """A table that is given in part keeps these defaults, not those of its own class."""
        if isinstance(given, dict):
            given = {name: value for name, value in given.items() if name not in _IGNORED}
        defaults = {
            name: field.default.model_dump()
            for name, field in cls.model_fields.items()
            if isinstance(field.default, Options)
        }
        if _names_a_model(given, "entailment"):
            defaults["evidence"]["reranked"] = 30
        if _names_a_model(given, "encoder"):
            defaults = overlaid(defaults, _FINE_TUNING)
        elif _names_a_model(given, "entailment"):
            defaults = overlaid(defaults, _STACKED)
        return overlaid(defaults, given)

    @model_validator(mode="after")
    def _has_its_model(self) -> Self:
        if self.method == "entailment" and not self.entailment.pretrained:
            raise ValueError('method = "entailment" needs `sitrep pull`, or entailment.pretrained')
        return self

    @property
    def is_stacked(self) -> bool:
        """Whether Transformer-XH stands on the entailment model, not on an encoder of its own."""
        return bool(self.entailment.pretrained and not self.encoder.pretrained)


def _names_a_model(given: Any, table: str) -> bool:
    own = given.get(table) if isinstance(given, dict) else None
    return isinstance(own, dict) and bool(own.get("pretrained"))


# Older settings files and cards hold this table.
_IGNORED = ("reports",)

# The rates that suit a new encoder would wipe out a pretrained one.
_FINE_TUNING = {
    "pairs": {"optimizer": "adamw", "learning_rate": 1e-4, "epochs": 2, "min_steps": 200},
    "graphs": {"optimizer": "adamw", "learning_rate": 3e-5, "min_steps": 50},
}

# Reading a node is nearly all of the cost, and only the first epoch has it.
_STACKED = {
    "pairs_first": False,
    "most_dev_claims": 150,
    "evidence": {"least_share": 0.4},
    "graph": {"hops": 1},
    "graphs": {"optimizer": "adamw", "learning_rate": 1e-3, "epochs": 4, "batch_size": 16},
}

SETTINGS = VerifierSettings
ONCE_PULLED = {preset: {"entailment": {"pretrained": ENTAILMENT}} for preset in ("cpu", "gpu")}
PRESETS: dict[str, dict[str, Any]] = {
    "tiny": {
        "most_dev_claims": 100,
        "encoder": {"width": 32, "pieces": 1500},
        "graph": {"hops": 1},
        "pairs": {"steps": 200, "learning_rate": 0.02, "checks": 2},
        "graphs": {"steps": 50, "learning_rate": 0.005, "checks": 2},
        "selector": {
            "width": 32,
            "exploration": 50,
            "most_claims": 150,
            "schedule": {"steps": 150, "learning_rate": 0.003, "checks": 2},
        },
    },
    "cpu": {},
    "gpu": {
        "encoder": {"pretrained": "klue/roberta-large", "dropout": 0.1},
        "graph": {"max_tokens": 256},
        "most_dev_claims": 2000,
        "pairs": {"learning_rate": 2e-5, "warmup_steps": 100},
        "graphs": {"learning_rate": 1e-5, "epochs": 2},
        "selector": {"most_claims": 20_000, "exploration": 1000, "schedule": {"steps": 6000}},
    },
    "paper": {
        "encoder": {"pretrained": "klue/roberta-base", "dropout": 0.1, "frozen_words": False},
        "graph": {"max_tokens": 130, "hints": False},
        "evidence": {"candidates": 50, "least_similarity": 0},
        "unanswerable": 0,
        "most_dev_claims": 2000,
        "pairs_first": False,
        "graphs": {"learning_rate": 1e-5, "epochs": 2},
        "selector": {
            "most_claims": 20_000,
            "exploration": 2000,
            "longer_sets": False,
            "schedule": {"steps": 20_000},
        },
    },
}
