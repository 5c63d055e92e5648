"""Surveying a recording and building one instance. These run in a trusted sandbox, as does the task's own code."""

import contextlib
import copy
import os
import random
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from bbcore.base.errors import UsageError
from bbcore.base.files import derive_seed, digest, file_digest, shorten
from bbcore.recordings.datasets.local_copy import Recording
from bbcore.recordings.datasets.opening import open_source
from bbcore.recordings.datasets.survey import Survey
from bbcore.recordings.datasets.surveying import survey_of, usable_part
from bbcore.recordings.sources import Source, Unfit
from bbcore.suite import kit, revisions
from bbcore.suite.grading import TRUTH_FOLDER, require_gradable, scale_of
from bbcore.suite.kit.saving import rendering
from bbcore.suite.needs import Needs
from bbcore.suite.sampling import draw_excerpt, draw_parameter
from bbcore.suite.source import TRAP_PREFIX
from bbcore.suite.task import TaskSpec
from bbcore.suite.twins import RIGHT_USABILITY, TWINS, USABILITY
from bbcore.suite.vocabulary import FIRST_TRY, SOLUTION_FAILS

DRAWS = 25
FOLDER = "build"


def survey(recording: dict[str, Any]) -> dict[str, Any]:
    found = Recording.model_validate(recording)
    _verify(found)
    try:
        source = open_source(found)
        return survey_of(source if found.simulated else usable_part(source)).model_dump()
    except (Unfit, UsageError) as reason:
        return Survey(unfit=shorten(str(reason), 200)).model_dump()
    except Exception as error:
        if found.tier == "always":
            raise
        return Survey(
            unfit=f"it cannot be read: {shorten(str(error), 200)}"
        ).model_dump()  # one file must not bar every run


def build(
    spec: dict[str, Any],
    code: str,
    recordings: list[dict[str, Any]],
    more_runs: int,
    usable: list[list[str]],
    seed: int,
) -> dict[str, Any]:
    """Leave the inputs and the solution's artifacts in `build/`, and give the parameters and the answers."""
    task, found = TaskSpec.model_validate(spec), [Recording.model_validate(one) for one in recordings]
    for recording in found:
        _verify(recording)
    functions: dict[str, Any] = {"__name__": "task"}
    exec(compile(code, "<task>", "exec"), functions)
    os.mkdir(FOLDER)
    os.chdir(FOLDER)
    try:
        sources, earlier = [], []
        for one, labels in zip(found, usable, strict=True):
            whole = open_source(one)
            sources.append(
                _fast_enough(replace(whole, channels=[c for c in whole.channels if c.name in labels]), task.needs)
            )
            disturbed = None if one.simulated else revisions.disturbed(whole, labels)
            earlier.append(disturbed and _fast_enough(disturbed, task.needs))
        return _draw_and_solve(task, functions, sources, more_runs, earlier, seed)
    except Exception as error:
        # One odd file must not bar every run. On the data that is always there, a failure is the task's fault.
        if found[0].tier == "always":
            raise
        return {"skipped": f"{SOLUTION_FAILS} {found[0].dataset} {found[0].person}: {shorten(repr(error), 160)}"}


def _fast_enough(source: Source, needs: Needs) -> Source:
    return replace(source, channels=[one for one in source.channels if one.sfreq >= needs.lowest_rate(one.kind)])


def _draw_and_solve(
    task: TaskSpec,
    functions: dict[str, Any],
    whole: Sequence[Source],
    more_runs: int,
    disturbed: Sequence[Source | None],
    seed: int,
) -> dict[str, Any]:
    tried, reason = set[str](), ""
    of_whole = {source: survey_of(source) for source in whole}  # a night can have 40,000 events to count
    for draw in range(DRAWS):
        rng = random.Random(derive_seed(seed, draw))
        starts, sources = zip(*(draw_excerpt(source, task.needs, rng) for source in whole), strict=True)
        surveys = [of_whole.get(source) or survey_of(source) for source in sources]
        if shortfall := task.needs.shortfall(surveys):
            reason = reason or shortfall
            continue
        drawn = {name: draw_parameter(how, task.needs, surveys, rng) for name, how in task.parameters.items()}
        if (key := digest(starts, drawn)) in tried:
            continue
        draft, before = _draft(task.needs, sources, more_runs, copy.deepcopy(drawn), rng), rng.getstate()
        try:
            built = (_solve_twins if task.twins else _solve)(task, functions, draft)
        except Unfit as unfit:
            reason = str(unfit)
            tried.update([key] if rng.getstate() == before else [])
            continue
        # What `prepare` draws by itself shapes the inputs too, so it is part of the instance's identity.
        identity: list[object] = [starts, before if rng.getstate() != before else None]
        if any(disturbed):
            rng.setstate(before)
            others = [
                excerpt if not other else other if excerpt is source else other.between(start, start + excerpt.seconds)
                for other, source, excerpt, start in zip(disturbed, whole, sources, starts, strict=True)
            ]
            again = _draft(task.needs, others, more_runs, drawn, rng)
            # The challenge track and twins are younger than the revisions, so they have no earlier id to keep.
            if task.track == "challenge" or task.twins or _comes_out_otherwise(task, functions, again, built):
                identity.append([revisions.revision(source) for source in sources])
        return built | {"drawn": digest(*identity)}
    return {"skipped": reason}


