import numpy as np
from scipy import signal, stats
from sklearn.decomposition import FastICA

from bbcore import kit
from bbcore.suite.kit import beat_search, heart_field, heart_truth
from bbcore.suite.kit.resampling import resampled


def prepare(draft: kit.Draft) -> None:
    source, beats = heart_truth.with_beats(draft.source)
    draft.give("input/eeg.edf", source=source, channels=heart_truth.faint_sites(draft, source, beats, 6, 5))
    draft.withhold("beats", {"time_s": beats})


def solve(p: kit.Parameters) -> kit.Answer:
    """From many starts, locks a template and a Markov model onto what repeats in whitened EEG."""
    eeg = kit.read_signals("input/eeg.edf")
    _, weights = beat_search.search(heart_field.whiten([eeg.data], eeg.sfreq)[0])
    return {"beats": kit.save_table("beats.csv", {"time_s": beat_search.likeliest(weights, 0.02)})}


def trap_first_try(p: kit.Parameters) -> kit.Answer:
    """Takes the peaks of the most skewed independent component, from 8 to 35 Hz."""
    eeg = kit.read_signals("input/eeg.edf")
    fast = resampled(kit.band_pass(eeg.data, eeg.sfreq, 8, 35), eeg.sfreq, 100)
    parts = FastICA(random_state=0, max_iter=60, tol=0.01).fit_transform(fast.T).T
    skews = stats.skew(parts, axis=1)
    best = np.abs(skews).argmax()
    peaks = signal.find_peaks(parts[best] * np.sign(skews[best]), distance=55)[0]
    return {"beats": kit.save_table("beats.csv", {"time_s": peaks / 100})}
