"""Comparing two sets of trials. Trials lie along the first axis."""

from typing import Any

import numpy as np
from scipy import stats

from bbcore.recordings.traces import Array


def pooled_sd(one: Array, other: Array) -> Any:
    squares = len(one) * one.var(axis=0) + len(other) * other.var(axis=0)
    return np.sqrt(squares / (len(one) + len(other) - 2))


def cohens_d(one: Array, other: Array) -> Any:
    """The first mean minus the second, in pooled standard deviations."""
    return (one.mean(axis=0) - other.mean(axis=0)) / pooled_sd(one, other)


def welch_p(one: Array, other: Array) -> Any:
    """The two-sided p-value of Welch's t-test."""
    return stats.ttest_ind(one, other, equal_var=False).pvalue


def borderline(values: Any, limit: float, share: float) -> bool:
    """Whether any value is within this share of a limit, so that a sound variant could put it on the other side."""
    return bool((np.abs(np.asarray(values) - limit) <= share * abs(limit)).any())


def no_clear_top(values: Any, share: float) -> bool:
    """Whether the second largest value is within this share of the largest."""
    second, top = np.sort(np.ravel(values))[-2:]
    return borderline(second, top, share)
