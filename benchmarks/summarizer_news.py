"""How many of the sentences that people chose from Korean news a three-sentence summary finds.

python -m benchmarks.summarizer_news FOLDER, the `data` folder of theeluwin/sci-news-sum-kr-50
"""

import json
from argparse import ArgumentParser
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

from sitrep import Document, Summarizer
from sitrep.summarizer.settings import DEFAULT_METHOD

_SENTENCES = 3


def found(article: dict, method: str, titled: bool) -> int:
    """The data has no full stops, so they are put back."""
    lines = [f"{sentence}.\n" for sentence in article["sentences"]]
    ends = list(accumulate(map(len, lines)))
    document = Document("", "".join(lines), article["title"] * titled)
    summary = Summarizer().summarize(document, method=method, sentences=_SENTENCES)
    chosen = {bisect_right(ends, one.start) for one in summary.sentences if one.start is not None}
    return len(chosen.intersection(article["summaries"]))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    paths = sorted(parser.parse_args().folder.glob("*.json"))
    articles = [json.loads(path.read_bytes()) for path in paths]
    first = sum(place < _SENTENCES for one in articles for place in one["summaries"])
    print(f"{len(articles)} articles. The first {_SENTENCES} sentences find {first}.\n")
    print("| Method | With the title | Without |")
    for method in (DEFAULT_METHOD, "consensus"):
        counts = (sum(found(one, method, titled) for one in articles) for titled in (True, False))
        print(f"| {method} | {' | '.join(map(str, counts))} |")


if __name__ == "__main__":
    main()
