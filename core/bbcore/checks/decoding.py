"""Decoding a model's files and comparing them with the reference. This runs in a trusted sandbox only."""

import base64
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import mne
import numpy as np
import pandas as pd
from PIL import Image

from bbcore.base.files import shorten
from bbcore.checks.lists import Kappa
from bbcore.checks.verdict import Measure, Verdict
from bbcore.recordings.channels import site
from bbcore.recordings.readers.delimited import read_rows
from bbcore.recordings.readers.hypnograms import read_stages
from bbcore.recordings.stages import UNSCORED
from bbcore.values import as_label, as_number, show, show_briefly

T = TypeVar("T")
_SMALLEST_IMAGE_SIDE = 100
_JUDGED_IMAGE_SIDE = 1568


class Undecodable(Exception):
    """The model's file cannot be read."""


def decode(read: Callable[[str], T], path: str | Path) -> T:
    """Only a failure on the model's own file is the model's fault."""
    try:
        return read(str(path))
    except Exception as error:
        cause = shorten(str(error).replace(str(path), Path(path).name), 160) or type(error).__name__
        raise Undecodable(f"{Path(path).name} cannot be decoded: {cause}") from error


def _read_signal(path: str) -> Any:
    return mne.io.read_raw(path, preload=True, verbose="error")


def compare_hypnograms(path: Path, reference: Path) -> Verdict:
    """Cohen's kappa over the epochs that the reference has scored. One that the file lacks disagrees."""
    seconds = float(read_rows(reference).rows[1][1][1])
    expected = read_stages(reference, seconds=seconds)
    found = decode(lambda name: read_stages(Path(name), seconds=seconds), path)
    scored = expected.stages != UNSCORED
    stated = found.at(expected.onsets[scored] + seconds / 2)
    share, _, measure = Kappa().compare(stated.tolist(), expected.stages[scored].tolist())
    agreeing = int(np.sum(stated == expected.stages[scored]))
    return Verdict(share, f"{agreeing} of {len(stated)} epochs agree; kappa {measure.value:.2f}", measure=measure)


def compare_signals(path: Path, reference: Path, relative: float, margin: float) -> Verdict:
    """The samples weigh 70%, channel by channel. Names, rate and length weigh 10% each."""
    found, expected = decode(_read_signal, path), _read_signal(str(reference))
    names, wanted_names = ([site(name) for name in raw.ch_names] for raw in (found, expected))
    rate, wanted_rate = found.info["sfreq"], expected.info["sfreq"]
    faults = []
    if names != wanted_names:
        faults.append(f"channels are {show_briefly(found.ch_names)}, not {show(expected.ch_names)}")
    if not (same_rate := np.isclose(rate, wanted_rate)):
        faults.append(f"rate is {rate:g} Hz, not {wanted_rate:g}")
    # MNE's crop keeps its end point, and one more sample harms nobody.
    if abs(found.n_times / rate - expected.n_times / wanted_rate) > 1.001 / min(rate, wanted_rate):
        faults.append(f"length is {found.n_times / rate:g} s, not {expected.n_times / wanted_rate:g}")
    header_score = 0.1 * (3 - len(faults))
    span = slice(round(margin * wanted_rate), expected.n_times - round(margin * wanted_rate))
    if not same_rate or found.n_times < span.stop:
        return Verdict(header_score, "; ".join([*faults, "samples cannot be compared"]))
    errors = [
        _relative_error(found.get_data([names.index(name)])[0, span], row[span]) if name in names else np.inf
        for name, row in zip(wanted_names, expected.get_data(), strict=True)
    ]
    good, worst = sum(error <= relative for error in errors), int(np.argmax(errors))
    how = f"is off by {errors[worst]:.1%} of its RMS" if np.isfinite(errors[worst]) else "is absent or not finite"
    samples = f"samples match on {good} of {len(errors)} channels; the worst, {expected.ch_names[worst]}, {how}"
    score = round(header_score + 0.7 * good / len(errors), 9)
    return Verdict(score, "; ".join([*faults, samples, f"tolerance {relative:.1%}"]), measure=_largest(errors))


def _relative_error(found: Any, expected: Any) -> float:
    error = float(np.linalg.norm(found - expected) / max(float(np.linalg.norm(expected)), 1e-30))
    return error if np.isfinite(error) else np.inf


