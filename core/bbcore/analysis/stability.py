"""Stability: how far a task's scores differ from instance to instance, and an instance's from repeat to repeat."""

from dataclasses import replace

import numpy as np

from bbcore.analysis.estimates import Codes, Estimate, Sample, estimate


def mpad(scores: Sample) -> Estimate:
    """The mean absolute difference over all pairs of a task's instances, averaged over tasks with at least two."""
    instances = scores.by_instance()
    return _over_tasks(_pair_differences(instances, instances.task))


def repeat_spread(scores: Sample) -> Estimate:
    """The same over all pairs of an instance's repeats, averaged over a task's instances and then over tasks."""
    if len(scores.by_instance()) == len(scores):
        return Estimate(None, None, 0)
    return _over_tasks(_pair_differences(scores, scores.instance))


def _pair_differences(scores: Sample, groups: Codes) -> Sample:
    """A row for each group of two or more, from 0 to 1."""
    order = np.lexsort((scores.value, groups))
    ranked = scores.where(order)
    _, first, group, sizes = np.unique(groups[order], return_index=True, return_inverse=True, return_counts=True)
    # A value is added once for each that is below it, and taken away once for each that is above.
    times = 2 * (np.arange(len(ranked)) - first[group]) - sizes[group] + 1
    pairs = np.maximum(sizes * (sizes - 1) / 2, 1)
    spreads = np.abs(np.bincount(group, times * ranked.value / 100)) / pairs
    return replace(ranked.where(first), value=spreads).where(sizes > 1)


def _over_tasks(spreads: Sample) -> Estimate:
    return estimate(replace(spreads, weight=1 / np.bincount(spreads.task)[spreads.task]), (0, 1), pooled=True)
