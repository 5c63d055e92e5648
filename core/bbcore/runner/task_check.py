"""Checking tasks on the data at hand, which is what `bbtui tasks check` does."""

import asyncio
import math
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev

from bbcore.base import claims
from bbcore.base.files import shorten
from bbcore.models.baseline_names import BASELINES
from bbcore.runner.commands import Commands
from bbcore.runner.plan import Plan, plan_run
from bbcore.runner.scheduler import Scheduler
from bbcore.runner.selection import build_selection, select_instances, select_tasks
from bbcore.runner.services import Services
from bbcore.runner.spec import NO_JUDGE, RunSpec
from bbcore.scoring.guessing import best_constant_score
from bbcore.scoring.parser import RULES
from bbcore.store.folder import create_run
from bbcore.store.formats import TryRecord
from bbcore.suite.builder import Progress
from bbcore.suite.instance import Instance
from bbcore.suite.task import Task
from bbcore.suite.vocabulary import SOLUTION_FAILS

GUESS_LIMIT = 60
GUESS_INSTANCES = 10
REPEAT_POINTS = 0.5
CEILING_POINTS = 10
FEWEST_FOR_A_MEAN = 6


@dataclass(frozen=True)
class TaskResult:
    task: str
    track: str
    instances: int
    simulated: int
    reference: float | None
    ceiling: float
    careless: float | None
    constant: float | None
    """The best constant answer's score, or None if there are too few instances to tell."""
    faults: list[str]


@claims.files_in_use()
def check_tasks(selection: RunSpec, on_progress: Progress | None = None) -> list[TaskResult]:
    """The baselines go through the real pipeline, in a run that is thrown away."""
    spec = selection.model_copy(update={"models": list(BASELINES), "parser": RULES, "judge": NO_JUDGE})
    plan = plan_run(spec, on_progress)
    records = _run_to_the_end(plan)
    rebuilt = select_instances(spec.model_copy(update={"per_task": 1}), on_progress, cached=False)
    _, skipped = build_selection(spec)
    results = []
    for task in select_tasks(spec):
        own = [[one for one in found if one.task == task.id] for found in (plan.instances, rebuilt)]
        result = _result(task, own[0], own[1], [record for record in records if record.task == task.id])
        result.faults.extend([reason for reason in skipped[task.id] if reason.startswith(SOLUTION_FAILS)][:3])
        results.append(result)
    return results


def _run_to_the_end(plan: Plan) -> list[TryRecord]:
    async def run(services: Services) -> None:
        async with services:
            await Scheduler(services, Commands(services.folder), services.backlog()).run()

    with tempfile.TemporaryDirectory(prefix="bbtui-") as scratch:
        folder = create_run(plan.name, plan.manifest, plan.instances, Path(scratch))
        claims.release(claims.claim_of(folder.path))
        asyncio.run(run(Services(folder)))
        return [attempt.record for attempt in folder.journal().attempts.values()]


def _result(task: Task, instances: list[Instance], rebuilt: list[Instance], records: list[TryRecord]) -> TaskResult:
    if not instances:
        return TaskResult(task.id, task.spec.track, 0, 0, None, task.spec.ceiling, None, None, [])
    reference, careless, silent = ([record for record in records if record.model == name] for name in BASELINES)
    constant = best_constant_score(instances) if len(instances) >= GUESS_INSTANCES else None
    faults = list(_faults_of_baselines(task, reference, careless, silent))
    if constant is not None and constant >= GUESS_LIMIT:
        faults.append(f"a constant answer scores {constant:.1f}, and must stay under {GUESS_LIMIT}")
    if rebuilt != instances[: 2 if task.spec.twins else 1]:
        faults.append("its first instance came out differently when built again; draw only from `draft.rng`")
    counts = len(instances), sum(one.simulated for one in instances)
    return TaskResult(
        task.id, task.spec.track, *counts, _mean(reference), task.spec.ceiling, _mean(careless), constant, faults
    )


def _faults_of_baselines(
    task: Task, reference: list[TryRecord], careless: list[TryRecord], silent: list[TryRecord]
) -> Iterator[str]:
    for record in (*reference, *careless, *silent):
        if record.outcome != "scored":
            yield f"{record.model} on {record.instance}: {shorten(record.detail, 160)}"
            return
    if _mean(silent) > 0:
        yield f"saying nothing scores {_mean(silent):.1f}"
    if task.spec.track == "challenge":
        yield from _faults_of_methods(task, reference, careless)
        return
    if _mean(reference) < task.spec.ceiling - 1e-6:
        worst = min(reference, key=lambda record: record.score or 0)
        yield f"the solution scores {_mean(reference):.1f}, not {task.spec.ceiling:g}; {worst.instance}: {worst.detail}"
    if _mean(careless) >= _mean(reference):
        yield "its traps lose no points"


def _faults_of_methods(task: Task, best: list[TryRecord], first: list[TryRecord]) -> Iterator[str]:
    """People differ, so a mean is a fault only where it is off by more than their spread explains."""
    built = [*((one, one.best_known) for one in best), *((one, one.first_try) for one in first)]
    for record, expected in built:
        if abs((record.score or 0) - (expected or 0)) > REPEAT_POINTS:
            scores = f"scores {record.score or 0:.1f} on {record.instance}, but {expected or 0:.1f} when it was built"
            yield f"{record.model} {scores}; read only input/, and seed what is random"
            return
    real = [record for record in best if not record.simulated]
    if len(real) < FEWEST_FOR_A_MEAN:
        return
    if _upper_bound([one.best_known or 0 for one in real]) < task.spec.ceiling - CEILING_POINTS:
        yield f"the solution scores {_mean(real):.1f} on real data, far under its ceiling of {task.spec.ceiling:g}"
    if _upper_bound([(one.best_known or 0) - (one.first_try or 0) for one in real]) <= 0:
        yield "the solution is no better than the first try"


def _upper_bound(values: list[float]) -> float:
    return fmean(values) + 2 * stdev(values) / math.sqrt(len(values))


def _mean(records: Sequence[TryRecord]) -> float:
    return fmean(record.score or 0 for record in records)