def _largest(errors: list[float]) -> Measure | None:
    return Measure("largest relative error", max(errors)) if np.isfinite(errors).all() else None


def _read_array(path: str) -> Any:
    return np.load(path, allow_pickle=False).astype(float, casting="same_kind")


def compare_arrays(path: Path, reference: Path, relative: float) -> Verdict:
    """The share of the slices along the first axis that match."""
    found, expected = decode(_read_array, path), _read_array(str(reference))
    if found.shape != expected.shape:
        return Verdict(0.0, f"the shape is {found.shape}, not {expected.shape}")
    errors = [_relative_error(*pair) for pair in zip(np.atleast_1d(found), np.atleast_1d(expected), strict=True)]
    good, worst = sum(error <= relative for error in errors), int(np.argmax(errors))
    how = f"is off by {errors[worst]:.1%} of its RMS" if np.isfinite(errors[worst]) else "is not finite"
    summary = f"{good} of {len(errors)} slices along the first axis match; the worst, index {worst}, {how}"
    return Verdict(good / len(errors), f"{summary}; tolerance {relative:.1%}", measure=_largest(errors))


def _read_table(path: str) -> Any:
    if not (rows := [cells for _, cells in read_rows(Path(path), comments=False).rows]):
        raise ValueError("it is empty")
    names = [name.casefold() for name in rows[0]]
    table = pd.DataFrame([(cells + [""] * len(names))[: len(names)] for cells in rows[1:]], columns=names, dtype=str)
    return table.loc[:, ~table.columns.duplicated()]


def compare_tables(path: Path, reference: Path, relative: float, absolute: float) -> Verdict:
    """The first column names the rows and earns nothing. The score is the share of the other cells that match."""
    found, expected = decode(_read_table, path), _read_table(str(reference))
    key, *columns = expected.columns
    if key not in found:
        return Verdict(0.0, f"column {key} is missing")
    faults = [f"column {name} is missing" for name in columns if name not in found]
    if len(found) != len(expected):
        faults.append(f"it has {len(found)} rows, not {len(expected)}")
    rows = {_row_name(row[key]): row for row in found.head(10 * len(expected)).to_dict("records")}
    good, wrong = 0, []
    for wanted in expected.to_dict("records"):
        row = rows.get(_row_name(wanted[key]), {})
        for name in columns:
            if name in row and _cells_match(row[name], wanted[name], relative, absolute):
                good += 1
            elif name in found:
                stated = shorten(str(row[name]), 20) if row else "absent"
                wrong.append(f"{name} of {key} {wanted[key]} is {stated}, not {shorten(wanted[name], 20)}")
    cells = len(columns) * max(len(found), len(expected))
    summary = f"{good} of {cells} cells match within {relative:.1%}"
    summary += f" or {absolute:g}" if absolute else ""
    return Verdict(good / cells, "; ".join([summary, *faults, *wrong[:1]]), measure=Measure("cells that match", good))


def _row_name(cell: str) -> str:
    number = as_number(cell)
    return as_label(site(cell) if number is None else number)


def _cells_match(cell: str, wanted: str, relative: float, absolute: float) -> bool:
    number, wanted_number = as_number(cell), as_number(wanted)
    if number is None or wanted_number is None:
        return as_label(cell) == as_label(wanted)
    return bool(abs(number - wanted_number) <= max(relative * abs(wanted_number), absolute))


def read_image(path: str) -> Image.Image:
    with Image.open(path, formats=("PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP")) as image:
        # On white, as a viewer shows a transparent figure.
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")


def vet_image(path: Path) -> Verdict:
    image = decode(read_image, path)
    size = f"{image.width}×{image.height}"
    if min(image.size) < _SMALLEST_IMAGE_SIDE:
        return Verdict(0.0, f"the image is only {size} pixels")
    if image.getcolors(maxcolors=1):
        return Verdict(0.0, f"the image of {size} pixels is blank")
    return Verdict(1.0, f"the image decodes, has {size} pixels and is not blank")


def image_for_judge(path: Path) -> str:
    """As a PNG in base64."""
    image = decode(read_image, path)
    image.thumbnail((_JUDGED_IMAGE_SIDE, _JUDGED_IMAGE_SIDE))
    image.save(png := io.BytesIO(), "PNG")
    return base64.b64encode(png.getvalue()).decode()
