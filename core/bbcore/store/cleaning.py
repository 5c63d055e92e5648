"""Freeing the built instances that no run needs."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from bbcore.base import claims, locations
from bbcore.base.claims import Claim
from bbcore.base.errors import UsageError
from bbcore.base.files import tree_size


def clean(homes: Sequence[Path], *, forget_missing: bool, dry_run: bool) -> dict[str, Any]:
    """A run that is not where it was may have been moved, so its files stay unless `forget_missing`."""
    for home in homes:
        if not (home / "runs").is_dir():
            raise UsageError(f"--home {home}: it has no folder runs/. Give a folder that was a BBTUI_HOME.")
    with claims.files_to_ourselves():
        stored = {path: _read(path) for path in claims.claims_folder().glob("*.json")}
        known = {Path(claim.run) for claim in stored.values() if claim.run}
        parents = {locations.runs(), *(home / "runs" for home in homes), *(run.parent for run in known)}
        found, closed = _look_at(known, parents)
        present = set(map(claims.path_of, found))
        # One that cannot be looked at, such as another user's, may be live.
        missing = {path: claim for path, claim in stored.items() if path not in present and claim.run not in closed}
        needed = _files_of(*found, *(claim for path, claim in stored.items() if path not in missing))
        doubtful = set() if forget_missing else _files_of(*missing.values()) - needed
        sizes = {folder: tree_size(folder) for folder in claims.built_folders()}
        freed = [folder for folder in sizes if folder.name not in needed and folder.name not in doubtful]
        if not dry_run:
            for claim in found:
                if claim.files and claims.path_of(claim) not in stored:
                    claims.save(claim)
            _remove(freed)
            for path in missing if forget_missing else ():
                if path == claims.earlier_claim():
                    claims.save(Claim(files=[]), path)
                else:
                    path.unlink()
    held = doubtful & {folder.name for folder in sizes}
    holders = [claim for claim in missing.values() if held.intersection(claim.files)]
    return {
        "files": len(freed),
        "bytes": sum(map(sizes.__getitem__, freed)),
        "runs": sum(bool(claim.files) for claim in found),
        "needed_bytes": sum(size for folder, size in sizes.items() if folder.name in needed),
        "held_bytes": sum(size for folder, size in sizes.items() if folder.name in held),
        "missing_runs": sorted(claim.run for claim in holders if claim.run),
        "earlier_files": any(claim.run is None for claim in holders),
        "dry_run": dry_run,
    }


def _read(path: Path) -> Claim:
    try:
        return Claim.model_validate_json(path.read_bytes())
    except ValueError:
        return Claim(files=[folder.name for folder in claims.built_folders()])  # it may have named any


def _look_at(known: set[Path], parents: set[Path]) -> tuple[list[Claim], set[str]]:
    """The claims of these runs and of those in these folders, and the runs that cannot be read."""
    found, closed = [], set()
    for run in known | {run for parent in parents for run in _runs_in(parent)}:
        try:
            found.append(claims.claim_of(run))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            if run not in known:
                raise UsageError(f"Cannot tell what {run} needs: {error.strerror}. Nothing was removed.") from error
            closed.add(str(run))
    return found, closed


def _runs_in(parent: Path) -> Iterator[Path]:
    with suppress(OSError):
        yield from (path.parent.resolve() for path in parent.glob("[!.]*/run.json"))


def _files_of(*some: Claim) -> set[str]:
    return {checksum for claim in some for checksum in claim.files}


def _remove(folders: Sequence[Path]) -> None:
    """With the entries of the build cache that name them."""
    gone = {folder.name for folder in folders}
    for entry in (locations.data() / "instances").glob("*.json"):
        if not gone.isdisjoint(claims.checksums_in(entry)):
            entry.unlink()
    for folder in folders:
        shutil.rmtree(folder)
