"""Exporting a run: which of its attempts, to which files, and under which names."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from bbcore.base.errors import UsageError, require_known
from bbcore.base.files import digest, replacing, user_path, write_atomically
from bbcore.runner.sharing import closed_datasets, keys_to_mask, masked
from bbcore.store.arms import Arm
from bbcore.store.folder import RunFolder, composed
from bbcore.suite.vocabulary import TRACKS
from bbcore.triage import filters
from bbcore.triage.review import Review

_LONGEST_STEM = 220
_Slot = tuple[Arm, int, str]
"""What one of the authors' result files holds: an arm, a repeat and a track."""


class Export:
    """The part of a run with this model, paradigm, repeat and track. None stands for any."""

    def __init__(
        self, folder: RunFolder, model: str | None, paradigm: str | None, repeat: int | None, track: str | None
    ) -> None:
        manifest = folder.manifest
        require_known("model", [model] if model else [], [arm.model for arm in manifest.arms])
        require_known("paradigm", [paradigm] if paradigm else [], [arm.paradigm for arm in manifest.arms])
        require_known("track", [track] if track else [], TRACKS)
        self._folder = folder
        self._all_slots = [
            (arm, number, own) for own in manifest.instances_by_track for arm, number in manifest.slots()
        ]
        self._slots = [
            (arm, number, own)
            for arm, number, own in self._all_slots
            if model in (None, arm.model) and paradigm in (None, arm.paradigm)
            if repeat in (None, number) and track in (None, own)
        ]
        if not self._slots:
            raise UsageError(f"Run {folder.name!r} has no such attempts. Drop one of -m, -p, --repeat and --track.")

    def official_result(self) -> dict[str, Any]:
        if len(self._slots) > 1:
            raise UsageError(
                f"This is {len(self._slots)} files. Choose one with -m, -p, --repeat and --track, or give -o FOLDER."
            )
        return self._result(self._slots[0])

    def write_results(self, output: Path) -> list[Path]:
        in_folder, names = len(self._slots) > 1 or output.is_dir(), _file_names(self._all_slots)
        paths = [output / names[slot] if in_folder else output for slot in self._slots]
        for path in paths:
            _require_absent(path)
        for path, slot in zip(paths, self._slots, strict=True):
            write_atomically(path, json.dumps(self._result(slot), indent=2, allow_nan=False) + "\n")
        return paths

    def write_jsonl(self, output: str | Path | IO[bytes], where: str) -> dict[str, Any]:
        from bbcore.analysis.attempt_lines import attempt_rows, write_lines

        slots, folder = set(self._slots), self._folder
        shift = folder.manifest.sandbox_repeat(1) - 1  # a fork counts on from its origin's repeat
        passing = filters.arrange(folder.journal().attempts.values(), where, None, Review(folder))
        attempts = [one for one in passing if (one.record.arm, one.record.repeat - shift, one.record.track) in slots]
        if not attempts:
            raise UsageError(f"Run {folder.name!r} has no such attempt that has ended, so there is nothing to write.")
        rows, path = attempt_rows(folder, attempts), None
        if isinstance(output, str | Path):
            path = user_path(output)
            _require_absent(path := path / f"{folder.name}.jsonl" if path.is_dir() else path)
            with replacing(path) as partial, partial.open("wb") as file:
                write_lines(rows, file)
        else:
            write_lines(rows, output)
        closed = closed_datasets(folder, {one.record.dataset for one in attempts})
        quoting = f"Transcripts and references may quote values from the data of: {', '.join(sorted(closed))}."
        return {"path": path, "attempts": len(attempts), "notices": [quoting] * bool(closed)}

    def _result(self, slot: _Slot) -> dict[str, Any]:
        from bbcore.official.exporting import export_results

        return dict(masked(export_results(self._folder, *slot), keys_to_mask(self._folder)))


def _require_absent(path: Path) -> None:
    if path.exists():
        raise UsageError(f"{path} exists. Remove it, or choose another --output.")


def _file_names(slots: Sequence[_Slot]) -> dict[_Slot, str]:
    """Of all a run's files. A name that is too long, or that another has in any letter case, gets its arm's digest."""

    def name(arm: Arm, repeat: int, track: str, *, marked: bool = False) -> str:
        stem = re.sub(r"[^\w.@-]", "_", composed("-".join(arm.words)))
        if marked or len(stem.encode()) > _LONGEST_STEM:
            stem = f"{stem.encode()[:_LONGEST_STEM].decode(errors='ignore')}-{digest(arm)[:8]}"
        return f"{stem}-{repeat}-{track}".removesuffix("-guided") + ".json"

    uses = Counter(name(*slot).casefold() for slot in slots)
    return {slot: name(*slot, marked=uses[name(*slot).casefold()] > 1) for slot in slots}
