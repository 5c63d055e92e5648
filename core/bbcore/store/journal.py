"""Reading the journal into one entry for each attempt."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from bbcore.models.client import Role, Usage, add_by_role
from bbcore.store.formats import Activity, State, TryRecord
from bbcore.store.lines import LineReader


@dataclass(frozen=True, slots=True)
class Attempt:
    record: TryRecord
    """The try that counts."""
    usage: dict[Role, Usage]
    """Summed over all its tries."""
    retried: bool = False
    """It replaced an earlier try that had a score."""


def read_records(reader: LineReader, unreadable: list[int] | None = None) -> Iterator[TryRecord]:
    """The numbers of the lines that hold no record are added to `unreadable`."""
    for line in reader.new_lines():
        try:
            record = TryRecord.model_validate_json(line)
        except ValidationError:
            if unreadable is not None and line.strip():
                unreadable.append(reader.lines_read)
            continue
        # pydantic gives each record a set of the keys that it came with, which is half of a large journal's memory.
        record.model_fields_set.clear()
        yield record


def replaces(new: TryRecord, number: int, recheck: int, outcome: str | None) -> bool:
    """Whether `new` counts in place of this try. The latest with a score counts, or else the latest error.

    It goes by the numbers, since a restored line can come after a later one.
    """
    if new.number == number:
        return new.recheck >= recheck
    return (new.outcome != "error", new.number) > (outcome != "error", number)


class Journal:
    def __init__(self, path: Path) -> None:
        self._reader = LineReader(path)
        self._spent: dict[str, dict[Role, Usage]] = {}
        """Only for attempts with more than one record."""
        self._restored: set[tuple[str, int, int, bool]] = set()
        self.attempts: dict[str, Attempt] = {}
        """The attempts that have ended, by id."""
        self.last_try: dict[str, TryRecord] = {}
        """Each attempt's last try on record, interrupted ones included."""
        self.usage: dict[Role, Usage] = {}
        self.unreadable: list[int] = []
        """The numbers of the lines that hold no record."""
        self._highest_try: dict[str, TryRecord] = {}
        """Only for attempts that were tried again."""

    def refresh(self) -> list[TryRecord]:
        """Take in the lines that are new, and give them."""
        return self._take(read_records(self._reader, self.unreadable))

    def restore(self, records: Iterable[TryRecord]) -> list[TryRecord]:
        """Take in records that the file has lost, and give those that are new. Each counts once if it comes back."""
        new = self._take(records)
        self._restored.update(map(_identity, new))
        return new

    @property
    def offset(self) -> int:
        """How many bytes have been taken in."""
        return self._reader.offset

    @property
    def lines_read(self) -> int:
        return self._reader.lines_read

    @property
    def errors(self) -> list[TryRecord]:
        return [attempt.record for attempt in self.attempts.values() if attempt.record.outcome == "error"]

    @property
    def lost_retries(self) -> dict[str, TryRecord]:
        """By attempt, each latest try that ended in an error or was cut off, where an earlier score stands."""
        return {
            name: last
            for name, last in self._highest_try.items()
            if (one := self.attempts.get(name)) and one.record.outcome != "error" and one.record.number < last.number
        }

    def in_flight(self, state: State) -> list[Activity]:
        """The state may be a moment older than the journal, so tries that are on record by now are left out."""
        return [
            one
            for one in state.in_flight
            if not (last := self.last_try.get(one.attempt)) or (last.number, last.recheck) < (one.number, one.recheck)
        ]

    def usage_so_far(self, state: State) -> dict[Role, Usage]:
        """What the run has spent, with the tries in flight."""
        return add_by_role([self.usage, *(activity.usage for activity in self.in_flight(state))])

    def _take(self, found: Iterable[TryRecord]) -> list[TryRecord]:
        records = [one for one in found if _identity(one) not in self._restored] if self._restored else list(found)
        for record in records:
            self._add(record)
        self.usage = add_by_role([self.usage, *(record.usage for record in records)])
        return records

    def _add(self, record: TryRecord) -> None:
        name, spent = record.attempt, record.usage
        if last := self.last_try.get(name):
            spent = self._spent[name] = add_by_role([self._spent.get(name, last.usage), spent])
        self.last_try[name] = record
        if record.number > 1 and record.number >= self._highest_try.get(name, record).number:
            self._highest_try[name] = record
        if not (before := self.attempts.get(name)):
            if record.outcome:
                self.attempts[name] = Attempt(record, spent)
            return
        old = before.record
        counts = record if record.outcome and replaces(record, old.number, old.recheck, old.outcome) else old
        two_scores = record.number != old.number and {record.outcome, old.outcome} <= {"scored", "failed"}
        self.attempts[name] = Attempt(counts, spent, before.retried or two_scores)


def _identity(record: TryRecord) -> tuple[str, int, int, bool]:
    return record.attempt, record.number, record.recheck, record.outcome is not None
