"""What a run's triage notes come to: each attempt's label, notes and overrides, and its reviewed score."""

from collections.abc import Iterable

from bbcore.base.lazy_numpy import np
from bbcore.checks.verdict import CheckResult, Mark
from bbcore.scoring.checking import totals
from bbcore.store.attempts import Attempts
from bbcore.store.columns import Column, Places
from bbcore.store.folder import RunFolder
from bbcore.store.formats import TryRecord
from bbcore.store.notes import Entry, Notes
from bbcore.store.scans import Scans
from bbcore.triage.search.index import Index


class Review:
    """An override is about one try's answer; the rest outlasts a retry. With no `entries`, the run's own are read."""

    def __init__(self, folder: RunFolder, entries: Iterable[Entry] | None = None, index: Index | None = None) -> None:
        self._folder = folder
        self.index = index or Index(folder)
        """Of the transcripts. It reads nothing until it is asked."""
        self.scans = Scans(folder.path)
        """What models said. With `entries`, it is read at its first `refresh`."""
        if entries is None:
            self.scans.refresh()
        self.entries: list[Entry] = []
        self.labels: dict[str, Entry] = {}
        self.notes: dict[str, list[Entry]] = {}
        self.overrides: dict[tuple[str, int], dict[str, Entry]] = {}
        """By attempt and try, and then by check."""
        self._marks: dict[tuple[str, int, int], tuple[Mark, ...]] = {}
        self._labels_by_id: tuple[object, int, Column[str]] = None, 0, Column.of([])
        """For which ids, after how many entries, and each id's label."""
        for entry in Notes(folder.path).read() if entries is None else entries:
            self.take(entry)

    def with_entries(self, entries: Iterable[Entry]) -> "Review":
        review = Review(self._folder, entries, self.index)
        review.scans = self.scans
        return review

    def take(self, entry: Entry) -> None:
        if entry.kind == "label" and entry.text:
            self.labels.update(dict.fromkeys(entry.tries, entry))
        else:
            for attempt, number in entry.tries.items():
                self._take_for(attempt, number, entry)
        self.entries.append(entry)  # last, since another thread takes the entries listed to be in force

    def _take_for(self, attempt: str, number: int, entry: Entry) -> None:
        if entry.kind == "label":
            self.labels.pop(attempt, None)
        elif entry.kind == "note":
            self.notes.setdefault(attempt, []).append(entry)
        else:
            latest = self.overrides.pop((attempt, number), {}) | {entry.check or "": entry}
            if standing := {check: one for check, one in latest.items() if one.score is not None}:
                self.overrides[attempt, number] = standing

    def labels_of(self, attempts: Attempts) -> Column[str]:
        """Only the entries since the last call are gone through, as a large run can have a label on most attempts."""
        ids, (known, taken, labels) = attempts.all_ids, self._labels_by_id
        if known is not ids.values:
            taken, labels = 0, Column([""], np.zeros(len(ids.values), np.uint8))
        new = self.entries[taken:]
        names = list({name for entry in new if entry.kind == "label" for name in entry.tries if name in ids.places})
        labels = labels.with_items(np.array([ids.places[name] for name in names]), [*map(self.label, names)])
        self._labels_by_id = ids.values, taken + len(new), labels
        return labels.take(attempts.column("attempt").codes)

    def label(self, attempt: str) -> str:
        return entry.text if (entry := self.labels.get(attempt)) else ""

    def label_of_try(self, record: TryRecord) -> str:
        """The label, unless it was given to another try, whose cause may have been another."""
        entry = self.labels.get(record.attempt)
        return entry.text if entry and entry.tries[record.attempt] == record.number else ""

    def overrides_of(self, record: TryRecord) -> dict[str, Entry]:
        return self.overrides.get((record.attempt, record.number), {})

    def earlier_overrides(self, record: TryRecord) -> list[Entry]:
        """Those made on the answers of earlier tries, which count no more."""
        tries = ((record.attempt, number) for number in range(1, record.number))
        return [entry for earlier in tries for entry in self.overrides.get(earlier, {}).values()]

    def history(self, attempt: str) -> list[Entry]:
        return [entry for entry in self.entries if attempt in entry.tries]

    def score(self, record: TryRecord) -> float | None:
        """The score with the overrides in place of the machine's marks. None if there is no override."""
        return totals(marks).score if (marks := self._overridden(record)) else None

    def reviewed(self, attempts: Attempts) -> Attempts:
        """With the reviewed scores and marks, for working out a reviewed mean. The very same if none has any."""
        records = {place: attempts[place].record for place in self.perhaps_overridden(attempts).tolist()}
        return attempts.with_records(
            {
                place: record.model_copy(update=totals(new)._asdict() | {"checks": new})
                for place, record in records.items()
                if (new := self._overridden(record))
            }
        )

    def perhaps_overridden(self, attempts: Attempts) -> Places:
        """The places of those with an override on any try."""
        return attempts.among([attempt for attempt, _ in list(self.overrides)]).nonzero()[0]

    def checks(self, record: TryRecord) -> list[CheckResult]:
        """As the machine made them."""
        result = self._folder.try_folder(record.attempt, record.number).result()
        return result.checks if result else []

    def marks(self, record: TryRecord) -> tuple[Mark, ...]:
        """An old run has them in its tries' folders only, and those are read once."""
        if record.checks:
            return record.checks
        if (key := (record.attempt, record.number, record.recheck)) not in self._marks:
            self._marks[key] = self._folder.marks(record)
        return self._marks[key]

    def _overridden(self, record: TryRecord) -> tuple[Mark, ...] | None:
        overrides = self.overrides_of(record)
        marks = self.marks(record) if overrides and record.outcome != "error" else ()
        if not overrides or not any(mark.id in overrides for mark in marks):
            return None
        return tuple(mark._replace(score=overrides[mark.id].score) if mark.id in overrides else mark for mark in marks)
