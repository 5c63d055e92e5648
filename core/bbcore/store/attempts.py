"""The attempts that have ended. Code that goes through all of a large run's reads their columns."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from bbcore.base.lazy_numpy import np
from bbcore.checks.verdict import Mark
from bbcore.models.client import Role, Usage
from bbcore.store.columns import Column, Mask, Numbers, Places, zipped
from bbcore.store.formats import TryRecord
from bbcore.store.tries import AMOUNTS, ROLES, Rows, Tries, usage_array, usage_from


@dataclass(frozen=True, slots=True)
class Attempt:
    record: TryRecord
    """The try that counts."""
    usage: dict[Role, Usage]
    """Summed over all its tries."""
    retried: bool = False
    """It replaced an earlier try that had a score."""


class TryId(Protocol):
    """A `TryRecord` is one."""

    @property
    def attempt(self) -> str: ...
    @property
    def number(self) -> int: ...


class _TryId(NamedTuple):
    attempt: str
    number: int


@dataclass(frozen=True, eq=False)
class AttemptTable:
    """Each array has an entry for each attempt."""

    tries: Tries
    counted: Places
    """The row of the try that counts, or -1 if none has ended."""
    usage: Numbers
    retried: Mask
    built: dict[int, Attempt] = field(default_factory=dict)

    def attempt(self, index: int) -> Attempt:
        if index not in self.built:
            record = self.tries[self.counted.item(index)]
            usage = record.usage if self.usage is self.tries.usage else usage_from(self.usage[:, :, index])
            self.built[index] = Attempt(record, usage, self.retried.item(index))
        return self.built[index]


class Attempts(Rows[Attempt]):
    """Some of a table's, in some order."""

    def __init__(self, table: AttemptTable, indices: Places) -> None:
        self._table, self._indices = table, indices

    @staticmethod
    def of(attempts: Iterable[Attempt]) -> "Attempts":
        if isinstance(attempts, Attempts):
            return attempts
        given = list(attempts)
        tries, indices = Tries().extended([one.record for one in given]), np.arange(len(given))
        retried = np.array([one.retried for one in given], bool)
        return Attempts(AttemptTable(tries, indices, usage_array([one.usage for one in given]), retried), indices)

    @staticmethod
    def joined(parts: Sequence["Attempts"]) -> "Attempts":
        if len({part._table for part in parts}) != 1:
            return Attempts.of(attempt for part in parts for attempt in part)
        return Attempts(parts[0]._table, np.concatenate([part._indices for part in parts]))

    def __len__(self) -> int:
        return len(self._indices)

    def _item(self, place: int) -> Attempt:
        return self._table.attempt(self._indices.item(place))

    @cached_property
    def _rows(self) -> Places:
        return self._table.counted.take(self._indices)

    def column(self, name: str) -> Column[Any]:
        """A field of their records."""
        return self._table.tries.columns[name].take(self._rows)

    def columns(self, *names: str) -> Column[tuple[Any, ...]]:
        return zipped(*map(self.column, names))

    def numbers(self, name: str) -> Numbers:
        """With NaN for None."""
        return self._table.tries.columns[name].numbers.take(self._rows)

    def try_ids(self) -> list[TryId]:
        return list(map(_TryId, self.column("attempt").tolist(), self.column("number").tolist()))

    def try_numbers(self) -> dict[str, int]:
        """By attempt. It is several times quicker than `try_ids`."""
        return dict(zip(self.column("attempt").tolist(), self.column("number").tolist(), strict=True))

    def having(self, name: str, value: object) -> Mask:
        column = self.column(name)
        return np.array([found == value for found in column.values], bool).take(column.codes)

    def marks(self, read: Callable[[TryRecord], tuple[Mark, ...]]) -> Column[tuple[Mark, ...]]:
        """`read` is for the records of the first release, which have none."""
        column = self.column("checks")
        without = np.flatnonzero(~column.test(bool))
        return column.with_items(without, [read(attempt.record) for attempt in self.take(without)])

    def spent(self, amount: str, role: Role) -> Numbers:
        """A field of `Usage`, over all tries. It is 0 without the role, and NaN for an unknown cost."""
        return np.asarray(self._table.usage[ROLES.index(role), AMOUNTS.index(amount)].take(self._indices))

    def spent_by_all(self, amount: str) -> Numbers:
        return sum((self.spent(amount, role) for role in ROLES), np.zeros(len(self)))

    def cost_with_one_scoring(self) -> Numbers:
        """The target's over all tries, and the other roles' for the scoring that counts. NaN if unknown."""
        tries = self._table.tries
        scorings = zipped(*(tries.columns[name] for name in ("attempt", "number", "recheck"))).codes.astype(np.intp)
        of_helpers = np.delete(tries.usage[:, AMOUNTS.index("cost")], ROLES.index("target"), axis=0).sum(axis=0)
        return self.spent("cost", "target") + np.bincount(scorings, of_helpers).take(scorings.take(self._rows))

    def tokens(self) -> Numbers:
        """What `known_tokens` gives for each."""
        of_target = self.spent("input", "target") + self.spent("output", "target")
        is_unknown = np.isnan(self.spent("cost", "target")) & (of_target == 0)
        return np.where(is_unknown, np.nan, self.spent_by_all("input") + self.spent_by_all("output"))

    @property
    def retried(self) -> Mask:
        return self._table.retried.take(self._indices)

    def take(self, places: Places) -> "Attempts":
        return Attempts(self._table, self._indices.take(places))

    def where(self, kept: Mask) -> "Attempts":
        return self.take(np.flatnonzero(kept))

    @property
    def all_ids(self) -> Column[str]:
        """The whole table's. `column("attempt")` has the same values, and so the same codes."""
        return self._table.tries.columns["attempt"]

    def among(self, ids: Iterable[str]) -> Mask:
        """Whether each has one of these ids."""
        column = self.all_ids
        is_named = np.zeros(len(column.values), bool)
        is_named[[code for name in ids if (code := column.places.get(name)) is not None]] = True
        return is_named.take(column.codes.take(self._rows))

    def with_records(self, records: Mapping[int, TryRecord]) -> "Attempts":
        """With other records at these places."""
        if not records:
            return self
        table, counted = self._table, self._table.counted.copy()
        counted[self._indices[list(records)]] = len(table.tries) + np.arange(len(records))
        tries = table.tries.extended(list(records.values()))
        return Attempts(replace(table, tries=tries, counted=counted, built={}), self._indices)


class AttemptsById(Mapping[str, Attempt]):
    """For a table whose attempts are in the order of their ids' codes."""

    def __init__(self, table: AttemptTable, ended: Places) -> None:
        self._table, self._ended = table, Attempts(table, ended)

    def __getitem__(self, name: str) -> Attempt:
        if self._table.counted.item(index := self._table.tries.columns["attempt"].places[name]) < 0:
            raise KeyError(name)
        return self._table.attempt(index)

    def __iter__(self) -> Iterator[str]:
        return iter(self._ended.column("attempt").tolist())

    def __len__(self) -> int:
        return len(self._ended)

    def values(self) -> Attempts:  # type: ignore[override]
        return self._ended
