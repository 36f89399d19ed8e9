"""The entry point. A command's module is imported only when it runs, so `--help` is quick."""

import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from cli.arguments import make_parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = make_parser().parse_args(argv)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from cli.output import log_to_stderr

    log_to_stderr()
    module, _, function = arguments.handler.partition(":")
    try:
        code = getattr(import_module(f"cli.{module}"), function)(arguments) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        print("sitrep: stopped.", file=sys.stderr)
        return 130
    except Exception as error:
        from warehouse.store.faults import describe, first_lasting

        if not (cause := error if isinstance(error, OSError) else first_lasting(error)):
            raise
        logging.getLogger("cli").error("sitrep: %s", describe(cause))
        return 1
    return code


if __name__ == "__main__":
    sys.exit(main())
