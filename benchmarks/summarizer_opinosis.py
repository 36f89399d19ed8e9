"""ROUGE on Opinosis at one word budget: our methods beside sumy's. Needs `pip install sumy`."""

import tempfile
from pathlib import Path

import numpy as np
from scipy.stats import ttest_rel

from benchmarks import summarizer_peer as sumy
from benchmarks.command_line import options
from benchmarks.summarizer_data import METRICS, lines, opinosis, rouges
from sitrep.data.example import Example
from sitrep.summarizer.card import Card
from sitrep.summarizer.condensing import term_counts
from sitrep.summarizer.corpus import SentencePool
from sitrep.summarizer.methods import supervised
from sitrep.summarizer.settings import DEFAULT_METHOD, METHOD_NAMES
from sitrep.summarizer.summarizer import Summarizer

# The parser is Korean, and 18 topics cannot train a seq2seq.
_OURS = [name for name in METHOD_NAMES if name not in ("predicates", "neural")]


def cut(ranked: list[str], budget: int) -> str:
    return " ".join(" ".join(ranked[:budget]).split()[:budget])


def whole(ranked: list[str], budget: int) -> str:
    words: list[str] = []
    for sentence in dict.fromkeys(ranked):
        if len(words) + len(sentence.split()) <= budget:
            words += sentence.split()
    return " ".join(words)


def trained(topics: list[Example], folder: Path) -> Summarizer:
    """The classifier, and the background of the topic signatures."""
    read = [
        Example(SentencePool.of([topic.input], lines=True), topic.references) for topic in topics
    ]
    background = term_counts(topic.input for topic in read)
    Card(background=background, classifier=supervised.train(read, np.inf, [])).save(folder)
    return Summarizer.load(folder)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--words", type=int, default=20)
    parser.add_argument("--tuning", action="store_true", help="score the tuning topics instead")
    arguments = parser.parse_args()
    tuning, scored = opinosis(arguments.shared)
    topics, budget = tuning if arguments.tuning else scored, arguments.words
    print(f"{len(topics)} topics, {budget} words\n\n| Method | {' | '.join(METRICS)} | Words |")
    scores = {}

    def report(name: str, texts: list[str]) -> None:
        scores[name] = np.array(
            [rouges(t, own.references) for t, own in zip(texts, topics, strict=True)]
        )
        row = [*scores[name].mean(axis=0), np.mean([len(text.split()) for text in texts])]
        print(f"| {name} | {' | '.join(f'{value:.2f}' for value in row)} |", flush=True)

    with tempfile.TemporaryDirectory() as folder:
        ours = trained(tuning, Path(folder))
    for name in _OURS:
        found = [ours.summarize(t.input, method=name, words=budget, lines=True) for t in topics]
        extracted = sum(summary.method != name for summary in found)
        report(name + f" ({extracted} extracted)" * bool(extracted), [one.text for one in found])
    for name in sumy.METHODS:
        rankings = [sumy.ranking(name, lines(topic.input)) for topic in topics]
        for fill in (cut, whole):
            report(f"sumy {name}, {fill.__name__}", [fill(ranked, budget) for ranked in rankings])
    for column, metric in enumerate(METRICS):
        peers = {name: own[:, column] for name, own in scores.items() if name.startswith("sumy")}
        best, default = max(peers, key=lambda name: peers[name].mean()), scores[DEFAULT_METHOD]
        low, high = ttest_rel(default[:, column], peers[best]).confidence_interval()
        print(f"{metric}: {(low + high) / 2:+.2f} over {best} (95%: {low:+.2f} to {high:+.2f})")


if __name__ == "__main__":
    main()
