"""The methods by name."""

from collections.abc import Callable

from sitrep.summarizer.corpus import SentencePool, Vector
from sitrep.summarizer.methods import (
    clustering,
    consensus,
    discourse,
    features,
    graphsum,
    importance,
    lead,
    lexrank,
    neural,
    opinosis,
    predicates,
    signatures,
    supervised,
    templates,
    textrank,
)
from sitrep.summarizer.methods.context import Context, Draft

EXTRACTIVE: dict[str, Callable[[SentencePool, Context], Vector]] = {
    "importance": importance.score,
    "consensus": consensus.score,
    "lead": lead.score,
    "features": features.score,
    "signatures": signatures.score,
    "textrank": textrank.score,
    "lexrank": lexrank.score,
    "graphsum": graphsum.score,
    "clustering": clustering.score,
    "discourse": discourse.score,
    "supervised": supervised.score,
}
ABSTRACTIVE: dict[str, Callable[[SentencePool, Context], list[Draft]]] = {
    "templates": templates.write,
    "opinosis": opinosis.write,
    "predicates": predicates.write,
    "neural": neural.write,
}
