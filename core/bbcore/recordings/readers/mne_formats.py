"""Reading FIF and EEGLAB files with MNE, and turning what MNE has read into `Traces`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.recordings.clocks import Moment
from bbcore.recordings.traces import Annotation, Break, Traces, kind_of, lazy_channel, microvolts_per

_KINDS = {"stim": "marker", "misc": "other", "eyegaze": "gaze", "fnirs_cw_amplitude": "light", "fnirs_od": "od"}
_VOLTAGES = ("eeg", "eog", "ecg", "emg", "seeg", "ecog", "dbs", "bio")
_UNITS = {"hbo": ("µM", 1e6), "hbr": ("µM", 1e6), "fnirs_od": ("OD", 1), "mag": ("T", 1), "grad": ("T/m", 1)}
_JOINS = re.compile(r"(BAD |EDGE )?boundary|New Segment/.*|Comment/.*(lost samples|buffer overflow).*", re.IGNORECASE)
_LOSSES = re.compile(r"BAD_(ACQ_SKIP|disconnection)", re.IGNORECASE)
_MOST_SAMPLES_AT_ONCE = 50_000_000

Stored = tuple[str, float]
"""The unit in which a file stores a channel, and the factor that MNE has applied to it."""


def read_fif(path: Path) -> Traces:
    import mne

    if mne.what(path) == "epochs":
        return _from_epochs(mne.read_epochs(path, proj=False, verbose="error"), "V")
    return from_raw(mne.io.read_raw_fif(path, verbose="error"), "V")


def read_eeglab(path: Path) -> Traces:
    import mne

    try:
        return from_raw(mne.io.read_raw_eeglab(path, verbose="error"), "µV")
    except TypeError as error:
        if "number of trials" not in str(error):
            raise
    return _from_epochs(mne.io.read_epochs_eeglab(path, verbose="error"), "µV")


def from_raw(raw: Any, stored: str | Sequence[Stored]) -> Traces:
    """`stored` is the unit of the file's voltages, or says it for each channel."""
    info, channels = raw.info, []
    if not raw.n_times:
        raise UsageError("It holds no samples.")
    if not 1e-6 < info["sfreq"] < 1e9:
        raise UsageError(f"Its header gives a rate of {info['sfreq']:g} Hz.")
    try:
        if raw.n_times * len(raw.ch_names) < _MOST_SAMPLES_AT_ONCE:
            raw.load_data(verbose="error")
        raw.get_data(start=raw.n_times - 1, verbose="error")
    except (RuntimeError, ValueError) as error:
        raise UsageError(f"It is cut short: it lacks some of its {raw.n_times:,} samples. Copy it again.") from error

    def read(index: int, factor: float) -> Any:
        return raw.get_data([index], verbose="error")[0] * factor

    for index, (name, declared) in enumerate(zip(raw.ch_names, raw.get_channel_types(), strict=True)):
        # Several formats call every channel EEG, so a telling name wins.
        named = kind_of(name)
        kind = named if declared in ("eeg", "misc") and named != "other" else _KINDS.get(declared, declared)
        if not isinstance(stored, str):
            unit, factor = stored[index][0], 1 / stored[index][1]
        elif declared in _VOLTAGES:
            unit, factor = stored, 1e6 / (microvolts_per(stored) or 1)
        else:
            unit, factor = _UNITS.get(declared, ("", 1))
        channel = lazy_channel(name, unit, info["sfreq"], int(raw.n_times), partial(read, index, factor), kind)
        channels.append(
            replace(
                channel,
                highpass=info["highpass"] or None,
                lowpass=info["lowpass"] if info["lowpass"] < info["sfreq"] / 2 else None,
                bad=name in info["bads"],
                revised=declared == "misc" and bool(microvolts_per(unit)),
            )
        )
    annotations = [
        Annotation(float(note["onset"] - raw.first_time), float(note["duration"]), str(note["description"]))
        for note in raw.annotations
    ]
    facts, began = {"marked_bad": info["bads"]} if info["bads"] else {}, None
    if info["meas_date"]:
        facts["start_time"], began = str(info["meas_date"]), Moment.of(info["meas_date"])
        # 1985 is what is left of an anonymised EDF header.
        began = None if str(began) == "1985-01-01 00:00:00" else replace(began, seconds=began.seconds + raw.first_time)
    return Traces(channels, annotations, facts=facts, breaks=_breaks(annotations, raw), began=began)


def _breaks(annotations: list[Annotation], raw: Any) -> list[Break]:
    sample, last = 1 / raw.info["sfreq"], raw.times[-1]
    joins = {Break(at, at) for at, _, label in annotations if _JOINS.fullmatch(label) and sample < at < last}
    return sorted(joins | {Break(at, at + length) for at, length, label in annotations if _LOSSES.fullmatch(label)})


def _from_epochs(epochs: Any, unit: str) -> Traces:
    import mne

    raw = mne.io.RawArray(np.hstack(epochs.get_data()), epochs.info, verbose="error")
    length, names = len(epochs.times) / epochs.info["sfreq"], {code: name for name, code in epochs.event_id.items()}
    events = [
        Annotation(float(n * length - epochs.tmin), 0.0, str(names[code])) for n, code in enumerate(epochs.events[:, 2])
    ]
    return replace(from_raw(raw, unit), annotations=events, began=None).of_trials(len(epochs))
