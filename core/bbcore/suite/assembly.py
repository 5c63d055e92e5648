"""Turning what a build job gave into an `Instance`."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bbcore.base.files import digest, file_digest, replacing
from bbcore.checks.mode import FileMode
from bbcore.suite.brief import Brief, Field, InputFile, StoredFile
from bbcore.suite.candidates import Candidate
from bbcore.suite.check_specs import CheckSpec
from bbcore.suite.instance import AnswerKey, Check, Instance, Script, Trap
from bbcore.suite.source import TRAP_PREFIX
from bbcore.suite.twins import TWINS, Twin
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS

WITHHELD = "withheld truth"
_PLACEHOLDER = re.compile(r"\{([a-z][a-z0-9_.]*)\}")


def assemble(candidate: Candidate, built: dict[str, Any], folder: Path) -> list[Instance]:
    """One instance, or a pair of twins. Raises ValueError where the task's two files disagree."""
    if not candidate.task.spec.twins:
        return [_instance(candidate, built, folder, None)]
    return [
        _instance(candidate, built[twin] | {"drawn": [built["drawn"], twin]}, folder / twin, twin) for twin in TWINS
    ]


def _instance(candidate: Candidate, built: dict[str, Any], folder: Path, twin: Twin | None) -> Instance:
    task, parameters = candidate.task, built["parameters"]
    contents = [recording.content for recording in candidate.all_recordings]
    identity = digest(task.id, task.spec.version, contents, parameters, built["drawn"])
    checks = task.spec.checks_of(twin)
    # The parser is asked for the same fields on both twins, so that it cannot tell which it reads.
    asked = [*task.spec.checks, checks[0]] if twin else checks
    traps = [
        Trap(
            name=name,
            description=description,
            answer=built["traps"][name],
            cells=task.source.cells(TRAP_PREFIX + name, parameters),
        )
        for name, description in task.source.traps.items()
    ]
    return Instance(
        id=f"{task.id}-{identity[:10]}",
        task=task.id,
        subset=task.subset,
        track=task.spec.track,
        twin=twin,
        ceiling=task.spec.ceiling,
        difficulty=task.spec.difficulty,
        weight=DIFFICULTY_WEIGHTS[task.spec.difficulty],
        dataset=candidate.recordings[0].dataset,
        simulated=candidate.recordings[0].simulated,
        seed=candidate.seed,
        recordings=contents,
        people=list(dict.fromkeys(recording.person for recording in candidate.all_recordings)),
        parameters=parameters,
        brief=Brief(
            instruction=fill(task.spec.full_instruction, parameters).strip(),
            inputs=[InputFile(**store_file(folder / "input" / name).model_dump()) for name in built["inputs"]],
        ),
        fields=[
            Field(id=check.field_id, description=fill(check.describe, parameters), **form.model_dump())
            for check in asked
            if check.describe and (form := check.rule.form)
        ],
        key=AnswerKey(
            checks=[_check(check, built, folder) for check in checks],
            solution=Script(cells=task.source.cells("solve", parameters)),
            traps=traps,
        ),
    )


def fill(template: str, parameters: Mapping[str, Any]) -> str:
    """Replace each `{name}` or `{name.part}`. A list is written with commas."""

    def value_of(match: re.Match[str]) -> str:
        value: Any = parameters
        for key in match[1].split("."):
            if not isinstance(value, Mapping) or key not in value:
                raise ValueError(f"{match[0]} is not a parameter")
            value = value[key]
        return ", ".join(map(str, value)) if isinstance(value, list) else str(value)

    return _PLACEHOLDER.sub(value_of, template)


def _check(spec: CheckSpec, built: Mapping[str, Any], folder: Path) -> Check:
    rule, form, references, parameters = spec.rule, spec.rule.form, built["references"], built["parameters"]
    scale = built["scales"].get(spec.id)
    source = (rule.evidence if isinstance(rule, FileMode) else None) or spec.field_id
    reference = references.get(source)
    expected = {"number": int | float, "labels": list, "numbers": list, "path": str}.get(
        form.type if form else "", object
    )
    if reference is None or not isinstance(reference, expected):
        raise ValueError(f"solve() gives {reference!r} for {source}, which a {spec.unit} check cannot use")
    options = rule.model_dump(exclude_none=True)
    if isinstance(rubric := options.get("rubric"), list):
        options["rubric"] = [point | {"ask": fill(point["ask"], parameters)} for point in rubric]
    elif rubric:
        options["rubric"] = fill(rubric, parameters).strip()
    return Check(
        id=spec.id,
        unit=spec.unit,
        mode=rule.NAME,
        weight=spec.weight,
        field=spec.field_id if form else None,
        reference=WITHHELD if scale else reference,
        reference_file=store_file(folder / str(reference))
        if scale or (isinstance(rule, FileMode) and rule.HAS_REFERENCE_FILE)
        else None,
        options=options,
        scale=scale,
        twin=spec.twin,
        follows_from=spec.follows_from,
        needs_judge=rule.NEEDS_JUDGE,
    )


def store_file(path: Path) -> StoredFile:
    if path.is_symlink() or not path.is_file():
        raise ValueError(f"{path.parent.name}/{path.name} was not written")
    stored = StoredFile(name=path.name, sha256=file_digest(path))
    if not stored.path.exists():
        with replacing(stored.path) as partial:
            shutil.copyfile(path, partial)
    return stored
