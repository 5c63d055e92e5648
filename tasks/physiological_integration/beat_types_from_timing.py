import numpy as np
import pandas as pd
from scipy import ndimage

from bbcore import kit

CODES = {"N": "NLRej", "S": "AaJS", "V": "VE", "": "FQ/f"}


def prepare(draft: kit.Draft) -> None:
    names = {f"atr:{code}": name for name, codes in CODES.items() for code in codes}
    beats = sorted((event.onset, names[event.label]) for event in draft.source.events if event.label in names)
    types = np.array([name for _, name in beats], dtype=str)
    if np.isin(types, ["S", "V"]).sum() < 15 or np.sum(types == "N") < 200:
        raise kit.Unfit("it has fewer than 15 ectopic or 200 normal beats")
    draft.give_table("input/beats.csv", {"beat": np.arange(len(beats)), "time_s": [time for time, _ in beats]}, 3)
    draft.withhold("types", {"beat": np.flatnonzero(types != ""), "type": types[types != ""]})


def intervals() -> tuple[kit.Array, kit.Array]:
    """Before and after each beat."""
    gaps = np.diff(pd.read_csv("input/beats.csv").time_s).clip(0.1)
    return np.r_[gaps[0], gaps], np.r_[gaps, gaps[-1]]


def answer(is_ectopic: kit.Array, is_ventricular: kit.Array) -> kit.Answer:
    types = np.where(is_ectopic, np.where(is_ventricular, "V", "S"), "N")
    return {"types": kit.save_table("types.csv", {"beat": np.arange(len(types)), "type": types})}


def fast_runs(before: kit.Array, after: kit.Array, sinus: kit.Array, novelty: kit.Array) -> tuple[kit.Array, kit.Array]:
    """Whether each beat lies in a fast run, and whether that is sudden, short and regular, as ventricular ones are."""
    is_fast = (before + after < 1.74 * sinus) & (np.maximum(before, after) < 1.12 * sinus)
    runs = ndimage.label(ndimage.binary_closing(is_fast, np.ones(2)))[0]
    table = pd.DataFrame({"onset": np.minimum(before, after) / np.roll(before, 1), "novelty": novelty.clip(0, 0.2)})
    each = table.groupby(runs)
    sizes = np.bincount(runs)[runs] * (runs > 0)
    is_typical = (each.onset.transform("first") < 0.85) & (each.novelty.transform("mean") < 0.05)
    return sizes >= 6, (sizes >= 6) & (sizes < 130) & is_typical.to_numpy()


def solve(p: kit.Parameters) -> kit.Answer:
    """Finds early beats and sudden runs against the sinus interval, outside fibrillation, and types them by pauses."""
    before, after = intervals()
    beats, changes = np.arange(len(before)), np.abs(np.log(after / before))
    # Bigeminy and trigeminy repeat an interval of two or three beats ago, and fibrillation does not.
    novelty = np.min([np.abs(np.log(before / np.roll(before, lag))) for lag in (1, 2, 3)], axis=0)
    is_erratic = ndimage.uniform_filter1d(1.0 * ((novelty > 0.04) & (changes > 0.05) & (changes < 0.5)), 31) > 0.4
    is_erratic = np.pad(ndimage.binary_opening(is_erratic, np.ones(15)), 100, "edge")
    is_fibrillating = ndimage.binary_closing(is_erratic, np.ones(100))[100:-100]
    is_steady = (changes < 0.1) & (np.roll(changes, 1) < 0.1) & (before > 0.8 * ndimage.median_filter(before, 401))
    is_steady &= ~is_fibrillating
    is_steady |= not is_steady.any()
    sinus = np.interp(beats, beats[is_steady], ndimage.median_filter(before[is_steady], 9))
    early = 0.92 - 2 * np.median(changes[is_steady])
    is_run, is_tachycardia = fast_runs(before, after, sinus, novelty)
    is_ectopic = (before < early * sinus) & ((after > 1.15 * before) | (before < 0.8 * sinus))
    is_ectopic &= ~(is_fibrillating | is_run) | ((before < 0.7 * sinus) & (after > sinus))
    is_ectopic |= is_tachycardia
    ends = np.flatnonzero(is_ectopic & ~np.r_[is_ectopic[1:], False])
    if not len(ends):
        return answer(is_ectopic, is_ectopic)
    pauses = ((after + 0.25 * before) / sinus)[ends].clip(max=1.75)
    alike = np.exp(-0.5 * (np.log(before[ends, None] / before[ends]) / 0.06) ** 2)
    pauses = 0.3 * pauses + 0.7 * alike @ pauses / alike.sum(axis=1)
    is_frequent = ndimage.uniform_filter1d(1.0 * is_ectopic, 31) > 0.25
    pauses = pauses[np.searchsorted(ends, beats).clip(max=len(ends) - 1)] + 0.1 * is_frequent
    return answer(is_ectopic, is_tachycardia | (pauses > 1.42))


def trap_first_try(p: kit.Parameters) -> kit.Answer:
    """Calls a beat ectopic if it is 20% early, and ventricular if its pause is fully compensatory."""
    before, after = intervals()
    usual = ndimage.median_filter(before, 11)
    return answer(before < 0.8 * usual, before + after > 1.9 * usual)
