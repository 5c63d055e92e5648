"""What attempts took in the user's earlier runs."""

import functools
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from bbcore.base import locations
from bbcore.base.errors import UsageError
from bbcore.models.client import Role, Usage
from bbcore.models.config import ModelSettings
from bbcore.store.folder import RunFolder, run_names
from bbcore.store.formats import TryRecord

_LATEST_RUNS = 30
_LINES_A_RUN = 400
_READ_WHOLE_BYTES = 400_000


class PastTry(NamedTuple):
    record: TryRecord
    official: bool
    version: int
    """The paradigm's."""
    models: dict[Role, ModelSettings]
    """The roles that a real model had."""

    def usage(self, role: Role) -> Usage:
        return self.record.usage.get(role, Usage())


def past_tries() -> list[PastTry]:
    """Those of real models that went the whole way, from the runs that were worked on last."""
    stamps = []
    for name in run_names():
        with suppress(OSError):
            status = (locations.runs() / name / "journal.jsonl").stat()
            stamps.append((status.st_mtime_ns, status.st_size, locations.runs() / name))
    return [one for stamp in sorted(stamps)[-_LATEST_RUNS:] for one in _tries_of(*stamp)]


@functools.lru_cache(2 * _LATEST_RUNS)
def _tries_of(_modified: int, size: int, path: Path) -> list[PastTry]:
    try:
        folder = RunFolder(path)
        manifest, models = folder.manifest, folder.manifest.models
        if manifest.debug or manifest.imported_from or not models:
            return []
        records = list(_sample(folder.journal_path, size))
    except (UsageError, OSError, ValueError):
        return []
    found = []
    for record in records:
        target = record.usage.get("target")
        if record.outcome in ("scored", "failed") and not record.recheck and record.model in models:
            names: dict[Role, str | None] = {"target": record.model}
            # A rescore may have changed the parser and the judge since.
            names |= (
                {"parser": manifest.parser, "judge": manifest.judge} if record.scoring == len(manifest.rescores) else {}
            )
            roles = {role: models[name] for role, name in names.items() if name and name in models}
            if target and target.tokens:
                found.append(PastTry(record, bool(manifest.official_root), manifest.version_of(record.paradigm), roles))
    return found


def _sample(path: Path, size: int) -> Iterator[TryRecord]:
    """Of a large journal, lines at even steps."""
    with path.open("rb") as file:
        if size <= _READ_WHOLE_BYTES:
            lines = file.readlines()
        else:
            lines = []
            for place in range(_LINES_A_RUN):
                file.seek(max(file.tell(), size * place // _LINES_A_RUN))
                file.readline()
                lines.append(file.readline())
    for line in lines:
        with suppress(ValidationError):
            yield TryRecord.model_validate_json(line)
