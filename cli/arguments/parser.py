"""The parser's commands."""

from pathlib import Path

from cli.arguments.commands import MODEL, Commands


def add(command: Commands) -> None:
    option = command("parsing:parse", "Analyse a sentence a line, and print CoNLL-U")
    option("file", type=Path, metavar="FILE")
    option("--pretokenized", action="store_true", help="words are what stands between spaces")
    option("--tree", action="store_true", help="draw each tree in place of CoNLL-U")
    option(
        "--names", type=Path, metavar="FILE", help="a name a line, each maybe with a tab and tag"
    )
    option("--model", metavar="MODEL", help=MODEL)
