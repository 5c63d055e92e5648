"""A sandbox's folders on this machine, and where a back end with mounts shows them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bbcore.sandbox.artifacts import FOLDER
from bbcore.sandbox.session import INPUT_MOUNT, WORKSPACE_MOUNT
from bbcore.sandbox.worker.paths import remove_tree


class Mount(NamedTuple):
    source: str
    target: str
    writable: bool = False


class View(NamedTuple):
    """The folders as the session sees them."""

    workspace: str
    scratch: str
    mounts: Sequence[Mount] = ()


@dataclass(frozen=True)
class Folders:
    root: Path
    inputs: Mapping[str, Path]
    readable: Sequence[Path] = ()
    """Further paths, which are read where they are."""

    @property
    def workspace(self) -> Path:
        return self.root / "workspace"

    @property
    def scratch(self) -> Path:
        """The session's temporary and home folder."""
        return self.root / "tmp"

    def create(self) -> None:
        # `input` is a real folder, since `os.walk` and `find` pass over a link to one.
        for folder in (self.workspace / "input", self.workspace / FOLDER, self.scratch):
            folder.mkdir(parents=True)
        for name, path in self.inputs.items():
            (self.workspace / "input" / name).symlink_to(path)
        (self.workspace / "input").chmod(0o555)

    def remove(self) -> None:
        """Once the session has ended."""
        if (links := self.workspace / "input").is_dir() and not links.is_symlink():
            with suppress(FileNotFoundError):  # if its server died, all of that server's folders are being removed
                links.chmod(0o755)
        remove_tree(str(self.root))

    def in_place(self) -> View:
        return View(str(self.workspace), str(self.scratch))

    def mounted(self, needed: Iterable[str] = ()) -> View:
        """With `/workspace`, `/input`, `/tmp` and `/dev/shm`, less any that would cover a path in `needed`."""
        paths = [*map(Path, needed), *self.readable]

        def is_free(target: str) -> bool:
            return not any(path.is_relative_to(target) for path in paths)

        workspace = WORKSPACE_MOUNT if is_free(WORKSPACE_MOUNT) else str(self.workspace)
        paths.append(Path(workspace))
        scratch = "/tmp" if is_free("/tmp") else "/sandbox/tmp"
        mounts = [Mount(str(self.workspace), workspace, True), Mount(str(self.scratch), scratch, True)]
        mounts += [Mount(str(self.scratch), "/dev/shm", True)] * is_free("/dev/shm")
        present = {name: path for name, path in self.inputs.items() if path.exists()}
        for target in [f"{workspace}/input", *[INPUT_MOUNT] * is_free(INPUT_MOUNT)]:
            mounts.append(Mount(self._mount_points(present), target))
            mounts += [Mount(str(path), f"{target}/{name}") for name, path in present.items()]
        mounts += [Mount(str(path), str(path)) for path in self.readable if path.exists()]
        return View(workspace, scratch, mounts)

    def _mount_points(self, inputs: Mapping[str, Path]) -> str:
        (folder := self.root / "input").mkdir(exist_ok=True)
        for name, path in inputs.items():
            if path.is_dir():
                (folder / name).mkdir(exist_ok=True)
            else:
                (folder / name).touch()
        return os.fspath(folder)
