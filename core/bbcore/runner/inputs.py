"""Making sure that an attempt gets the data that its answer key was made for."""

import os
import shlex
from collections.abc import Iterable, Sequence

from bbcore.base.endings import Ended
from bbcore.base.errors import UsageError
from bbcore.base.files import cached_digest
from bbcore.store.formats import Manifest
from bbcore.suite.brief import InputFile, StoredFile
from bbcore.suite.builder import Progress
from bbcore.suite.instance import Instance


def split_by_empty_files(cases: Sequence[Instance]) -> tuple[list[Instance], list[str]]:
    """The cases with no empty file, and a line for each such file. A failed download or conversion leaves one."""
    locations = {
        file.location for case in cases for file in case.brief.inputs if file.location and not file.may_be_missing
    }
    empty = {location for location in locations if not os.path.getsize(location)}
    whole = [case for case in cases if not any(file.location in empty for file in case.brief.inputs)]
    return whole, [f"{location} is empty. Prepare it again." for location in sorted(empty)]


def with_checksums(cases: Sequence[Instance], on_progress: Progress | None = None) -> list[Instance]:
    """An official case's files stay where they are, so the run keeps what they held at its start."""
    done = []
    for case in cases:
        brief = case.brief.model_copy(update={"inputs": [_with_checksum(file) for file in case.brief.inputs]})
        done.append(case.model_copy(update={"brief": brief}))
        if on_progress:
            on_progress(len(done), len(cases))
    return done


def _with_checksum(file: InputFile) -> InputFile:
    if file.sha256 or not file.path.is_file():
        return file
    try:
        return file.model_copy(update={"sha256": cached_digest(file.path)})
    except OSError as error:
        raise UsageError(f"Cannot read {file.path}: {error.strerror}.") from error


def require_intact(files: Iterable[StoredFile], manifest: Manifest) -> None:
    """Raises `Ended`. A run of the first release has no checksums of official data, so only an empty file is told."""
    build = f"`bbtui tasks list --build --seed {manifest.seed}`"
    if manifest.cases:
        build = (
            f"`bbtui cases check {shlex.quote(manifest.cases) if os.path.isfile(manifest.cases) else 'TABLE'} --build`"
        )
    for file in files:
        is_official = isinstance(file, InputFile) and file.location
        if isinstance(file, InputFile) and file.may_be_missing and not file.sha256:
            continue
        try:
            is_intact = cached_digest(file.path) == file.sha256 if file.sha256 else file.path.stat().st_size > 0
        except OSError as error:
            fix = "Put it back" if is_official else f"Run {build}"
            raise Ended("missing_input", f"{file.path} ({error.strerror}). {fix}, and retry.") from error
        if not is_intact:
            fix = "Put the original back" if is_official else f"Delete it, run {build}"
            raise Ended("changed_input", f"{file.path}. {fix}, and retry.")
