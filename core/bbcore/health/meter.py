"""A run's health at one moment: a row for each arm, the projected cost and end, and the warnings."""

import json
import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from bbcore.health import warnings
from bbcore.health.projection import steps_a_second, work_left
from bbcore.health.tally import ArmTally, ModelTally, Tally, Work
from bbcore.models.client import Usage, total
from bbcore.store.arms import Arm
from bbcore.store.folder import RunFolder
from bbcore.store.formats import Activity, State, TryRecord
from bbcore.store.journal import Journal
from bbcore.store.lines import LineReader
from bbcore.store.pending import PendingRescore
from bbcore.store.recovery import Progress
from bbcore.store.requests import Requests, requests_in
from bbcore.store.throughput import WINDOW_SECONDS

_STRING = rb'("(?:[^"\\]|\\.)*")'
_ID_AND_TASK = re.compile(rb'\{"id": ?' + _STRING + rb', ?"task": ?' + _STRING)


@dataclass(frozen=True)
class ArmHealth:
    model: str
    paradigm: str
    effort: str
    prompt: str
    planned: int
    done: int
    in_flight: int
    scores: dict[str, float | None]
    """The overall score so far on each of the run's tracks."""
    errors: int
    retries: int | None
    """Requests that were sent again. None, as are the next two, where a try has no count of its requests."""
    rate_limits: int | None
    helper_rate_limits: int | None
    latency: float | None
    cached_share: float | None
    cost: float | None
    projected_cost: float | None
    seconds_left: float | None

    @property
    def arm(self) -> Arm:
        return Arm(self.model, self.paradigm, self.effort, self.prompt)


@dataclass(frozen=True)
class Health:
    rows: list[ArmHealth]
    projected_cost: float | None
    seconds_left: float | None
    """That of the slowest model."""
    ends_at: float | None
    over_budget: bool
    """A budget will run out first. Then that is the first warning."""
    warnings: list[str]

    def as_json(self) -> dict[str, Any]:
        values = asdict(self)
        return {"health": values.pop("rows"), **values}


