"""The retriever's commands."""

from pathlib import Path

from cli.arguments.commands import MODEL, Commands, above_zero


def add(command: Commands) -> None:
    option = command("searching:search", "Find the documents that bear on queries", records=True)
    option("file", type=Path, metavar="FILE", help="a query a line")
    option("--top", type=above_zero(int), default=10, metavar="K", help="default: 10 documents")
    option(
        "--method",
        choices=("fused", "dense", "bm25"),
        default="fused",
        help="the encoder, BM25, or by default both",
    )
    option("--model", metavar="MODEL", help=MODEL)
