"""The parser's commands."""

from cli.arguments.commands import Commands


def add(command: Commands) -> None:
    pass
