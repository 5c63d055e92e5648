import pandas as pd

from bbcore import kit
from bbcore.suite.kit import beat_search, heart_field, heart_truth

KNOWN = 10


def prepare(draft: kit.Draft) -> None:
    source, beats = heart_truth.with_beats(draft.source)
    draft.give("input/eeg.edf", source=source, channels=heart_truth.faint_sites(draft, source, beats, 3, 3))
    draft.give_table("input/beats.csv", {"time_s": beats[beats < KNOWN]})
    draft.withhold("beats", {"time_s": beats[beats >= KNOWN]})


def read() -> tuple[kit.Signals, kit.Array]:
    return kit.read_signals("input/eeg.edf"), pd.read_csv("input/beats.csv").time_s.to_numpy()


def answer(times: kit.Array) -> kit.Answer:
    return {"beats": kit.save_table("beats.csv", {"time_s": times[times >= KNOWN]})}


def solve(p: kit.Parameters) -> kit.Answer:
    """From many starts, learns a template of the beat in whitened EEG, under a prior, and a Markov rhythm."""
    eeg, beats = read()
    _, weights = beat_search.search(heart_field.whiten([eeg.data], eeg.sfreq)[0], beats)
    return answer(beat_search.likeliest(weights, 0.02))


def trap_first_try(p: kit.Parameters) -> kit.Answer:
    """Takes the peaks of the EEG's correlation with its average beat."""
    eeg, beats = read()
    return answer(heart_field.plain_beats(eeg.between(0, KNOWN), beats, eeg))
