"""`bbtui runs`, and its `remove` and `rename`."""

import sys
from typing import Annotated

import typer

import bbcore
from bbcore.api.facades.housekeeping import plan_removal, plan_renaming
from bbtui.cli.output import EXIT_STOPPED, AsJson, print_json, print_table, say
from bbtui.formatting import housekeeping_text, text

app = typer.Typer()
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


@app.callback(invoke_without_command=True)
def runs(
    context: typer.Context,
    tags: Annotated[list[str] | None, typer.Option("--tag", help="Only runs with this tag.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the runs, newest first; or remove or rename one."""
    if context.invoked_subcommand:
        if tags or as_json:
            raise bbcore.UsageError(f"--tag and --json are for the list, not for `runs {context.invoked_subcommand}`.")
        return
    found = [run for run in bbcore.list_runs() if set(tags or ()) <= set(run.get("tags", ()))]
    if as_json:
        print_json(found)
    elif not found:
        say("No run has those tags." if tags else "No runs yet. Try: bbtui demo")
    else:
        headings = ("run", "status", ">ended", ">errors", ">tokens", ">size", "started", "models")
        print_table(headings, map(text.run_cells, found))


@app.command()
def remove(
    names: Annotated[list[str], typer.Argument(metavar="RUN...", help="Runs' names.")], yes: Yes = False
) -> None:
    """Delete runs for good, with their transcripts and notes. Their forks and repeats stay whole."""
    plans = {plan["run"]: plan for plan in map(plan_removal, names)}
    _ask("\n".join(map(housekeeping_text.before_removal, plans.values())), "Remove?", yes)
    for name in plans:
        say(housekeeping_text.removed(bbcore.remove_run(name)))


@app.command()
def rename(
    run: Annotated[str, typer.Argument(metavar="RUN", help="A run's name.")],
    name: Annotated[str, typer.Argument(metavar="NAME", help="Its new name.")],
    yes: Yes = False,
) -> None:
    """Give a run another name, in its forks and repeats too."""
    _ask(housekeeping_text.before_renaming(plan_renaming(run, name)), "Rename?", yes)
    say(housekeeping_text.renamed(bbcore.rename_run(run, name)))


def _ask(details: str, question: str, yes: bool) -> None:
    if yes:
        return
    say(details)
    if not sys.stdin.isatty():
        raise bbcore.UsageError("There is no terminal to ask on, so nothing was changed. Pass --yes.")
    try:
        typer.confirm(question, abort=True, err=True)
    except typer.Abort:
        say("Nothing was changed.")
        raise typer.Exit(EXIT_STOPPED) from None
