"""The `score` command."""

from pathlib import Path

from cli.arguments.commands import Commands


def add(command: Commands) -> None:
    option = command("scoring:score", "Score texts against references, a text a line", records=True)
    option("texts", type=Path, metavar="HYP")
    option("references", nargs="+", type=Path, metavar="REF", help="an empty line is no reference")
    metrics = "bleu, chrf, exact, sari, rouge-1, rouge-4, rouge-l, rouge-su4...; may be repeated"
    option("--metric", action="append", required=True, metavar="M", help=metrics)
    option("--source", type=Path, metavar="FILE", help="the texts before editing, for sari")
    option(
        "--tokenizer", choices=("morpheme", "whitespace", "character", "13a"), default="morpheme"
    )
    option("--lowercase", action="store_true", help="ignore case, as sari always does")
    option(
        "--pooling", choices=("average", "best"), default="average", help="of ROUGE's references"
    )
    option("--stem", action="store_true", help="compare English words by their stems, in ROUGE")
    option("--split", action="store_true", help="cut each text into sentences, for rouge-l")
