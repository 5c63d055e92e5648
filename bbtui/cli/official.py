"""`bbtui import`, `export` and `verify`: the BrainBench authors' formats."""

import json
import re
from pathlib import Path
from typing import Annotated

import typer

from bbcore.errors import UsageError, require_known
from bbcore.files import write_atomically
from bbcore.official.exporting import export_results
from bbcore.official.importing import import_results
from bbcore.official.verify import verify_file
from bbcore.store.folder import find_run
from bbtui.cli.output import RunName, print_json, say
from bbtui.formatting import text


def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A result file of the authors' harness.")],
    name: Annotated[str | None, typer.Option(help="The new run's name. Default: the file's.")] = None,
    official: Annotated[Path | None, typer.Option(metavar="DIR", help="The cases, to join in references.")] = None,
) -> None:
    """Turn one of the authors' result files into a run."""
    folder, notices = import_results(file, name or file.stem, official)
    for notice in notices:
        say(f"Note: {notice}")
    say(f"Imported {text.count(len(folder.journal().attempts), 'attempt')}. Open them with: bbtui watch {folder.name}")


def export(
    name: RunName,
    file_format: Annotated[str, typer.Option("--format", help="official: the authors' result file.")] = "official",
    output: Annotated[Path | None, typer.Option("-o", "--output", help="A file; for several, a folder.")] = None,
    model: Annotated[str | None, typer.Option("-m", "--model", help="Only this model.")] = None,
    paradigm: Annotated[str | None, typer.Option("-p", "--paradigm", help="Only this paradigm.")] = None,
    repeat: Annotated[int | None, typer.Option(help="Only this repeat.")] = None,
) -> None:
    """Write a run's results, to standard output by default. A file holds one model, paradigm and repeat."""
    require_known("format", [file_format], ["official"])
    folder = find_run(name)
    arms = folder.manifest.arms
    require_known("model", [model] if model else [], [arm.model for arm in arms])
    require_known("paradigm", [paradigm] if paradigm else [], [arm.paradigm for arm in arms])
    slots = [
        (arm, number)
        for arm, number in folder.manifest.slots()
        if model in (None, arm.model) and paradigm in (None, arm.paradigm) and repeat in (None, number)
    ]
    if not slots:
        raise UsageError(f"Run {folder.name!r} has no such attempts. Drop one of -m, -p and --repeat.")
    if output is None:
        if len(slots) > 1:
            raise UsageError(f"This is {len(slots)} files. Choose one with -m, -p and --repeat, or give -o FOLDER.")
        print_json(export_results(folder, *slots[0]))
        return
    in_folder = len(slots) > 1 or output.is_dir()
    paths = [
        output / (re.sub(r"[^\w.@-]", "_", f"{'-'.join(arm)}-{n}") + ".json") if in_folder else output
        for arm, n in slots
    ]
    for path in paths:
        if path.exists():
            raise UsageError(f"{path} exists. Remove it, or choose another --output.")
    for path, slot in zip(paths, slots, strict=True):
        write_atomically(path, json.dumps(export_results(folder, *slot), indent=2, allow_nan=False) + "\n")
        say(f"Wrote {path}")


def verify(
    file: Annotated[Path, typer.Argument(metavar="FILE.jsonl", help="Lines of `metric` and `parsed`.")],
    reasons: Annotated[bool, typer.Option("--reasons", help="Give each score's reason too.")] = False,
) -> None:
    """Score parsed fields against the authors' metrics, and print a line for each."""
    for score, reason, *_ in verify_file(file):
        print(json.dumps({"raw_score": score} | ({"reason": reason} if reasons or score is None else {})))
