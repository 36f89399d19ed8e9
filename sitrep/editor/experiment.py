"""The paper's two decoders, and ablations of the choices around them."""

from sitrep.training.systems import Method

METRICS = ("exact", "sari", "f0.5")
METHODS = {
    "feedforward": Method("LaserTagger, feed-forward", {"decoder": "feedforward"}),
    "autoregressive": Method("LaserTagger, autoregressive", {"decoder": "autoregressive"}),
    "words": Method("Tags on words, not morphemes", {"unit": "word"}),
    "coverage": Method("Phrases by greedy coverage", {"phrase_choice": "coverage"}),
    "whole-pairs": Method("Convertible pairs only", {"partial_pairs": False}),
}
