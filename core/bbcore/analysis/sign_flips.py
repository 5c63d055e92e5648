"""The paired test: if neither side is better, each task's difference was as likely to have the other sign.

A task's term is its difference times its share of the mean, so the terms add up to the figure that is reported. No
variance is estimated, which is why a subset of one or two tasks does no harm. `benchmarks/paired_test.py` measures it.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bbcore.analysis.intervals import Array, Interval

LEVEL = 0.05
LEAST_TASKS = 6
"""Five tasks all go one way once in 16 times, which is more often than `LEVEL`."""
_STEPS = 4096
_LISTED_TASKS = 13
_DIGITS = 9
_BITS = np.arange(256) >> np.arange(8)[:, None] & 1


def p_value(terms: Array) -> float:
    """Two-sided, over all choices of signs. Sizes are rounded up to whole steps, so that sums can be counted."""
    terms = np.round(terms, _DIGITS)
    if not len(terms := terms[terms != 0]):
        return 1.0
    sizes = np.ceil(np.abs(terms) / np.abs(terms).sum() * _STEPS).astype(int)
    lesser = min(sizes[terms > 0].sum(), sizes[terms < 0].sum())
    chances = np.zeros(lesser + 1)  # of each sum of the terms on one side, up to the one that was seen
    chances[0] = 1
    for size in sizes.tolist():
        if size <= lesser:
            chances[size:] += chances[:-size]
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))


def least_p(terms: Array) -> float:
    """What `p_value` would be if every task that differs went the same way."""
    return min(1.0, 2.0 ** (1 - int(np.count_nonzero(np.round(terms, _DIGITS)))))


def flip_interval(shares: Array, differences: Array) -> Interval:
    """The true differences that the test would not reject. It needs `LEAST_TASKS`.

    Its ends are quantiles of the weighted means of all selections of tasks (Hartigan's typical values).
    """
    # The selections' sums are looked up for eight tasks at a time. A complex number carries both of them.
    terms = np.zeros(len(shares) + -len(shares) % 8, complex)
    terms[: len(shares)] = shares * differences + 1j * shares
    sums = sum(map(np.take, terms.reshape(-1, 8) @ _BITS, _selections(len(shares))))
    means = np.sort(np.real(sums) / np.imag(sums))
    outside = int(LEVEL / 2 * (len(means) + 1))
    return round(float(means[outside - 1]), _DIGITS) + 0.0, round(float(means[-outside]), _DIGITS) + 0.0


@lru_cache(maxsize=16)
def _selections(tasks: int) -> NDArray[np.uint8]:
    """Each that is not empty, or a seeded sample of them where they are too many. A row has a byte for eight tasks."""
    if tasks <= _LISTED_TASKS:
        chosen = np.asarray(np.arange(1, 2**tasks)[:, None] >> np.arange(tasks) & 1, bool)
    else:
        chosen = np.random.default_rng(0).integers(2, size=(2**_LISTED_TASKS - 1, tasks), dtype=bool)
    return np.packbits(chosen[chosen.any(axis=1)], axis=1, bitorder="little").T.copy()


def corrected(family: Sequence[Array], unseen: int = 0) -> list[tuple[float, float]]:
    """For the terms of each comparison: its p, and that p by Holm's method. `unseen` further comparisons count too.

    One in which too few tasks differ can give no false finding, so it does not count against the others.
    """
    found = [p_value(terms) for terms in family]
    possible = sorted((place for place, terms in enumerate(family) if least_p(terms) <= LEVEL), key=found.__getitem__)
    adjusted, highest = [min(1.0, p * (len(possible) + unseen + 1)) for p in found], 0.0
    for step, place in enumerate(possible):
        adjusted[place] = highest = min(1.0, max(highest, found[place] * (len(possible) + unseen - step)))
    return list(zip(found, adjusted, strict=True))