def _draft(needs: Needs, sources: Sequence[Source], more_runs: int, p: kit.Parameters, rng: random.Random) -> kit.Draft:
    size = 2 if needs.pair else 1
    others = [sources[start : start + size] for start in range(size + more_runs, len(sources), size)]
    return kit.Draft(sources[:size], p, rng, more_runs=sources[size : size + more_runs], other_people=others)


def _comes_out_otherwise(task: TaskSpec, functions: dict[str, Any], draft: kit.Draft, built: dict[str, Any]) -> bool:
    inputs = _input_digests()
    _empty("disturbed")
    with contextlib.chdir("disturbed"):
        try:
            again = _solve(task, functions, draft)
        except Exception:
            return True
        return again != built or _input_digests() != inputs


def _input_digests() -> list[str]:
    return [file_digest(path) for path in sorted(Path("input").iterdir())]


def _solve_twins(task: TaskSpec, functions: dict[str, Any], draft: kit.Draft) -> dict[str, Any]:
    """Each in a folder of its name. A draw that does not make both makes neither."""
    built, before = dict[str, Any](), draft.rng.getstate()
    for twin in TWINS:
        draft.rng.setstate(before)
        own = replace(draft, p=copy.deepcopy(draft.p), labels={}, faulty=twin == "faulty")
        _empty(twin)
        with contextlib.chdir(twin):
            built[twin] = _solve(task, functions, own)
        said = built[twin]["references"].get(USABILITY)
        if said not in RIGHT_USABILITY.values():
            raise ValueError("solve() must give kit.usable(...) or kit.unusable(reason) in a task with twins")
        if said != RIGHT_USABILITY[twin]:
            raise Unfit(f"the solution finds the {twin} twin {said}")
    for part in ("parameters", "inputs"):
        if built["sound"][part] != built["faulty"][part]:
            raise ValueError(f"the twins have different {part}, which would tell them apart")
    return built


def _solve(task: TaskSpec, functions: dict[str, Any], draft: kit.Draft) -> dict[str, Any]:
    _empty("input")
    _empty("file_check")
    functions.get("prepare", kit.Draft.give_whole)(draft)
    parameters = kit.plain(draft.p)
    if "near_tie" in functions and functions["near_tie"](parameters):
        raise Unfit("every draw is a near tie")
    graded = task.checks if task.track == "challenge" else []
    for check in graded:
        require_gradable(check, draft.withheld)
    answers = {}
    # The solution goes last, so that its artifacts are the ones left.
    for name in [*(name for name in functions if name.startswith(TRAP_PREFIX)), "solve"]:
        _empty("file_check")
        with rendering(name == "solve"):
            answers[name] = kit.plain(functions[name](parameters))
        if graded:
            shutil.rmtree(name, ignore_errors=True)
            os.rename("file_check", name)
    scales = {}
    for check in graded:
        first, best = (_saved(name, answers[name], check.field_id) for name in (TRAP_PREFIX + FIRST_TRY, "solve"))
        scales[check.id] = scale_of(check, draft.withheld[check.field_id], first, best).model_dump()
        draft.labels[check.field_id] = f"{TRUTH_FOLDER}/{check.field_id}.csv"
    return {
        "parameters": parameters,
        "scales": scales,
        "inputs": sorted(os.listdir("input")),
        "references": answers.pop("solve") | kit.plain(draft.labels),
        "traps": {name.removeprefix(TRAP_PREFIX): answer for name, answer in answers.items()},
    }


def _saved(function: str, answer: kit.Answer, field: str) -> Path:
    if not isinstance(answer.get(field), str):
        raise ValueError(f"{function}() must give the path of a table for {field}, as kit.save_table does")
    return Path(function, Path(answer[field]).name)


def _verify(recording: Recording) -> None:
    for file, sha256 in recording.files.items():
        if file_digest(Path(file)) != sha256:
            name = recording.dataset
            fix = f"remove {name} and add it again" if recording.tier == "own" else f"run `bbtui data fetch {name}`"
            raise OSError(f"{file} does not match its checksum; {fix}")


def _empty(folder: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    os.mkdir(folder)
