import matplotlib.pyplot as plt
import numpy as np
from scipy import ndimage

from bbcore import kit
from bbcore.suite.kit import gaze


def prepare(draft: kit.Draft) -> None:
    gaze.give(draft)


def near_tie(p: kit.Parameters) -> bool:
    """There must be a gap, none that reaches an end, and a sample more or less of margin must not matter."""
    eye = gaze.read()
    if "pupil" not in eye.names:
        return True
    lost, end = np.isnan(eye["pupil"]), round(0.25 * eye.sfreq)
    if not lost.any() or lost[:end].any() or lost[-end:].any():
        return True
    found = [measure(cleaned(p["margin"] + step / eye.sfreq)) for step in (-1000, 0, 1000)]
    changes, smallest = ([one[field] for one in found] for field in ("change", "smallest"))
    return bool(np.ptp(changes) > 0.05 or np.ptp(smallest) > 0.003 * min(smallest))


def cleaned(margin_ms: float) -> kit.Signals:
    pupil = gaze.read().pick(["pupil"])
    size = pupil.data[0]
    kept = np.flatnonzero(~ndimage.maximum_filter1d(np.isnan(size), 2 * round(margin_ms * pupil.sfreq / 1000) + 1))
    return pupil.with_data(np.interp(np.arange(len(size)), kept, size[kept])[np.newaxis])


def measure(pupil: kit.Signals) -> kit.Answer:
    first, last = (pupil.between(start, start + 5).data.mean() for start in (0, pupil.seconds - 5))
    return {"smallest": pupil.data.min(), "change": 100 * (last / first - 1)}


def report(pupil: kit.Signals) -> kit.Answer:
    size = pupil.data[0]
    figure, axes = plt.subplots(figsize=(8, 4))
    axes.plot(np.arange(len(size)) / pupil.sfreq, size, linewidth=0.8)
    axes.set(xlabel="Time (s)", ylabel="Pupil size (a.u.)")
    fifths = ", ".join(f"{part.mean():.4g}" for part in np.array_split(size, 5))
    outline = (
        f"It lasts {pupil.seconds:g} s and runs between {size.min():.4g} and {size.max():.4g}. "
        f"The means of its five equal parts are {fifths}."
    )
    return measure(pupil) | {"figure": kit.save_figure("pupil.png", figure), "outline": outline}


def solve(p: kit.Parameters) -> kit.Answer:
    return report(cleaned(p["margin"]))


def trap_no_margin(p: kit.Parameters) -> kit.Answer:
    """Bridges the empty cells alone, between samples in which the lid hides part of the pupil."""
    return report(cleaned(0))


def trap_gaps_as_zeros(p: kit.Parameters) -> kit.Answer:
    """Reads the empty cells as a size of 0."""
    pupil = gaze.read().pick(["pupil"])
    return report(pupil.with_data(np.nan_to_num(pupil.data)))
