"""The list of runs. It caches what each journal adds up to, and can always be rebuilt from them."""

import contextlib
from typing import Any

from tinydb import Query

from bbcore.base import locations
from bbcore.base.errors import UsageError
from bbcore.base.files import tree_size
from bbcore.models.client import Usage, total
from bbcore.store.database import open_table
from bbcore.store.folder import RunFolder, run_names
from bbcore.store.journal import read_records
from bbcore.store.lines import LineReader, size_of

_ATTEMPT_BYTES = "attempt_bytes"
"""Kept, since a large run has hundreds of thousands of files there."""


def list_runs(*, sizes: bool = True) -> list[dict[str, Any]]:
    """A summary of each run, newest first. One that cannot be opened has the status `unreadable`.

    Without `sizes`, a run that has not been measured yet has None for its `bytes`.
    """
    names = run_names()
    cached = _cached() if names else {}
    summaries = []
    for name in names:
        try:
            summaries.append(_summary(RunFolder(locations.runs() / name), cached.get(name), sizes))
        except UsageError as error:
            size = tree_size(locations.runs() / name) if sizes else None
            summaries.append({"run": name, "status": "unreadable", "message": str(error), "created": 0, "bytes": size})
    return sorted(summaries, key=lambda summary: -summary["created"])


def move_entry(name: str, new_name: str | None) -> None:
    """None drops it."""
    with contextlib.suppress(OSError, ValueError), open_table(locations.runs() / "catalogue.json", "runs") as table:
        table.remove(Query().run == (new_name or name))
        if new_name:
            table.update({"run": new_name}, Query().run == name)


def _summary(folder: RunFolder, cached: dict[str, Any] | None, sizes: bool) -> dict[str, Any]:
    entry = cached
    manifest, state = folder.manifest, folder.state()
    stamp = [manifest.created, size_of(folder.journal_path), _modified(folder), state.status]
    if not entry or entry.get("stamp") != stamp:
        entry = {
            "run": folder.name,
            "stamp": stamp,
            **_sums(folder, entry if state.status in ("running", "paused") else None),
        }
    if sizes and entry.get(_ATTEMPT_BYTES) is None:
        entry = entry | {_ATTEMPT_BYTES: tree_size(folder.path / "attempts")}
    if entry != cached and "message" not in entry:  # a damaged run is read again each time
        _cache(entry)
    size = entry.get(_ATTEMPT_BYTES)
    return {
        "run": folder.name,
        "status": entry.get("status") or state.status,
        "message": entry.get("message") or state.message,
        "created": manifest.created,
        "models": list(dict.fromkeys(arm.model for arm in manifest.arms)),
        **manifest.model_dump(include={"tags", "note", "like"}),
        "planned": manifest.planned,
        "debug": manifest.debug is not None,
        **entry["sums"],
        "bytes": None if size is None else size + tree_size(folder.path, without="attempts"),
    }


def _cache(entry: dict[str, Any]) -> None:
    # A folder that cannot be written is still listed.
    with contextlib.suppress(OSError, ValueError), open_table(locations.runs() / "catalogue.json", "runs") as table:
        table.upsert(entry, Query().run == entry["run"])


def _modified(folder: RunFolder) -> int:
    return folder.journal_path.stat().st_mtime_ns if folder.journal_path.exists() else 0


def _sums(folder: RunFolder, earlier: dict[str, Any] | None) -> dict[str, Any]:
    """First tries add to the earlier sums, so a large live run is not read again. Any other record can change them."""
    if earlier and "offset" in earlier and earlier["stamp"][0] == folder.manifest.created:
        reader, sums = LineReader(folder.journal_path), earlier["sums"]
        reader.offset = earlier["offset"]
        new = list(read_records(reader))
        if new and all((record.number, record.recheck) == (1, 0) for record in new):
            usage = sum((total(record.usage) for record in new), Usage(sums["tokens"], cost=sums["cost"]))
            ended = sums["ended"] + sum(record.outcome is not None for record in new)
            errors = sums["errors"] + sum(record.outcome == "error" for record in new)
            if (size := earlier.get(_ATTEMPT_BYTES)) is not None:
                size += sum(tree_size(folder.try_folder(record.attempt, 1).path) for record in new)
            return _entry(reader.offset, ended, errors, usage) | {_ATTEMPT_BYTES: size}
    progress = folder.progress()
    journal = progress.journal
    entry = _entry(journal.offset, len(journal.attempts), len(journal.errors), total(journal.usage))
    return entry | (progress.state.model_dump(include={"status", "message"}) if progress.problem else {})


def _entry(offset: int, ended: int, errors: int, usage: Usage) -> dict[str, Any]:
    sums = {"ended": ended, "errors": errors, "tokens": usage.tokens, "cost": usage.cost}
    return {"offset": offset, "sums": sums, _ATTEMPT_BYTES: None}


def _cached() -> dict[str, dict[str, Any]]:
    path = locations.runs() / "catalogue.json"
    with contextlib.suppress(OSError), open_table(path, "runs") as table:
        try:
            return {entry["run"]: entry for entry in table.all()}
        except (ValueError, KeyError, TypeError, AttributeError):
            path.unlink()
    return {}
