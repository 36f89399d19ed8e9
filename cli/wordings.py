"""`templates`: prints the learned templates, as text to edit and keep in the workspace."""

import logging
from argparse import Namespace

from cli.arguments.commands import MODEL, Commands

log = logging.getLogger(__name__)


def add(command: Commands) -> None:
    option = command("wordings:templates", "Print the learned templates, and check your own")
    option("--type", metavar="TYPE", help="only those of this report type")
    option("--model", metavar="MODEL", help=MODEL)


def templates(arguments: Namespace) -> None:
    from cli.models import serving_writer
    from cli.output import printable
    from sitrep.interface.errors import InputError

    writer, _ = serving_writer(arguments)
    writer.write([])  # refuses a field that the user's templates misspell
    if not (learned := writer.templates):
        raise InputError("No templates have been learned yet. Add reports, and use `sitrep run`.")
    if arguments.type and arguments.type not in learned:
        raise InputError(
            f"There is no report type {arguments.type}. Choose from: {', '.join(learned)}."
        )
    chosen = (text for name, text in learned.items() if arguments.type in (None, name))
    print(printable("\n".join(chosen)), end="")
    log.info("Files named templates/*.txt in the workspace are tried before these and the model.")
