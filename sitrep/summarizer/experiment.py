"""The survey's methods, each on its own."""

from sitrep.training.systems import Method

_TITLES = {
    "lead": "Lead",
    "features": "Statistical features",
    "signatures": "Topic signatures",
    "textrank": "TextRank",
    "lexrank": "LexRank",
    "graphsum": "GRAPHSUM",
    "clustering": "Clustering",
    "discourse": "Discourse",
    "consensus": "Consensus",
    "importance": "Importance",
    "supervised": "Sentence classifier",
    "templates": "Templates",
    "opinosis": "Opinosis",
    "predicates": "Predicate-argument graph",
    "neural": "Neural seq2seq",
}

METRICS = ("rouge-1", "rouge-2", "rouge-su4")
METHODS = {
    name: Method(title, {"methods": (name,)}, needs="parser" if name == "predicates" else None)
    for name, title in _TITLES.items()
}
