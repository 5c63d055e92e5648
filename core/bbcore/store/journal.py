"""Reading the journal into one entry for each attempt."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from pydantic import ValidationError

from bbcore.base.garbage import collection_paused
from bbcore.base.lazy_numpy import np
from bbcore.models.client import Role, Usage, add_by_role
from bbcore.store.attempts import Attempt as Attempt
from bbcore.store.attempts import AttemptsById, AttemptTable
from bbcore.store.columns import Numbers, zipped
from bbcore.store.formats import Activity, State, TryRecord
from bbcore.store.lines import LineReader, size_of
from bbcore.store.summary import Summary, read_summary, write_summary
from bbcore.store.tries import Tries

_SUMMARY_FROM = 1000
"""A reader that had to parse so many lines at its start writes a summary for the next."""
_LINE_BYTES = 1000
_BATCH = 4096
_Try = tuple[int, int, str | None]
"""A record's number, recheck and outcome."""


def read_records(reader: LineReader, unreadable: list[int] | None = None) -> Iterator[TryRecord]:
    """The numbers of the lines that hold no record are added to `unreadable`."""
    for line in reader.new_lines():
        try:
            record = TryRecord.model_validate_json(line)
        except ValidationError:
            if unreadable is not None and line.strip():
                unreadable.append(reader.lines_read)
            continue
        yield record


def replaces(new: TryRecord, number: int, recheck: int, outcome: str | None) -> bool:
    """Whether `new` counts in place of this try. The latest with a score counts, or else the latest error.

    It goes by the numbers, since a restored line can come after a later one.
    """
    return _replaces((new.number, new.recheck, new.outcome), (number, recheck, outcome))


def _replaces(new: _Try, old: _Try) -> bool:
    return new[1] >= old[1] if new[0] == old[0] else (new[2] != "error", new[0]) > (old[2] != "error", old[0])


class Journal:
    def __init__(self, path: Path) -> None:
        self._path, self._reader = path, LineReader(path)
        self._restored: set[tuple[str, int, int, bool]] = set()
        self._index = _Index()
        self.attempts = self._index.attempts()
        """The attempts that have ended, by id."""
        self.usage: dict[Role, Usage] = {}
        self.unreadable: list[int] = []
        """The numbers of the lines that hold no record."""

    def refresh(self) -> Tries:
        """Take in the lines that are new, and give them."""
        tries, is_first = self.tries, not self._reader.offset and not self._restored
        if is_first and (summary := read_summary(self._path)):
            tries, self._reader.position, self.unreadable = summary
        known = len(tries)
        tries = self._with(tries, read_records(self._reader, self.unreadable))
        if is_first and len(tries) - known >= _SUMMARY_FROM:
            write_summary(self._path, Summary(tries, self._reader.position, self.unreadable))
        return self._take(tries)

    def restore(self, records: Iterable[TryRecord]) -> Tries:
        """Take in records that the file has lost, and give those that are new. Each counts once if it comes back."""
        new = self._take(self._with(self.tries, records))
        self._restored.update(map(_identity, new))
        return new

    @property
    def tries(self) -> Tries:
        """Every record, in the order in which they were taken in."""
        return self._index.tries

    @property
    def offset(self) -> int:
        """How many bytes have been taken in."""
        return self._reader.offset

    @property
    def lines_read(self) -> int:
        return self._reader.lines_read

    @property
    def errors(self) -> list[TryRecord]:
        attempts = self.attempts.values()
        return [one.record for one in attempts.where(attempts.having("outcome", "error"))]

    @property
    def lost_retries(self) -> dict[str, TryRecord]:
        """By attempt, each latest try that ended in an error or was cut off, where an earlier score stands."""
        index = self._index
        numbers, outcomes = index.tries.columns["number"].numbers, index.tries.columns["outcome"]
        is_behind = (index.counted >= 0) & (numbers[index.counted] < numbers[index.highest])
        has_score = outcomes.take(index.counted[is_behind]).test(lambda one: one != "error")
        lost = map(index.tries.__getitem__, np.sort(index.highest[is_behind][has_score]).tolist())
        return {record.attempt: record for record in lost}

    def last_try(self, attempt: str) -> TryRecord | None:
        """Its last try on record, even if that was interrupted."""
        index = self._index
        code = index.tries.columns["attempt"].places.get(attempt)
        return None if code is None else index.tries[index.last.item(code)]

    def in_flight(self, state: State) -> list[Activity]:
        """The state may be a moment older than the journal, so tries that are on record by now are left out."""
        return [
            one
            for one in state.in_flight
            if not (last := self.last_try(one.attempt)) or (last.number, last.recheck) < (one.number, one.recheck)
        ]

    def usage_so_far(self, state: State) -> dict[Role, Usage]:
        """What the run has spent, with the tries in flight."""
        return add_by_role([self.usage, *(activity.usage for activity in self.in_flight(state))])

    def _with(self, tries: Tries, found: Iterable[TryRecord]) -> Tries:
        records = (one for one in found if not self._restored or _identity(one) not in self._restored)
        while batch := list(islice(records, _BATCH)):
            tries = tries.extended(batch)
        return tries

    def _take(self, tries: Tries) -> Tries:
        if new := tries.since(len(self.tries)):
            self._index = self._index.extended(tries)
            self.attempts, self.usage = self._index.attempts(), add_by_role([self.usage, new.total_usage()])
        return new


