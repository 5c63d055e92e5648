"""fNIRS: giving raw intensity as a SNIRF file, and turning it into haemoglobin."""

from collections import Counter, defaultdict
from dataclasses import replace
from importlib.resources import files
from typing import Any

import numpy as np
from scipy.io import loadmat

from bbcore.recordings.sources import Source, Unfit
from bbcore.recordings.traces import Annotation, Array, Channel
from bbcore.suite.kit.answers import Parameters
from bbcore.suite.kit.draft import Draft
from bbcore.suite.kit.signals import Signals, read_signals, read_source
from bbcore.suite.kit.spectra import low_pass
from bbcore.suite.kit.trials import Trials, around

SNIRF = "input/recording.snirf"
_TRANSIENT_SECONDS = 2
_LONG_PAIR_CM = (1.5, 6)
_BLOCK_REACH = (8, 23)
_LEAST_BLOCK_GAP_SECONDS, _FEWEST_BLOCKS = 15, 4


def give(draft: Draft, count: int, *, blocks: bool = False, dark: bool = False) -> Source:
    """Write `count` drawn long pairs, in the task's `window` if it has one, and give that part of the source.

    They are renamed S1_D1, S2_D2 and so on, and `p` gains `pairs` and `light`. `dark` admits intensities of 0 or less.
    """
    window = draft.p.get("window", {"start": 0, "seconds": draft.source.seconds - 2 * _TRANSIENT_SECONDS})
    start = max(window["start"], _TRANSIENT_SECONDS)
    part = draft.source.between(start, start + window["seconds"])
    usable = [pair for pair in _long_pairs(part) if dark or min(one.data.min() for one in pair) > 0]
    if len(usable) < count:
        raise Unfit(f"fewer than {count} fNIRS pairs have light at two wavelengths, 1.5 to 6 cm apart")
    pairs = draft.rng.sample(usable, count)
    write_snirf(SNIRF, pairs, _blocks(part, pairs[0][0].sfreq) if blocks else [])
    short, long = map(_wavelength, pairs[0])
    draft.p["pairs"] = [f"S{number}_D{number}" for number in range(1, count + 1)]
    draft.p["light"] = {"short": _extinction(short), "long": _extinction(long)}
    return part


def _wavelength(channel: Channel) -> int:
    return int(channel.name.rpartition(" ")[2])


def _long_pairs(source: Source) -> list[list[Channel]]:
    """Each with the shortest and the longest of the device's wavelengths."""
    light = [one for one in source.channels if one.kind == "light" and one.distance_cm and np.isfinite(one.data).all()]
    colours = sorted({_wavelength(one) for one in light})
    # A probe with no pair 5 mm long was measured in cm and labelled mm, as those of Homer3's examples are.
    scale = 10 if all((one.distance_cm or 0) < 0.5 for one in light) else 1
    pairs = defaultdict(list)
    for one in sorted(light, key=_wavelength):
        distance = round(scale * (one.distance_cm or 0), 2)
        if _LONG_PAIR_CM[0] <= distance <= _LONG_PAIR_CM[1] and _wavelength(one) in (colours[0], colours[-1]):
            pairs[one.name.rpartition(" ")[0]].append(replace(one, distance_cm=distance))
    return [pair for pair in pairs.values() if len(pair) == 2]


def _blocks(source: Source, sfreq: float) -> list[Annotation]:
    """The commonest stimulus, moved onto a sample, where a whole response fits in the file."""
    label = max(counts := Counter(event.label for event in source.events), key=counts.__getitem__, default="")
    events = [event for event in source.events if event.label == label]
    gaps = np.diff([-np.inf, *(event.onset for event in events)])
    kept = [
        Annotation(round(event.onset * sfreq) / sfreq, event.duration, "task")
        for event, gap in zip(events, gaps, strict=True)
        if gap >= _LEAST_BLOCK_GAP_SECONDS and _BLOCK_REACH[0] <= event.onset <= source.seconds - _BLOCK_REACH[1]
    ]
    if len(kept) < _FEWEST_BLOCKS:
        raise Unfit(f"fewer than {_FEWEST_BLOCKS} blocks of one kind, {_LEAST_BLOCK_GAP_SECONDS} s apart")
    return kept


