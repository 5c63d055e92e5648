"""The `bbtui` command: its subcommands, and how every one of them ends."""

import importlib.metadata
import io
import pkgutil
import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from bbcore import UsageError
from bbtui.cli.output import EXIT_BAD_INPUT, EXIT_LEFT_OVER, complain, say

COMMANDS = {
    "demo": "console:demo",
    "run": "run:run",
    "watch": "console:watch",
    **{name: f"controls:{name}" for name in ("pause", "resume", "stop", "retry", "rescore", "cancel", "adjust")},
    **{name: f"results:{name}" for name in ("show", "files")},
    **{name: f"report:{name}" for name in ("report", "diff")},
    "doctor": "doctor:doctor",
    **{name: f"debug:{name}" for name in ("debug", "fork", "step", "variant", "prompts", "script")},
    "import": "official:import_file",
    **{name: f"official:{name}" for name in ("export", "verify")},
    **{name: f"{name}:app" for name in ("runs", "tasks", "cases", "data")},
    "official": "official_setup:app",
    **{name: f"{name}:app" for name in ("models", "sandbox", "tools", "triage")},
}
"""Where each command or group is in this package, in the order of the help."""
_CLASSES = {"diff": "report:DiffCommand"}


def app_with(names: Iterable[str]) -> typer.Typer:
    app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(home)
    for name in names:
        if isinstance(command := _load(COMMANDS[name]), typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, cls=_load(_CLASSES[name]) if name in _CLASSES else None)(command)
    return app


def _load(place: str) -> Any:
    return pkgutil.resolve_name(f"bbtui.cli.{place}")


def home(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Find out whether a language model can analyse brain signals. With no command, open the console."""
    if version:
        print(importlib.metadata.version("brainbench-tui"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        from bbtui.cli.console import open_console

        open_console()


def app_for(arguments: list[str]) -> typer.Typer:
    """Importing and preparing every command takes longer than many a command does."""
    return app_with([name for name in arguments[:1] if name in COMMANDS] or COMMANDS)


def execute(app: typer.Typer) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an ASCII terminal gets a question mark, not a traceback
    try:
        code = app(prog_name="bbtui", standalone_mode=False)
    except UsageError as error:
        for problem in error.problems:
            say(problem)
        complain(str(error))
        code = EXIT_BAD_INPUT
    except typer.TyperException as error:
        complain(f"{error.format_message()} See --help.")
        code = EXIT_BAD_INPUT
    except OSError as error:
        complain(f"{error.filename or 'A file'}: {error.strerror or error}.")
        code = EXIT_LEFT_OVER
    sys.exit(code or 0)
