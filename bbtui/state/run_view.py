"""What the screens of one run share: its attempts and its triage notes, kept up with the folder."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import nullcontext

from textual.screen import Screen

from bbcore import UsageError
from bbcore.api.facades.basics import lasting_objects
from bbcore.api.facades.health import Health, HealthMeter
from bbcore.api.facades.runs import Entry, Journal, Notes, Progress, RunFolder, State, TryRecord, lately
from bbcore.api.facades.triage import Index, Review, Sought, failures
from bbtui.state.searching import Searching
from bbtui.state.write_queue import WRITER

_RECENT_TRIES = 2000


class RunView:
    """`journal_version` and `notes_version` rise when the folder brings news, so that a screen knows to draw again."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder
        self._progress = Progress(folder)
        self.state: State | None = None
        self.attempts = self.journal.attempts.values()
        self.outcomes: Counter[str | None] = Counter()
        self.failures = self.lost_retries = 0
        self.recent: deque[TryRecord] = deque(maxlen=_RECENT_TRIES)
        self.searching = Searching(folder)
        self.sought: Sequence[Sought] = ()
        """What the results' filter looks for in transcripts."""
        self.review = Review(folder, [], self.searching.index)
        self.health: Health | None = None
        self._meter = HealthMeter(folder)
        self.journal_version = self.notes_version = 0
        self.last_label = ""
        self.attempt_screen: Screen[int] | None = None
        self._notes = Notes(folder.path)
        self._notes_stamp: tuple[int, ...] | None = ()
        self._done_here: list[Sequence[Entry]] = []
        self._saves: list[Future[None]] = []
        self._one_reader = asyncio.Lock()

    @property
    def journal(self) -> Journal:
        return self._progress.journal

    @property
    def is_live(self) -> bool:
        return self.state is not None and self.state.status in ("running", "paused")

    async def refresh(self) -> None:
        """Files are read in a thread, since a journal can be large and a shared disk slow.

        Raises `UsageError`, once, if a note could not be saved or the notes cannot be read.
        """
        async with self._one_reader:
            # Shielded, since a screen that closes meanwhile must not lose the lines that were just read.
            await asyncio.shield(self._load_journal())
            await asyncio.shield(self._load_scans())
            await self._load_notes()

    async def measure(self) -> None:
        """Bring `health` up to date. It is apart from `refresh`, so that opening a large run does not wait for it."""
        async with self._one_reader:
            if state := self.state:
                self.health = await asyncio.to_thread(self._meter.read, self.journal, state, time.time())

    def forget(self) -> None:
        """What was read is hidden from the garbage collector, so a closed screen would keep it for good."""
        self._progress = Progress(self.folder)
        self.attempts = self.journal.attempts.values()
        self._meter = HealthMeter(self.folder)
        self.searching.close()
        self.searching, self.review.index = Searching(self.folder), Index(self.folder)
        screen, self.attempt_screen = self.attempt_screen, None
        if screen and screen.is_attached and screen not in screen.app.screen_stack:
            screen.app.uninstall_screen(screen)
            screen.remove()

    def add(self, entries: Sequence[Entry]) -> None:
        """They show at once, are saved in the background, and are undone together."""
        self._done_here.append(entries)
        for entry in entries:
            self.review.take(entry)
            self._save(self._notes.add, entry)

    def undo(self) -> Sequence[Entry]:
        """Only what this console did, so that two consoles of one user keep out of each other's way."""
        entries = self._done_here.pop() if self._done_here else []
        gone = {entry.id for entry in entries}
        self.review = self.review.with_entries(entry for entry in self.review.entries if entry.id not in gone)
        for entry in entries:
            self._save(self._notes.remove, entry)
        return entries

    def _save(self, change: Callable[[Entry], None], entry: Entry) -> None:
        self._saves.append(WRITER.submit(change, entry))

    async def _load_journal(self) -> None:
        self.state, recent = await asyncio.to_thread(self._read_journal)
        if recent is not None:
            self.recent.extend(recent)
            self.journal_version += 1

    def _read_journal(self) -> tuple[State, list[TryRecord] | None]:
        """The state, and the recent ones of the new records. None if no record is new."""
        with lasting_objects() if self.state is None else nullcontext():
            records = self._progress.refresh()
        if self.state:
            _ = self.attempts.all_ids.places  # built after the first paint, so that no key has to
        if records:
            self.attempts = self.journal.attempts.values()
            self.lost_retries = len(self.journal.lost_retries)
            self.outcomes = Counter(self.attempts.column("outcome").counts())
            self.failures = int(failures(self.attempts).sum())
        return self._progress.state, lately(records, time.time(), _RECENT_TRIES) if records else None

    async def _load_scans(self) -> None:
        if await asyncio.to_thread(self.review.scans.refresh):
            self.notes_version += 1

    async def _load_notes(self) -> None:
        if not all(save.done() for save in self._saves):
            return
        saves, self._saves = self._saves, []
        if error := next(filter(None, map(Future.exception, saves)), None):
            self._notes_stamp = None  # so that what was not saved goes from the screen too
            raise UsageError(str(error))
        if (stamp := self._notes.stamp()) == self._notes_stamp:
            return
        self._notes_stamp = stamp
        review = await asyncio.to_thread(lambda: self.review.with_entries(self._notes.read()))
        if self._saves:
            self._notes_stamp = None  # a key was pressed meanwhile, and that is not in what was read
        elif [entry.id for entry in review.entries] != [entry.id for entry in self.review.entries]:
            self.review = review
            self.notes_version += 1