def _extinction(nm: int) -> dict[str, float]:
    """Prahl's decadic coefficients, per cm and mol/l, from the table that MNE ships."""
    table = loadmat(str(files("mne") / "data" / "extinction_coef.mat"))["extinct_coef"]
    hbo, hbr = (round(float(np.interp(nm, table[:, 0], table[:, column])), 2) for column in (1, 2))
    return {"nm": nm, "hbo": hbo, "hbr": hbr}


def write_snirf(path: str, pairs: list[list[Channel]], blocks: list[Annotation]) -> None:
    """SNIRF 1.1, with nothing that tells who was recorded, or when. Of the layout only each pair's length is kept."""
    import h5py

    channels = [channel for pair in pairs for channel in pair]
    sources = np.array([(0, 50.0 * row, 80) for row in range(len(pairs))])
    tags = {"SubjectID": "X", "MeasurementDate": "2000-01-01", "MeasurementTime": "00:00:00Z"}
    tags |= {"LengthUnit": "mm", "TimeUnit": "s", "FrequencyUnit": "Hz"}
    content: dict[str, Any] = {f"metaDataTags/{name}": text for name, text in tags.items()}
    content |= {
        "data1/dataTimeSeries": np.array([channel.data for channel in channels]).T,
        "data1/time": np.arange(channels[0].size) / channels[0].sfreq,
        "probe/wavelengths": np.array([_wavelength(channel) for channel in pairs[0]], dtype=float),
        "probe/sourcePos3D": sources,
        "probe/detectorPos3D": sources + np.array([(10 * (pair[0].distance_cm or 0), 0, 0) for pair in pairs]),
    }
    for index in range(len(channels)):
        pair, colour = divmod(index, 2)
        entry = {"sourceIndex": pair + 1, "detectorIndex": pair + 1, "wavelengthIndex": colour + 1}
        for name, number in (entry | {"dataType": 1, "dataTypeIndex": 1}).items():
            content[f"data1/measurementList{index + 1}/{name}"] = np.int32(number)
    if blocks:
        content |= {"stim1/name": "task", "stim1/data": np.array([(*block[:2], 1.0) for block in blocks])}
    with h5py.File(path, "w", locking=False) as file:
        file.create_dataset("formatVersion", data="1.1", track_times=False)
        for name, value in content.items():
            file.create_dataset(f"nirs/{name}", data=value, track_times=False)


def read() -> tuple[Signals, Source]:
    """The intensities, pair by pair with the shorter wavelength first, and the file that they are from."""
    source = read_source(SNIRF)
    return read_signals(source, kind="light"), source


def optical_density(intensity: Array) -> Array:
    density: Array = -np.log(intensity / intensity.mean(axis=-1, keepdims=True))
    return density


def haemoglobin(p: Parameters, raw: bool = False) -> tuple[Signals, Array]:
    """Channels such as `S1_D1 hbo` in µM, HbO before HbR, and the blocks' onsets. `p` holds `light` and `ppf`.

    `raw` is the mistake of taking the shorter wavelength's intensity for HbO, and the longer one's for HbR.
    """
    intensity, source = read()
    extinction = np.log(10) * np.array(
        [[p["light"][end][kind] for kind in ("hbo", "hbr")] for end in ("short", "long")]
    )
    paths = p["ppf"] * np.array([channel.distance_cm for channel in source.channels])[:, np.newaxis]
    per_cm = (optical_density(intensity.data) / paths).reshape(len(p["pairs"]), 2, -1)
    micromolar = 1e6 * np.linalg.solve(extinction, per_cm).reshape(intensity.data.shape)
    names = [f"{pair} {kind}" for pair in p["pairs"] for kind in ("hbo", "hbr")]
    return Signals(names, intensity.data if raw else micromolar, intensity.sfreq), source.onsets("task")


def responses(p: Parameters, raw: bool = False) -> Trials:
    """Haemoglobin below 0.2 Hz, from 5 s before each block to 20 s after, less the mean before it."""
    blood, onsets = haemoglobin(p, raw)
    return around(blood.with_data(low_pass(blood.data, blood.sfreq, 0.2)), onsets, -5, 20).less_baseline(-5, 0)
