"""`bbcore.data`: listing, fetching, inspecting, adding and removing datasets, and freeing built instances.

`options` are the keys of `ReadingOptions`. The readers are imported on first use, since they load numpy and MNE.
"""

import builtins
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bbcore.base import locations, userfiles
from bbcore.base.files import user_path
from bbcore.recordings.datasets import fetch as fetching
from bbcore.recordings.datasets.cards import Card, load_cards, shipped_cards
from bbcore.recordings.datasets.fetch import FetchError
from bbcore.recordings.datasets.local_copy import recordings_at_hand
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.runner.selection import why_tasks_do_not_apply
from bbcore.store import cleaning
from bbcore.suite.builder import Progress

__all__ = ["FetchError", "FetchProgress", "add", "clean", "fetch", "inspect", "list", "remove"]

_LISTED_FAILURES = 5


class FetchProgress(NamedTuple):
    file: int
    """The number of the file that is arriving, from 1."""
    files: int
    received: int
    total: int | None
    """In bytes, or None if the size of a file is not known."""


def list() -> builtins.list[dict[str, Any]]:
    """A row for each dataset, with how much of it is here."""
    return [_describe(name, card) for name, card in load_cards().items()]


def fetch(
    *names: str,
    mirror: str | Path | None = None,
    people: int | None = None,
    on_progress: Callable[[FetchProgress], object] | None = None,
) -> dict[str, Any]:
    """Fetch these datasets or tiers, or so many `people` of each dataset, and verify checksums.

    A file that does not arrive whole stops no other, and raises `FetchError` at the end. It is no error that a mirror
    lacks files which are in no tier, if it has enough people; they are listed under `not_in_mirror`.
    """
    source = str(mirror) if mirror else None
    downloads = fetching.plan_downloads(names, source, people)
    total = sum(file.bytes for file in downloads) if all(file.bytes for file in downloads) else None
    progress = FetchProgress(0, len(downloads), 0, total)

    def advance(received: int, files: int = 0) -> None:
        nonlocal progress
        progress = progress._replace(file=progress.file + files, received=progress.received + received)
        if on_progress:
            on_progress(progress)

    failures = fetching.fetch_all(downloads, lambda: advance(0, files=1), advance)
    datasets = [_fetched(name, card) for name, card in fetching.chosen_cards(names, source).items()]
    enough = all(one["people_here"] >= min(people or 0, one["people"]) for one in datasets)
    lacking = {file.origin for file, why in failures if enough and file.optional and isinstance(why, fetching.Absent)}
    failed = {file.origin: str(error) for file, error in failures if file.origin not in lacking}
    result = {
        "files": len(downloads) - len(failures),
        "folder": str(locations.data() / "datasets"),
        "datasets": datasets,
        "not_in_mirror": sorted(lacking),
        "failed": failed,
    }
    if failed:
        reasons = [*dict.fromkeys(failed.values())][:_LISTED_FAILURES]
        error = FetchError("\n".join([f"{len(failed)} of {len(downloads)} files did not arrive.", *reasons]))
        error.result = result
        raise error
    return result


def _fetched(name: str, card: Card) -> dict[str, Any]:
    here = {recording.person for recording in recordings_at_hand(name, card)}
    return _credit(name, card) | {"people": len(card.people), "people_here": len(here)}


def inspect(file: str | Path, **options: Any) -> dict[str, Any]:
    """What is understood of a recording or a hypnogram."""
    from bbcore.recordings.datasets.inspection import inspect_file

    return inspect_file(user_path(file), userfiles.validate(ReadingOptions, options, ""))


def add(
    path: str | Path, name: str, *, condition: str | None = None, on_progress: Progress | None = None, **options: Any
) -> dict[str, Any]:
    """Add your own recordings, which stay where they are, and try each task on them. If it raises, none is added."""
    from bbcore.recordings.datasets.adding import add_dataset

    reading = userfiles.validate(ReadingOptions, options, "")
    added = add_dataset(Path(path), name, reading, condition, on_progress or (lambda *_: None))
    try:
        reasons = why_tasks_do_not_apply(name, on_progress)
    except BaseException:
        remove(name)
        raise
    return {
        "id": name,
        "recordings": [
            {"file": one.file, "hypnogram": one.scorings[0].file if one.kind == "signal" and one.scorings else None}
            for one in added.recordings
        ],
        "recognised": [
            _credit(dataset, shipped_cards()[dataset]) | {"recordings": count}
            for dataset, count in added.recognised.items()
        ],
        "notes": {str(file): notes for file, notes in added.notes.items()},
        "skipped": {str(file): why for file, why in added.skipped.items()},
        "other_files": [str(file) for file in added.other_files],
        "tasks": reasons,
    }


def remove(name: str) -> None:
    """Forget a dataset that you added. Its files are not touched."""
    from bbcore.recordings.datasets.adding import remove_dataset

    remove_dataset(name)


def clean(*, homes: Sequence[str | Path] = (), forget_missing: bool = False, dry_run: bool = False) -> dict[str, Any]:
    """Remove the built instances that no run needs. `homes` are further BBTUI_HOMEs, whose runs are known from then on.

    Files that a run which cannot be found may need are held back, unless `forget_missing`.
    """
    given = [homes] if isinstance(homes, str | Path) else homes
    return cleaning.clean([*map(user_path, given)], forget_missing=forget_missing, dry_run=dry_run)


def _credit(name: str, card: Card) -> dict[str, Any]:
    return {"id": name, "licence": card.licence, "credit": card.credit}


def _describe(name: str, card: Card) -> dict[str, Any]:
    present = len(recordings_at_hand(name, card))
    return {
        "id": name,
        **card.model_dump(include={"title", "tier", "licence", "credit", "source", "notes", "tested_on"}),
        "simulated": card.simulation is not None,
        "recordings": len(card.recordings) or present,
        "present": present,
        "people": card.simulation.people if card.simulation else len(card.people),
        "bytes": card.bytes,
    }
