"""The summarizer's commands."""

from pathlib import Path

from cli.arguments.commands import MODEL, Commands, above_zero

_METHODS = (
    "extractive: consensus, lead, features, signatures, textrank, lexrank, graphsum, clustering, "
    "discourse, supervised; abstractive: templates, opinosis, predicates, neural (default: the "
    "champion's, else consensus)"
)


def add(command: Commands) -> None:
    option = command("summarizing:summarize", "Write one summary of all the files", records=True)
    files = {"type": Path, "metavar": "FILE"}
    kinds = "text, Markdown, HTML, e-mail, tables of documents, or folders of them"
    option("files", nargs="+", help=kinds, **files)
    option("--method", metavar="M", help=_METHODS)
    option("--sentences", type=above_zero(int), metavar="N", help="most sentences (default: 3)")
    option("--words", type=above_zero(int), metavar="N", help="most words")
    option("--ratio", type=above_zero(float), metavar="R", help="share of the sentences, up to 1")
    option("--lines", action="store_true", help="each line is one sentence")
    option("--query", metavar="TEXT", help="only what bears on this")
    option("--already-read", nargs="+", default=[], help="only what is new against these", **files)
    option("--profile", help="a TOML file with lists of likes and dislikes", **files)
    option("--sentiment", choices=("positive", "neutral", "negative"), help="only such sentences")
    option("--indicative", action="store_true", help="say what the files are about instead")
    option("--language", choices=("ko", "en"), help="translate with the language model")
    option("--background", nargs="+", default=[], help="other topics, for signatures", **files)
    option("--encoding", metavar="NAME", help="such as cp949 or cp1252 (default: detected)")
    option("--model", metavar="MODEL", help=MODEL)
    option("--parser", type=Path, metavar="DIR", help="an exported parser (default: champion)")
