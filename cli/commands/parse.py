"""`sitrep parse`."""

import logging
import sys
from dataclasses import replace
from pathlib import Path

from cli.models import model_folder
from cli.options import Home, Model
from cli.output import printable
from sitrep.interface.errors import InputError
from sitrep.interface.progress import bar
from sitrep.parser.drawing import draw
from sitrep.parser.parser import Parser
from sitrep.parser.syllables import LONGEST
from sitrep.reading.lines import read_lines

log = logging.getLogger(__name__)

_AT_ONCE = 4096  # sentences: the more there are, the better they batch by length


def parse(
    file: Path,
    /,
    *,
    pretokenized: bool = False,
    tree: bool = False,
    names: Path | None = None,
    model: Model = None,
    home: Home = None,
) -> None:
    """Analyse a sentence a line, and print CoNLL-U.

    Args:
        file: A sentence a line.
        pretokenized: Words are what stands between spaces.
        tree: Draw each tree in place of CoNLL-U.
        names: A name a line, each maybe with a tab and tag.
    """
    lines = [(number, line) for number, line in enumerate(read_lines(file), 1) if line]
    if lines and lines[0][1].startswith(("# sent_id", "# text", "# newdoc")):
        raise InputError(f"{file} is CoNLL-U already. Give text, a sentence a line.")
    known = read_lines(names) if names else []
    if not (folder := model_folder(home, model, "parser")):
        raise InputError(
            "No parser has been released yet. Train one with `sitrep ingest --kind treebank FILE` "
            "and `sitrep run --only parser`, or name an exported one with --model."
        )
    parser = Parser.load(folder, known)
    if long := [number for number, line in lines if len("".join(line.split())) > LONGEST]:
        log.warning(
            "Lines of over %d syllables are parsed in parts: %d in all, and first line %d.",
            *(LONGEST, len(long), long[0]),
        )
    with bar("Parsing", len(lines)) as shown:
        for start in range(0, len(lines), _AT_ONCE):
            numbers, texts = zip(*lines[start : start + _AT_ONCE], strict=True)
            sentences = parser.parse(texts, pretokenized)
            shown.clear()
            for number, sentence in zip(numbers, sentences, strict=True):
                named = replace(sentence, sent_id=str(number))
                block = draw(named) + "\n" if tree else named.conllu()
                print(printable(block) if sys.stdout.isatty() else block)
            shown.update(len(texts))
