"""Write a made-up run of the paper's size, for benchmarks: python benchmarks/made_up_run.py FOLDER [--attempts N]

No model is called. Scores are drawn so that models differ, tasks differ, and instances of one task go together.
"""

import argparse
import json
import math
import random
import time
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from bbcore.base.endings import ENDINGS
from bbcore.base.files import digest
from bbcore.base.limits import Limits
from bbcore.checks.verdict import CheckResult, Unit, Verdict
from bbcore.models.client import Usage
from bbcore.runner.job import Job
from bbcore.scoring.checking import result_of, totals, unscored_checks
from bbcore.store.arms import Arm
from bbcore.store.folder import RunFolder, create_run
from bbcore.store.formats import Manifest, State, Submission, TryResult
from bbcore.store.journal import summarise
from bbcore.store.requests import Requests
from bbcore.suite.brief import Brief, Field
from bbcore.suite.instance import AnswerKey, Check, Instance
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS, SUBSETS, Difficulty

PAPER_ATTEMPTS = 107_000
MODELS = [
    f"made-up/{name}"
    for name in "alder-large alder-mini birch-pro birch-flash cedar-70b cedar-8b elm-chat fir-max fir-plus "  # noqa: SIM905
    "hazel-235b-instruct larch maple-sonata oak-32b".split()
]
# Tasks of each subset, as published.
_TASKS = [subset for subset, count in zip(SUBSETS, (40, 43, 50, 39), strict=True) for _ in range(count)]
_DIFFICULTIES: tuple[Difficulty, ...] = ("easy", "medium", "hard")
# Each unit's mode, a reference, a wrong answer, and how much harder it is than the others.
_UNITS: dict[Unit, tuple[str, Any, Any, float]] = {
    "numeric": ("tolerance", 11.5, 23.0, 0),
    "categorical": ("label", "N2", "N3", -0.6),
    "set": ("f1", ["C3", "O1"], ["C3", "Fz"], 0.2),
    "sequence": ("positions", ["W", "N1", "N2", "N2"], ["W", "N2", "N2", "N3"], 0.5),
    "semantic": ("rubric", "Alpha power falls.", "Alpha power rises.", 0.3),
    "artifact": ("image", "file_check/psd.png", "psd.png", -0.2),
}
_CAUSES = ("unexplained", "trap", "misread_result", "unit_scale", "conclusion_conflict", "parser_miss")
_START = 1_790_000_000.0