class HealthMeter:
    """With `thorough`, it reads the transcript of each try whose record has no count of its requests."""

    def __init__(self, folder: RunFolder, *, thorough: bool = False) -> None:
        self._folder, self._thorough = folder, thorough
        self._tallied: object = None
        self._arms: dict[Arm, ArmTally] = {}
        self._models: dict[str, ModelTally] = {}

    def read(self, journal: Journal, state: State, now: float) -> Health:
        manifest, in_flight = self._folder.manifest, journal.in_flight(state)
        if journal.tries is not self._tallied:
            self._tallied, tally = journal.tries, Tally(journal, self._from_transcript if self._thorough else None)
            self._arms = {arm: tally.of_arm(arm) for arm in manifest.arms}
            self._models = {model: tally.of_model(model) for model in dict.fromkeys(arm.model for arm in self._arms)}
        flying = {arm: [one for one in in_flight if one.arm == arm] for arm in self._arms}
        left, seconds = dict[Arm, Work | None](), {}
        for model in self._models:
            own = {arm: tries for arm, tries in flying.items() if arm.model == model}
            left |= (of_model := self._work_left(journal, state, own))
            seconds[model] = self._seconds_left(model, state, [*chain(*own.values())], [*of_model.values()], now)
        rows = [self._row(arm, flying[arm], left[arm], seconds[arm.model]) for arm in flying]
        longest = None if None in seconds.values() else max(filter(None, seconds.values()), default=0)
        costs = [row.projected_cost for row in rows]
        projected = None if None in costs else round(sum(filter(None, costs)), 9)
        found: list[str] = []
        if None not in left.values():
            to_come = Work(*map(sum, zip(*filter(None, left.values()), strict=True)))
            spent, done = total(journal.usage_so_far(state)), len(journal.attempts) / max(1, manifest.planned)
            found += warnings.of_budgets(self._folder.allowance(), spent, to_come, done)
        over_budget = bool(found)
        if state.status in ("running", "paused"):
            found += warnings.of_models(manifest, {model: self._lately(model, in_flight, now) for model in seconds})
        return Health(rows, projected, longest, now + longest if longest else None, over_budget, found)

    def _from_transcript(self, record: TryRecord) -> tuple[Requests, float]:
        kept = self._folder.try_folder(record.attempt, record.number).recheck(record.recheck)
        return requests_in(kept.transcript(), record.model)

    @cached_property
    def _task_of(self) -> dict[str, str]:
        """From the start of each line, since parsing thousands of instances takes seconds."""
        heads = map(_ID_AND_TASK.match, LineReader(self._folder.path / "instances.jsonl").new_lines())
        return {json.loads(head[1]): json.loads(head[2]) for head in heads if head}

    @cached_property
    def _planned(self) -> Counter[str]:
        """Each arm's attempts, by task."""
        return Counter({task: n * self._folder.manifest.repeats for task, n in Counter(self._task_of.values()).items()})

    def _can_project(self) -> bool:
        """A rescore's work is not a run's, and a damaged file of instances would leave some out."""
        manifest = self._folder.manifest
        if manifest.debug or manifest.imported_from or PendingRescore(self._folder).exists():
            return False
        return self._planned.total() * len(manifest.arms) == manifest.planned

    def _work_left(self, journal: Journal, state: State, flying: dict[Arm, list[Activity]]) -> dict[Arm, Work | None]:
        """For the arms of one model."""
        if state.status == "finished" or not self._can_project():
            return dict.fromkeys(flying, Work(0, 0, 0) if state.status == "finished" else None)
        tallies, unstarted = {arm: self._arms[arm] for arm in flying}, {}
        for arm, tries in flying.items():
            first = Counter(self._task_of.get(one.instance, "") for one in tries if one.attempt not in journal.attempts)
            unstarted[arm] = self._planned - tallies[arm].ended - first
        # The rest of the model's queue is retries: of its errors, or else of any attempts.
        retries = state.queued.get(next(iter(flying)).model, 0) - sum(map(Counter.total, unstarted.values()))
        has_errors = any(tally.errors for tally in tallies.values())
        among = {arm: tally.errors if has_errors else tally.ended for arm, tally in tallies.items()}
        each = max(0, retries) / max(1, sum(map(Counter.total, among.values())))
        return {
            arm: work_left(
                tallies[arm],
                {task: unstarted[arm][task] + each * among[arm][task] for task in self._planned},
                [(self._task_of.get(one.instance, ""), one) for one in tries],
            )
            for arm, tries in flying.items()
        }

    def _seconds_left(
        self, model: str, state: State, flying: Sequence[Activity], left: Sequence[Work | None], now: float
    ) -> float | None:
        """A model's arms share one queue, so they end together."""
        if None in left:
            return None
        if not (steps := sum(work.steps for work in left if work)):
            return 0
        if state.status != "running" or model in state.held or not state.steady_since:
            return None
        rate = steps_a_second(self._models[model], flying, state.steady_since, now)
        return round(steps / rate, 1) if rate else None

    def _row(self, arm: Arm, flying: Sequence[Activity], left: Work | None, seconds: float | None) -> ArmHealth:
        manifest, tally = self._folder.manifest, self._arms[arm]
        requests = sum((one.requests for one in flying), tally.requests)
        waited = tally.reply_seconds + sum(one.reply_seconds for one in flying)
        cost = sum((total(one.usage) for one in flying), tally.usage).cost
        target = sum((one.usage.get("target", Usage()) for one in flying), tally.target)
        return ArmHealth(
            **arm._asdict(),
            planned=manifest.planned // len(manifest.arms),
            done=tally.ended.total(),
            in_flight=len(flying),
            scores={track: tally.scores.get(track) for track in manifest.instances_by_track},
            errors=tally.errors.total(),
            retries=requests.retries if tally.is_counted else None,
            rate_limits=requests.rate_limits if tally.is_counted else None,
            helper_rate_limits=requests.helper_rate_limits if tally.is_counted else None,
            latency=round(waited / requests.replies, 3) if requests.replies else None,
            cached_share=None if manifest.imported_from else target.cached_share,
            cost=None if cost is None else round(cost, 9),
            projected_cost=None if cost is None or left is None else round(cost + left.cost, 9),
            seconds_left=seconds,
        )

    def _lately(self, model: str, in_flight: Sequence[Activity], now: float) -> tuple[Requests, Counter[str]]:
        requests, endings = self._models[model].since(now - WINDOW_SECONDS)
        return sum((one.requests for one in in_flight if one.model == model), requests), endings


def health_of(folder: RunFolder, progress: Progress) -> Health:
    """For a single look."""
    return HealthMeter(folder, thorough=True).read(progress.journal, progress.state, time.time())
