"""`bbtui tasks`."""

from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import typer

import bbcore
from bbcore import RunSpec
from bbcore.api.facades.basics import lasting_objects, short_subset
from bbcore.api.facades.suite import GUESS_INSTANCES, PASS_MARK
from bbtui.cli.console import open_console
from bbtui.cli.output import EXIT_LEFT_OVER, AsJson, Tracks, print_json, print_table, progress_bar, say
from bbtui.cli.report import Formats, Output, Subsets, deliver
from bbtui.cli.run import Many, TaskFolders
from bbtui.formatting import text

app = typer.Typer(help="The tasks of the suite.")


@app.command("list")
def list_tasks(
    task_folders: TaskFolders = None,
    tracks: Tracks = None,
    only: Annotated[Many, typer.Option("--task", help="Only this task.")] = None,
    subsets: Annotated[Many, typer.Option("--subset", help="Only this subset.")] = None,
    datasets: Annotated[Many, typer.Option("--dataset", help="Count only on this dataset.")] = None,
    seed: Annotated[int, typer.Option(help="Count the instances of this seed.")] = 0,
    build: Annotated[
        bool | None, typer.Option(help="Build what is not cached, for exact counts. The default with --json.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the tasks, with their instances on the data at hand."""
    filters = {"tracks": tracks or [], "tasks": only or [], "subsets": subsets or [], "datasets": datasets or []}
    spec = RunSpec.model_validate({"task_folders": task_folders or [], "seed": seed, **filters})
    with progress_bar("Building instances") as on_progress:
        found = bbcore.tasks.list(spec, build=as_json if build is None else build, on_progress=on_progress)
    if as_json:
        print_json(found)
        return
    rows = []
    for task in found:
        figures = (f"{'≤' * (not task['exact'])}{task[key]}" for key in ("instances", "simulated"))
        facts = task["id"], task["track"], short_subset(task["subset"]), task["difficulty"], f"{task['ceiling']:g}"
        rows.append((*facts, *figures, ", ".join(task["units"])))
    print_table(("task", "track", "subset", "difficulty", ">ceiling", ">instances", ">simulated", "units"), rows)
    for task in found if only else ():
        for name, words in text.known_methods(task["methods"]).items():
            print(text.clean(f"{task['id']}, {name.lower()}: {words}"))
    if not all(task["exact"] for task in found):
        print("≤ marks tasks whose instances are not all built yet. --build builds them, which takes minutes.")


@app.command()
def check(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="Check only the tasks in this folder.")] = None,
    task_folders: TaskFolders = None,
    tracks: Tracks = None,
    tasks: Annotated[Many, typer.Option("--task", help="Only this task.")] = None,
    subsets: Annotated[Many, typer.Option("--subset", help="Only this subset.")] = None,
    datasets: Annotated[Many, typer.Option("--dataset", help="Only this dataset.")] = None,
    per_task: Annotated[int | None, typer.Option(min=1, help="At most this many instances of each task.")] = None,
    seed: Annotated[int, typer.Option(help="Check the instances of this seed.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Check tasks on the data at hand: the solution reaches its ceiling, and traps, silence and guessing do not."""
    filters = {"tracks": tracks or [], "tasks": tasks or [], "subsets": subsets or [], "datasets": datasets or []}
    spec = RunSpec.model_validate({"task_folders": task_folders or [], "per_task": per_task, "seed": seed, **filters})
    with progress_bar("Building instances and running the baselines") as on_progress:
        results = bbcore.tasks.check(spec, folder=folder, on_progress=on_progress)
    if as_json:
        print_json(results)
    else:
        rows = [
            (
                result["task"],
                result["instances"],
                *(text.score(result[key]) for key in ("ceiling", "reference", "careless", "constant")),
                "FAIL" if result["faults"] else "ok" if result["instances"] else "no data fits",
            )
            for result in results
        ]
        print_table(("task", ">instances", ">ceiling", ">solution", ">traps", ">constant", "result"), rows)
        if any(result["instances"] and result["constant"] is None for result in results):
            print(f"A constant answer is tried only on {GUESS_INSTANCES} instances or more.")
        for result in results:
            for fault in result["faults"]:
                print(text.clean(f"{result['task']}: {fault}"))
        if challenge := [result for result in results if result["track"] == "challenge" and result["instances"]]:
            print(_about_the_challenge_track(challenge))
    if any(result["faults"] for result in results):
        raise typer.Exit(EXIT_LEFT_OVER)


def _about_the_challenge_track(results: list[dict[str, Any]]) -> str:
    """A task is on simulated data only where no real recording fits, so its means are of one kind."""
    real = [result["instances"] - result["simulated"] for result in results]
    weights = real if any(real) else [result["simulated"] for result in results]
    best, first = (text.score(fmean([one[key] for one in results], weights)) for key in ("reference", "careless"))
    over = "" if any(real) else f"on {sum(weights):,} simulated, "
    size = text.count(sum(real), "real instance")
    return f"Challenge track: {size}; {over}mean best known {best}, mean first try {first}."


@app.command()
def audit(
    names: Annotated[list[str], typer.Argument(metavar="RUN...", help="Runs' names, or their folders.")],
    pass_mark: Annotated[
        float,
        typer.Option(help="The mean score that passes a task. For a challenge task, in per cent of the best known."),
    ] = PASS_MARK,
    analysis: Annotated[Many, typer.Option(help="Only passed, failed, inverted or agreed. Repeatable.")] = None,
    tracks: Tracks = None,
    subsets: Subsets = None,
    in_console: Annotated[bool, typer.Option("--open", help="Open it in the console, for triage.")] = False,
    formats: Formats = None,
    output: Output = None,
    as_json: AsJson = False,
) -> None:
    """List the tasks that real runs cast doubt on."""
    if in_console and (formats or output or as_json):
        raise bbcore.UsageError("--open shows the audit in the console, so it takes no --format, --output or --json.")
    with lasting_objects():
        findings = bbcore.tasks.audit(*names, subsets=subsets or (), tracks=tracks or (), pass_mark=pass_mark)
    if in_console:
        open_console(audit=findings.only(*analysis) if analysis else findings)
    else:
        deliver(findings, analysis, formats, output, as_json)


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="The task's name, such as alpha_peak.")],
    folder: Annotated[Path, typer.Option("--tasks", metavar="DIR", help="Where to write it.")] = Path("my_tasks"),
    subset: Annotated[str, typer.Option(help="Its subset.")] = "foundational",
) -> None:
    """Write a working task to start from."""
    first, second = bbcore.tasks.new(name, folder, subset)
    say(f"Wrote {first} and {second}. Edit them, and then: bbtui tasks check {folder}")
