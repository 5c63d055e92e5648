"""Reading a file that may be a recording or a hypnogram, and saying what was understood."""

import re
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from bbcore.errors import UsageError
from bbcore.files import shorten
from bbcore.recordings.events import marker_events
from bbcore.recordings.formats import format_of, read_recording
from bbcore.recordings.hypnograms import Hypnogram, UnknownCodes, read_stages
from bbcore.recordings.reading_options import ReadingOptions
from bbcore.recordings.stages import STAGES, UNSCORED
from bbcore.recordings.traces import Hints, Traces

_MOST_STAGE_CODES = 10
_OPTION = re.compile(
    r"\b(stage_map|channel_axis|epoch_seconds|sfreq)\b|(?:(?<=Give )|(?<=\) and ))(unit|variable|column)\b"
)
_CUT_SHORT = re.compile(r"truncat|incomplete data record|data records, but file contains", re.IGNORECASE)


def read_any(path: Path, options: ReadingOptions, *, doubts: bool = True) -> Traces | Hypnogram:
    """Raises `UsageError`, which names the file and any flag that would help."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            found = _read(path, options, doubts)
        for warning in caught:
            if _CUT_SHORT.search(str(warning.message)):
                raise UsageError(f"It is cut short ({shorten(str(warning.message), 120)}). Copy it again.")
    except UsageError as error:
        message = _OPTION.sub(lambda option: "--" + option[0].replace("_", "-"), str(error))
        raise UsageError(f"{path}: {message}") from error
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror or shorten(str(error), 160)}.") from error
    except Exception as error:  # each library has its own ways to fail on a corrupt file
        raise UsageError(f"{path} cannot be read, and may be corrupt: {shorten(repr(error), 160)}") from error
    return found


def _read(path: Path, options: ReadingOptions, doubts: bool) -> Traces | Hypnogram:
    def as_stages() -> Hypnogram:
        return read_stages(path, options.stage_map, options.column, options.epoch_seconds)

    def as_signal() -> Traces:
        hints = Hints(options.sfreq, options.unit, options.names, options.variable, options.channel_axis)
        return read_recording(path, hints, doubts=doubts)

    if path.suffix.lower() in (".json", ".xml"):
        return as_stages()
    if format_of(path) not in ("CSV", "NPY"):
        return traces if (traces := as_signal()).channels else as_stages()
    try:
        return as_stages()
    except UsageError as error:
        few_codes = isinstance(error, UnknownCodes) and len(error.codes) <= _MOST_STAGE_CODES
        if few_codes and not options.sfreq:
            raise
        try:
            return as_signal()
        except UsageError:
            with path.open("rb") as file:
                if re.search(rb"stag|hypno", path.name.encode() + file.read(300), re.IGNORECASE):
                    raise error from None
            raise


def describe(found: Traces | Hypnogram) -> dict[str, Any]:
    if isinstance(found, Hypnogram):
        minutes = {
            stage: float(np.sum(found.stages == stage) * found.epoch_seconds / 60) for stage in (*STAGES, UNSCORED)
        }
        return {
            "kind": "hypnogram",
            "duration_s": found.end,
            "epoch_seconds": found.epoch_seconds,
            "unscored_minutes": minutes.pop(UNSCORED),
            "stage_minutes": minutes,
        }
    return {
        "kind": "signal",
        "format": found.facts["format"],
        "duration_s": found.duration,
        "channels": [{"name": c.name, "type": c.kind, "unit": c.unit, "sfreq": c.sfreq} for c in found.channels],
        "annotations": len(found.annotations),
        "events": dict(Counter(event.label for event in (*found.annotations, *marker_events(found))).most_common(20)),
        "notes": found.notes,
    }
