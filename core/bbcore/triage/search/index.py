"""The index of a run's transcripts. It reads what it lacks when it is asked, so it is never behind the journal."""

import contextlib
import logging
import os
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from bbcore.base import locations
from bbcore.base.errors import UsageError
from bbcore.base.files import digest
from bbcore.store.attempts import TryId
from bbcore.store.folder import RunFolder
from bbcore.transcript.work import Counts
from bbcore.triage.search.contents import Contents, Sought, contents_of
from bbcore.triage.search.segments import SUFFIX, Damaged, Segment, Unsaved, write_segment

FOLDER = "index"
FEWEST_IN_A_SEGMENT, _MOST_IN_A_SEGMENT = 200, 1000
"""Fewer are read quickly enough each time, so a small run has no index on disk."""
_MOST_CHARACTERS_IN_A_SEGMENT = 30_000_000
_TRY_BITS = 16
_WORTH_A_NOTICE = 3000
_LOG = logging.getLogger("bbcore")


class Index:
    def __init__(
        self, folder: RunFolder, on_progress: Callable[[int, int], None] | None = None, *, checks_later: bool = False
    ) -> None:
        """`on_progress` gets the transcripts read and to be read. If it raises, what was read is kept.

        Looking at every transcript of a large run takes seconds. With `checks_later`, that is left to `check`.
        """
        self._folder, self._on_progress, self._checks_later = folder, on_progress, checks_later
        self.needs_check = False
        """An entry has been used whose transcript was not looked at."""
        self.missing: set[str] = set()
        """Those of the attempts asked about that have no transcript."""
        self._holders: dict[str, Segment | Unsaved] = {}
        self._segments: dict[Path, Segment | None] = {}
        """None for one that is damaged, or of no further use."""
        self._unsaved, self._can_save = Unsaved(), True
        self._current: dict[str, int] = {}
        """The attempts whose entries were found to be up to date, each with its try."""
        self._lock = threading.RLock()

    @property
    def places(self) -> tuple[Path, Path]:
        """In the run's folder, or if that cannot be written, in the user's cache."""
        path = self._folder.path
        return path / FOLDER, locations.data() / FOLDER / digest(str(path), self._folder.manifest.created)[:16]

    def counts(self, record: TryId) -> Counts:
        """For many, call `update` first."""
        holder = self._holders.get(record.attempt)
        if holder and self._current.get(record.attempt) == record.number:
            return holder.counts[record.attempt]
        return self._read(record).counts

    def find(self, records: Sequence[TryId], sought: Sequence[Sought]) -> set[str]:
        """The ids of those attempts whose transcripts have one of these."""
        with self._lock:
            for rebuilds in range(3):
                self.update(records)
                if (found := self._found_among(records, sought)) is not None:
                    return found
                self._can_save &= not rebuilds  # what was just written is damaged too
        raise UsageError(f"The index keeps being damaged. Run: bbtui triage index {self._folder.name} --rebuild")

    def update(self, records: Sequence[TryId]) -> None:
        """Read the transcripts that the index lacks, or that have changed."""
        with self._lock:
            self._load_segments()
            missing = len(self.missing)
            self._read_all(self._lacking(records))
            if len(self.missing) > missing and not self._on_progress:
                _LOG.warning(f"Note: attempts without a transcript, which cannot be searched: {len(self.missing):,}.")

    def check(self, give_up: threading.Event | None = None) -> bool:
        """Whether the entries in use are true to their transcripts. The next search reads those that are not."""
        with self._lock:
            in_use, self.needs_check = dict(self._current), False
        changed, root = [], f"{self._folder.path}/attempts"
        for attempt, number in in_use.items():
            if give_up and give_up.is_set():
                return False
            holder = self._holders.get(attempt)
            if holder and holder.stamps[attempt] != _stamp(f"{root}/{attempt}", number):
                changed.append(attempt)
        with self._lock:
            self._forget(changed)
        return not changed

    def remove(self) -> None:
        """Before it is first used."""
        for place in self.places:
            shutil.rmtree(place, ignore_errors=True)

    def _found_among(self, records: Sequence[TryId], sought: Sequence[Sought]) -> set[str] | None:
        """None if a segment turned out to be damaged."""
        held: dict[Segment | Unsaved, set[str]] = defaultdict(set)
        for record in records:
            held[self._holders[record.attempt]].add(record.attempt)
        found, is_sound = set[str](), True
        for holder, among in held.items():
            try:
                found.update(*(holder.find(one, among) for one in sought))
            except Damaged as damaged:
                self._drop(damaged.path)
                is_sound = False
        return found if is_sound else None

    def _lacking(self, records: Sequence[TryId]) -> list[tuple[TryId, int]]:
        """Each with its stamp, which is taken before the reading so that a change during it shows later."""
        current, lacking, root = self._current, [], f"{self._folder.path}/attempts"
        for record in [record for record in records if current.get(record.attempt) != record.number]:
            attempt, number = record.attempt, record.number
            holder = self._holders.get(attempt)
            if self._checks_later and holder and (stamp := holder.stamps[attempt]) % 2**_TRY_BITS == number:
                self.needs_check = True
            else:
                stamp = _stamp(f"{root}/{attempt}", number)
            if stamp == number:
                self.missing.add(attempt)
            elif self.missing:
                self.missing.discard(attempt)
            if holder and holder.stamps[attempt] == stamp:
                current[attempt] = number
            else:
                lacking.append((record, stamp))
        return lacking

    def _read(self, record: TryId) -> Contents:
        try:
            return contents_of(self._folder, record)
        except OSError as error:
            raise UsageError(f"Cannot search {error.filename}: {error.strerror}.") from error

    def _read_all(self, lacking: Sequence[tuple[TryId, int]]) -> None:
        if len(lacking) >= _WORTH_A_NOTICE and not self._on_progress:
            _LOG.warning(f"Indexing {len(lacking):,} transcripts. Later searches will not wait for this.")
        for done, (record, stamp) in enumerate(lacking):
            if self._on_progress:
                self._on_progress(done, len(lacking))
            (unsaved := self._unsaved).add(record.attempt, stamp, self._read(record))
            self._holders[record.attempt], self._current[record.attempt] = unsaved, record.number
            if len(unsaved.texts) >= _MOST_IN_A_SEGMENT or unsaved.characters >= _MOST_CHARACTERS_IN_A_SEGMENT:
                self._save()
        if len(self._unsaved.texts) >= FEWEST_IN_A_SEGMENT:
            self._save()
        if lacking:
            in_use = set(self._holders.values())
            for path in [path for path, segment in self._segments.items() if segment and segment not in in_use]:
                self._drop(path)

    def _save(self) -> None:
        """Where nothing can be written, the index stays in memory."""
        for place in self.places if self._can_save else ():
            with contextlib.suppress(OSError, Damaged):
                place.mkdir(parents=place != self.places[0], exist_ok=True)  # a removed run must not come back
                segment = Segment(write_segment(place, self._unsaved))
                own = [attempt for attempt in segment.stamps if self._holders.get(attempt) is self._unsaved]
                self._holders.update(dict.fromkeys(own, segment))
                self._segments[segment.path], self._unsaved = segment, Unsaved()
                return
        self._can_save = False

    def _load_segments(self) -> None:
        """Also those that another process has written since. The latest word on an attempt holds."""
        paths: set[Path] = set()
        for place in self.places:
            with contextlib.suppress(OSError):
                paths.update(place.glob(f"*{SUFFIX}"))
        for path in sorted(paths - self._segments.keys(), key=lambda path: path.name):
            try:
                segment = self._segments[path] = Segment(path)
            except Damaged:
                self._drop(path)
            else:
                self._forget(segment.stamps.keys() & self._current.keys())
                self._holders.update(dict.fromkeys(segment.stamps, segment))

    def _drop(self, path: Path) -> None:
        segment, self._segments[path] = self._segments.get(path), None
        if segment:
            self._forget([attempt for attempt in segment.stamps if self._holders.get(attempt) is segment])
        with contextlib.suppress(OSError):
            path.unlink()

    def _forget(self, attempts: Iterable[str]) -> None:
        for attempt in attempts:
            self._current.pop(attempt, None)
            self._holders.pop(attempt, None)


def _stamp(attempt: str, number: int) -> int:
    """The try's number, plus the sizes and times of its transcript and the earlier ones, whose report it may take."""
    stamp = number
    for one in range(1, number + 1):
        try:
            status = os.stat(f"{attempt}/try-{one}/transcript.jsonl")
        except OSError:
            continue
        stamp += (status.st_size << 96) + (status.st_mtime_ns << _TRY_BITS)
    return stamp
