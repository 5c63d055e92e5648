"""The index of a run's transcripts. It reads what it lacks when it is asked, so it is never behind the journal."""

import contextlib
import logging
import os
import shutil
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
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

Tries = Mapping[str, int]
"""The number of each attempt's try that counts."""


class Index:
    def __init__(
        self, folder: RunFolder, on_progress: Callable[[int, int], None] | None = None, *, checks_later: bool = False
    ) -> None:
        """`on_progress` gets the transcripts read and to be read. If it raises, what was read is kept.

        Looking at every transcript of a large run takes seconds. With `checks_later`, that is left to `check`.
        """
        self._folder, self._on_progress, self._checks_later = folder, on_progress, checks_later
        self.needs_check = False
        """Entries were taken on trust."""
        self.missing: set[str] = set()
        """The attempts that were found to have no transcript."""
        self._holders: dict[str, Segment | Unsaved] = {}
        self._segments: dict[Path, Segment | None] = {}
        """None for one that is damaged, or of no further use."""
        self._unsaved, self._can_save, self._written = Unsaved(), True, set[Path]()
        self._current: dict[str, int] = {}
        """The attempts whose entries were found to be up to date, each with its try."""
        self._lock = threading.RLock()

    @property
    def places(self) -> tuple[Path, Path]:
        """In the run's folder, or if that cannot be written, in the user's cache."""
        path = self._folder.path
        return path / FOLDER, locations.data() / FOLDER / digest(str(path), self._folder.manifest.created)[:16]

    def counts(self, record: TryId) -> Counts:
        holder = self._holders.get(record.attempt)
        if holder and self._current.get(record.attempt) == record.number:
            return holder.counts[record.attempt]
        return self._read(record.attempt, record.number).counts

    def all_counts(self, tries: Tries) -> dict[str, Counts]:
        with self._lock:
            self.update(tries)
            return {attempt: self._holders[attempt].counts[attempt] for attempt in tries}

    def find(self, tries: Tries, sought: Sequence[Sought]) -> set[str]:
        """The ids of those attempts whose transcripts have one of these."""
        with self._lock:
            while True:
                self.update(tries)
                if (found := self._found_among(tries, sought)) is not None:
                    return found

    def update(self, tries: Tries) -> None:
        """Read the transcripts that the index lacks, or that have changed."""
        with self._lock:
            self._load_segments()
            missing = len(self.missing)
            self._read_all(self._lacking(tries))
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

    def _found_among(self, tries: Tries, sought: Sequence[Sought]) -> set[str] | None:
        """None if a segment turned out to be damaged."""
        found = set[str]()
        for holder in set(map(self._holders.__getitem__, tries)):
            among = {one for one in holder.stamps if one in tries and self._holders[one] is holder}
            try:
                found.update(*(holder.find(one, among) for one in sought))
            except Damaged as damaged:
                self._can_save &= damaged.path not in self._written  # or a faulty disk would be tried for ever
                self._drop(damaged.path)
                return None
        return found

    def _lacking(self, tries: Tries) -> list[tuple[str, int, int]]:
        """Each with its try and its stamp, which is taken before the reading so that a change during it shows later."""
        current, lacking, root = self._current, [], f"{self._folder.path}/attempts"
        for attempt, number in () if tries.items() <= current.items() else tries.items():
            if current.get(attempt) == number:
                continue
            stamp, holder = _stamp(f"{root}/{attempt}", number), self._holders.get(attempt)
            if stamp == number:
                self.missing.add(attempt)
            elif self.missing:
                self.missing.discard(attempt)
            if holder and holder.stamps[attempt] == stamp:
                current[attempt] = number
            else:
                lacking.append((attempt, number, stamp))
        return lacking

    def _read(self, attempt: str, number: int) -> Contents:
        try:
            return contents_of(self._folder, attempt, number)
        except OSError as error:
            raise UsageError(f"Cannot search {error.filename}: {error.strerror}.") from error

    def _read_all(self, lacking: Sequence[tuple[str, int, int]]) -> None:
        if len(lacking) >= _WORTH_A_NOTICE and not self._on_progress:
            _LOG.warning(f"Indexing {len(lacking):,} transcripts. Later searches will not wait for this.")
        for done, (attempt, number, stamp) in enumerate(lacking):
            if self._on_progress:
                self._on_progress(done, len(lacking))
            (unsaved := self._unsaved).add(attempt, stamp, self._read(attempt, number))
            self._holders[attempt], self._current[attempt] = unsaved, number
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
                self._written.add(segment.path)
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
                if self._checks_later:
                    self._trust(segment)

    def _trust(self, segment: Segment) -> None:
        numbers = {attempt: stamp & (2**_TRY_BITS - 1) for attempt, stamp in segment.stamps.items()}
        self._current.update(numbers)
        self.missing.update(attempt for attempt, _ in numbers.items() & segment.stamps.items())
        self.needs_check = True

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
            self.missing.discard(attempt)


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
