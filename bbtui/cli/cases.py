"""`bbtui cases`."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

import bbcore
from bbcore.api.facades.basics import one_line
from bbtui.cli.output import EXIT_BAD_INPUT, AsJson, print_json, progress_bar
from bbtui.formatting import text

app = typer.Typer(help="Your own questions and answers, from a CSV or XLSX table.")
_EXAMPLE = Path("my_cases/cases.csv")


@app.command()
def new(table: Annotated[Path, typer.Argument(metavar="[TABLE]", help="A .csv or .xlsx file.")] = _EXAMPLE) -> None:
    """Write an example table, with four simulated recordings beside it."""
    path, *recordings = bbcore.cases.new(table)
    name = shlex.quote(str(path))
    print(text.clean(f"Wrote {path}, and {len(recordings)} simulated recordings in {recordings[0].parent}."))
    print(text.clean(f"See how it is read:  bbtui cases check {name}"))
    print(text.clean(f"Run it with no key:  bbtui run --cases {name} -m baseline/reference -m baseline/silent"))


@app.command()
def check(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="A CSV or XLSX file.")],
    build: Annotated[bool, typer.Option("--build", help="Also make and list the copies that a model gets.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show how each answer is understood, and list every problem by row and column. No model is called."""
    with progress_bar("Reading the files") as on_progress:
        found = bbcore.cases.check(table, build=build, on_progress=on_progress)
    if as_json:
        print_json(found)
    else:
        _print_rows(found["rows"])
        for kind in ("warning", "problem"):
            for remark in found[f"{kind}s"]:
                print(text.clean(f"{kind.capitalize()}. {remark['text']}"))
        print(_summary(found, table))
    if found["problems"]:
        raise typer.Exit(EXIT_BAD_INPUT)


def _print_rows(rows: list[dict[str, Any]]) -> None:
    """Two plain lines a row, which fit 80 columns. A drawn table of thousands of rows would take many seconds."""
    width = len(str(rows[-1]["row"])) if rows else 0
    for row in rows:
        lines = [f"{row['field']}: {row['understood']}", *(f"copy: {path}" for path in row["copies"])]
        print(f"Row {row['row']:>{width}}  {one_line(row['file'])}  {row['instance']}")
        print(*(" " * (width + 6) + one_line(line) for line in lines), sep="\n")
    print(end="\n" * bool(rows))


def _summary(found: dict[str, Any], table: Path) -> str:
    if found["problems"]:
        return f"{text.count(len(found['problems']), 'problem')} to fix before a run."
    rows, instances, tasks = len(found["rows"]), found["instances"], found["tasks"]
    size = f"{text.count(rows, 'row')}: {text.count(instances, 'instance')} of {text.count(tasks, 'task')}"
    return text.clean(f"{size}, and no problem.\nRun it with: bbtui run --cases {shlex.quote(str(table))} -m MODEL")
