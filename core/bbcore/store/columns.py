"""One fact about many rows. Most have few distinct values, so what is done for each value is quick."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from bbcore.base.lazy_numpy import np

if TYPE_CHECKING:
    from numpy.typing import NDArray

T = TypeVar("T")
U = TypeVar("U")
Places: TypeAlias = "NDArray[np.integer[Any]]"
Mask: TypeAlias = "NDArray[np.bool_]"
Numbers: TypeAlias = "NDArray[np.float64]"


@dataclass(frozen=True, eq=False)
class Column(Generic[T]):
    """It never changes, so one thread can read it while another makes a longer one."""

    values: Sequence[T]
    codes: Places
    """For each row, its place among the values."""

    @staticmethod
    def of(items: Sequence[U]) -> "Column[U]":
        """Its values are in the order in which they first occur."""
        return Column[U]([], np.zeros(0, np.uint8)).extended(items)

    def extended(self, items: Sequence[T]) -> "Column[T]":
        try:
            distinct = dict.fromkeys(items)
        except TypeError:  # lists and dicts are not shared between rows
            known = len(self.values)
            return Column([*self.values, *items], np.concatenate([self.codes, known + np.arange(len(items))]))
        values, places = self.values, self.places
        if new := [value for value in distinct if value not in places]:
            places = places | dict(zip(new, range(len(values), len(values) + len(new)), strict=True))
            values = [*values, *new]
        kind = np.min_scalar_type(len(values))
        if len(distinct) == 1:
            codes = np.full(len(items), places[items[0]], kind)
        else:
            codes = np.fromiter(map(places.__getitem__, items), kind, len(items))
        longer = Column(values, np.concatenate([self.codes, codes]))
        vars(longer)["places"] = places
        return longer

    @cached_property
    def places(self) -> dict[T, int]:
        """Each value's code."""
        try:
            return dict(zip(self.values, range(len(self.values)), strict=True))
        except TypeError:
            return {}

    @cached_property
    def numbers(self) -> Numbers:
        """With NaN for None."""
        return np.array(self.values, float).take(self.codes)

    def at(self, row: int) -> T:
        return self.values[self.codes.item(row)]

    def tolist(self) -> list[T]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def take(self, rows: Places) -> "Column[T]":
        return Column(self.values, self.codes.take(rows))

    def with_items(self, rows: Places, items: Sequence[T]) -> "Column[T]":
        """With other items in these rows."""
        if not items:
            return self
        others, codes = Column.of(items), self.codes.astype(np.intp)
        codes[rows] = others.codes.astype(np.intp) + len(self.values)
        return Column([*self.values, *others.values], codes)

    def map(self, function: Callable[[T], U]) -> "Column[U]":
        """The function is called once for each value that occurs."""
        present = self._present()
        return Column(list(map(function, present.values)), present.codes)

    def test(self, holds: Callable[[T], object]) -> Mask:
        answers = self.map(holds)
        return np.array(list(map(bool, answers.values)), bool).take(answers.codes)

    def merged(self) -> "Column[T]":
        """With no value twice."""
        return Column.of(self.values).take(self.codes)

    def distinct(self) -> "Column[T]":
        """With each value that occurs once, in the order in which they first do."""
        rows = len(self.codes)
        first = np.full(len(self.values), rows)
        np.minimum.at(first, self.codes, np.arange(rows))
        order = np.argsort(first)[: np.count_nonzero(first < rows)]
        merged = Column.of(list(map(self.values.__getitem__, order.tolist())))
        codes = np.zeros(len(self.values), np.intp)
        codes[order] = merged.codes
        return Column(merged.values, codes.take(self.codes))

    def counts(self) -> dict[T, int]:
        column = self.distinct()
        return dict(zip(column.values, np.bincount(column.codes).tolist(), strict=True))

    def groups(self) -> dict[T, Places]:
        """The rows of each value, both in their order."""
        column = self.distinct()
        # Narrow integers are sorted by counting, which is ten times as fast.
        order = np.argsort(column.codes.astype(np.min_scalar_type(len(column.values))), kind="stable")
        return dict(zip(column.values, np.split(order, np.cumsum(np.bincount(column.codes)))[:-1], strict=True))

    def _present(self) -> "Column[T]":
        if len(self.values) == 1 and len(self.codes):
            return self
        occurs = np.bincount(self.codes, minlength=len(self.values)) > 0
        if occurs.all():
            return self
        values = list(map(self.values.__getitem__, np.flatnonzero(occurs).tolist()))
        return Column(values, (np.cumsum(occurs) - 1).take(self.codes))


def zipped(first: Column[Any], *others: Column[Any]) -> Column[tuple[Any, ...]]:
    """Each row's values as a tuple."""
    codes, count = first.codes.astype(np.intp), len(first.values)
    for column in (one for one in others if len(one.values) != 1):
        codes, count = codes * len(column.values) + column.codes, count * len(column.values)
        if count > 4 * len(codes):
            found, codes = np.unique(codes, return_inverse=True)
            count = len(found)
    example = np.full(count, -1)
    example[codes] = np.arange(len(codes))
    rows = example[example >= 0]
    values = list(zip(*(column.take(rows).tolist() for column in (first, *others)), strict=True))
    return Column(values, (np.cumsum(example >= 0) - 1).take(codes))


def stable_order(numbers: Numbers) -> Places:
    """What numpy's stable `argsort` gives, with NaN last. Two of its vectorised sorts take a third of the time."""
    is_missing, rows = np.isnan(numbers), len(numbers)
    present = np.flatnonzero(~is_missing)
    order = present.take(np.argsort(numbers.take(present)))
    rising = numbers.take(order)
    order[1:] += np.cumsum(rising[1:] != rising[:-1]) << rows.bit_length()  # each one's rank, above its row
    order.sort()
    return np.concatenate([order & (1 << rows.bit_length()) - 1, np.flatnonzero(is_missing)])
