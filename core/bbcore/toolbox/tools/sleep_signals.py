"""Sleep stages and sleep events from the signal."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from pydantic import PositiveFloat

from bbcore.base.errors import UsageError
from bbcore.recordings.stages import stage_or_unscored
from bbcore.recordings.traces import MICROVOLTS, Channel
from bbcore.toolbox import dsp
from bbcore.toolbox.kinds import Hypnogram, Result, Signal
from bbcore.toolbox.registry import tool
from bbcore.toolbox.selecting import Names, common_rate, microvolts, one_channel, parse_band, parse_stages

_STAGING_RATE = 100
_LEAST_STAGING_RATE = 80
_LEAST_STAGING_SECONDS = 300


@tool("sleep", preload=["yasa", "antropy", "lightgbm"])
def stage_sleep(source: Signal, eeg: str | None = None, eog: str | None = None, emg: str | None = None) -> Result:
    """Score 30 s epochs with YASA, from an unfiltered (best central) EEG, and EOG and chin EMG if given."""
    chosen = {"eeg": one_channel(source, eeg, "eeg", "eeg")}
    chosen |= {kind: one_channel(source, name, kind, kind) for kind, name in (("eog", eog), ("emg", emg)) if name}
    if slow := [channel for channel in chosen.values() if channel.sfreq <= _LEAST_STAGING_RATE]:
        raise UsageError(
            f"Staging needs over {_LEAST_STAGING_RATE} Hz, and {slow[0].name} has {slow[0].sfreq:g}. Leave it out."
        )
    if source.duration < _LEAST_STAGING_SECONDS:
        raise UsageError(f"Staging needs at least {_LEAST_STAGING_SECONDS} s, and the signal has {source.duration:g}.")
    import mne
    import yasa

    rows = [
        mne.filter.resample(microvolts(channel), up=_STAGING_RATE, down=channel.sfreq, npad="auto", verbose="error")
        for channel in chosen.values()
    ]
    volts = np.array([row[: min(map(len, rows))] for row in rows]) * 1e-6
    raw = mne.io.RawArray(volts, mne.create_info(list(chosen), _STAGING_RATE, "eeg"), verbose="error")
    with warnings.catch_warnings():
        # YASA's classifiers were saved by an older scikit-learn; only its list of labels is affected.
        warnings.filterwarnings("ignore", "Trying to unpickle estimator LabelEncoder")
        predicted = yasa.SleepStaging(raw, **{f"{kind}_name": kind for kind in chosen}).predict()
    night = Hypnogram(np.array([stage_or_unscored(label) for label in predicted.hypno], dtype="U3"), start=source.start)
    method = f"YASA {yasa.__version__} on {', '.join(channel.name for channel in chosen.values())}"
    return Result(method, night, {"mean_confidence": predicted.proba.max(axis=1).mean()}, "min")


def in_stages(
    method: str,
    rows: list[Any],
    extras: dict[str, str],
    source: Signal,
    hypnogram: Hypnogram | None,
    stages: Names,
) -> Result:
    """The events that begin in these stages (by default, in sleep), with rates over the time in them."""
    span, seconds = (source.start, source.end), source.duration
    if hypnogram is None:
        if stages:
            raise UsageError("stages needs hypnogram.")
        method += "; rates are over the whole signal"
    else:
        wanted = parse_stages(stages or ["sleep"])
        covered = np.minimum(hypnogram.onsets + hypnogram.epoch_seconds, span[1]) - np.maximum(
            hypnogram.onsets, span[0]
        )
        seconds = float(covered.clip(0)[np.isin(hypnogram.stages, wanted)].sum())
        if not seconds:
            raise UsageError(f"The hypnogram has no {' or '.join(wanted)} during the signal.")
        found = hypnogram.at(np.array([row[0] for row in rows], dtype=float))
        rows = [(*row, stage) for row, stage in zip(rows, found.tolist(), strict=True) if stage in wanted]
        extras, method = extras | {"stage": ""}, f"{method}; events and rates in {', '.join(wanted)}"
    result = dsp.found_events(method, rows, extras, span, seconds)
    result.values.update(per_hour=len(rows) * 3600 / seconds, hours_searched=seconds / 3600)
    return result


def _yasa_rows(found: Any, source: Signal, columns: list[str]) -> list[Any]:
    summary = pd.DataFrame(columns=["Start", "Duration", *columns]) if found is None else found.summary()
    return [(source.start + row[0], *row[1:]) for row in summary[["Start", "Duration", *columns]].to_numpy()]


def _eeg_in_range(channel: Channel) -> Any:
    """YASA skips a channel of implausible size, which would read as a night without events."""
    data = microvolts(channel)
    if not 0.1 < (spread := dsp.robust_sd(data)) < 1000:
        raise UsageError(f"{channel.name} has an SD of {spread:.3g} µV, which is no EEG. Check its unit.")
    return data


@tool("sleep", preload=["yasa"])
def detect_spindles(
    source: Signal,
    channel: str | None = None,
    band: str = "12-15",
    min_duration: PositiveFloat = 0.5,
    max_duration: PositiveFloat = 2,
    hypnogram: Hypnogram | None = None,
    stages: Names = None,
) -> Result:
    """Detect spindles by YASA's rule. For a stated rule use filter_signal, transform and detect_events."""
    import yasa

    trace = one_channel(source, channel, "eeg")
    limits = parse_band(band, trace.sfreq / 2)
    options = {"freq_sp": limits[1:], "duration": (min_duration, max_duration), "verbose": "critical"}
    found = yasa.spindles_detect(_eeg_in_range(trace), trace.sfreq, **options)
    method = f"YASA's spindles_detect on {trace.name}, {limits}, {min_duration:g}-{max_duration:g} s"
    rows = _yasa_rows(found, source, ["Amplitude", "Frequency"])
    return in_stages(method, rows, {"peak_to_peak": MICROVOLTS, "frequency": "Hz"}, source, hypnogram, stages)


