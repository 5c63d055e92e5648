"""Saving results as files."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import edfio
import numpy as np
import pandas as pd

from bbcore.base.errors import UsageError
from bbcore.recordings.traces import MICROVOLTS
from bbcore.toolbox.kinds import KIND_NAMES, Epochs, Hypnogram, Result, Signal, Spectrum, Table
from bbcore.toolbox.paths import output_file
from bbcore.toolbox.registry import tool
from bbcore.toolbox.selecting import Names, choose, common_rate, whole

_SUFFIXES: dict[type, tuple[str, ...]] = {
    Signal: (".fif", ".fif.gz", ".edf", ".npy", ".csv"),
    Epochs: (".fif", ".fif.gz", ".npy"),
}
_MNE_VOLTAGE_TYPES = {"eeg": "eeg", "other": "eeg", "eog": "eog", "ecg": "ecg", "emg": "emg"}
_EDF_LABEL_LENGTH = 16


@tool()
def export(
    source: Signal | Epochs | Spectrum | Table | Hypnogram, path: str, columns: Names = None, volts: bool = False
) -> Result:
    """Save a result as .fif, .edf, .npy or .csv. FIF is in volts; NPY and CSV signals are in µV unless volts is set.

    columns picks a table's columns, and renames them as "new=old".
    """
    file = output_file(path, _SUFFIXES.get(type(source), (".csv", ".npy")))
    if columns and not isinstance(source, Table):
        raise UsageError(f"columns is for tables, and source is {KIND_NAMES[type(source)]}. For channels use pick.")
    if isinstance(source, Signal):
        method, unit = _write_signal(source, file, volts)
    elif isinstance(source, Epochs):
        method, unit = _write_epochs(source, file, volts)
    else:
        if volts:
            raise UsageError("volts is for signals and epochs. Scale a table with calculate.")
        method, unit = _write_table(source, file, columns)
    return Result(method, values={"path": str(file)}, unit=unit)


def _format(file: Path) -> str:
    return file.name.lower().removesuffix(".gz").rpartition(".")[2]


def _save_array(file: Path, array: Any) -> None:
    with file.open("wb") as stream:
        np.save(stream, array, allow_pickle=False)


def _mne_info(names: list[str], kinds: list[str], units: list[str], sfreq: float) -> Any:
    import mne

    types = [
        _MNE_VOLTAGE_TYPES.get(kind, "bio") if unit == MICROVOLTS else "stim" if kind == "marker" else "misc"
        for kind, unit in zip(kinds, units, strict=True)
    ]
    return mne.create_info(names, sfreq, types)


def _write_signal(signal: Signal, file: Path, volts: bool) -> tuple[str, str]:
    channels = choose(signal, ["all"])
    units = [channel.unit for channel in channels]
    volts = _format(file) == "fif" or (volts and _format(file) != "edf")
    written = ["V" if volts and unit == MICROVOLTS else unit for unit in units]
    unit = ", ".join(dict.fromkeys(written))
    if _format(file) == "edf":
        _write_edf(signal, file)
        return "EDF+, 16 bits over each channel's range, at its own rate", unit
    sfreq = common_rate(channels)
    data = np.array([old.data * (1e-6 if volts and old.unit == MICROVOLTS else 1) for old in channels])
    if _format(file) == "npy":
        _save_array(file, data)
        return f"array of shape {data.shape}: channels by samples", unit
    if _format(file) == "csv":
        frame = pd.DataFrame(data.T, columns=signal.names)
        frame.insert(0, "time_s", signal.start + np.arange(len(frame)) / sfreq)
        frame.to_csv(file, index=False)
        return "a time_s column, then one for each channel", unit
    import mne

    info = _mne_info(signal.names, [channel.kind for channel in channels], units, sfreq)
    measured = [channel for channel in channels if channel.kind != "marker"] or channels
    # MNE has no public way to record a filter that it did not run itself.
    with info._unlock():
        info["highpass"] = min(channel.highpass or 0.0 for channel in measured)
        info["lowpass"] = min(max(channel.lowpass or sfreq / 2 for channel in measured), sfreq / 2)
    raw = mne.io.RawArray(data, info, verbose="error")
    if signal.annotations:
        onsets, durations, labels = zip(*signal.annotations, strict=True)
        raw.set_annotations(mne.Annotations(np.array(onsets) - signal.start, durations, labels), verbose="error")
    raw.save(file, overwrite=True, verbose="error")
    return f"FIF of {len(channels)} channels and {signal.duration:g} s at {sfreq:g} Hz", unit


def _write_edf(signal: Signal, file: Path) -> None:
    if long := [name for name in signal.names if len(name) > _EDF_LABEL_LENGTH or not name.isascii()]:
        raise UsageError(f"EDF labels hold {_EDF_LABEL_LENGTH} ASCII characters. Rename {long[0]!r} with pick.")
    signals = [
        edfio.EdfSignal(
            whole(channel),
            channel.sfreq,
            label=channel.name,
            physical_dimension=channel.unit.replace("µ", "u").replace("²", "2").encode("ascii", "replace").decode()[:8],
            prefiltering=" ".join(
                f"{side}:{hz:g}Hz" for side, hz in (("HP", channel.highpass), ("LP", channel.lowpass)) if hz
            ),
        )
        for channel in signal.channels
    ]
    notes = [
        edfio.EdfAnnotation(max(onset - signal.start, 0), duration + min(onset - signal.start, 0) or None, label)
        for onset, duration, label in signal.annotations
    ]
    edfio.Edf(signals, data_record_duration=_record_seconds(signal), annotations=notes).write(file)


def _record_seconds(signal: Signal) -> float:
    """A record length that divides the signal, so that nothing is padded, and that the header can state exactly."""
    common = int(np.gcd.reduce([channel.size for channel in signal.channels]))
    duration = signal.channels[0].size / Fraction(signal.channels[0].sfreq).limit_denominator(10_000)
    divisors = {part for low in range(1, int(common**0.5) + 1) if common % low == 0 for part in (low, common // low)}
    lengths = [duration / records for records in divisors]
    exact = [float(length) for length in lengths if (length * 10**6).denominator == 1 and len(f"{float(length)}") <= 8]
    if not exact:
        raise UsageError(
            f"EDF cannot hold {signal.duration:g} s at this rate exactly. Crop to whole seconds, or use FIF."
        )
    return min(exact, key=lambda length: abs(np.log(length)))


def _write_epochs(epochs: Epochs, file: Path, volts: bool) -> tuple[str, str]:
    scaled = epochs.unit == MICROVOLTS and (volts or _format(file) == "fif")
    data = epochs.data * (1e-6 if scaled else 1)
    if _format(file) == "npy":
        _save_array(file, data)
    else:
        import mne

        info = _mne_info(epochs.names, epochs.kinds, [epochs.unit] * len(epochs.names), epochs.sfreq)
        codes, labels = pd.factorize(epochs.trials.get("label", pd.Series(["epoch"] * len(data))).astype(str))
        events = np.c_[np.round(epochs.trials["onset"] * epochs.sfreq), np.zeros(len(data)), codes + 1].astype(int)
        ids = {label: code for code, label in enumerate(labels, 1)}
        mne.EpochsArray(data, info, events, epochs.tmin, ids, verbose="error").save(
            file, overwrite=True, verbose="error"
        )
    return f"shape {data.shape}: epochs by channels by samples", "V" if scaled else epochs.unit


def _write_table(source: Spectrum | Table | Hypnogram, file: Path, columns: Names) -> tuple[str, str]:
    array: Any
    if isinstance(source, Spectrum):
        frame = pd.concat([source.rows, pd.DataFrame(source.power, columns=source.freqs)], axis=1)
        array, unit = source.power, f"{source.unit}²/Hz"
    elif isinstance(source, Hypnogram):
        frame = pd.DataFrame({"onset": source.onsets, "duration": source.epoch_seconds, "stage": source.stages})
        array, unit = source.stages, "stage"
    else:
        renames = [(entry.partition("=")[0].strip(), entry.rpartition("=")[2].strip()) for entry in columns or ()]
        frame = pd.DataFrame({new: source.column(old) for new, old in renames}) if renames else source.frame
        array, unit = frame.select_dtypes(["number", "bool"]).to_numpy(dtype=float), "as in the table"
        if _format(file) == "npy" and array.shape != frame.shape:
            raise UsageError(f"NPY holds numbers only. Give columns, from: {', '.join(frame.select_dtypes('number'))}.")
        array = array[:, 0] if array.shape[1] == 1 else array
    if _format(file) == "npy":
        _save_array(file, array)
        return f"array of shape {array.shape}", unit
    frame.to_csv(file, index=False)
    return f"{len(frame)} rows of {', '.join(map(str, frame.columns[:12]))}", unit
