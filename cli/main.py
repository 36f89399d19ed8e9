"""The entry point. A command's module is imported only when it runs, so `--help` is quick."""

import ast
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from cyclopts import App, CycloptsError, Parameter, UnknownCommandError
from rich.markup import escape

from sitrep.interface.process import collect_rarely

COMMANDS = {
    path.stem: path for path in sorted(Path(__file__).with_name("commands").glob("[a-z]*.py"))
}


def make_app(listed: bool = True) -> App:
    """`listed` gives the commands their summaries, which only the list of commands needs."""
    app = App(
        name="sitrep",
        help="Turns exercise logs into Korean situation reports.",
        version=lambda: version("sitrep-pipeline"),
        default_parameter=Parameter(negative=(), json_list=False, allow_repeating=True),
        error_formatter=_mistake,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    for name in COMMANDS:
        summary = {"help": _summary(name)} if listed else {}
        app.command(f"cli.commands.{name}:{name}", name=name, **summary)
    return app


def _summary(name: str) -> str:
    """The first line of the handler's docstring, read without importing anything."""
    parts = ast.parse(COMMANDS[name].read_bytes()).body
    (handler,) = (one for one in parts if isinstance(one, ast.FunctionDef) and one.name == name)
    return (ast.get_docstring(handler) or "").partition("\n")[0]


def _mistake(error: CycloptsError) -> str:
    if isinstance(error, UnknownCommandError):  # its own words would import every command
        return f"sitrep: There is no such command. Choose from: {', '.join(COMMANDS)}."
    return f"sitrep: {escape(str(error))}"


def _command_first(words: list[str]) -> list[str]:
    """`--home` may stand before the command, and is a flag of each."""
    taken = 2 if words[:1] == ["--home"] else int("".join(words[:1]).startswith("--home="))
    return [*words[taken : taken + 1], *words[:taken], *words[taken + 1 :]]


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        collect_rarely()
    words = _command_first(list(sys.argv[1:] if argv is None else argv))
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from cli.output import log_to_stderr

    log_to_stderr()
    try:
        code = make_app(listed=not words or words[0] not in COMMANDS)(words) or 0
        sys.stdout.flush()
    except CycloptsError:
        return 2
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
    return code if words else 2


if __name__ == "__main__":
    sys.exit(main())
