"""`Run.triage`: labels, notes and overrides from Python."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from bbcore.base.errors import UsageError, unknown
from bbcore.base.files import user_path
from bbcore.store.attempts import Attempt, Attempts, TryId
from bbcore.store.folder import RunFolder
from bbcore.store.formats import TryRecord
from bbcore.store.notes import Notes, current_author
from bbcore.triage import entries, exporting, filters, suggestions
from bbcore.triage.groups import group_attempts
from bbcore.triage.review import Review
from bbcore.triage.search.index import Index


class Triage:
    """An attempt is named by its id or the start of it. `where` is a filter, such as `cause:trap score<50`."""

    def __init__(self, folder: RunFolder, without_keys: Callable[[RunFolder, Any], Any]) -> None:
        self._folder, self._without_keys = folder, without_keys
        self._notes = Notes(folder.path)

    def label(self, label: str, *attempts: str, where: str | None = None) -> int:
        """Label these attempts, or all that pass the filter, and give their number. An empty label removes theirs."""
        if not attempts and where is None:
            raise UsageError("Name the attempts to label, or give a filter.")
        found = self._select(where or "", Review(self._folder))
        records: Sequence[TryId] = [self._one(found, name) for name in attempts] or found.try_ids()
        if not records:
            raise UsageError("No attempt passes the filter, so nothing was labelled.")
        self._notes.add(entry := entries.label_entry(records, label))
        return len(entry.tries)

    def note(self, attempt: str, text: str, check: str | None = None) -> None:
        self._notes.add(entries.note_entry(self._folder, self._record(attempt), text, check))

    def override(self, attempt: str, check: str, score: float | None, reason: str) -> float | None:
        """Give a check another score, from 0 to 1, or with None its own again. Gives the attempt's reviewed score."""
        record = self._record(attempt)
        self._notes.add(entries.override_entry(self._folder, record, check, score, reason))
        return Review(self._folder).score(record)

    def undo(self) -> dict[str, Any]:
        """Take back your last label, note or override, and give it."""
        author = current_author()
        mine = [entry for entry in self._notes.read() if entry.author == author]
        if not mine:
            raise UsageError(f"{author} has no label, note or override in run {self._folder.name!r}.")
        self._notes.remove(mine[-1])
        return mine[-1].model_dump()

    def groups(self, by: str, where: str = "") -> list[dict[str, Any]]:
        """A row for each task, cause or the like, on each track, the worst first."""
        review = Review(self._folder)
        return [group.as_row() for group in group_attempts(self._select(where, review), by, review)]

    def labels(self, where: str = "") -> list[dict[str, Any]]:
        """A row for each attempt that has a label, a note or an override."""
        review = Review(self._folder)
        return list(self._without_keys(self._folder, exporting.label_rows(self._select(where, review), review)))

    def export(self, path: str | Path, where: str = "") -> int:
        """Write those rows to a `.csv` or `.json` file, and give their number."""
        exporting.write_rows(rows := self.labels(where), user_path(path))
        return len(rows)

    def scans(self, where: str = "") -> list[dict[str, Any]]:
        """A row for each model's latest cause, or answer to each question, about the try that counts."""
        review = Review(self._folder)
        records = (attempt.record for attempt in self._select(where, review))
        return [suggestions.as_row(result, record) for record in records for result in review.scans.about(record)]

    def agreement(self, where: str = "") -> dict[str, int]:
        """How many causes were `suggested`, and of those how many were `labelled`, `agreed` with, and `accepted`."""
        review = Review(self._folder)
        return suggestions.agreement((one.record for one in self._select(where, review)), review)._asdict()

    def accept(self, *attempts: str, where: str | None = None) -> int:
        """Label with the suggested causes, and give the number. A filter skips the unverified and the labelled."""
        if not attempts and where is None:
            raise UsageError("Name the attempts whose suggestions to accept, or give a filter.")
        review = Review(self._folder)
        found = self._select(where or "", review)
        records = [self._one(found, name) for name in attempts] or [attempt.record for attempt in found]
        if not (labels := suggestions.accepting(records, review, one_by_one=bool(attempts))):
            raise UsageError(f"There is no suggestion to accept. `bbtui triage scans {self._folder.name}` lists them.")
        for entry in labels:
            self._notes.add(entry)
        return sum(len(entry.tries) for entry in labels)

    def index(self, *, rebuild: bool = False, on_progress: Callable[[int, int], None] | None = None) -> dict[str, int]:
        """Index the transcripts now, and not at the first search. Gives the `attempts`, and how many are `missing`."""
        index = Index(self._folder, on_progress)
        if rebuild:
            index.remove()
        index.update(records := self._folder.journal().attempts.values().try_numbers())
        return {"attempts": len(records), "missing": len(index.missing)}

    def _select(self, where: str, review: Review) -> Attempts:
        return filters.arrange(self._folder.journal().attempts.values(), where, None, review)

    def _record(self, name: str) -> TryRecord:
        return self._one(self._folder.journal().attempts.values(), name)

    def _one(self, attempts: Iterable[Attempt], name: str) -> TryRecord:
        found = with_id(Attempts.of(attempts), name, self._folder.name)
        if len(found) > 1:
            raise UsageError(f"{name!r} fits {len(found)} attempts. Give one's id, or more of it.")
        return found[0].record


def with_id(attempts: Attempts, start: str, run: str) -> Attempts:
    """The attempts whose id has this start, or else those at the instance of this name."""
    ids = attempts.column("attempt")
    found = attempts.where(ids.test(lambda name: name.startswith(start)))
    found = found or attempts.where(attempts.column("instance").test(lambda name: name == start))
    if not found:
        raise unknown("attempt", start, ids.tolist(), f"`bbtui show {run}` lists them.")
    return found