@tool("sleep", preload=["yasa"])
def detect_slow_waves(
    source: Signal,
    channel: str | None = None,
    band: str = "0.3-1.5",
    min_peak_to_peak: PositiveFloat = 75,
    min_trough: PositiveFloat = 40,
    hypnogram: Hypnogram | None = None,
    stages: Names = None,
) -> Result:
    """Detect slow waves by YASA's rule. Amplitudes are in µV."""
    import yasa

    trace = one_channel(source, channel, "eeg")
    limits = parse_band(band, trace.sfreq / 2)
    sizes = {"amp_ptp": (min_peak_to_peak, 350), "amp_neg": (min_trough, 200)}
    found = yasa.sw_detect(_eeg_in_range(trace), trace.sfreq, freq_sw=limits[1:], verbose="critical", **sizes)
    method = f"YASA's sw_detect on {trace.name}, {limits}, {min_peak_to_peak:g}-350 µV, trough {min_trough:g}-200 µV"
    rows = _yasa_rows(found, source, ["PTP", "ValNegPeak", "Slope"])
    extras = {"peak_to_peak": MICROVOLTS, "trough": MICROVOLTS, "slope": "µV/s"}
    return in_stages(method, rows, extras, source, hypnogram, stages)


@tool("sleep", preload=["yasa"])
def detect_eye_movements(
    source: Signal,
    left: str,
    right: str | None = None,
    min_amplitude: PositiveFloat = 50,
    hypnogram: Hypnogram | None = None,
    stages: Names = None,
) -> Result:
    """Detect rapid eye movements by YASA's rule, from left and right EOG, or from one bipolar EOG as `left`."""
    import yasa

    eyes = [one_channel(source, name, "eog") for name in (left, right) if name]
    first = _eeg_in_range(eyes[0])
    # A bipolar lead is the difference of two opposite halves.
    sides = (first, _eeg_in_range(eyes[1])) if right else (first / 2, -first / 2)
    found = yasa.rem_detect(*sides, common_rate(eyes), amplitude=(min_amplitude, 325), verbose="critical")
    method = f"YASA's rem_detect on {' and '.join(eye.name for eye in eyes)}, {min_amplitude:g}-325 µV a side"
    rows = _yasa_rows(found, source, ["LOCAbsValPeak"])
    return in_stages(method, rows, {"peak": MICROVOLTS}, source, hypnogram, stages)


@tool("sleep")
def detect_arousals(
    source: Signal,
    channel: str | None = None,
    band: str = "16-30",
    factor: PositiveFloat = 2,
    min_duration: PositiveFloat = 3,
    max_duration: PositiveFloat = 15,
    hypnogram: Hypnogram | None = None,
) -> Result:
    """Detect arousals: the RMS in band stays above factor times its running median. per_hour is the arousal index."""
    trace = one_channel(source, channel, "eeg")
    limits, sfreq = parse_band(band, trace.sfreq / 2), trace.sfreq
    level = dsp.moving_rms(dsp.butterworth(microvolts(trace), sfreq, limits.low, limits.high), sfreq, 1)
    step = max(1, round(sfreq / 10))
    sparse = pd.Series(level[::step]).rolling(round(120 * sfreq / step), 1, center=True).median()
    usual = np.repeat(sparse.to_numpy(), step)[: len(level)]
    runs = dsp.stretches(level > factor * usual, min_duration * sfreq, max_duration * sfreq, bridge=sfreq)
    rows = [(source.start + first / sfreq, (stop - first) / sfreq, level[first:stop].max()) for first, stop in runs]
    method = (
        f"1 s RMS of {trace.name} in {limits} above {factor:g} × its 2 min median for "
        f"{min_duration:g}-{max_duration:g} s; a screen, not AASM scoring"
    )
    return in_stages(method, rows, {"peak_rms": MICROVOLTS}, source, hypnogram, None)
