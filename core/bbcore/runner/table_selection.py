"""The instances that a spec selects from a user's table, and a run's instances as that table has them now."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bbcore.base.claims import files_in_use
from bbcore.base.errors import UsageError, require_known
from bbcore.base.files import shorten
from bbcore.base.wording import count
from bbcore.models.baseline_names import is_baseline
from bbcore.runner.official_selection import spread
from bbcore.runner.spec import RunSpec
from bbcore.sheets.remarks import rows_in_words
from bbcore.suite.brief import InputFile
from bbcore.suite.builder import Progress
from bbcore.suite.instance import Check, Instance
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS, TRACKS, subset_id
from bbcore.values import show_briefly

if TYPE_CHECKING:
    from bbcore.sheets.cases import Case
    from bbcore.sheets.table import Table

_LISTED = 20
_OF_THE_KEY = ("key", "fields", "difficulty", "weight")
"""What a rescore takes from the table. The rest is what the model answered, or where the run has filed it."""


def check_table_spec(spec: RunSpec) -> None:
    if spec.official or spec.task_folders:
        other = "--official" if spec.official else "--tasks"
        raise UsageError(f"--cases and {other} are two suites, whose scores must not be mixed. Give one of them.")
    if spec.datasets and not spec.like:
        raise UsageError("A table names its own files. Drop --dataset, or drop --cases.")
    require_known("track", spec.tracks, TRACKS)
    if spec.tracks and "guided" not in spec.tracks:
        raise UsageError("A table's cases all count as guided. Drop --track challenge, or drop --cases.")
    for model in filter(is_baseline, spec.models):
        if model not in ("baseline/reference", "baseline/silent"):
            raise UsageError(f"A table has no trap for {model} to run. Choose another model.")


def chosen_cases(spec: RunSpec, on_progress: Progress | None = None) -> tuple[list["Case"], "Table"]:
    """It makes no copy. The table's problems raise one `UsageError` that lists them all."""
    assert spec.cases
    check_table_spec(spec)
    table = _read(spec.cases, on_progress)
    cases, see = table.cases, f"`bbtui cases check {spec.cases}` lists them."
    subsets = [subset_id(name, {case.subset for case in cases}) for name in spec.subsets]
    require_known("task", spec.tasks, {name for case in cases for name in (case.task, case.id)}, see)
    require_known("instance", spec.instances, {case.id for case in cases}, see)
    require_known("difficulty", spec.difficulties, DIFFICULTY_WEIGHTS)
    chosen = [
        case
        for case in cases
        if (not subsets or case.subset in subsets)
        and (not spec.tasks or case.task in spec.tasks or case.id in spec.tasks)
        and (not spec.instances or case.id in spec.instances)
        and (not spec.difficulties or case.difficulty in spec.difficulties)
    ]
    if not chosen:
        raise UsageError(f"No row of {table.path.name} passes all the filters.")
    return spread(chosen, spec.per_task)[: spec.limit], table


def table_instances(spec: RunSpec, notices: list[str], on_progress: Progress | None = None) -> list[Instance]:
    cases, table = chosen_cases(spec, on_progress)
    if warnings := table.all_warnings():
        more = f" `bbtui cases check {spec.cases}` lists {len(warnings) - 3} more." * (len(warnings) > 3)
        notices += [shorten(str(warning), 300) for warning in warnings[:3]]
        notices[-1] += more
    return [case.instance(spec.seed, inputs) for case, inputs in zip(cases, copied(cases, on_progress), strict=True)]


def copied(cases: Sequence["Case"], on_progress: Progress | None = None) -> Iterator[list[InputFile]]:
    for done, case in enumerate(cases, 1):
        yield case.inputs()
        if on_progress:
            on_progress(done, len(cases))


def with_copies(instances: Sequence[Instance], place: Path, on_progress: Progress | None = None) -> list[Instance]:
    """These instances of a run, with their files made again from the table."""
    if not place.is_file():
        raise UsageError(
            f"The run's recordings are not here, and neither is its table, {place.name}. "
            "Give it with --cases, or make their copies with: bbtui cases check TABLE --build"
        )
    found = _by_identity(_read(place, on_progress))
    if gone := [one.id for one in instances if _identity(one) not in found]:
        raise UsageError(f"{place} has no row for {count(len(gone), 'instance')} of the run, such as {gone[0]}.")
    cases = [found[_identity(one)] for one in instances]
    return [
        one.model_copy(update={"brief": one.brief.model_copy(update={"inputs": inputs})})
        for one, inputs in zip(instances, copied(cases, on_progress), strict=True)
    ]


