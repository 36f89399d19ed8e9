"""The commands and their options. Nothing heavy is imported here, so `--help` is quick."""

from argparse import ArgumentParser
from importlib.metadata import version

from cli import check, wordings
from cli.arguments import (
    editor,
    operating,
    parser,
    pipeline,
    retriever,
    scoring,
    summarizer,
    verifier,
    writer,
)
from cli.arguments.commands import HOME, Commands

_GROUPS = (
    pipeline,
    writer,
    check,
    wordings,
    editor,
    retriever,
    verifier,
    summarizer,
    parser,
    scoring,
    operating,
)


def make_parser() -> ArgumentParser:
    root = ArgumentParser(
        prog="sitrep", description="Turns exercise logs into Korean situation reports."
    )
    root.add_argument("--version", action="version", version=version("sitrep-pipeline"))
    root.add_argument("--home", metavar="DIR", help=HOME)
    command = Commands(root)
    for group in _GROUPS:
        group.add(command)
    return root
