"""`bbtui triage scan`, `scans` and `accept`."""

import sys
from typing import Annotated, Any

import typer

from bbcore import RunSpec, open_run
from bbcore.api.facades.basics import shorten
from bbcore.api.facades.triage import Agreement
from bbtui.cli.flags import ApiKeyEnv, validate_flags
from bbtui.cli.output import (
    EXIT_LEFT_OVER,
    EXIT_STOPPED,
    AsJson,
    Filter,
    RunName,
    print_json,
    print_table,
    progress_bar,
    say,
)
from bbtui.formatting import scan_text, text


def scan(
    name: RunName,
    model: Annotated[str, typer.Option("-m", "--model", help="The model that reads: a litellm id or an alias.")],
    ask: Annotated[str | None, typer.Option(metavar="QUESTION", help="Default: why each failure lost points.")] = None,
    where: Filter = None,
    limit: Annotated[int | None, typer.Option(help="Read no more than so many now.")] = None,
    budget: Annotated[float | None, typer.Option(help="Start no more once so many US dollars are spent.")] = None,
    concurrency: Annotated[int, typer.Option(help="Requests at once.")] = 4,
    again: Annotated[bool, typer.Option("--again", help="Also those that this model has read before.")] = False,
    api_base: Annotated[str | None, typer.Option(help="The model's endpoint.")] = None,
    api_key_env: ApiKeyEnv = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="State the cost, and call no model.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before spending.")] = False,
    as_json: AsJson = False,
) -> None:
    """Have a model read each transcript, and give a cause or an answer with its passage. No score changes."""
    validate_flags(RunSpec, {"api_base": api_base, "api_key_env": api_key_env})
    settings: dict[str, Any] = {"ask": ask, "where": where or "", "limit": limit, "budget": budget, "again": again}
    planned = open_run(name).plan_scan(
        model, concurrency=concurrency, api_base=api_base, api_key_env=api_key_env, **settings
    )
    say(scan_text.plan(plan := planned.as_json()))
    if dry_run:
        if as_json:
            print_json(plan)
        return
    if plan["to_read"] and not yes and sys.stdin.isatty() and not _agrees():
        raise typer.Exit(EXIT_STOPPED)
    try:
        with progress_bar("Transcripts") as on_progress:
            done = open_run(name).scan(planned, on_progress=on_progress)
    except KeyboardInterrupt:
        say("Stopped. The answers so far are kept, and the same scan again goes on from here.")
        raise typer.Exit(EXIT_STOPPED) from None
    if as_json:
        print_json(done)
    elif done["results"]:
        _print_results(done["results"])
    if plan["to_read"]:
        say(scan_text.outcome(done))
    raise typer.Exit(EXIT_LEFT_OVER if done["errors"] or done["left"] else 0)


def scans(name: RunName, where: Filter = None, as_json: AsJson = False) -> None:
    """List what scans have said, and how often the labels agree with it."""
    triage = open_run(name).triage
    results, counts = triage.scans(where or ""), triage.agreement(where or "")
    if as_json:
        print_json({"results": results, "agreement": counts})
        return
    for question in dict.fromkeys(result["question"] for result in results):
        print(text.clean(question or "Causes"))
        _print_results([result for result in results if result["question"] == question])
    if counts["labelled"]:
        say(f"The labels {scan_text.agreement(Agreement(**counts))}. Made by accepting one: {counts['accepted']:,}.")
    elif not results:
        say(f"No scan has read these attempts. Try: bbtui triage scan {name} -m MODEL")


def accept(
    name: RunName,
    attempts: Annotated[list[str] | None, typer.Argument(metavar="[ATTEMPT]...", help="Ids, or their starts.")] = None,
    where: Filter = None,
) -> None:
    """Take the suggested causes as labels. With a filter: only verified ones, and no label is replaced."""
    say(f"Labelled {text.count(open_run(name).triage.accept(*attempts or (), where=where), 'attempt')}.")


def _agrees() -> bool:
    try:
        return typer.confirm("Go on?", err=True)
    except typer.Abort:
        return False


def _print_results(results: list[dict[str, Any]]) -> None:
    rows = [
        (
            *(one["id"][:8], one["task"], one["model"], one["answer"], one["reason"]),
            f"{one['found_in'] or 'UNVERIFIED'}: {shorten(one['passage'], 160) or 'no passage'}",
        )
        for one in results
    ]
    print_table(("attempt", "task", "model-labelled by", "answer", "reason", "passage"), rows)
