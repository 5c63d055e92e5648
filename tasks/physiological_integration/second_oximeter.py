import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import ndimage, special

from bbcore import kit

LAG_SECONDS, BIAS, GAIN = 7, 1.5, 0.1
"""How far two oximeters usually differ: in delay, in points, and in points for each point of desaturation."""
WANDER, WANDER_SECONDS, NOISE = 0.55, 200, 0.35
LAG_WANDER, LAG_WANDER_SECONDS = 3, 60


def prepare(draft: kit.Draft) -> None:
    channels = draft.source.pick(draft.rng.sample(draft.source.names("spo2"), 2)).channels
    times = np.arange(draft.source.seconds)
    monitor, reference = (one.data[(times * one.sfreq).astype(int)].round() for one in channels)
    if not (np.r_[monitor, reference] > 40).all() or np.ptp(reference) < 5:
        raise kit.Unfit("an oximeter drops out, or the saturation hardly changes")
    checks = times[draft.rng.randrange(10, 60) :: 120]
    wanted = np.setdiff1d(times[::5], checks)
    draft.give_table("input/monitor.csv", {"time_s": times, "spo2": monitor})
    draft.give_table("input/checks.csv", {"time_s": checks, "spo2": reference[checks]})
    draft.give_table("input/wanted.csv", {"time_s": wanted})
    trivial = {"low": monitor[wanted] - 3, "high": monitor[wanted] + 3}
    draft.withhold("readings", {"time_s": wanted, "spo2": reference[wanted]}, trivial=trivial)


def read() -> tuple[kit.Array, NDArray[np.int64], kit.Array, NDArray[np.int64]]:
    monitor, checks, wanted = (pd.read_csv(f"input/{name}.csv") for name in ("monitor", "checks", "wanted"))
    return monitor.spo2.to_numpy(float), checks.time_s.to_numpy(), checks.spo2.to_numpy(float), wanted.time_s.to_numpy()


def answer(wanted: NDArray[np.int64], low: kit.Array, high: kit.Array) -> kit.Answer:
    return {"readings": kit.save_table("readings.csv", {"time_s": wanted, "low": low, "high": high})}


def solve(p: kit.Parameters) -> kit.Answer:
    """A Gaussian process of the difference, which grows with desaturation and slope, averaged over the lags."""
    monitor, checks, readings, wanted = read()
    smooth, times, count = ndimage.gaussian_filter1d(monitor, 4), np.r_[checks, wanted], len(checks)
    levels, fits, shares = np.arange(40, 101), [], []
    slopes, apart = np.gradient(ndimage.gaussian_filter1d(monitor, 6)), np.abs(times[:, None] - times)
    for lag in range(-36, 37, 3):
        shifted = smooth.take(times + lag, mode="clip")
        depth = (97 - shifted).clip(0)
        sizes = np.outer(1 + 0.035 * depth, 1 + 0.035 * depth)
        wander = WANDER**2 * np.exp(-apart / WANDER_SECONDS) + NOISE**2 * np.eye(len(times))
        kernel = BIAS**2 + GAIN**2 * np.outer(depth, depth) + sizes * wander
        slope = LAG_WANDER * slopes.take(times + lag, mode="clip")
        kernel += np.outer(slope, slope) * np.exp(-apart / LAG_WANDER_SECONDS)
        known, cross, errors = kernel[:count, :count], kernel[count:, :count], readings - shifted[:count]
        inverse = np.linalg.inv(known)
        fits.append(-(errors @ inverse @ errors + np.linalg.slogdet(known)[1]) / 2 - abs(lag) / LAG_SECONDS)
        spread = np.sqrt(np.diag(kernel)[count:] - np.sum(cross @ inverse * cross, axis=1))
        shares.append(special.ndtr((levels[:, None] + 0.5 - shifted[count:] - cross @ inverse @ errors) / spread))
    below = np.tensordot(special.softmax(fits), shares, 1)
    return answer(wanted, *(levels[np.sum(below[:-1] < share, axis=0)] for share in (0.1, 0.9)))


def trap_first_try(p: kit.Parameters) -> kit.Answer:
    """Adds the mean difference at the checks, give or take 1.28 of its SD."""
    monitor, checks, readings, wanted = read()
    errors = readings - monitor[checks]
    middle, reach = monitor[wanted] + errors.mean(), 1.28 * errors.std(ddof=1)
    return answer(wanted, middle - reach, middle + reach)
