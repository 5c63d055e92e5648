"""From light intensity to haemoglobin."""

import re
from collections import defaultdict
from importlib.resources import files

import numpy as np
import pandas as pd
from pydantic import PositiveFloat
from scipy.io import loadmat

from bbcore.base.errors import UsageError
from bbcore.recordings.traces import Array, Channel
from bbcore.toolbox import dsp
from bbcore.toolbox.kinds import Result, Signal, Table
from bbcore.toolbox.registry import tool
from bbcore.toolbox.selecting import Names, choose, whole

_PAIR_AND_WAVELENGTH = re.compile(r"(.+?)[ _-]*(\d{3})(?: ?nm)?")
_PLAUSIBLE_DISTANCE_CM = (0.3, 10)


@tool("physiology")
def optical_density(source: Signal, channels: Names = None) -> Result:
    """Turn raw fNIRS intensity into optical density, −ln(I / mean I)."""
    light = choose(source, channels) if channels else [old for old in source.channels if old.kind == "light"]
    if not light or any(channel.kind in ("od", "hbo", "hbr") for channel in light):
        raise UsageError(f"Give channels that hold raw light intensity. The channels are: {', '.join(source.names)}.")
    sizes = [np.abs(whole(channel)) for channel in light]
    if dark := [channel.name for channel, size in zip(light, sizes, strict=True) if not size.any()]:
        raise UsageError(f"{', '.join(dark)} received no light. Give channels without them.")
    floor = min(size[size > 0].min() for size in sizes)
    sizes = [np.maximum(size, floor) for size in sizes]
    converted = [
        channel.with_data(-np.log(size / size.mean()), kind="od", unit="OD")
        for channel, size in zip(light, sizes, strict=True)
    ]
    doubtful = [channel.name for channel in light if channel.data.min() <= 0]
    notes = (
        [f"Intensities of 0 or less were made positive, as MNE does, in: {', '.join(doubtful)}."] if doubtful else []
    )
    return Result("−ln(I / mean I), over the whole signal", source.with_channels(converted), notes=notes)


@tool("physiology")
def beer_lambert(
    source: Signal, ppf: list[PositiveFloat] | None = None, distance_cm: PositiveFloat | None = None
) -> Result:
    """Turn optical density into HbO and HbR changes in µM, as channels of type hbo and hbr.

    ppf is the pathlength factor (default 6), or one for each wavelength. The distance is the file's unless given.
    """
    factors, converted, distances = np.array(ppf or [6.0]), [], []
    for pair, by_wavelength in _pairs(source).items():
        wavelengths = sorted(by_wavelength)
        if len(wavelengths) < 2 or len(factors) not in (1, len(wavelengths)):
            raise UsageError(
                f"{pair} has the wavelengths {wavelengths}. It needs two or more, and one ppf or one for each."
            )
        model = by_wavelength[wavelengths[0]]
        distance = distance_cm or model.distance_cm
        if not distance or not _PLAUSIBLE_DISTANCE_CM[0] <= distance <= _PLAUSIBLE_DISTANCE_CM[1]:
            raise UsageError(f"Give distance_cm: {pair} has no plausible source-detector distance ({distance} cm).")
        absorption = _absorption(wavelengths) * distance * factors[:, np.newaxis]
        micromolar = 1e6 * np.linalg.pinv(absorption) @ np.array([whole(by_wavelength[nm]) for nm in wavelengths])
        for kind, row in zip(("hbo", "hbr"), micromolar, strict=True):
            converted.append(model.with_data(row, name=f"{pair} {kind}", kind=kind, unit="µM"))
        distances.append(distance)
    method = (
        f"modified Beer-Lambert law with MNE's extinction table; pathlength factor {factors.tolist()}; "
        f"distances {min(distances):.3g} to {max(distances):.3g} cm"
    )
    return Result(method, source.with_channels(converted))


@tool("physiology")
def scalp_coupling(source: Signal, low: PositiveFloat = 0.7, high: PositiveFloat = 1.5) -> Result:
    """Each fNIRS pair's scalp coupling index `sci`, as MNE's, and its `lowest_light`, from raw intensity."""
    from mne.filter import filter_data

    density = optical_density(source).item
    assert isinstance(density, Signal)
    rows = []
    for pair, by_wavelength in _pairs(density).items():
        channels = list(by_wavelength.values())
        if len(channels) < 2:
            raise UsageError(f"{pair} has one wavelength, and the index compares two.")
        sfreq, edges = channels[0].sfreq, {"l_trans_bandwidth": 0.3, "h_trans_bandwidth": 0.3}
        dsp.check_edges(low, high, sfreq)
        pulse = filter_data(np.array([one.data for one in channels]), sfreq, low, high, verbose="warning", **edges)
        lowest = min(one.data.min() for one in choose(source, [channel.name for channel in channels]))
        rows.append((pair, np.corrcoef(pulse).min(), lowest))
    method = f"Pearson r between the wavelengths' optical density in {low:g}-{high:g} Hz (FIR, 0.3 Hz transitions)"
    units = {"sci": "-1 to 1", "lowest_light": "a.u."}
    return Result(method, Table(pd.DataFrame(rows, columns=["pair", *units]), units))


def _pairs(source: Signal) -> dict[str, dict[int, Channel]]:
    """Each pair's optical density by wavelength."""
    pairs: dict[str, dict[int, Channel]] = defaultdict(dict)
    for channel in source.channels:
        if channel.kind == "od":
            if not (match := _PAIR_AND_WAVELENGTH.fullmatch(channel.name)):
                raise UsageError(f"{channel.name!r} names no wavelength. Rename channels like 'S1_D1 760' with pick.")
            pairs[match[1]][int(match[2])] = channel
    if not pairs:
        raise UsageError("The signal holds no optical density. Call optical_density first.")
    return pairs


def _absorption(wavelengths: list[int]) -> Array:
    """Of HbO and HbR at each wavelength, per cm and mol/l, in natural-log units."""
    table = loadmat(str(files("mne") / "data" / "extinction_coef.mat"))["extinct_coef"]
    if not table[0, 0] <= wavelengths[0] <= wavelengths[-1] <= table[-1, 0]:
        raise UsageError(f"Extinction is known from {table[0, 0]:g} to {table[-1, 0]:g} nm, not at {wavelengths}.")
    return np.asarray(
        np.log(10) * np.array([np.interp(wavelengths, table[:, 0], table[:, column]) for column in (1, 2)]).T
    )
