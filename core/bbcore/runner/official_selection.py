"""The official cases that a spec selects."""

from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from bbcore.base.errors import UsageError, require_known
from bbcore.official.case import task_id
from bbcore.official.tree import IncompleteCases, project_root, read_tree, split_by_data
from bbcore.runner.spec import RunSpec
from bbcore.suite.candidates import in_turn
from bbcore.suite.instance import Instance
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS, TRACKS, subset_id
from bbcore.values import as_number

if TYPE_CHECKING:
    from bbcore.sheets.cases import Case

CaseT = TypeVar("CaseT", Instance, "Case")


def select_cases(spec: RunSpec, place: Path) -> tuple[list[Instance], list[str]]:
    """The complete cases, and a line for each problem. Unless the spec skips them, problems raise `IncompleteCases`."""
    require_known("track", spec.tracks, TRACKS)
    if "challenge" in spec.tracks:
        raise UsageError("The official cases all count as guided. Drop --track challenge, or drop --official.")
    cases, unreadable = read_tree(place, spec.seed)
    subsets = [subset_id(name) for name in spec.subsets]
    broken = [
        (one, {one.path.parent.name, one.subset and task_id(one.subset, one.path.parent.name)}) for one in unreadable
    ]
    known_tasks = [name for case in cases for name in _names(case)] + [n for _, names in broken for n in names if n]
    require_known("task", spec.tasks, dict.fromkeys(known_tasks), "Give a task such as Core-case1, or a case's id.")
    require_known("instance", spec.instances, [case.id for case in cases], "Give a case's id.")
    datasets = {case.dataset.casefold(): case.dataset for case in cases}
    require_known("dataset", [datasets.get(name.casefold(), name) for name in spec.datasets], datasets.values())
    require_known("difficulty", [name for name in spec.difficulties if as_number(name) is None], DIFFICULTY_WEIGHTS)

    def wanted(subset: str | None, names: set[str | None]) -> bool:
        return (not subsets or subset in (*subsets, None)) and (not spec.tasks or not names.isdisjoint(spec.tasks))

    chosen = [
        case
        for case in cases
        if wanted(case.subset, set(_names(case)))
        and (not spec.instances or case.id in spec.instances)
        and (not spec.datasets or case.dataset.casefold() in map(str.casefold, spec.datasets))
        and (
            not spec.difficulties or any(d == case.difficulty or as_number(d) == case.weight for d in spec.difficulties)
        )
    ]
    complete, missing = split_by_data(chosen, project_root(place))
    problems = [one.problem for one, names in broken if wanted(one.subset, names)] + missing
    if problems and not (spec.skip_incomplete and complete):
        raise IncompleteCases(problems, len(complete))
    return spread(complete, spec.per_task)[: spec.limit], problems


def _names(case: Instance) -> tuple[str, ...]:
    """`Core-case1`, `case1` and `Core-case1-case1_01`."""
    return case.task, case.task.partition("-")[2], case.id


def spread(cases: list[CaseT], per_task: int | None) -> list[CaseT]:
    """Subsets and tasks take turns, so that a limit, or a run stopped early, is a fair sample."""
    tasks: dict[str, list[CaseT]] = {}
    for case in cases:
        tasks.setdefault(case.task, []).append(case)
    ordered = in_turn(tasks.values(), lambda task: task[0].subset)
    return in_turn((case for task in ordered for case in task[:per_task]), lambda case: case.task)
