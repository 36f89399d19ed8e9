"""The Opinosis topics, split by product, and their ROUGE."""

import re
import tarfile
import tempfile
from pathlib import Path

from sitrep import score
from sitrep.data.documents import Document
from sitrep.data.example import Example
from sitrep.reading.prose import read_prose

# Every choice was made on these products' topics. The others are only scored.
TUNING_PRODUCTS = ("kindle", "honda", "holiday_inn", "windows7")
METRICS = ("rouge-1", "rouge-2", "rouge-su4")


def opinosis(shared: Path) -> tuple[list[Example[Document]], list[Example[Document]]]:
    """The tuning topics and the scored ones. A document has a sentence a line."""
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(shared / "data/opinosis/opinosis.tar.gz") as archive:
            archive.extractall(folder, filter="data")
        topics = []
        for path in sorted(Path(folder, "topics").glob("*.data")):
            name = path.name.partition(".")[0]
            golds = sorted(Path(folder, "summaries-gold", name).glob("*.gold"))
            references = tuple(read_prose(gold)[0].text for gold in golds)
            topics.append(Example(Document(name, read_prose(path)[0].text), references, name))
    tuning = [t for t in topics if any(product in t.example_id for product in TUNING_PRODUCTS)]
    return tuning, [topic for topic in topics if topic not in tuning]


def lines(document: Document) -> list[str]:
    return [line.strip() for line in document.text.split("\n") if line.strip()]


def rouges(summary: str, references: tuple[str, ...]) -> list[float]:
    """F1 on ROUGE-1.5.5's tokens, which are runs of letters and digits, with stemming."""
    text, *wanted = (" ".join(re.findall("[a-z0-9]+", t.lower())) for t in (summary, *references))
    return [score(m, [text], [wanted], tokenizer="whitespace", stem=True).value for m in METRICS]