def write_run(
    path: Path,
    attempts: int = PAPER_ATTEMPTS,
    *,
    models: Sequence[str] = MODELS,
    efforts: Sequence[str] = ("off",),
    detailed: int = 300,
    seed: int = 0,
) -> RunFolder:
    """A finished run of about so many attempts. Only the first `detailed` get a folder with checks and transcript."""
    arms = [Arm(model, way, effort) for model in models for way in ("codeact", "brainagent") for effort in efforts]
    count = 4105 if (attempts, len(arms)) == (PAPER_ATTEMPTS, 26) else max(1, attempts // len(arms))
    instances = list(_instances(count))
    folder = create_run(path.name, _manifest(arms, instances), instances, path.parent)
    rng = random.Random(seed)
    with folder.journal_path.open("w") as journal:
        for number, job in enumerate(Job(instance, arm, 1) for instance in instances for arm in arms):
            result = _result(job, rng, _START + number)
            journal.write(result.record.model_dump_json() + "\n")
            if number < detailed:
                _write_details(folder, job, result)
    folder.save_state(State(status="finished"))
    summarise(folder.journal_path)  # as a runner does when it leaves
    return folder


def _manifest(arms: list[Arm], instances: Sequence[Instance]) -> Manifest:
    counts = {subset: sum(instance.subset == subset for instance in instances) for subset in SUBSETS}
    return Manifest(
        created=_START,
        spec={},
        arms=arms,
        repeats=1,
        seed=0,
        instances_by_subset={subset: count for subset, count in counts.items() if count},
        models={},
        parser="made-up/parser",
        judge="made-up/judge",
        limits=Limits().model_dump(),
        concurrency=8,
        sandbox="landlock",
        versions={},
    )


def _instances(count: int) -> Iterator[Instance]:
    """A small run has fewer tasks, so that each still has a few instances."""
    tasks = min(len(_TASKS), max(1, count // 3))
    for number in range(count):
        index = number % tasks * len(_TASKS) // tasks
        rng, subset = random.Random(index), _TASKS[index]
        task, difficulty = f"{subset.partition('_')[0]}_{index:03}", rng.choice(_DIFFICULTIES)
        units: list[Unit] = ["numeric", "numeric", *rng.sample(list(_UNITS), 2)]
        checks = [_check(f"{unit}_{place}", unit) for place, unit in enumerate(units)]
        yield Instance(
            id=f"{task}-{digest(number)[:10]}",
            task=task,
            subset=subset,
            difficulty=difficulty,
            weight=DIFFICULTY_WEIGHTS[difficulty],
            dataset="simulated" if number % 5 == 0 else f"dataset-{number % 17}",
            simulated=number % 5 == 0,
            seed=number,
            brief=Brief(instruction="Measure the recording and report what you find. " * 12),
            fields=[Field(id=check.id, type="label", description=check.id) for check in checks],
            key=AnswerKey(checks=checks),
        )


def _check(name: str, unit: Unit) -> Check:
    mode, reference, *_ = _UNITS[unit]
    options: dict[str, Any] = {"relative": 0.03} if unit == "numeric" else {}
    return Check(id=name, unit=unit, mode=mode, weight=25, field=name, reference=reference, options=options)


@cache
def _leaning(*parts: object) -> float:
    """From -1 to 1, and always the same for these parts."""
    return int(digest(*parts)[:4], 16) / 0x8000 - 1


def _result(job: Job, rng: random.Random, started: float) -> TryResult:
    instance, arm = job.instance, job.arm
    thought = ("off", "low", "medium", "high", "xhigh").index(arm.effort)
    skill = 0.6 + _leaning(arm.model) + 0.4 * (arm.paradigm == "brainagent") + 0.3 * math.sqrt(thought)
    odds = skill - 1.2 * (instance.weight - 1.5) + 1.5 * _leaning(instance.task) + _leaning(instance.task, arm)
    ending = rng.choices(("reported", "turn_limit", "rate_limit"), (95, 4, 1))[0]
    if ending == "reported":
        checks = [_checked(check, odds, rng) for check in instance.key.checks]
        lost = next((check for check in checks if check.score != 1), None)
        cause = rng.choices(_CAUSES, (8, 5, 3, 2, 2, 1))[0] if lost else None
        detail = f"{lost.id}: {lost.reason}" if lost else ""
    else:
        checks = unscored_checks(instance.key.checks, ending, has_judge=True)
        cause, detail = "unfinished" if ending == "turn_limit" else None, ENDINGS[ending].meaning
    read, written = rng.randrange(4000, 40_000), rng.randrange(500, 3000) * (1 + thought)
    cost = (read + 5 * written) * 1e-6 * (1.2 + _leaning(arm.model))
    usage = {"target": Usage(read, written, cost=cost), "parser": Usage(900, 150, cost=0.0002)}
    scores = totals(checks)._asdict() if ending != "rate_limit" else {}
    seconds = round(rng.uniform(20, 120) * (1 + thought), 3)
    sent = {"requests": Requests(replies=read // 4000), "reply_seconds": round(seconds / 2, 3)}
    told = {"cause": cause, "detail": detail, "checks": [check.mark for check in checks]}
    record = job.record(ending, usage=usage, started=started, seconds=seconds, **sent, **told, **scores)
    return TryResult(record=record, checks=checks)


def _checked(check: Check, odds: float, rng: random.Random) -> CheckResult:
    _, reference, wrong, harder = _UNITS[check.unit]
    right = rng.random() < 1 / (1 + math.exp(harder - odds))
    score = 1.0 if right else 0.5 if check.unit in ("set", "sequence") else 0.0
    parsed = reference if right else wrong
    verdict = Verdict(score, "It agrees" if right else f"{wrong} is not {reference}")
    return result_of(check, verdict).model_copy(update={"parsed": parsed, "passage": f"{check.id}: {parsed}"})


def _write_details(folder: RunFolder, job: Job, result: TryResult) -> None:
    kept = folder.try_folder(job.attempt, job.number)
    kept.save(result, durable=False)
    report = "\n".join(check.passage for check in result.checks if check.passage)
    events: list[dict[str, Any]] = [{"kind": "brief", "text": job.instance.brief.instruction, "inputs": []}]
    if report:
        kept.save(Submission(report=report), durable=False)
        events += [
            {"kind": "cell", "text": "print(measure())"},
            {"kind": "output", "text": report, "status": "ok", "seconds": 0.1, "error": ""},
            {"kind": "report", "text": report},
        ]
    kept.transcript_path.write_text("".join(json.dumps({"time": result.record.started} | e) + "\n" for e in events))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the run's folder, which must not exist")
    parser.add_argument("--attempts", type=int, default=PAPER_ATTEMPTS)
    parser.add_argument("--models", type=int, default=len(MODELS))
    parser.add_argument("--effort", action="append", help="repeatable")
    parser.add_argument("--detailed", type=int, default=300, help="how many attempts get checks and a transcript")
    given = parser.parse_args()
    began = time.perf_counter()
    settings = {"models": MODELS[: given.models], "efforts": given.effort or ("off",), "detailed": given.detailed}
    run = write_run(given.folder, given.attempts, **settings)
    print(f"{run.manifest.planned:,} attempts in {run.path}, written in {time.perf_counter() - began:.1f} s")