def with_todays_answers(
    instances: Sequence[Instance], place: Path, seed: int, notices: list[str], on_progress: Progress | None = None
) -> dict[str, Instance]:
    """By id, those whose answer key the table has changed. The notices say how, row by row."""
    if not place.is_file():
        raise UsageError(f"The run's table is not at {place}. Give it with --cases, or pass --keep-keys.")
    found = _by_identity(_read(place, on_progress))
    changed, lines, lost, refiled = dict[str, Instance](), list[tuple[int, str]](), 0, 0
    asked_otherwise = list[int]()
    for old in instances:
        if not (case := found.get(_identity(old))):
            lost += 1
            continue
        new = case.instance(seed, old.brief.inputs)
        refiled += (new.task, new.subset) != (old.task, old.subset)
        if (renewed := _with_key_of(new, old)) != old:
            changed[old.id] = renewed
            lines += _changes(old, new, case)
            asked_otherwise += [entry.row.number for entry in case.entries if new.brief != old.brief]
    if lost == len(instances):
        raise UsageError(f"{place} asks none of the run's questions of the same files. Give its table with --cases.")
    notices += [line for _, line in sorted(lines)[:_LISTED]]
    notices += [f"The table has {len(lines) - _LISTED:,} more changes."] * (len(lines) > _LISTED)
    notices += [f"No answer has changed in {place}, as it is saved."] * (not changed)
    if asked_otherwise:
        notices.append(
            f"The models were not told the choices, unit or form that the table now has in "
            f"{shorten(rows_in_words(sorted(asked_otherwise)), 100)}. If they needed that to answer, start a new run."
        )
    if lost:
        notices.append(
            f"The old answers stay for {count(lost, 'instance')} whose row is gone, or has another file or question."
        )
    if refiled:
        notices.append(f"The run keeps its tasks and subsets, which the table has changed for {refiled:,} of them.")
    return changed


def is_behind(instances: Sequence[Instance], place: Path, seed: int) -> bool:
    """Whether a rescore would change an answer key. A table with problems was edited, so it counts as changed."""
    try:
        found = _by_identity(_read(place, None)) if place.is_file() else {}
    except UsageError:
        return True
    pairs = ((old, found.get(_identity(old))) for old in instances)
    return any(case and _with_key_of(case.instance(seed, old.brief.inputs), old) != old for old, case in pairs)


def _with_key_of(new: Instance, old: Instance) -> Instance:
    return old.model_copy(update={key: getattr(new, key) for key in _OF_THE_KEY})


def _changes(old: Instance, new: Instance, case: "Case") -> Iterator[tuple[int, str]]:
    before = {check.id: check for check in old.key.checks}
    for entry, check in zip(case.entries, new.key.checks, strict=True):
        what = []
        if not (was := before.pop(check.id, None)):
            what.append(f"{check.id} is new, and the model was not told to state it")
        elif _terms(was) != _terms(check):
            what.append(f"it was {_in_words(was)}, and is now {entry.rule.meaning}")
        if was and not math.isclose(old.weight * was.weight, new.weight * check.weight):
            what.append("its weight has changed")
        if what:
            yield entry.row.number, f"Row {entry.row.number} ({shorten(entry.row['file'], 60)}): {'; '.join(what)}."
    for name in before:
        yield case.entries[0].row.number, f"{old.id} no longer has the check {name}."


def _terms(check: Check) -> object:
    """Without the choices, which may follow from other rows."""
    options = {name: value for name, value in check.options.items() if name != "choices"}
    return check.mode, check.reference, check.reference_file, options


def _in_words(check: Check) -> str:
    absolute, relative = (check.options.get(name) for name in ("absolute", "relative"))
    if check.reference_file or check.needs_judge:
        return f"another {check.mode}"
    share = f" ± {relative * 100:g}%" if isinstance(relative, float) else ""
    return show_briefly(check.reference) + (f" ± {show_briefly(absolute)}" if absolute else share)


@files_in_use()
def _read(place: Path, on_progress: Progress | None) -> "Table":
    from bbcore.sheets.table import read_table  # it loads numpy, which a command's start must not wait for

    return read_table(place, on_progress).require_sound()


def _by_identity(table: "Table") -> dict[str, "Case"]:
    return {case.identity: case for case in table.cases}


def _identity(instance: Instance) -> str:
    """Its id without its task, which the user may have renamed."""
    return instance.id.rpartition("-")[2]
