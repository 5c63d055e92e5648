"""`bbtui tasks`."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bbcore.runner.proving import GUESS_INSTANCES, prove_tasks
from bbcore.runner.selection import possible_instances, select_instances, select_tasks
from bbcore.runner.spec import RunSpec
from bbcore.suite.task import load_tasks
from bbcore.suite.template import write_task
from bbcore.suite.vocabulary import short_subset
from bbtui.cli.output import EXIT_LEFT_OVER, AsJson, print_json, print_table, progress_bar, say
from bbtui.cli.run import Many, TaskFolders
from bbtui.formatting import text

app = typer.Typer(help="The tasks of the suite.")


@app.command("list")
def list_tasks(
    task_folders: TaskFolders = None,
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
    filters = {"tasks": only or [], "subsets": subsets or [], "datasets": datasets or []}
    spec = RunSpec.model_validate({"task_folders": task_folders or [], "seed": seed, **filters})
    if as_json if build is None else build:
        with progress_bar("Building instances") as on_progress:
            select_instances(spec, on_progress)
    possible = possible_instances(spec)
    counts = Counter(one.task.id for one in possible)
    simulated = Counter(one.task.id for one in possible if one.recordings[0].simulated)
    unsure = {one.task.id for one, is_sure in possible.items() if not is_sure}
    tasks = select_tasks(spec)
    if as_json:
        print_json(
            [
                {
                    "id": task.id,
                    "title": task.spec.title,
                    "subset": task.subset,
                    "family": task.spec.family,
                    "ceiling": task.spec.ceiling,
                    "difficulty": task.spec.difficulty,
                    "units": task.units,
                    "traps": list(task.source.traps),
                    "instances": counts[task.id],
                    "simulated": simulated[task.id],
                    "exact": task.id not in unsure,
                }
                for task in tasks
            ]
        )
        return
    rows = []
    for task in tasks:
        figures = (f"{'≤' * (task.id in unsure)}{counter[task.id]}" for counter in (counts, simulated))
        rows.append((task.id, short_subset(task.subset), task.spec.difficulty, *figures, ", ".join(task.units)))
    print_table(("task", "subset", "difficulty", ">instances", ">simulated", "units"), rows)
    if unsure:
        print("≤ marks tasks whose instances are not all built yet. --build builds them, which takes minutes.")


@app.command()
def check(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="Check only the tasks in this folder.")] = None,
    task_folders: TaskFolders = None,
    tasks: Annotated[Many, typer.Option("--task", help="Only this task.")] = None,
    subsets: Annotated[Many, typer.Option("--subset", help="Only this subset.")] = None,
    datasets: Annotated[Many, typer.Option("--dataset", help="Only this dataset.")] = None,
    per_task: Annotated[int | None, typer.Option(min=1, help="At most this many instances of each task.")] = None,
    seed: Annotated[int, typer.Option(help="Check the instances of this seed.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Prove tasks on the data at hand: the solution gets full marks, and traps, silence and guessing do not."""
    folders = [*(task_folders or []), *([folder] if folder else [])]
    if folder and not tasks:
        tasks = [task.id for task in load_tasks([folder]) if task.source.path.is_relative_to(folder.resolve())]
    filters = {"tasks": tasks or [], "subsets": subsets or [], "datasets": datasets or []}
    spec = RunSpec.model_validate({"task_folders": folders, "per_task": per_task, "seed": seed, **filters})
    with progress_bar("Building instances and running the baselines") as on_progress:
        proofs = prove_tasks(spec, on_progress)
    if as_json:
        print_json([asdict(proof) for proof in proofs])
    else:
        rows = [
            (
                proof.task,
                proof.instances,
                *map(text.score, (proof.reference, proof.careless, proof.constant)),
                "FAIL" if proof.faults else "ok" if proof.instances else "no data fits",
            )
            for proof in proofs
        ]
        print_table(("task", ">instances", ">solution", ">traps", ">constant", "result"), rows)
        if any(proof.instances and proof.constant is None for proof in proofs):
            print(f"A constant answer is tried only on {GUESS_INSTANCES} instances or more.")
        for proof in proofs:
            for fault in proof.faults:
                print(text.clean(f"{proof.task}: {fault}"))
    if any(proof.faults for proof in proofs):
        raise typer.Exit(EXIT_LEFT_OVER)


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="The task's name, such as alpha_peak.")],
    folder: Annotated[Path, typer.Option("--tasks", metavar="DIR", help="Where to write it.")] = Path("my_tasks"),
    subset: Annotated[str, typer.Option(help="Its subset.")] = "foundational",
) -> None:
    """Write a working task to start from."""
    first, second = write_task(name, folder, subset)
    say(f"Wrote {first} and {second}. Edit them, and then: bbtui tasks check {folder}")
