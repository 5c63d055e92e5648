"""Weighted means and paired differences, each with its interval."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import repeat
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from bbcore.analysis.intervals import Array, Interval, interval
from bbcore.store.columns import Column

OVERALL = "overall"
SCORES: Interval = (0, 100)
DIFFERENCES: Interval = (-100, 100)
Name = TypeVar("Name")
Codes = NDArray[np.intp]


def coded(names: Sequence[Name]) -> tuple[list[Name], Codes]:
    """The distinct names, and the place of each among them."""
    places: dict[Name, int] = {}
    codes = np.array([places.setdefault(name, len(places)) for name in names], np.intp)
    return list(places), codes


@dataclass(frozen=True)
class Sample:
    """Weighted values, as arrays: the paper's 107,000 attempts are too many to go through one by one."""

    tasks: tuple[tuple[str, str], ...]
    """Each with its subset first."""
    instances: tuple[str, ...]
    task: Codes
    instance: Codes
    weight: Array
    value: Array

    @classmethod
    def of(cls, rows: Sequence[tuple[str, str, str, float, float]]) -> "Sample":
        """Each row is a subset, a task, an instance, a weight and a value."""
        tasks, instances = Column.of([row[:2] for row in rows]), Column.of([row[2] for row in rows])
        weight, value = (np.array([row[place] for row in rows], float) for place in (3, 4))
        return cls.of_columns(tasks, instances, weight, value)

    @classmethod
    def of_columns(cls, tasks: Column[Any], instances: Column[str], weight: Array, value: Array) -> "Sample":
        tasks, instances = tasks.distinct(), instances.distinct()
        task, instance = tasks.codes.astype(np.intp), instances.codes.astype(np.intp)
        return cls(tuple(tasks.values), tuple(instances.values), task, instance, weight, value)

    def __len__(self) -> int:
        return len(self.value)

    def where(self, kept: NDArray[Any]) -> "Sample":
        return Sample(
            self.tasks, self.instances, self.task[kept], self.instance[kept], self.weight[kept], self.value[kept]
        )

    def within(self, subset: str) -> "Sample":
        if subset == OVERALL:
            return self
        return self.where(np.array([own == subset for own, _ in self.tasks], bool)[self.task])

    def by_instance(self) -> "Sample":
        """With an instance's repeats averaged."""
        if (self.instance[1:] > self.instance[:-1]).all():
            return self
        _, first, group, repeats = np.unique(self.instance, return_index=True, return_inverse=True, return_counts=True)
        weight, value = (np.bincount(group, column) / repeats for column in (self.weight, self.value))
        return replace(self.where(first), weight=weight, value=value)


class Estimate(NamedTuple):
    value: float | None
    ci: list[float] | None
    tasks: int


def estimate(sample: Sample, scale: Interval = SCORES, *, pooled: bool = False) -> Estimate:
    """The mean of the subsets' weighted means or, if `pooled`, one weighted mean over all tasks."""
    strata = _strata(sample, pooled=pooled)
    ci = interval(strata, scale)
    return Estimate(_mean_of(strata), list(ci) if ci else None, sum(map(len, strata)))


def value_of(sample: Sample) -> float | None:
    """What `estimate` gives, without the interval that takes most of its time."""
    return _mean_of(_strata(sample, pooled=False))


def _mean_of(strata: Sequence[Array]) -> float | None:
    return mean(one[:, 0].sum() / one[:, 1].sum() for one in strata)


def _strata(sample: Sample, *, pooled: bool) -> list[Array]:
    sums = np.column_stack([np.bincount(sample.task, part) for part in (sample.weight * sample.value, sample.weight)])
    # Sorted, so that the order in which attempts ended does not move the interval.
    present = sorted(np.flatnonzero(sums[:, 1]).tolist(), key=sample.tasks.__getitem__)
    by_stratum: dict[str, list[int]] = {}
    for task in present:
        by_stratum.setdefault("" if pooled else sample.tasks[task][0], []).append(task)
    return [sums[tasks].astype(float) for tasks in by_stratum.values()]


def mean(values: Iterable[float]) -> float | None:
    present = list(values)
    return round(fmean(present), 9) + 0.0 if present else None  # adding 0.0 turns -0.0 into 0.0


def shared(first: Sample, second: Sample) -> tuple[Sample, Sample]:
    """Both on the instances that both have, row for row. A pair has one weight, even if two runs differ in it."""
    a, b = first.by_instance(), second.by_instance()
    rows = np.full(len(b.instances) + 1, -1)  # the last is for an instance that b does not know
    rows[b.instance] = np.arange(len(b))
    partners = rows[_places_among(a.instances, b.instances)[a.instance]]
    a, b = a.where(partners >= 0), b.where(partners[partners >= 0])
    a = replace(a, weight=(a.weight + b.weight) / 2)
    return a, replace(a, value=b.value)


@lru_cache(maxsize=8)
def _places_among(names: tuple[str, ...], others: tuple[str, ...]) -> Codes:
    """-1 for one that is not there. Two arms are compared once for each unit."""
    places = dict(zip(others, range(len(others)), strict=True))
    return np.fromiter(map(places.get, names, repeat(-1)), np.intp)
