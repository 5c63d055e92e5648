"""A try's files: its artifacts, the figures that it showed, its references and its inputs."""

import filecmp
import itertools
import re
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from bbcore.base.errors import UsageError
from bbcore.base.files import replacing
from bbcore.checks.files import IMAGE_SUFFIXES, Figure, Image
from bbcore.checks.verdict import CheckResult
from bbcore.sandbox.artifacts import FOLDER
from bbcore.scoring.artifacts import Artifacts
from bbcore.store.folder import FIGURES, TryFolder
from bbcore.store.formats import Submission
from bbcore.suite.instance import Instance

_NAMED_FILE = re.compile(rf"{FOLDER}/(\w[\w.-]*\w)")


class File(NamedTuple):
    role: Literal["artifact", "shown", "reference", "input"]
    name: str
    path: Path
    absent: str = ""
    """Why it is not there."""
    drawn_for: Instance | None = None
    """A reference's figure is not stored. This instance's solution draws it, at `path` in its workspace."""

    @property
    def is_image(self) -> bool:
        return self.path.suffix.lower() in IMAGE_SUFFIXES


def files_of(folder: TryFolder, submission: Submission | None, instance: Instance | None) -> list[File]:
    kept = [path for path in sorted((folder.path / FOLDER).rglob("*")) if _is_plain(path)]
    files = [File("artifact", path.relative_to(folder.path).as_posix(), path) for path in kept]
    for name, why in submission.left_behind.items() if submission else ():
        files.append(File("artifact", name, folder.path, f"not kept: {why}"))
    files += _shown_in(folder)
    if instance:
        references = [check.reference_file for check in instance.key.checks if check.reference_file]
        files += [File("reference", one.name, one.path, _absence(one.path)) for one in references]
        files += _reference_figures(instance)
        files += [File("input", one.name, one.path, _absence(one.path)) for one in instance.brief.inputs]
    return files


def _is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _shown_in(folder: TryFolder) -> Iterator[File]:
    """Also in the earlier tries, which its transcript begins with."""
    own = int(folder.path.name.rpartition("-")[2])
    for number in range(1, own + 1):
        paths = filter(_is_plain, folder.path.with_name(f"try-{number}").glob(f"{FIGURES}/*.png"))
        for path in sorted(paths, key=lambda path: (len(path.name), path.name)):
            yield File("shown", f"try-{number}/" * (number != own) + f"{FIGURES}/{path.name}", path)


def _reference_figures(instance: Instance) -> list[File]:
    checks = [check for check in instance.key.checks if check.mode in (Image.NAME, Figure.NAME)]
    if not (checks and instance.key.solution):
        return []
    names = _NAMED_FILE.findall(" ".join([*(str(check.reference) for check in checks), instance.brief.instruction]))
    is_here = all(one.path.is_file() for one in instance.brief.inputs)
    absent = "" if is_here else "drawn from inputs that are not on this machine"
    files = (File("reference", name, Path(FOLDER, name), absent, instance) for name in dict.fromkeys(names))
    return [file for file in files if file.is_image]


def artifact_of(check: CheckResult, folder: TryFolder, files: list[File]) -> File | None:
    """The kept file that the report named for this check. A graded check names one, whatever its unit."""
    if check.unit != "artifact" and not check.scale:
        return None
    path = Artifacts(folder.path, {}).find(check.parsed)
    return next((file for file in files if file.path == path), None)


def reference_of(check: CheckResult, instance: Instance | None, files: list[File]) -> File | None:
    """The file that this check's artifact is held against, or the figure that the solution draws for it."""
    own = next((one for one in instance.key.checks if one.id == check.id), None) if instance else None
    if own and instance and own.mode in (Image.NAME, Figure.NAME):
        names = [PurePosixPath(str(one.reference)).name for one in instance.key.checks if one.field == own.field]
        return _reference_figure(names, files)
    known = own and own.reference_file
    return next((file for file in files if known and (file.role, file.path) == ("reference", known.path)), None)


def figure_beside(file: File, files: list[File]) -> File | None:
    """The reference's figure for one of the model's."""
    return _reference_figure([file.path.name], files) if file.is_image and file.role in ("artifact", "shown") else None


def _reference_figure(names: list[str], files: list[File]) -> File | None:
    """The one with such a name, or else the first."""
    figures = (one for one in files if one.role == "reference" and one.is_image)
    return min(figures, key=lambda one: one.name not in names, default=None)


def _absence(path: Path) -> str:
    return "" if path.is_file() else "not on this machine"


def save_copy(source: Path, folder: Path, name: str) -> Path:
    """Under a name that needs no quoting in a shell. It replaces no file, and a copy that is there already serves."""
    plain = Path(re.sub(r"[^A-Za-z0-9_.-]", "_", name)[-200:].lstrip(".-"))
    numbered = (plain.with_stem(f"{plain.stem}-{number}") for number in itertools.count(2))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for target in (folder.resolve() / one for one in itertools.chain([plain], numbered)):
            if _is_plain(target) and filecmp.cmp(source, target, shallow=False):
                break
            if not (target.exists() or target.is_symlink()):
                with replacing(target) as partial:
                    shutil.copyfile(source, partial)
                break
    except OSError as error:
        raise UsageError(f"Cannot save {name} in {folder}: {error.strerror}.") from error
    return target
