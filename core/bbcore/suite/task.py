"""Tasks: a YAML file that states the goal and its checks, beside a Python file with the solution and the traps."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import Field, JsonValue, PositiveInt, model_validator

from bbcore.base import locations, userfiles
from bbcore.base.errors import UsageError
from bbcore.base.userfiles import Settings
from bbcore.checks.graded import GradedMode
from bbcore.suite.check_specs import CheckSpec, Name
from bbcore.suite.needs import ChannelKind, Needs
from bbcore.suite.source import TRAP_PREFIX, TaskSource
from bbcore.suite.twins import DESCRIPTION, MIN_USABILITY_WEIGHT, REQUEST, TWINS, UNUSABLE, USABILITY, USABLE, Twin
from bbcore.suite.vocabulary import FIRST_TRY, SUBSETS, Difficulty, Track, subset_id

MIN_JUDGE_FREE_WEIGHT = 60


class Parameter(Settings):
    """How one parameter is drawn."""

    choice: list[JsonValue] | None = Field(default=None, min_length=1)
    channel: ChannelKind | None = None
    count: PositiveInt | None = None
    """With `channel`: draw a list of this many."""
    window: list[PositiveInt] | None = Field(default=None, min_length=1)
    """Lengths in seconds to choose from. Gives `start`, `end` and `seconds`."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(source is not None for source in (self.choice, self.channel, self.window)) != 1:
            raise ValueError("give exactly one of choice, channel and window")
        return self


class TaskSpec(Settings):
    version: PositiveInt = 1
    title: str
    track: Track = "guided"
    subset: str | None = None
    """Needed only where the folder is not named after the subset."""
    family: str = ""
    """What kind of analysis it is, such as spectra or breathing."""
    difficulty: Difficulty
    needs: Needs = Needs()
    twins: bool = False
    """Each draw gives two instances with the same wording: a sound one, and one whose data cannot give the result."""
    per_recording: int = Field(default=1, ge=1, le=3)
    per_person: PositiveInt | None = None
    """The most instances, or pairs of twins, from one person's recordings."""
    ceiling: float = Field(default=100, gt=0, le=100)
    """The mean score that the solution reaches, where it is held against labels that it cannot match."""
    parameters: dict[Name, Parameter] = {}
    instruction: str
    checks: list[CheckSpec]

    @property
    def full_instruction(self) -> str:
        return f"{self.instruction.strip()}\n{REQUEST}" if self.twins else self.instruction

    def checks_of(self, twin: Twin | None) -> list[CheckSpec]:
        """A twin also has the check on usability, which takes the weight that its others leave."""
        if not twin:
            return self.checks
        own = [check for check in self.checks if check.twin in (None, twin)]
        weight = 100 - sum(check.weight for check in own)
        if weight < MIN_USABILITY_WEIGHT:
            most = 100 - MIN_USABILITY_WEIGHT
            raise ValueError(
                f"the weights of the {twin} twin's checks must sum to {most} or less, not {100 - weight:g}"
            )
        stated = {"id": USABILITY, "unit": "categorical", "weight": weight, "describe": DESCRIPTION}
        return [CheckSpec.model_validate(stated | {"choices": [USABLE, UNUSABLE]}), *own]

    @model_validator(mode="after")
    def _twins_are_declared(self) -> Self:
        if self.twins and self.track != "guided":
            raise ValueError("only a guided task can have twins")
        for check in self.checks:
            if check.twin and not self.twins:
                raise ValueError(f"check {check.id} names a twin, so the task needs `twins: true`")
            if self.twins and USABILITY in (check.id, check.field):
                raise ValueError(f"a task with twins is given the check {USABILITY}, so remove yours")
        return self

    @model_validator(mode="after")
    def _checks_add_up(self) -> Self:
        for checks in map(self.checks_of, TWINS) if self.twins else [self.checks]:
            total = sum(check.weight for check in checks)
            if not math.isclose(total, 100):
                raise ValueError(f"the checks' weights must sum to 100, not {total:g}")
            judged = sum(check.weight for check in checks if check.rule.NEEDS_JUDGE)
            if total - judged < MIN_JUDGE_FREE_WEIGHT:
                raise ValueError(f"at least {MIN_JUDGE_FREE_WEIGHT} of the weight must need no judge")
        for check in self.checks:
            if isinstance(check.rule, GradedMode) != (self.track == "challenge"):
                raise ValueError(f"check {check.id}: a task has `track: challenge` and graded modes, or neither")
        if len({check.id for check in self.checks}) < len(self.checks):
            raise ValueError("two checks have the same id")
        described = {check.field_id for check in self.checks if check.describe}
        numeric = {check.id for check in self.checks if check.unit == "numeric"}
        for check in self.checks:
            if check.follows_from and not (check.unit == "categorical" and numeric.issuperset(check.follows_from)):
                raise ValueError(f"check {check.id}: `follows_from` is for a categorical check, and names numeric ones")
            if check.rule.form and check.field_id not in described:
                raise ValueError(f"check {check.id} needs `describe`, to tell the parser what to look for")
        return self


@dataclass(frozen=True)
class Task:
    id: str
    subset: str
    spec: TaskSpec
    source: TaskSource

    @property
    def units(self) -> list[str]:
        units = [check.unit for check in self.spec.checks]
        return list(dict.fromkeys(["categorical", *units] if self.spec.twins else units))


def load_task(path: Path) -> Task:
    if not path.is_relative_to(locations.shipped("tasks")):
        return _read_task(path, ours=False)
    try:
        return _our_task(path, path.read_bytes(), path.with_suffix(".py").read_bytes())
    except OSError:
        return _read_task(path, ours=True)  # which names the cause


@functools.lru_cache(512)
def _our_task(path: Path, *_contents: bytes) -> Task:
    """One command loads the suite several times. The contents are part of the key, so that an edit is seen."""
    return _read_task(path, ours=True)


def _read_task(path: Path, *, ours: bool) -> Task:
    spec = (userfiles.load_ours if ours else userfiles.load)(TaskSpec, path)
    try:
        subset = subset_id(spec.subset or path.parent.name)
    except UsageError as error:
        fix = error if spec.subset else f"Add `subset:` with one of {', '.join(SUBSETS)}."
        raise UsageError(f"{path}: {fix}") from error
    source = TaskSource(path.with_suffix(".py"))
    if spec.track == "challenge" and list(source.traps) != [FIRST_TRY]:
        raise UsageError(f"{source.path}: a challenge task has one trap, {TRAP_PREFIX}{FIRST_TRY}(p).")
    return Task(path.stem, subset, spec, source)


def load_tasks(folders: Iterable[Path] = ()) -> list[Task]:
    """Our tasks and those in the user's folders, in the order of the subsets."""
    tasks: dict[str, Task] = {}
    for folder in dict.fromkeys(path.resolve() for path in (locations.shipped("tasks"), *folders)):
        paths = sorted(path for path in folder.rglob("[!.]*") if path.suffix in (".yaml", ".yml"))
        if not paths:
            raise UsageError(f"--tasks {folder}: no task found. Give a folder with NAME.yaml and NAME.py for each.")
        for path in paths:
            if path.stem in tasks:
                raise UsageError(f"{path}: {tasks[path.stem].source.path.parent} has a task of this name. Rename one.")
            tasks[path.stem] = load_task(path)
    return sorted(tasks.values(), key=lambda task: (list(SUBSETS).index(task.subset), task.id))
