"""Signals in files that describe themselves poorly: NPY, NPZ and MAT. Hints say the rest."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from bbcore.base.errors import UsageError, unknown
from bbcore.recordings.traces import Channel, Hints, Traces, kind_of, make_channel

_RATE_KEYS = ("sfreq", "sf", "fs", "srate", "sampling_rate", "sample_rate")
_NAME_KEYS = ("ch_names", "chan", "channels", "channel_names")


def read_variables(path: Path, format_name: str) -> dict[str, Any]:
    """The arrays of a NPY, NPZ or MAT file. Fields of a MATLAB struct are named `struct.field`."""
    if format_name == "NPY":
        return {"array": np.load(path, allow_pickle=False)}
    if format_name == "NPZ":
        with np.load(path, allow_pickle=False) as archive:
            return dict(archive)
    from scipy.io import loadmat

    try:
        return _flattened(loadmat(path, simplify_cells=True))
    except NotImplementedError:  # MATLAB v7.3
        from pymatreader import read_mat

        return _flattened(read_mat(path))


def _flattened(struct: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in struct.items():
        if isinstance(value, dict):
            found |= _flattened(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            found[prefix + name] = np.asarray(value, dtype=object if isinstance(value, list) else None)
    return found


def choose_variable(variables: dict[str, Any], name: str | None, kinds: str = "fiu") -> Any:
    if name is not None:
        if name not in variables:
            raise unknown("variable", name, variables)
        return variables[name]
    arrays = {key: value for key, value in variables.items() if value.dtype.kind in kinds and value.size > 1}
    if len(arrays) != 1:
        shapes = ", ".join(f"{key} {value.shape}" for key, value in variables.items())
        raise UsageError(f"Give variable, to say which array to read. The file holds: {shapes}.")
    return next(iter(arrays.values()))


def read_array_signal(path: Path, format_name: str, hints: Hints) -> Traces:
    variables = read_variables(path, format_name)
    stored = {key.rpartition(".")[2].lower(): value for key, value in variables.items()}
    rate = next((float(stored[key].item()) for key in _RATE_KEYS if key in stored and stored[key].size == 1), None)
    listed = next((stored[key] for key in _NAME_KEYS if key in stored and stored[key].dtype.kind in "UO"), None)
    names = hints.names or (None if listed is None else [str(name).strip() for name in listed.ravel()])
    data = choose_variable(variables, hints.variable)
    data = data[np.newaxis] if data.ndim == 1 else data
    if data.ndim not in (2, 3) or not data.size or data.dtype.kind not in "fiub":
        raise UsageError(f"{path.name} holds {data.dtype} of shape {data.shape}, which is no signal.")
    axis = hints.channel_axis
    if axis is None and data.ndim == 3:
        raise UsageError(f"{path.name} has shape {data.shape}. Give channel_axis; the other two are trials, then time.")
    axis = int(np.argmin(data.shape)) if axis is None else axis
    if not 0 <= axis < data.ndim:
        raise UsageError(f"channel_axis must be below {data.ndim}: the shape is {data.shape}.")
    rows = np.moveaxis(data, axis, 0)
    channels = bare_channels(
        path, list(rows.reshape(len(rows), -1)), names, [""] * len(rows), hints.sfreq or rate, hints
    )
    notes = [f"Shape {data.shape}: axis {axis} was read as channels."]
    if data.dtype.kind in "iu":
        notes.append("The values are integers and were not scaled: they may be an amplifier's raw counts.")
    traces = Traces(channels, notes=notes)
    return traces.of_trials(rows.shape[1]) if rows.ndim == 3 else traces


def bare_channels(
    path: Path, rows: list[Any], names: list[str] | None, units: list[str], sfreq: float | None, hints: Hints
) -> list[Channel]:
    """`units` are those that the file states, with a blank for each that it does not."""
    names = names or [f"ch{number}" for number in range(1, len(rows) + 1)]
    given = (hints.units or [""]) * (len(rows) if len(hints.units or [""]) == 1 else 1)
    for argument, values in (("names", names), ("unit", given)):
        if len(values) != len(rows):
            raise UsageError(f"{argument} has {len(values)} entries, and {path.name} has {len(rows)} channels.")
    stated, units = units, [own or hint for own, hint in zip(units, given, strict=True)]
    blank = any(not unit and kind_of(name) not in ("marker", "spo2") for name, unit in zip(names, units, strict=True))
    if sfreq is None or blank:
        needed = ["sfreq (in Hz)"] * (sfreq is None) + ["unit (such as uV, V or a.u.)"] * blank
        raise UsageError(f"Give {' and '.join(needed)}: {path.name} does not say. It has {len(rows)} channels.")
    if not 0 < sfreq < 1e9:
        raise UsageError(f"Give sfreq: {path.name} has a rate of {sfreq:g} Hz.")
    return [
        replace(make_channel(name, unit, sfreq, row), stated_unit=own)
        for name, unit, own, row in zip(names, units, stated, rows, strict=True)
    ]
