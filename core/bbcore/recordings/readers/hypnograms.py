"""Reading sleep stages from EDF+ annotations, text, JSON, NSRR XML and arrays."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.base.userfiles import read_json
from bbcore.recordings.nights import EPOCH_SECONDS, Hypnogram, from_changes, from_spans, lists_changes
from bbcore.recordings.readers.arrays import choose_variable, read_variables
from bbcore.recordings.readers.formats import format_of, naming_the_cause, read_recording
from bbcore.recordings.readers.stage_codes import annotated_stage, checked_map, code_of, translated
from bbcore.recordings.readers.stage_tables import read_stage_table
from bbcore.recordings.traces import Annotation, Traces

_REVISED_SPELLING = re.compile(r"stage.?(0|I+V?)$|sleep$|deep|slow|non.?rem|fulness|rapid", re.IGNORECASE)


def read_stages(
    path: Path, stage_map: Mapping[str, str] | None = None, column: str | None = None, seconds: float = EPOCH_SECONDS
) -> Hypnogram:
    codes = checked_map(stage_map or {})
    name = format_of(path)
    if name in ("NPY", "NPZ", "MAT"):
        with naming_the_cause(name):
            array = np.squeeze(choose_variable(read_variables(path, name), column, "fiuUS"))
        if array.ndim != 1:
            raise UsageError(f"{path.name} has shape {array.shape}; a hypnogram has one stage for each epoch.")
        return Hypnogram(translated(array.astype(str).tolist(), codes), seconds)
    if path.suffix.lower() == ".json":
        listed = read_json(path)
        if not isinstance(listed, list) or not listed:
            raise UsageError(f"{path.name} must hold one list of stages.")
        return Hypnogram(translated([str(item) for item in listed], codes), seconds)
    if path.suffix.lower() == ".xml":
        return _from_nsrr(path, codes, seconds)
    if name in (None, "CSV"):
        return read_stage_table(path, codes, column, seconds)
    return annotated_stages(read_recording(path), codes, seconds)


def annotated_stages(traces: Traces, codes: Mapping[str, str], seconds: float) -> Hypnogram:
    found = [
        (note, stage)
        for note in traces.annotations
        if (stage := codes.get(code_of(note.label)) or annotated_stage(note.label))
    ]
    if not found:
        raise UsageError("It has no sleep stage annotations. If they are coded, give stage_map.")
    notes, stages = zip(*sorted(found), strict=True)
    onsets = np.array([note.onset for note in notes])
    if not any(note.duration for note in notes) and lists_changes(onsets, [note.label for note in notes], seconds):
        return replace(from_changes(onsets, stages, seconds), began=traces.began)
    night = from_spans([note._replace(label=stage) for note, stage in found], seconds)
    return replace(night, began=traces.began, revised=any(_REVISED_SPELLING.search(note.label) for note in notes))


def _from_nsrr(path: Path, codes: dict[str, str], seconds: float) -> Hypnogram:
    """NSRR's own XML names each stage, as in `Stage 2 sleep|2`. Its Profusion XML has bare codes."""
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise UsageError(f"It is not XML: {error}.") from error
    if not 0 < (seconds := _number(root, "EpochLength", seconds)) < np.inf:
        raise UsageError("Its EpochLength must be a number of seconds.")
    if listed := [stage.text or "" for stage in root.iter("SleepStage")]:
        return Hypnogram(translated(listed, codes), seconds)
    events = [event for event in root.iter("ScoredEvent") if (event.findtext("EventType") or "").startswith("Stages")]
    if not events:
        raise UsageError(f"{path.name} has no sleep stages in NSRR's form.")
    stages = translated([(event.findtext("EventConcept") or "").partition("|")[0] for event in events], codes)
    times = [(_number(event, "Start"), _number(event, "Duration")) for event in events]
    return from_spans([Annotation(*at, stage) for at, stage in zip(times, stages, strict=True)], seconds)


def _number(element: ElementTree.Element, name: str, default: float = np.nan) -> float:
    text = element.findtext(name)
    try:
        return float(text.replace(",", ".")) if text else default
    except ValueError:
        raise UsageError(f"Its {name} is {(text or '')[:40]!r}, which is no number.") from None
