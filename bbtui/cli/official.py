"""`bbtui import`, `export` and `verify`: bundles, JSON lines, and the BrainBench authors' formats."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

import bbcore
from bbcore.api.facades.basics import require_known
from bbcore.api.facades.runs import RunFolder
from bbtui.cli.output import Filter, RunName, print_json, say, say_notices
from bbtui.formatting import text


def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A bundle, or a result file of the authors' harness.")],
    name: Annotated[str | None, typer.Option(help="The new run's name. Default: its own, or the file's.")] = None,
    official: Annotated[Path | None, typer.Option(metavar="DIR", help="The cases, to join in references.")] = None,
) -> None:
    """Turn a bundle, or one of the authors' result files, into a run."""
    run = bbcore.import_run(file, name, official)
    say_notices(run.notices)
    attempts = len(RunFolder(run.path).journal().attempts)
    say(f"Imported {text.count(attempts, 'attempt')}. Open them with: bbtui watch {run.name}")


def export(
    name: RunName,
    file_format: Annotated[
        str | None,
        typer.Option("--format", help="official (the authors' result file), jsonl or bundle. Default: official."),
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="A file; for several, a folder.")] = None,
    model: Annotated[str | None, typer.Option("-m", "--model", help="Only this model.")] = None,
    paradigm: Annotated[str | None, typer.Option("-p", "--paradigm", help="Only this paradigm.")] = None,
    repeat: Annotated[int | None, typer.Option(help="Only this repeat.")] = None,
    track: Annotated[str | None, typer.Option(help="Only the guided or the challenge track.")] = None,
    where: Filter = None,
    with_restricted: Annotated[
        bool, typer.Option("--with-restricted", help="Bundle the artifacts from data that may not be passed on too.")
    ] = False,
) -> None:
    """Write a run's results in the authors' format or as JSON lines, to standard output by default; or a bundle.

    One of the authors' files holds one model, paradigm, repeat and track.
    """
    file_format = file_format or ("jsonl" if output and output.suffix.casefold() == ".jsonl" else "official")
    require_known("format", [file_format], ["official", "jsonl", "bundle"])
    if where and file_format != "jsonl":
        raise bbcore.UsageError("--filter is for --format jsonl.")
    run = bbcore.open_run(name)
    if file_format == "bundle":
        if model or paradigm or repeat or track:
            raise bbcore.UsageError("A bundle holds the whole run. Drop -m, -p, --repeat and --track.")
        written = run.bundle(output, with_restricted=with_restricted)
        say_notices(written["notices"])
        say(f"Wrote {written['path']}")
        return
    if with_restricted:
        raise bbcore.UsageError("--with-restricted is for --format bundle.")
    if file_format == "jsonl":
        written = run.export_jsonl(
            output or sys.stdout.buffer, where=where or "", model=model, paradigm=paradigm, repeat=repeat, track=track
        )
        say_notices(written["notices"])
        if output:
            say(f"Wrote {text.count(written['attempts'], 'attempt')} to {written['path']}")
        return
    if output is None:
        print_json(run.official_result(model=model, paradigm=paradigm, repeat=repeat, track=track))
        return
    for path in run.export(output, model=model, paradigm=paradigm, repeat=repeat, track=track):
        say(f"Wrote {path}")


def verify(
    file: Annotated[Path, typer.Argument(metavar="FILE.jsonl", help="Lines of `metric` and `parsed`.")],
    reasons: Annotated[bool, typer.Option("--reasons", help="Give each score's reason too.")] = False,
) -> None:
    """Score parsed fields against the authors' metrics, and print a line for each."""
    for line in bbcore.verify(file):
        print(json.dumps(line if reasons or line["raw_score"] is None else {"raw_score": line["raw_score"]}))
