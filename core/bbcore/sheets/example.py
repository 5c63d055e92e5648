"""A table to start from, with four simulated recordings. Its answers are measured on them."""

import csv
import io
import os
from collections.abc import Iterator
from pathlib import Path

import edfio
import numpy as np
from scipy.signal import welch

from bbcore.base.errors import UsageError
from bbcore.recordings.readers.formats import read_recording
from bbcore.recordings.simulator.waking import STATES, waking
from bbcore.recordings.sources import Source
from bbcore.recordings.writing import write_signals
from bbcore.sheets.files import SIMULATOR

_HEADER = ("file", "question", "answer", "task", "field", "unit", "tolerance", "choices")
_EYES = ("open", "closed", "closed", "open")
_SECONDS = 60
_PEAK = "At what frequency from 7 to 13 Hz does the power spectrum of O1 peak? Use Welch's method with 4 s windows."
_SPREAD = "What are the standard deviations of Fp1 and of O1 over the whole recording, with no filter?"


def write_example(table: Path) -> list[Path]:
    """Gives the table and its recordings. Nothing is replaced."""
    if table.suffix.lower() not in (".csv", ".xlsx"):
        raise UsageError(f"{table}: give a name that ends in .csv or .xlsx.")
    recordings = [table.parent / "recordings" / f"simulated_{number}.edf" for number in range(1, len(_EYES) + 1)]
    for path in filter(os.path.lexists, (table, *recordings)):
        raise UsageError(f"{path} exists. Choose another folder for the table.")
    recordings[0].parent.mkdir(parents=True, exist_ok=True)
    rows: list[tuple[object, ...]] = [_HEADER]
    for seed, (path, eyes) in enumerate(zip(recordings, _EYES, strict=True)):
        write_signals(waking(f"eyes_{eyes}", STATES[f"eyes_{eyes}"], seed, _SECONDS), path)
        edf = edfio.read_edf(path.read_bytes())
        edf.recording = edfio.Recording(equipment_code=SIMULATOR)
        edf.write(path)
        rows += [(f"recordings/{path.name}", *row) for row in _questions(Source(read_recording(path).channels), eyes)]
    table.write_bytes(_as_csv(rows) if table.suffix.lower() == ".csv" else _as_xlsx(rows))
    return [table, *recordings]


def _questions(source: Source, eyes: str) -> Iterator[tuple[object, ...]]:
    yield "Were this person's eyes open or closed?", eyes, "eye_state", None, None, None, "open; closed"
    hertz, power = welch(source["O1"].data, source["O1"].sfreq, nperseg=round(4 * source["O1"].sfreq))
    alpha = (hertz >= 7) & (hertz <= 13)
    yield _PEAK, float(hertz[alpha][np.argmax(power[alpha])]), "alpha_peak", None, "Hz", 0.3, None
    for name in ("Fp1", "O1"):
        yield _SPREAD, round(float(source[name].data.std()), 1), "amplitude", f"SD of {name}", "µV", "3%", None


def _as_csv(rows: list[tuple[object, ...]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles µ


def _as_xlsx(rows: list[tuple[object, ...]]) -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for letter, width in (("A", 28), ("B", 90), ("D", 12), ("E", 12), ("H", 14)):
        book.active.column_dimensions[letter].width = width
    book.save(content := io.BytesIO())
    return content.getvalue()
