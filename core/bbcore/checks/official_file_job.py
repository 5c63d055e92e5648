"""The authors' rules for a signal file. This decodes a model's file, so it runs in a trusted sandbox only."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mne
import numpy as np

from bbcore.base.files import valid_text
from bbcore.checks.decoding import Undecodable, decode, image_for_judge
from bbcore.checks.official import weight_of
from bbcore.values import show_briefly


@dataclass(frozen=True)
class _File:
    data: Any
    raw: Any
    """None for an array, which has no header."""

    @property
    def rms(self) -> float:
        return float(np.sqrt(np.mean(np.square(self.data))))


def examine_image(path: str) -> dict[str, Any]:
    try:
        return {"png": image_for_judge(Path(path))}
    except Undecodable as error:
        return {"score": 0.0, "reason": valid_text(str(error))}


def examine_signal(path: str, properties: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """`properties` are those with a positive weight. Each passes or fails whole."""
    try:
        file = decode(_load, path)
    except Undecodable as error:
        return {"score": 0.0, "reason": valid_text(str(error))}
    earned, faults = 0.0, []
    for name, entry in properties.items():
        try:
            passes, found = _examine(name, file, entry, Path(path).name)
        except (ArithmeticError, TypeError, ValueError, LookupError):
            passes, found = False, "not comparable"
        earned += weight_of(entry) * passes
        if not passes:
            faults.append(f"{name} is {show_briefly(found)}, not {show_briefly(entry.get('value'))}")
    reason = "; ".join([f"{len(properties) - len(faults)} of {len(properties)} properties hold", *faults])
    return {"score": earned / sum(map(weight_of, properties.values())), "reason": valid_text(reason)}


def _load(path: str) -> _File:
    name = path.lower()
    if name.endswith(".npy"):
        data = np.load(path, allow_pickle=False)
        if not 1 <= data.ndim <= 3:
            raise ValueError(f"it has {data.ndim} dimensions, not 1 to 3")
        return _File(data.astype(float), None)
    if name.endswith(".edf"):
        raw = mne.io.read_raw_edf(path, infer_types=True, preload=True, verbose="error")
    elif name.endswith(".cnt"):
        raw = mne.io.read_raw_cnt(path, preload=True, verbose="error")
    elif name.endswith((".fif", ".fif.gz")):
        raw = mne.io.read_raw_fif(path, preload=True, verbose="error")
    else:
        raise ValueError("only .npy, .edf, .cnt, .fif and .fif.gz are read")
    return _File(raw.get_data(), raw)


_FROM_HEADER: dict[str, Callable[[Any], Any]] = {
    "duration_sec": lambda raw: raw.n_times / raw.info["sfreq"],
    "sfreq_hz": lambda raw: raw.info["sfreq"],
    "channel_names": lambda raw: raw.ch_names,
    "bandpass_hz": lambda raw: [raw.info["highpass"], raw.info["lowpass"]],
}


def _examine(name: str, file: _File, entry: dict[str, Any], file_name: str) -> tuple[bool, object]:
    """Whether the property holds, and what was found."""
    wanted, shape = entry["value"], list(file.data.shape)

    def near(found: Any, reference: Any, default: float) -> bool:
        tolerance = default if entry.get("tolerance") is None else float(entry["tolerance"])
        return abs(float(found) - float(reference)) <= tolerance

    if name == "file_name":
        return file_name == wanted, file_name
    if name == "channel_count":
        count = 1 if len(shape) == 1 else shape[-2]
        return count == int(wanted), count
    if name == "npy_shape":
        return (False, "not an array") if file.raw is not None else (shape == list(map(int, wanted)), shape)
    if name == "signal_rms":
        return near(file.rms, wanted, max(0.1 * abs(float(wanted)), 1e-20)), file.rms
    if name == "reference_mode":
        residue = _File(file.data.mean(axis=0), None).rms / max(file.rms, 1e-20)
        averaged = len(shape) > 1 and shape[-2] >= 2 and near(residue, 0, 1e-3)
        return averaged and str(wanted).lower() == "average", "average" if averaged else f"off average by {residue:.2g}"
    if name not in _FROM_HEADER:
        return False, "a property that the authors do not check"
    if file.raw is None:
        return False, "absent from an array"
    found = _FROM_HEADER[name](file.raw)
    if name == "channel_names":
        return found == list(wanted), found
    pairs = zip(found, wanted, strict=True) if name == "bandpass_hz" else [(found, wanted)]
    return all(near(one, reference, 1e-6) for one, reference in pairs), found