def summarise(path: Path) -> None:
    """Spare the next reader of a large journal the parsing."""
    if size_of(path) > _SUMMARY_FROM * _LINE_BYTES:
        with collection_paused():
            Journal(path).refresh()


class _Index:
    """For each attempt, in the order of their first records, the rows of its tries that matter. -1 is none."""

    def __init__(self) -> None:
        self.tries = Tries()
        self.last = self.highest = self.counted = self.first_ended = np.zeros(0, np.intp)
        self.retried = np.zeros(0, bool)

    def extended(self, tries: Tries) -> "_Index":
        """A new one, so that another thread can go on reading this. Most records are their attempt's only one."""
        rows = np.arange(len(self.tries), len(tries))
        codes = tries.columns["attempt"].codes[rows].astype(np.intp)
        is_first = codes > np.maximum.accumulate(np.concatenate([[len(self.last) - 1], codes[:-1]]))
        first = rows[is_first]
        ended = np.where(tries.columns["outcome"].take(first).test(bool), first, -1)
        new = _Index()
        retried = tries.columns["retried"].take(first).test(bool)
        new.tries, new.retried = tries, np.concatenate([self.retried, retried])
        new.last, new.highest = np.concatenate([self.last, first]), np.concatenate([self.highest, first])
        new.counted, new.first_ended = np.concatenate([self.counted, ended]), np.concatenate([self.first_ended, ended])
        if not is_first.all():
            new._add_later(zip(codes[~is_first].tolist(), rows[~is_first].tolist(), strict=True))
        return new

    def _add_later(self, records: Iterable[tuple[int, int]]) -> None:
        try_at = zipped(*(self.tries.columns[name] for name in ("number", "recheck", "outcome"))).at
        for code, row in records:
            new, self.last[code] = try_at(row), row
            if new[0] >= try_at(self.highest.item(code))[0]:
                self.highest[code] = row
            if new[2] and (before := self.counted.item(code)) < 0:
                self.counted[code] = self.first_ended[code] = row
            elif new[2]:
                if _replaces(new, old := try_at(before)):
                    self.counted[code] = row
                if new[0] != old[0] and "error" not in (new[2], old[2]):
                    self.retried[code] = True

    def attempts(self) -> AttemptsById:
        """In the order in which they first ended."""
        ended = np.argsort(self.first_ended, kind="stable")[np.count_nonzero(self.first_ended < 0) :]
        return AttemptsById(AttemptTable(self.tries, self.counted, self._usage(), self.retried), ended)

    def _usage(self) -> Numbers:
        usage, codes = self.tries.usage, self.tries.columns["attempt"].codes.astype(np.intp)
        if len(self.last) == len(self.tries):
            return usage
        return np.array([[np.bincount(codes, amount) for amount in of_role] for of_role in usage], float)


def _identity(record: TryRecord) -> tuple[str, int, int, bool]:
    return record.attempt, record.number, record.recheck, record.outcome is not None
