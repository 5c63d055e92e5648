"""A journal's records as columns. Each field of `TryRecord` and of `Usage` has one, without being listed here."""

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter, itemgetter
from typing import Any, TypeVar, get_args, overload

from bbcore.base.lazy_numpy import np
from bbcore.models.client import Role, Usage
from bbcore.store.columns import Column, Numbers
from bbcore.store.formats import TryRecord

T = TypeVar("T")
FIELDS = tuple(name for name in TryRecord.model_fields if name != "usage")
ROLES: tuple[Role, ...] = get_args(Role)
AMOUNTS = ("records", *(field.name for field in dataclasses.fields(Usage)))
"""What is kept of a role's usage, after the number of records that have the role."""
_IN_ORDER = dict.fromkeys(TryRecord.model_fields)
_NO_EXTRAS = {"__pydantic_extra__": None, "__pydantic_private__": None}
_KINDS = [float if name == "cost" else int for name in AMOUNTS[1:]]


def usage_array(usages: Sequence[Mapping[Role, Usage]]) -> Numbers:
    """By role, amount and row. An unknown cost is NaN, so a sum that holds one is unknown too."""
    array = np.zeros((len(ROLES), len(AMOUNTS), len(usages)))
    for role, amounts in zip(ROLES, array, strict=True):
        rows = np.array([row for row, usage in enumerate(usages) if role in usage], np.intp)
        own = [usage[role] for usage in usages if role in usage]
        amounts[0, rows] = 1
        for name, amount in zip(AMOUNTS[1:], amounts[1:], strict=True):
            amount[rows] = np.array(list(map(attrgetter(name), own)), float)
    return array


def usage_from(row: Numbers) -> dict[Role, Usage]:
    """`row` is by role and amount."""
    return {
        role: Usage(*[None if math.isnan(n) else kind(n) for kind, n in zip(_KINDS, amounts[1:], strict=True)])  # type: ignore[arg-type]
        for role, amounts in zip(ROLES, row.tolist(), strict=True)
        if amounts[0]
    }


class Rows(Sequence[T]):
    """A sequence whose items are built when they are asked for."""

    def _item(self, place: int) -> T:
        raise NotImplementedError

    @overload
    def __getitem__(self, place: int) -> T: ...
    @overload
    def __getitem__(self, place: slice) -> list[T]: ...
    def __getitem__(self, place: int | slice) -> T | list[T]:
        places = range(len(self))[place]
        return list(map(self._item, places)) if isinstance(places, range) else self._item(places)

    def __iter__(self) -> Iterator[T]:
        return map(self._item, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and list(self) == list(other)


class Tries(Rows[TryRecord]):
    """It never changes: more records make a new one."""

    def __init__(self, columns: Mapping[str, Column[Any]] | None = None, usage: "Numbers | None" = None) -> None:
        self.columns = columns or {name: Column.of([]) for name in FIELDS}
        self.usage = usage_array([]) if usage is None else usage
        self._parts = [(name, column.values, column.codes.item) for name, column in self.columns.items()]

    def extended(self, records: Sequence[TryRecord]) -> "Tries":
        if not records:
            return self
        by_field = zip(*map(itemgetter(*FIELDS), map(vars, records)), strict=True)
        columns = {name: self.columns[name].extended(items) for name, items in zip(FIELDS, by_field, strict=True)}
        return Tries(columns, np.concatenate([self.usage, usage_array([one.usage for one in records])], axis=2))

    def since(self, row: int) -> "Tries":
        if not row:
            return self
        rows = np.arange(row, len(self))
        return Tries({name: column.take(rows) for name, column in self.columns.items()}, self.usage[:, :, row:])

    def total_usage(self) -> dict[Role, Usage]:
        return usage_from(self.usage.sum(axis=2))

    def __len__(self) -> int:
        return int(self.usage.shape[2])

    def _item(self, place: int) -> TryRecord:
        values = {name: values[code(place)] for name, values, code in self._parts}
        values["usage"] = usage_from(self.usage[:, :, place])
        # As `copy` makes one. The values were validated when their line was read, and `model_construct` is slow.
        record = TryRecord.__new__(TryRecord)
        record.__setstate__({"__dict__": _IN_ORDER | values, "__pydantic_fields_set__": set(), **_NO_EXTRAS})
        return record
