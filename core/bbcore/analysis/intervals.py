"""A 95% interval for a weighted mean of tasks, by a seeded, studentised bootstrap.

Tasks are resampled whole, since the instances of one task are not independent. Plain percentiles of the resampled means
are too narrow with few tasks; `benchmarks/interval_coverage.py` measures both.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

Interval = tuple[float, float]
Array = NDArray[np.float64]

_RESAMPLES = 2000
_TAIL = 0.025
_ROUNDING = 1e-7


def interval(strata: Sequence[Array], scale: Interval) -> Interval | None:
    """For the mean of the strata's means. A stratum has a row for each task: its weighted sum, and its weight.

    A stratum of one task says nothing of how tasks vary, so there is then no interval.
    """
    if not strata or min(map(len, strata)) < 2:
        return None
    tasks = sum(map(len, strata))
    centre = float(np.mean([stratum[:, 0].sum() / stratum[:, 1].sum() for stratum in strata]))
    shifts, variances = np.sum([_resample(stratum, place) for place, stratum in enumerate(strata)], axis=0)
    error = np.sqrt(variances[0]) / len(strata)
    widest = _all_or_nothing(strata, centre, scale)
    if error < _ROUNDING:
        # Full marks on a few tasks do not prove full marks on all others.
        at_an_end = min(centre - scale[0], scale[1] - centre) < _ROUNDING
        return _within(widest, *(scale if at_an_end else (centre, centre)))
    # A resample of equal tasks has no variance. Without a floor, one task at 99 among 100s would stretch it far.
    pivots = shifts[1:] / np.sqrt(np.maximum(variances[1:], variances[0] / (4 * tasks)))
    below, above = quantiles(pivots, _TAIL, 1 - _TAIL)
    # Two or three tasks have too few distinct resamples to reach as far as Student's t does.
    least = stdtrit(tasks - len(strata), 1 - _TAIL)
    return _within(widest, centre - max(above, least) * error, centre + max(-below, least) * error)


def quantiles(values: Array, *shares: float) -> list[float]:
    """As `np.quantile` gives them for shares under 1, to the last digit and in a tenth of its time."""
    rising, found = np.sort(values), []
    for share in shares:
        place, part = divmod((len(values) - 1) * share, 1)
        low, high = rising[int(place) : int(place) + 2].tolist()
        found.append(low + (high - low) * part if part < 0.5 else high - (high - low) * (1 - part))
    return found


@lru_cache(maxsize=48)
def draws(tasks: int, seed: int) -> Array:
    """How often each resample holds each task. The first row is the sample itself."""
    counts = np.random.default_rng(seed).multinomial(tasks, np.full(tasks, 1 / tasks), _RESAMPLES)
    return np.vstack([np.ones(tasks), counts])


def _resample(stratum: Array, seed: int) -> tuple[Array, Array]:
    """For each draw: how far its mean is from the sample's, and that mean's variance, as of a ratio."""
    sums, weights = stratum.T
    residual = sums - weights * sums.sum() / weights.sum()
    terms = np.column_stack([weights, residual, residual * residual, residual * weights, weights * weights])
    weight, residuals, squares, products, weight_squares = (draws(len(stratum), seed) @ terms).T.copy()
    shift = residuals / weight
    scatter = np.maximum(squares - 2 * shift * products + shift * shift * weight_squares, 0)
    return shift, scatter / weight**2 * len(stratum) / (len(stratum) - 1)


def _all_or_nothing(strata: Sequence[Array], centre: float, scale: Interval) -> Interval:
    """The exact binomial interval, as if each task were at one end of the scale. No scores vary more than that."""
    tasks = len(strata) ** 2 / sum((stratum[:, 1] ** 2).sum() / stratum[:, 1].sum() ** 2 for stratum in strata)
    low, high = scale
    successes = tasks * min(max((centre - low) / (high - low), 0), 1)
    least = betaincinv(successes, tasks - successes + 1, _TAIL) if successes > _ROUNDING else 0
    most = betaincinv(successes + 1, tasks - successes, 1 - _TAIL) if tasks - successes > _ROUNDING else 1
    return low + (high - low) * least, low + (high - low) * most


def _within(ends: Interval, low: float, high: float) -> Interval:
    return round(float(max(low, ends[0])), 9) + 0.0, round(float(min(high, ends[1])), 9) + 0.0
