"""The commands that steer a run."""

import time
from pathlib import Path
from typing import Annotated, Any

import typer

from bbcore import Run, RunSpec, UsageError
from bbcore.api.facades.basics import score
from bbcore.api.facades.planning import control, rescoring
from bbcore.api.facades.runs import Arm, RunFolder, find_run
from bbtui.cli.flags import ApiBase, ApiKeyEnv, Budget, Notify, TokenBudget, use_notify, validate_flags
from bbtui.cli.output import RunName, progress_bar, say, say_notices
from bbtui.cli.progress import Detach, wait_for_run
from bbtui.cli.run import TaskFolders
from bbtui.formatting import text

_MOST_MOVED = 20
Concurrency = Annotated[int | None, typer.Option(help="Attempts in flight at once, from here on.")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Another Dask scheduler, `local` or `none`.")]
NoBudget = Annotated[bool, typer.Option("--no-budget", help="Lift both budgets.")]


def pause(name: RunName) -> None:
    """Start no attempt, and hold those in flight before their next model call."""
    folder = find_run(name)
    Run(folder).pause()
    control.await_answer(folder)
    say(f"Run {folder.name} is {folder.state().status}.")


def resume(
    name: RunName,
    concurrency: Concurrency = None,
    budget: Budget = None,
    token_budget: TokenBudget = None,
    no_budget: NoBudget = False,
    cluster: Cluster = None,
    notify: Notify = None,
    detach: Detach = False,
) -> None:
    """Continue a paused, stopped or interrupted run."""
    folder = find_run(name)
    use_notify(notify, folder)
    _adjust(folder, no_budget, concurrency=concurrency, budget=budget, token_budget=token_budget, cluster=cluster)
    started = time.time()
    Run(folder).resume()
    wait_for_run(folder, detach, started)


def stop(
    name: RunName,
    now: Annotated[
        bool, typer.Option("--now", help="Cut off the attempts in flight; a resume runs them again.")
    ] = False,
) -> None:
    """Stop a run once the attempts in flight have ended. It can be resumed."""
    folder = find_run(name)
    run = Run(folder)
    if folder.is_live():
        run.stop(now=now)
        if not now:
            say("Waiting for the attempts in flight to end. To cut them off, pass --now.")
    say(f"Run {run.name} is {run.wait()}.")


def retry(
    name: RunName,
    failed: Annotated[bool, typer.Option("--failed", help="Also retry those that the model failed.")] = False,
    attempts: Annotated[
        list[str] | None, typer.Option("--attempt", metavar="ID", help="Only this attempt, however it ended.")
    ] = None,
    notify: Notify = None,
    detach: Detach = False,
) -> None:
    """Try again the attempts that ended in an error, and make any that are left."""
    folder = find_run(name)
    use_notify(notify, folder)
    started = time.time()
    Run(folder).retry(failed=failed, attempts=attempts or ())
    wait_for_run(folder, detach, started)


def rescore(
    context: typer.Context,
    name: RunName,
    parser: Annotated[str | None, typer.Option(help="Another parser, or `rules`. Default: the run's.")] = None,
    judge: Annotated[str | None, typer.Option(help="Another judge, or `none`. Default: the run's.")] = None,
    api_base: ApiBase = None,
    api_key_env: ApiKeyEnv = None,
    tasks: Annotated[list[str] | None, typer.Option("--task", help="Only this task, once you have fixed it.")] = None,
    task_folders: TaskFolders = None,
    official: Annotated[Path | None, typer.Option(metavar="DIR", help="Where the official cases are now.")] = None,
    cases: Annotated[Path | None, typer.Option(metavar="TABLE", help="Where the run's table is now.")] = None,
    keep_keys: Annotated[bool, typer.Option("--keep-keys", help="Do not build the answer keys again.")] = False,
    accept: Annotated[bool, typer.Option("--accept", help="Let an unfinished rescore count, with its errors.")] = False,
    discard: Annotated[bool, typer.Option("--discard", help="Drop an unfinished rescore.")] = False,
    notify: Notify = None,
    detach: Detach = False,
) -> None:
    """Parse and check a run's kept reports again. No target is called, and the old scores stand until all are done."""
    asked = validate_flags(RunSpec, {key: context.params[key] for key in rescoring.SETTINGS if context.params[key]})
    folder = find_run(name)
    use_notify(notify)
    if accept + discard + bool(asked.model_fields_set or keep_keys) > 1:
        raise UsageError("--accept and --discard are about the unfinished rescore as it is. Give no other flag.")
    if discard:
        Run(folder).discard_rescore()
        say(f"The unfinished rescore of {folder.name} is dropped.")
        return
    earlier, before = len(folder.manifest.rescores), Run(folder).report()
    if accept:
        Run(folder).accept_rescore()
    else:
        with progress_bar("Preparing instances") as on_progress:
            notices = Run(folder).rescore(
                keep_keys=keep_keys, on_progress=on_progress, **asked.model_dump(exclude_unset=True)
            )
        say_notices(notices)
    try:
        wait_for_run(folder, detach)
    finally:  # errors that the run had before end the command, too
        if not detach and len(RunFolder(folder.path).manifest.rescores) > earlier:
            _say_what_moved(Run(folder), before)


def _say_what_moved(run: Run, before: list[dict[str, Any]]) -> None:
    def arm(row: dict[str, Any]) -> str:
        return " ".join(Arm(row["model"], row["paradigm"], row["effort"], row["prompt"]).words).removesuffix(" off")

    def overall(rows: list[dict[str, Any]]) -> dict[tuple[str, str], float | None]:
        return {(arm(row), row["track"]): row["score"] for row in rows if row["subset"] == "overall"}

    moved = sorted(run.moved(), key=lambda one: one["instance"])
    say(f"The rescore moved {text.count(len(moved), 'score')}{':' if moved else '.'}")
    for one in moved[:_MOST_MOVED]:
        say(f"  {one['instance']}  {arm(one)}  {score(one['before'])} → {score(one['after'])}")
    if moved[_MOST_MOVED:]:
        say(f"  … `bbtui show {run.name} --json` has each attempt's earlier scores.")
    old, new = overall(before), overall(run.report())
    has_tracks = len({track for _, track in new}) > 1
    for (name, track), now in new.items():
        if (was := old.get((name, track))) != now:
            say(f"Overall{f', {track}' * has_tracks}, {name}: {score(was)} → {score(now)}")


def cancel(name: RunName, attempt: Annotated[str, typer.Argument(help="An attempt's id, or its start.")]) -> None:
    """Cut off one attempt in flight. It ends as an error, which a retry takes."""
    folder = find_run(name)
    Run(folder).cancel(attempt)
    control.await_answer(folder)
    say(f"Attempt {attempt} is cancelled.")


def adjust(
    name: RunName,
    concurrency: Concurrency = None,
    budget: Budget = None,
    token_budget: TokenBudget = None,
    no_budget: NoBudget = False,
    cluster: Cluster = None,
    datasets: Annotated[
        list[str] | None, typer.Option("--dataset", help="Let real models see this dataset of your own.")
    ] = None,
) -> None:
    """Change a run's concurrency or budgets, while it runs or before it goes on."""
    folder = find_run(name)
    if datasets:
        Run(folder).adjust(datasets=datasets)
    _adjust(folder, no_budget, concurrency=concurrency, budget=budget, token_budget=token_budget, cluster=cluster)
    control.await_answer(folder)
    now = folder.allowance()
    dollars, tokens = f"${now.budget:g}" if now.budget else "none", now.token_budget or "none"
    say(f"Run {folder.name}: concurrency {now.concurrency}, budget {dollars}, token budget {tokens}.")


def _adjust(folder: RunFolder, no_budget: bool, **flags: object) -> None:
    given = validate_flags(RunSpec, flags).model_dump(include=set(flags), exclude_none=True)
    if given or no_budget:
        Run(folder).adjust(no_budget=no_budget, **given)
