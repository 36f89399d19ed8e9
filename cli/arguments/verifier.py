"""The verifier's commands."""

from pathlib import Path

from cli.arguments.commands import MODEL, Commands


def add(command: Commands) -> None:
    option = command("verifying:verify", "Judge claims against the documents", records=True)
    option("file", type=Path, metavar="FILE", help="claim_id, and claim or question and answer")
    option("--given", action="store_true", help="read only each claim's own evidence or doc_id")
    option("--model", metavar="MODEL", help=MODEL)
