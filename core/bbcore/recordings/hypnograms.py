"""Reading sleep stages from EDF+ annotations, text, JSON, NSRR XML and arrays. Integer codes need a stated map."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from bbcore.errors import UsageError, unknown
from bbcore.recordings.arrays import choose_variable, read_variables
from bbcore.recordings.delimited import Column, TextTable, is_number, read_table
from bbcore.recordings.formats import format_of, read_recording
from bbcore.recordings.stages import STAGES, UNSCORED, stage_or_unscored
from bbcore.recordings.traces import Annotation
from bbcore.userfiles import read_text

Stages = NDArray[np.str_]

EPOCH_SECONDS = 30

_STAGE_COLUMN = re.compile("stag|hypno|label|score|annotation|description", re.IGNORECASE)


class UnknownCodes(UsageError):
    def __init__(self, codes: list[str]) -> None:
        super().__init__(
            f"Give stage_map for the codes {', '.join(map(repr, codes[:12]))}: datasets differ, so they are never "
            f"guessed. Write each as code=stage, with {', '.join(STAGES)}, or ? for unscored."
        )
        self.codes = codes


@dataclass(frozen=True, eq=False)
class Hypnogram:
    stages: Stages
    epoch_seconds: float = EPOCH_SECONDS
    start: float = 0.0

    @property
    def onsets(self) -> NDArray[np.float64]:
        return self.start + np.arange(len(self.stages), dtype=np.float64) * self.epoch_seconds

    @property
    def end(self) -> float:
        return self.start + len(self.stages) * self.epoch_seconds

    def at(self, times: NDArray[np.float64]) -> Stages:
        """The stage at each time; unscored outside the night."""
        index = np.floor((times - self.start) / self.epoch_seconds + 1e-9).astype(int)
        inside = (index >= 0) & (index < len(self.stages))
        return np.where(inside, self.stages[np.where(inside, index, 0)], UNSCORED)


def asleep(stages: Stages) -> NDArray[np.bool_]:
    return np.isin(stages, STAGES[1:])


def read_stages(
    path: Path, stage_map: Mapping[str, str] | None = None, column: str | None = None, seconds: float = EPOCH_SECONDS
) -> Hypnogram:
    codes = _checked_map(stage_map or {})
    name = format_of(path)
    if name in ("NPY", "NPZ", "MAT"):
        array = np.squeeze(choose_variable(read_variables(path, name), column, "fiuUS"))
        if array.ndim != 1:
            raise UsageError(f"{path.name} has shape {array.shape}; a hypnogram has one stage for each epoch.")
        return Hypnogram(_translated(array.astype(str).tolist(), codes), seconds)
    if path.suffix.lower() == ".json":
        listed = json.loads(read_text(path))
        if not isinstance(listed, list) or not listed:
            raise UsageError(f"{path.name} must hold one list of stages.")
        return Hypnogram(_translated([str(item) for item in listed], codes), seconds)
    if path.suffix.lower() == ".xml":
        return _from_nsrr(path, codes, seconds)
    if name in (None, "CSV"):
        return _from_text(path, codes, column, seconds)
    spans = [
        note._replace(label=stage)
        for note in read_recording(path).annotations
        if (stage := codes.get(_code(note.label)) or _annotated_stage(note.label))
    ]
    if not spans:
        raise UsageError(f"{path.name} has no sleep stage annotations. If they are coded, give stage_map.")
    return _from_spans(spans, seconds)


def _from_nsrr(path: Path, codes: dict[str, str], seconds: float) -> Hypnogram:
    """NSRR's own XML names each stage, as in `Stage 2 sleep|2`. Its Profusion XML has bare codes."""
    root = ElementTree.parse(path).getroot()
    seconds = float(root.findtext("EpochLength") or seconds)
    if listed := [stage.text or "" for stage in root.iter("SleepStage")]:
        return Hypnogram(_translated(listed, codes), seconds)
    events = [event for event in root.iter("ScoredEvent") if (event.findtext("EventType") or "").startswith("Stages")]
    if not events:
        raise UsageError(f"{path.name} has no sleep stages in NSRR's form.")
    names = [(event.findtext("EventConcept") or "").partition("|")[0].removesuffix(" sleep") for event in events]
    times = [(float(event.findtext("Start") or "nan"), float(event.findtext("Duration") or "nan")) for event in events]
    return _from_spans(
        [Annotation(*at, stage) for at, stage in zip(times, _translated(names, codes), strict=True)], seconds
    )


def parse_stage_map(entries: Sequence[str]) -> dict[str, str]:
    if any(not re.search("[=:]", entry) for entry in entries):
        raise UsageError("Write each entry of the stage map as code=stage, as in 0=W.")
    return dict(re.split("[=:]", entry, maxsplit=1) for entry in entries)


def _annotated_stage(label: str) -> str | None:
    """Among annotations, a note such as `Artifact` marks an event within an epoch, and does not unscore it."""
    stage = stage_or_unscored(label)
    return None if stage == UNSCORED and not re.search(r"stage|time|\?|unscored", label, re.IGNORECASE) else stage


def _code(label: str) -> str:
    try:
        return f"{float(label.replace(',', '.')):g}"
    except ValueError:
        return label.strip().upper()


def _checked_map(stage_map: Mapping[str, str]) -> dict[str, str]:
    codes = {}
    for code, name in stage_map.items():
        if (stage := stage_or_unscored(name)) is None:
            raise UsageError(f"stage_map: {name!r} is no stage. Write code=stage with {', '.join(STAGES)} or ?.")
        codes[_code(code)] = stage
    return codes


