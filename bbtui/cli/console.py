"""The commands that open the console: `bbtui`, `watch` and `demo`."""

import sys
from typing import Annotated

import typer

import bbcore
from bbcore import UsageError
from bbcore.api.facades.runs import RunFolder, find_run
from bbtui.cli.output import RunName, progress_bar, say_notices
from bbtui.cli.progress import wait_for_run


def demo(
    headless: Annotated[bool, typer.Option("--headless", help="Print progress and open no console.")] = False,
    name: Annotated[str | None, typer.Option(help="The run's name. Default: demo, demo-2 and so on.")] = None,
) -> None:
    """Run the three baselines on twelve tasks. This needs no API key and no network."""
    with progress_bar("Preparing instances") as on_progress:
        run = bbcore.start_demo(name, on_progress)
    say_notices(run.notices)
    folder = RunFolder(run.path)
    if headless or not has_terminal():
        wait_for_run(folder, detach=False)
    else:
        open_console(folder)


def watch(name: RunName) -> None:
    """Open the console on one run."""
    open_console(find_run(name))


def open_console(folder: RunFolder | None = None, audit: "bbcore.Findings | None" = None) -> None:
    if not has_terminal():
        raise UsageError("The console needs a terminal. In a script, use: bbtui run, bbtui show or bbtui report")
    from bbtui.app import run_console

    raise typer.Exit(run_console(folder, audit))


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()
