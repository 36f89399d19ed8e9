"""`sitrep templates`."""

import logging

from cli.options import Home, Model

log = logging.getLogger(__name__)


def templates(*, type: str | None = None, model: Model = None, home: Home = None) -> None:
    """Print the learned templates, and check your own.

    Args:
        type: Only those of this report type.
    """
    from cli.models import serving_writer
    from cli.output import printable
    from sitrep.interface.errors import InputError

    writer, _ = serving_writer(home, model)
    writer.write([])  # refuses a field that the user's templates misspell
    if not (learned := writer.templates):
        raise InputError("No templates have been learned yet. Add reports, and use `sitrep run`.")
    if type and type not in learned:
        raise InputError(f"There is no report type {type}. Choose from: {', '.join(learned)}.")
    chosen = (text for name, text in learned.items() if type in (None, name))
    print(printable("\n".join(chosen)), end="")
    log.info("Files named templates/*.txt in the workspace are tried before these and the model.")
