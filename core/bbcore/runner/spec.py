"""What a user asks for when starting a run."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PositiveFloat, PositiveInt

from bbcore import userfiles
from bbcore.config import OFF, Effort, Endpoint, VariableName
from bbcore.files import user_path
from bbcore.limits import Limits
from bbcore.sandbox.backends import BACKENDS
from bbcore.userfiles import Settings

NO_JUDGE = "none"


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Names = Annotated[list[str], BeforeValidator(_listed)]


def _sandbox(name: str) -> str:
    if name != "auto" and name not in BACKENDS:
        raise ValueError(f"{name!r} is no sandbox; choose from auto, {', '.join(BACKENDS)}")
    return name


class RunSpec(Settings):
    """A run's settings. The keys of a spec file are these names. An empty filter keeps everything."""

    name: str | None = None
    models: Names = []
    paradigms: Names = ["codeact"]
    efforts: Annotated[list[Effort], BeforeValidator(_listed)] = [OFF]
    subsets: Names = []
    tasks: Names = []
    datasets: Names = []
    difficulties: Names = []
    task_folders: Annotated[list[Path], BeforeValidator(_listed)] = []
    official: Path | None = None
    skip_incomplete: bool = False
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


def read_spec(path: Path) -> RunSpec:
    """Folders in a spec file count from the file."""
    spec = userfiles.load(RunSpec, path)
    folders = [path.parent / user_path(folder) for folder in spec.task_folders]
    official = spec.official and path.parent / user_path(spec.official)
    return spec.model_copy(update={"task_folders": folders, "official": official})
