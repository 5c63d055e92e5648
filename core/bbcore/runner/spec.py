"""What a user asks for when starting a run."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ModelWrapValidatorHandler,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from bbcore.base import userfiles
from bbcore.base.files import user_path
from bbcore.base.limits import Limits
from bbcore.base.prompt_variants import PromptVariants
from bbcore.base.userfiles import Settings
from bbcore.models.config import OFF, Effort, Endpoint, VariableName
from bbcore.sandbox.backends import BACKENDS

NO_JUDGE = "none"


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Names = Annotated[list[str], BeforeValidator(_listed)]


def _sandbox(name: str) -> str:
    if name != "auto" and name not in BACKENDS:
        raise ValueError(f"{name!r} is no sandbox; choose from auto, {', '.join(BACKENDS)}")
    return name


class RunSpec(Settings):
    """A run's settings. The keys of a spec file are these names. An empty filter keeps everything.

    A bad setting raises `UsageError`.
    """

    name: str | None = None
    tags: Names = []
    note: str | None = None
    like: str | None = None
    where: str | None = None
    models: Names = []
    paradigms: Names = ["codeact"]
    efforts: Annotated[list[Effort], BeforeValidator(_listed)] = [OFF]
    prompts: PromptVariants = {}
    tracks: Names = []
    subsets: Names = []
    tasks: Names = []
    instances: Names = []
    datasets: Names = []
    difficulties: Names = []
    task_folders: Annotated[list[Path], BeforeValidator(_listed)] = []
    official: Path | None = None
    cases: Path | None = None
    skip_incomplete: bool = False
    protocol: Literal["bbtui", "official"] = "bbtui"
    limit: PositiveInt | None = None
    per_task: PositiveInt | None = None
    repeats: PositiveInt = 1
    seed: int = 0
    parser: str | None = None
    judge: str | None = None
    api_base: Endpoint | None = None
    api_key_env: VariableName | None = None
    concurrency: PositiveInt | None = None
    budget: PositiveFloat | None = None
    token_budget: PositiveInt | None = None
    cell_timeout: PositiveFloat | None = None
    limits: Limits = Limits()
    cluster: str | None = None
    python: str | None = None
    sandbox: Annotated[str, AfterValidator(_sandbox)] = "auto"
    image: str | None = None

    @model_validator(mode="wrap")
    @classmethod
    def _raise_usage_error(cls, values: Any, validate: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Self:
        try:
            return validate(values)
        except ValidationError as error:
            raise userfiles.explain(cls, error, (info.context or {}).get("source", "")) from error


def read_spec(file: str | Path, **overrides: Any) -> RunSpec:
    """The spec in a YAML file, with `overrides` in place of its keys. Folders in the file count from the file."""
    path = user_path(file)
    spec = userfiles.load(RunSpec, path)
    settings = spec.model_dump(exclude_unset=True)
    if spec.task_folders:
        settings["task_folders"] = [path.parent / user_path(folder) for folder in spec.task_folders]
    if spec.official:
        settings["official"] = path.parent / user_path(spec.official)
    if spec.cases:
        settings["cases"] = path.parent / user_path(spec.cases)
    if overrides.get("api_base") not in (None, spec.api_base):
        settings.pop("api_key_env", None)  # the file's key is for the file's endpoint
    return RunSpec(**settings | overrides)
