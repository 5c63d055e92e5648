"""Removing and renaming a run, and keeping true what other runs say of it."""

import json
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from bbcore.base import claims, locations
from bbcore.base.errors import UsageError, unknown
from bbcore.base.files import tree_size, write_atomically
from bbcore.store import catalogue, lock
from bbcore.store.folder import composed, require_free_name, run_names
from bbcore.store.formats import REMOVED

_MANIFESTS = ("run.json", "pending-rescore/run.json")
_LOCKS = {
    "runner.lock": "is live. Wait for its end, or: bbtui stop {}",
    "scans.lock": "is being scanned. Wait for the scan's end.",
}
Json = dict[str, Any]


def plan_removal(run: str | Path) -> Json:
    """What `remove_run` would give. It raises as that would, and changes nothing."""
    path = _listed(run)
    _require_idle(path)
    if not path.is_symlink():
        for place in (locations.data(), locations.home()):
            if place.is_relative_to(path.resolve()):
                raise UsageError(f"Run {path.name!r} holds {place}, which is no part of it. Move that away first.")
    return {
        "run": path.name,
        "bytes": 0 if path.is_symlink() else tree_size(path),
        "link_to": str(path.resolve()) if path.is_symlink() else None,
        "linked": _linked(path),
    }


def remove_run(run: str | Path) -> Json:
    """Delete a run's folder for good. Gives `run`, `bytes`, and the runs that were `linked` to it, which stay whole.

    Of a run that is a link to a folder elsewhere, only the link goes, and `link_to` is that folder.
    """
    plan, path = plan_removal(run), _listed(run)
    hidden = path.with_name(f".{uuid.uuid4().hex}.removed")
    with _changing(path, f"{path.name}{REMOVED}"):
        claim = claims.claim_of(path)
        if plan["link_to"]:
            path.unlink()
        else:
            path.rename(hidden)  # so that it is listed whole or not at all
            claims.release(claim)
    catalogue.move_entry(path.name, None)
    for left in path.parent.glob(f".{'[0-9a-f]' * 32}.removed"):  # also those of a removal that was cut off
        shutil.rmtree(left, ignore_errors=True)
    if hidden.exists():
        raise UsageError(
            f"Run {path.name!r} is off the list, but some files could not be deleted. They are in {hidden}."
        )
    return plan


def plan_renaming(run: str | Path, name: str) -> Json:
    """What `rename_run` would give. It raises as that would, and changes nothing."""
    path = _listed(run)
    _require_idle(path)
    require_free_name(name, renaming=True)
    return {"run": composed(name), "was": path.name, "linked": _linked(path)}


def rename_run(run: str | Path, name: str) -> Json:
    """Gives `run`, what it `was`, and the `linked` runs: its forks and repeats, which now have the new name."""
    plan, path = plan_renaming(run, name), _listed(run)
    target = path.with_name(plan["run"])
    with claims.files_in_use(), _changing(path, target.name):
        claim = claims.claim_of(path)
        path.rename(target)
        claims.release(claim)
        claims.register(target)
        with suppress(OSError, ValueError, KeyError, TypeError):
            _rename_in_advice(target / "state.json", path.name, target.name)
    catalogue.move_entry(path.name, target.name)
    return plan


def _listed(run: str | Path) -> Path:
    """Only a run in the list, so that no path can lead to another folder. It need not be readable."""
    names, given = run_names(), Path(run)
    is_listed = str(run) in (given.name, f"{given.name}/") or given.parent.resolve() == locations.runs().resolve()
    for name in sorted(names, key=lambda name: name != given.name) if is_listed else ():
        if composed(name) == composed(given.name):
            return locations.runs() / name
    if not is_listed or given.name in ("", ".."):
        raise UsageError(f"{run} is not a run in {locations.runs()}, and only those can be removed or renamed.")
    raise unknown("run", str(run), names, f"`bbtui runs` lists those in {locations.runs()}.")


def _require_idle(path: Path) -> None:
    for name in _LOCKS:
        if lock.is_held(path / name):
            raise _busy(path, name)


def _busy(path: Path, lock_name: str) -> UsageError:
    return UsageError(f"Run {path.name!r} {_LOCKS[lock_name].format(path.name)}")


@contextmanager
def _changing(path: Path, called: str) -> Iterator[None]:
    """Holds the run's locks, and has other runs call it `called`. They are put back if the block fails."""
    try:
        with ExitStack() as held, ExitStack() as undo:
            for name in _LOCKS:
                if (descriptor := lock.acquire(path / name)) is None:
                    raise _busy(path, name)
                held.callback(os.close, descriptor)
            for run, file, values in list(_links_to(path)):
                if file.parent != run and lock.is_held(run / "runner.lock"):  # it will write its manifest again
                    raise UsageError(f"Run {run.name!r} repeats {path.name!r} and is being rescored. Wait for its end.")
                before = file.read_text("utf-8")
                write_atomically(file, json.dumps(_relinked(values, called), indent=2), durable=True)
                undo.callback(write_atomically, file, before, durable=True)
            yield
            undo.pop_all()
    except OSError as error:
        raise UsageError(f"Cannot change {error.filename or path}: {error.strerror}. The run is as it was.") from error


def _linked(path: Path) -> list[str]:
    return list(dict.fromkeys(run.name for run, _, _ in _links_to(path)))


def _links_to(path: Path) -> Iterator[tuple[Path, Path, Json]]:
    """Each fork or repeat of the run, with a manifest of it and what that holds."""
    created = _manifest(path / "run.json").get("created", 0)
    for run in (path.with_name(name) for name in run_names() if name != path.name):
        for file in (run / name for name in _MANIFESTS):
            values = _manifest(file)
            named = values.get("like") or (values.get("debug") or {}).get("run") or ""
            given = Path((values.get("spec") or {}).get("like") or "")
            # A bundle's link, one that is older than the run, or one by a path elsewhere, is to a namesake.
            is_namesake = values.get("from_bundle") or values.get("created", 0) < created
            is_elsewhere = given.is_absolute() and given.exists() and given.resolve() != path.resolve()
            if composed(named) == composed(path.name) and not (is_namesake or is_elsewhere):
                yield run, file, values


def _manifest(path: Path) -> Json:
    """As plain values, so that writing it again keeps the keys of any release."""
    try:
        values = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return values if isinstance(values, dict) else {}


def _relinked(values: Json, name: str) -> Json:
    if not values.get("like"):
        return values | {"debug": values["debug"] | {"run": name}}
    return values | {"like": name, "spec": values["spec"] | {"like": name}}


def _rename_in_advice(path: Path, old: str, new: str) -> None:
    """The runner's last word may give a command, such as `bbtui resume NAME`."""
    state = json.loads(path.read_bytes())
    message = re.sub(rf"(?<=bbtui )(\w+ ){re.escape(old)}(?![\w+-])", lambda found: found[1] + new, state["message"])
    if message != state["message"]:
        write_atomically(path, json.dumps(state | {"message": message}))
