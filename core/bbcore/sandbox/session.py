"""A sandbox and its launcher, wherever they run: on this machine (`local.py`) or on a Dask worker (`cluster/`)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from bbcore.base.limits import Limits

INPUT_MOUNT, WORKSPACE_MOUNT = "/input", "/workspace"


@dataclass(frozen=True)
class CellResult:
    status: Literal["ok", "error", "interrupted", "killed", "crashed"]
    """After `killed` and `crashed` the variables are gone. The workspace's files stay."""
    output: str
    output_length: int
    """The length before `output` was capped."""
    seconds: float
    error: str = ""
    """The last line of the traceback, or how the process ended."""
    figures_shown: int = 0
    figures: Sequence[str] = ()
    """Those of them that were drawn, as files in base64. The cell may have put anything there."""


class JobFailed(Exception):
    """A function called in a sandbox raised, overran or crashed."""


class Sandbox(ABC):
    """One workspace, and the confined Python process that works in it. Both exist inside `async with`."""

    workspace: Path
    """The working folder, on the sandbox's machine. It holds `input/`, read-only, and `file_check/`, for artifacts."""
    seconds = 0.0
    """What the last cell or call took, minus the time that it waited for a CPU."""

    @abstractmethod
    async def __aenter__(self) -> Self: ...

    @abstractmethod
    async def __aexit__(self, *_: object) -> None: ...

    @property
    @abstractmethod
    def is_running(self) -> bool:
        """The process starts at the first cell or call, and again after it has died."""

    @abstractmethod
    async def verify(self) -> None:
        """Raise `Ended` if a process cannot be confined here, or cannot have what its limits allow."""

    @abstractmethod
    def reserve_core(self) -> AbstractAsyncContextManager[None]:
        """Wait for a core and for memory."""

    @abstractmethod
    async def preload(self, modules: Sequence[str]) -> None:
        """Import slow modules ahead of the cell that needs them."""

    @abstractmethod
    async def run(self, code: str, timeout: float, on_output: Callable[[str], None] | None = None) -> CellResult:
        """Run a cell. One that overruns is interrupted, and killed if it goes on."""

    @abstractmethod
    async def call(self, function: str, timeout: float, /, **arguments: object) -> Any:
        """Call `module:name` in the sandbox, or raise `JobFailed`. Arguments and result travel as JSON."""

    @abstractmethod
    async def disk_is_full(self) -> bool:
        """Whether the workspace's disk is full, and the user can free it."""

    @abstractmethod
    async def halt(self) -> None:
        """End the process. After this nothing changes the workspace."""

    @abstractmethod
    async def copy_artifacts(self, target: Path) -> dict[str, str]:
        """Call it after `halt`. Gives the reason for each entry that was left behind."""


class Launcher(ABC):
    """Makes the sandboxes of one profile, under one back end. It starts nothing until one is used."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @abstractmethod
    def sandbox(
        self,
        *,
        inputs: Mapping[str, Path] | None = None,
        limits: Limits | None = None,
        seed: int = 0,
        waiting: Callable[[str], None] | None = None,
    ) -> Sandbox:
        """`inputs` are files, by their names in `input/`. `waiting` is told repeatedly why there is no place yet."""

    @abstractmethod
    async def preload(self) -> None:
        """Import the profile's libraries ahead of the first sandbox, where that saves it time."""

    @abstractmethod
    async def close(self) -> None: ...
