"""`bbtui triage`: labels, notes, overrides, groups and the index."""

from pathlib import Path
from typing import Annotated

import typer

from bbcore import open_run
from bbcore.api.facades.basics import user_path
from bbcore.api.facades.triage import exporting, read_score
from bbtui.cli import scan
from bbtui.cli.output import AsJson, Filter, RunName, print_json, print_table, progress_bar, say
from bbtui.formatting import text

app = typer.Typer(help="Label, group and scan attempts, add notes, and override checks.", rich_markup_mode=None)
for command in (scan.scan, scan.scans, scan.accept):
    app.command()(command)
AttemptId = Annotated[str, typer.Argument(metavar="ATTEMPT", help="An attempt's id, or its start.")]


@app.command()
def label(
    name: RunName,
    label: Annotated[str, typer.Argument(metavar="LABEL", help="Any short text. An empty one removes the label.")],
    attempts: Annotated[list[str] | None, typer.Argument(metavar="[ATTEMPT]...", help="Ids, or their starts.")] = None,
    where: Filter = None,
) -> None:
    """Label some attempts, or all that pass a filter."""
    number = open_run(name).triage.label(label, *attempts or (), where=where)
    say(f"{'Labelled' if label.strip() else 'Took the label from'} {text.count(number, 'attempt')}.")


@app.command()
def note(
    name: RunName,
    attempt: AttemptId,
    words: Annotated[str, typer.Argument(metavar="TEXT")],
    check: Annotated[str | None, typer.Option(help="The check that it is about.")] = None,
) -> None:
    """Add a note to an attempt."""
    open_run(name).triage.note(attempt, words, check)
    say("Noted.")


@app.command()
def override(
    name: RunName,
    attempt: AttemptId,
    check: Annotated[str, typer.Argument(metavar="CHECK")],
    score: Annotated[str, typer.Argument(metavar="SCORE", help="From 0 to 1, or none to take the override back.")],
    reason: Annotated[str, typer.Option(help="Why the machine's mark is wrong.")],
) -> None:
    """Give a check another score. The reviewed score stands beside the machine's, which stays as it is."""
    reviewed = open_run(name).triage.override(attempt, check, read_score(score), reason)
    say("The attempt has no override left." if reviewed is None else f"Reviewed score: {text.score(reviewed)}")


@app.command()
def undo(name: RunName) -> None:
    """Take back your last label, note or override."""
    entry = open_run(name).triage.undo()
    say(f"Took back the {entry['kind']} {entry['text']!r} on {text.count(len(entry['tries']), 'attempt')}.")


@app.command()
def groups(
    name: RunName,
    by: Annotated[str, typer.Option(help="task, cause, check, unit, exception, label, model and so on.")] = "task",
    where: Filter = None,
    as_json: AsJson = False,
) -> None:
    """Group a run's attempts, the worst group first."""
    found = open_run(name).triage.groups(by, where or "")
    if as_json:
        print_json(found)
        return
    graded = any(group["track"] == "challenge" for group in found)
    rows = [
        (
            *(group["name"] or text.NOTHING, *[group["track"]] * graded),
            *(text.score(group["mean"]), *[text.score(group["best_known"])] * graded),
            f"{group['failing']}/{len(group['by_model'])}",
            *(group[key] for key in ("attempts", "failures", "labelled", "commonest_cause")),
        )
        for group in found
    ]
    scores = ("track", ">mean", ">best known") if graded else (">mean",)
    print_table((by, *scores, ">models low", ">attempts", ">failures", ">labelled", "commonest cause"), rows)


@app.command()
def index(
    name: RunName,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Remove the index, and read every transcript.")] = False,
    as_json: AsJson = False,
) -> None:
    """Index the transcripts now, so that the first `text:` filter does not wait."""
    with progress_bar("Transcripts") as on_progress:
        done = open_run(name).triage.index(rebuild=rebuild, on_progress=on_progress)
    if as_json:
        print_json(done)
    else:
        missing = f" Of those, {done['missing']:,} have no transcript." if done["missing"] else ""
        say(f"{text.count(done['attempts'], 'attempt')} can be searched.{missing}")


@app.command()
def export(
    name: RunName,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="A file. Default: standard output.")] = None,
    file_format: Annotated[str | None, typer.Option("--format", help="csv or json. Default: by the file.")] = None,
    where: Filter = None,
) -> None:
    """Write the labels, notes and overrides as CSV or JSON."""
    rows = open_run(name).triage.labels(where or "")
    if output is None:
        print(exporting.as_text(rows, file_format or "csv"), end="")
    else:
        exporting.write_rows(rows, user_path(output), file_format)
        say(f"Wrote {text.count(len(rows), 'attempt')} to {output}")
