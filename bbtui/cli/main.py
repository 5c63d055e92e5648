"""The `bbtui` command: its subcommands, and how every one of them ends."""

import copy
import importlib.metadata
import io
import sys
from typing import Annotated

import typer

from bbcore import UsageError
from bbtui.cli import (
    cases,
    console,
    controls,
    data,
    debug,
    doctor,
    models,
    official,
    official_setup,
    report,
    results,
    run,
    runs,
    sandbox,
    tasks,
    tools,
    triage,
)
from bbtui.cli.output import EXIT_BAD_INPUT, EXIT_LEFT_OVER, complain, say

app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (console.demo, run.run, console.watch):
    app.command()(command)
for control in (
    controls.pause,
    controls.resume,
    controls.stop,
    controls.retry,
    controls.rescore,
    controls.cancel,
    controls.adjust,
):
    app.command()(control)
app.command()(results.show)
app.command()(results.files)
app.command()(report.report)
app.command(cls=report.DiffCommand)(report.diff)
app.command()(doctor.doctor)
for tool in (debug.debug, debug.fork, debug.step, debug.variant, debug.prompts, debug.script):
    app.command()(tool)
app.command("import")(official.import_file)
app.command()(official.export)
app.command()(official.verify)
app.add_typer(runs.app, name="runs")
app.add_typer(tasks.app, name="tasks")
app.add_typer(cases.app, name="cases")
app.add_typer(data.app, name="data")
app.add_typer(official_setup.app, name="official")
app.add_typer(models.app, name="models")
app.add_typer(sandbox.app, name="sandbox")
app.add_typer(tools.app, name="tools")
app.add_typer(triage.app, name="triage")


@app.callback(invoke_without_command=True)
def home(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Find out whether a language model can analyse brain signals. With no command, open the console."""
    if version:
        print(importlib.metadata.version("brainbench-tui"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        console.open_console()


def _with_only(name: str) -> typer.Typer:
    """Typer prepares every command that it has, which takes longer than many a command does."""
    part = copy.copy(app)
    part.registered_groups = [group for group in app.registered_groups if group.name == name]
    part.registered_commands = [
        one for one in app.registered_commands if (one.name or getattr(one.callback, "__name__", None)) == name
    ]
    return part if part.registered_groups or part.registered_commands else app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an ASCII terminal gets a question mark, not a traceback
    try:
        code = _with_only("".join(sys.argv[1:2]))(prog_name="bbtui", standalone_mode=False)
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