def _translated(labels: Sequence[str], codes: dict[str, str]) -> Stages:
    stages = {label: codes.get(_code(label)) or stage_or_unscored(label) for label in set(labels)}
    if strange := sorted({_code(label) for label, stage in stages.items() if stage is None}):
        raise UnknownCodes(strange)
    return np.array([stages[label] for label in labels], dtype="U3")


def _from_text(path: Path, codes: dict[str, str], wanted: str | None, seconds: float) -> Hypnogram:
    def is_stage(cell: str) -> bool:
        return bool(is_number(cell) or stage_or_unscored(cell) or _code(cell) in codes)

    table = read_table(path, has_header=False, is_value=is_stage)
    top = [column.cells[0] for column in table.columns]
    # A lone unknown word may be a misspelt stage, and leaving it out would shift the night.
    if not any(map(is_stage, top)) and (len(top) > 1 or wanted or " " in top[0] or _STAGE_COLUMN.search(top[0])):
        table = read_table(path, has_header=True, is_value=is_stage)
    elif len(table.lines) == 1:
        return Hypnogram(_translated(top, codes), seconds)
    table = _without_other_events(table, seconds)
    cells = _stage_column(table, wanted).cells
    if "" in cells and "" not in codes:
        raise UsageError(
            f"{path.name}, line {table.lines[cells.index('')]}: the stage is missing. Write ? if unscored."
        )
    stages = _translated(cells, codes)
    onset, duration = _numbers(table, "onset|start|time"), _numbers(table, "duration")
    if onset is not None:
        lengths = np.full(len(onset), seconds) if duration is None else duration
        if duration is None and len(onset) > 1 and not np.allclose(np.diff(np.sort(onset)), seconds):
            raise UsageError(f"{path.name}: onsets are not {seconds:g} s apart. Give epoch_seconds, or add durations.")
        return _from_spans([Annotation(*span) for span in zip(onset, lengths, stages, strict=True)], seconds)
    if duration is not None and np.any(duration != seconds):
        raise UsageError(f"{path.name}: rows are not all {seconds:g} s long, so they need an onset column in seconds.")
    epochs = _numbers(table, "epoch")
    if epochs is not None and np.any(np.diff(epochs) != 1):
        raise UsageError(f"{path.name}: the epoch numbers must rise by 1. Sort the rows and fill the gaps.")
    return Hypnogram(stages, seconds)


def _without_other_events(table: TextTable, seconds: float) -> TextTable:
    """A BIDS table may also list arousals or the lights. A row that lasts whole epochs may be a misspelt stage."""
    kinds = next((column.cells for column in table.columns if column.name == "trial_type"), None)
    lengths = _numbers(table, "duration") if kinds else None
    if kinds is None or lengths is None or "W" not in map(stage_or_unscored, kinds):
        return table
    kept = [
        _annotated_stage(kind) or (span > 0 and span % seconds == 0) for kind, span in zip(kinds, lengths, strict=True)
    ]
    columns = [Column(column.name, list(compress(column.cells, kept))) for column in table.columns]
    return TextTable(table.source, columns, list(compress(table.lines, kept)))


def _stage_column(table: TextTable, wanted: str | None) -> Column:
    by_name = {column.name or str(number): column for number, column in enumerate(table.columns, 1)}
    if wanted is not None:
        if wanted not in by_name:
            raise unknown("column", wanted, by_name)
        return by_name[wanted]
    likely = [column for column in table.columns if len(by_name) == 1 or _STAGE_COLUMN.search(column.name)]
    if not likely and (kinds := by_name.get("trial_type")):
        # BIDS names any event there, and stimuli may be called S1 or R, so a night must show some wake.
        named = set(map(stage_or_unscored, kinds.cells))
        likely = [kinds] if "W" in named and None not in named else []
    if len(likely) != 1:
        raise UsageError(f"Give column, to say which holds the stages: {', '.join(by_name)}.")
    return likely[0]


def _numbers(table: TextTable, pattern: str) -> NDArray[np.float64] | None:
    for column in table.columns:
        named = re.fullmatch(rf"(recording )?({pattern})[\s_(\[]*(s|sec|seconds)?[)\]]?", column.name, re.IGNORECASE)
        # Clock times such as 23:10:30 are labels here: the rows are then taken in order.
        if named and not all(":" in cell for cell in column.cells):
            return table.numbers(column)
    return None


def _from_spans(spans: list[Annotation], seconds: float) -> Hypnogram:
    if not all(np.isfinite(span.onset + span.duration) and span.onset >= 0 for span in spans):
        raise UsageError("Every stage needs an onset of 0 s or later, and a duration.")
    # Scoring may begin part of an epoch into the file.
    start = float(min(span.onset for span in spans) % seconds)
    placed = [((span.onset - start) / seconds, span.duration / seconds or 1, span.label) for span in sorted(spans)]
    if any(abs(first - round(first)) > 0.05 for first, _, _ in placed):
        raise UsageError(f"The stages do not begin on a grid of {seconds:g} s. Give the right epoch_seconds.")
    stages = np.full(max(round(first + count) for first, count, _ in placed), UNSCORED, dtype="U3")
    for first, count, stage in placed:
        epochs = stages[round(first) : round(first + count)]
        if not np.isin(epochs, (UNSCORED, stage)).all():
            raise UsageError(f"Two stages overlap at {start + first * seconds:g} s. Check onsets and durations there.")
        epochs[:] = stage
    return Hypnogram(stages, seconds, start)
