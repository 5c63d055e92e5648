"""One of the authors' case files, as an `Instance`."""

import posixpath
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field

from bbcore.base import userfiles
from bbcore.base.errors import UsageError
from bbcore.base.files import derive_seed
from bbcore.base.records import ForeignRecord
from bbcore.official.metrics import Metric, as_check
from bbcore.suite import brief
from bbcore.suite.instance import AnswerKey, Instance
from bbcore.suite.vocabulary import LEGACY_NAMES, Difficulty, subset_id

Paths = Annotated[str | list[str], BeforeValidator(lambda value: value or "")]


class _Meta(ForeignRecord):
    case_id: str | None = None
    bench_subset: str | None = None
    original_dataset: Any = None
    expected_missing_data_path: Any = False
    weight: float | None = Field(default=None, ge=0, validation_alias=AliasChoices("difficult", "difficulty"))


class _Input(ForeignRecord):
    instruction: str = Field(min_length=1)
    data_path: Paths = ""
    label_path: Paths = ""


class _Evaluation(ForeignRecord):
    parser_prompt: str = ""
    metrics: list[Metric] = Field(min_length=1)


class _Case(ForeignRecord):
    meta_info: _Meta
    agent_input: _Input
    eval_config: _Evaluation


def read_case(path: Path, root: Path, subset: str | None, seed: int = 0) -> Instance:
    """`subset` is what the file's place says, which goes before what the file says. Raises `UsageError`."""
    case = userfiles.validate(_Case, userfiles.read_json(path), path)
    meta = case.meta_info
    try:
        subset = subset or subset_id(meta.bench_subset or "")
        inputs = _inputs(case, root)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error
    name = f"{(meta.bench_subset or LEGACY_NAMES[subset]).removeprefix('NeuroBench-')}-{path.parent.name}-{path.stem}"
    checks = [as_check(metric) for metric in case.eval_config.metrics]
    dataset = str(meta.original_dataset or "official")
    return Instance(
        id=name,
        task=task_id(subset, path.parent.name),
        subset=subset,
        difficulty=difficulty_of(meta.weight or 1),
        weight=meta.weight or 1,
        dataset=dataset,
        simulated=dataset.casefold() == "simulated",
        seed=derive_seed(seed, name),
        parameters={"case_id": meta.case_id, "bench_subset": meta.bench_subset, "source_json": str(path)},
        brief=brief.Brief(instruction=case.agent_input.instruction, inputs=inputs),
        fields=[
            brief.Field(id=key, type="label", description=key)
            for key in dict.fromkeys(check.field for check in checks)
            if key is not None
        ],
        parser_prompt=case.eval_config.parser_prompt,
        key=AnswerKey(checks=checks),
    )


def task_id(subset: str, folder: str) -> str:
    return f"{LEGACY_NAMES[subset].removeprefix('NeuroBench-')}-{folder}"


def difficulty_of(weight: float) -> Difficulty:
    """A case has only a weight. These bounds put the weights of our own tasks at their levels."""
    return "easy" if weight <= 1 else "medium" if weight < 2 else "hard"


def _inputs(case: _Case, root: Path) -> list[brief.InputFile]:
    inputs: list[brief.InputFile] = []
    given_paths: dict[brief.InputRole, Paths] = {
        "data": case.agent_input.data_path,
        "label": case.agent_input.label_path,
    }
    places: dict[str, Path] = {}
    for role, given in given_paths.items():
        for text in filter(None, given if isinstance(given, list) else [given]):
            place = _place(text, root)
            name = place.name
            while places.setdefault(name, place) != place:
                name = f"{role}_path_{name}"
            inputs.append(
                brief.InputFile(
                    name=name,
                    location=str(place),
                    role=role,
                    listed=isinstance(given, list),
                    may_be_missing=role == "data" and bool(case.meta_info.expected_missing_data_path),
                )
            )
    return inputs


def _place(text: str, root: Path) -> Path:
    """A case file must not be able to hand a model its own references, or any file of the user's."""
    path = Path(posixpath.normpath(PurePosixPath(root, text.replace("\\", "/"))))
    parts = path.relative_to(root).parts if path.is_relative_to(root) else ()
    if not parts or parts[0] in ("benchmarks", "runs") or parts[0].startswith(".") or "\0" in text:
        raise UsageError(f"{text!r} is not among the project's data. Give a path such as data/core/NAME.edf.")
    return path
