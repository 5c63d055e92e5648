"""Hypnograms in text tables. A row is placed by its onset, time of day or epoch number, or else by its order."""

import re
from collections import Counter
from dataclasses import replace
from itertools import compress, pairwise
from pathlib import Path

import numpy as np

from bbcore.base.errors import UsageError, unknown
from bbcore.recordings.clocks import DAY_SECONDS, UNIX_TIMES, Moment, is_time, parse_times
from bbcore.recordings.nights import Hypnogram, from_changes, from_spans, lists_changes
from bbcore.recordings.readers.delimited import Column, Rows, TextTable, as_table, is_number, read_rows
from bbcore.recordings.readers.stage_codes import annotated_stage, code_of, translated
from bbcore.recordings.stages import stage_named, stage_or_unscored
from bbcore.recordings.traces import Annotation, Array

_STAGE_COLUMN = re.compile("stag|hypno|label|score|annotation|description", re.IGNORECASE)
_SECONDS_PER = {
    "s": 1,
    "sec": 1,
    "secs": 1,
    "seconds": 1,
    "ms": 1e-3,
    "msec": 1e-3,
    "min": 60,
    "mins": 60,
    "minute": 60,
}
_SECONDS_PER |= {"minutes": 60, "h": 3600, "hr": 3600, "hour": 3600, "hours": 3600}
# Each is held against a heading in lower case, without its unit and its punctuation.
_ONSET = (
    r"(recording|epoch|stage|elapsed|relative|clock)?(onset|start|begin|time|timestamp|elapsed)(time)?(fromstart)?|t"
)
_DURATION, _END = "(epoch|stage)?(duration|dur|length)", "(epoch|stage)?(end|stop)(time)?"
_EPOCH = "(epoch|epoche|page)s?(no|nr|num|number|index|idx|id)?"
_PLAIN_ONSET = re.compile(r"(recording )?(onset|start|time)[\s_(\[]*(s|sec|seconds)?[)\]]?", re.IGNORECASE)
_STATED_START = re.compile(r"(?:start|begin)[^\n]{0,40}?(?<![\d:])(\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?)", re.IGNORECASE)


def read_stage_table(path: Path, codes: dict[str, str], wanted: str | None, seconds: float) -> Hypnogram:
    def is_stage(cell: str) -> bool:
        return bool(is_number(cell) or stage_or_unscored(cell) or code_of(cell) in codes)

    text = read_rows(path)
    table = as_table(text, has_header=False, is_value=is_stage)
    if not (top := [column.cells[0] for column in table.columns]):
        raise UsageError(f"{path.name} is empty.")
    # A lone unknown word may be a misspelt stage, and leaving it out would shift the night.
    is_header = not any(is_stage(cell) or is_time(cell) for cell in top)
    if is_header and (len(top) > 1 or wanted or " " in top[0] or _STAGE_COLUMN.search(top[0])):
        table = as_table(text, has_header=True, is_value=is_stage)
    elif len(table.lines) == 1:
        return Hypnogram(translated(top, codes), seconds)
    table = _without_other_events(table, seconds)
    column = _stage_column(table, wanted)
    if "" in column.cells and "" not in codes:
        line = table.lines[column.cells.index("")]
        raise UsageError(f"{path.name}, line {line}: the stage is missing. Write ? if unscored.")
    stages = translated(column.cells, codes)
    others = replace(table, columns=[one for one in table.columns if one is not column])
    night = _placed(others, [code_of(cell) for cell in column.cells], stages.tolist(), seconds)
    in_seconds = any(_PLAIN_ONSET.fullmatch(one.name) and not is_time(one.cells[0]) for one in others.columns)
    revised = not in_seconds and (bool(night.start) or not np.array_equal(night.stages, stages))
    return replace(night, revised=revised, began=night.began or _stated_start(text, table.lines[0]))


def _placed(table: TextTable, labels: list[str], stages: list[str], seconds: float) -> Hypnogram:
    in_seconds, by_clock = _find(table, _ONSET, clock=False), _clock_column(table)
    numbers = _epoch_numbers(table, required=not in_seconds and not by_clock)
    # Epochs count from 1, unless there is a 0.
    numbered = None if numbers is None else (numbers - min(1, numbers.min())) * seconds
    began, elapsed, only_by_clock = None, None, False
    if timed := in_seconds or by_clock:
        onsets, began, elapsed = _onsets(table, timed, seconds)
        zero = onsets[0] if began else 0
        only_by_clock = bool(began) and numbered is None
        if began and numbered is not None:
            zero, began, elapsed = zero - numbered[0], replace(began, seconds=began.seconds - numbered[0]), None
        onsets, lengths = onsets - zero, _lengths(table, onsets, seconds)
    else:
        lengths = _lengths(table, None, seconds)
        if numbered is None and lengths is not None and np.any(lengths != seconds):
            raise UsageError(
                f"{table.source}: rows are not all {seconds:g} s long, so they need an onset column in seconds."
            )
        onsets = np.arange(len(stages), dtype=float) * seconds if numbered is None else numbered
    night = _from_rows(table.source, onsets, lengths, labels, stages, seconds)
    return replace(night, began=began, elapsed=elapsed, only_by_clock=only_by_clock)


def _from_rows(
    source: str, onsets: Array, lengths: Array | None, labels: list[str], stages: list[str], seconds: float
) -> Hypnogram:
    if lengths is None and np.isfinite(onsets).all():
        order = np.argsort(onsets, kind="stable")
        onsets, labels, stages = onsets[order], [labels[at] for at in order], [stages[at] for at in order]
        if lists_changes(onsets, labels, seconds):
            return from_changes(onsets, stages, seconds)
        steps = np.diff(onsets) / seconds
        # With a row for each epoch, some may be missing. But where no stage is repeated, a row may last until the next.
        repeats = any(one == other for one, other in pairwise(labels[:-1]))
        if (np.abs(steps - 1) > 0.05).any() and not (repeats and steps.min() > 0.95 and np.median(steps) < 1.05):
            raise UsageError(f"{source}: its rows are not {seconds:g} s apart. Give epoch_seconds, or add durations.")
    lengths = np.full(len(onsets), seconds) if lengths is None else lengths
    return from_spans(
        [Annotation(*span) for span in zip(onsets.tolist(), lengths.tolist(), stages, strict=True)], seconds
    )


def _heading(column: Column) -> tuple[str, float]:
    """Its letters without the unit, and the seconds in that unit."""
    words = re.findall("[a-z]+", re.sub("h+:m+(:s+)?", "", column.name.lower()))
    if words and words[-1] in _SECONDS_PER:
        return "".join(words[:-1]).removesuffix("in" * (words[-2:-1] == ["in"])) or "time", _SECONDS_PER[words[-1]]
    return "".join(words) or "?", 1


def _find(table: TextTable, pattern: str, *, clock: bool | None = None) -> Column | None:
    named = (column for column in table.columns if re.fullmatch(pattern, _heading(column)[0]))
    return next((column for column in named if clock in (None, ":" in column.cells[0])), None)


def _clock_column(table: TextTable) -> Column | None:
    """Under any heading, since exports come in many languages."""
    lengths = (_find(table, _DURATION), _find(table, _END))
    unnamed = (one for one in table.columns if is_time(one.cells[0]) and not any(one is other for other in lengths))
    return _find(table, _ONSET, clock=True) or next(unnamed, None)


def _onsets(table: TextTable, column: Column, seconds: float) -> tuple[Array, Moment | None, float | None]:
    """With the time of day of the first, if they are such, and what it is as an elapsed time, if they may be that."""
    if ":" not in column.cells[0]:
        onsets = table.numbers(column) * _heading(column)[1]
        return onsets, Moment.of_unix(onsets[0]) if UNIX_TIMES[0] < onsets[0] < UNIX_TIMES[1] else None, None
    times = parse_times(column.cells, table.lines, seconds)
    onsets, name = _with_seconds(np.array(times.seconds), seconds), column.name.lower()
    if len(back := np.flatnonzero(np.diff(onsets) <= 0)):
        raise UsageError(
            f"{table.source}, line {table.lines[back[0] + 1]}: the time must be later than the one before."
        )
    if re.search("elapsed|relative|from.?start", name) or (times.of_day is False and "clock" not in name):
        return onsets, None, None
    return onsets, Moment(float(onsets[0]), times.day), None if times.of_day or "clock" in name else float(onsets[0])


def _with_seconds(onsets: Array, seconds: float) -> Array:
    """A spreadsheet may save times to the minute, so that epochs share one."""
    first = onsets[0] + 60 - Counter(onsets.tolist())[onsets[0]] * seconds
    exact = first + np.arange(len(onsets)) * seconds
    return exact if (np.diff(onsets) == 0).any() and np.array_equal(exact // 60 * 60, onsets) else onsets


def _lengths(table: TextTable, onsets: Array | None, seconds: float) -> Array | None:
    if column := _find(table, _DURATION):
        if not is_time(column.cells[0]):
            return table.numbers(column) * _heading(column)[1]
        rows = zip(column.cells, table.lines, strict=True)
        return np.array(
            [parse_times(["0:" * (cell.count(":") == 1) + cell.zfill(5)], [line]).seconds[0] for cell, line in rows]
        )
    if onsets is None or not (column := _find(table, _END)):
        return None
    if is_time(column.cells[0]):
        return np.asarray((parse_times(column.cells, table.lines, seconds).seconds - onsets) % DAY_SECONDS)
    return np.asarray(table.numbers(column) * _heading(column)[1] - onsets)


def _epoch_numbers(table: TextTable, *, required: bool) -> Array | None:
    """With `required`, nothing else places the rows, so a rising column that is not understood is an error."""
    if column := _find(table, _EPOCH, clock=False):
        numbers = table.numbers(column)
        if np.isfinite(numbers).all() and not (numbers % 1).any() and numbers.min() >= 0:
            return numbers
        raise UsageError(f"{table.source}: the epoch numbers must be whole numbers, in every row.")
    for column in table.columns if required and len(table.lines) > 2 else ():
        if all(map(is_number, column.cells)) and ((steps := np.diff(numbers := table.numbers(column))) > 0).all():
            if (steps == 1).all() and numbers[0] % 1 == 0 and numbers[0] >= 0:
                return numbers
            if not np.allclose(steps, steps[0], rtol=0.05) or numbers[0] > 1.05 * steps[0]:
                name = repr(column.name) if column.name else "with no heading"
                raise UsageError(
                    f"{table.source}: the column {name} may place the rows. Call it epoch or onset, or remove it."
                )
    return None


def _stated_start(text: Rows, first_line: int) -> Moment | None:
    """As in a title such as `Start time: 22:10:00`."""
    above = [line for (number, _), line in zip(text.rows[:50], text.texts, strict=False) if number < first_line]
    found = _STATED_START.search("\n".join([*text.comments[:50], *above]))
    return Moment(parse_times([found[1]], [1]).seconds[0]) if found and is_time(found[1]) else None


def _without_other_events(table: TextTable, seconds: float) -> TextTable:
    """A BIDS table may also list arousals or the lights. A row that lasts whole epochs may be a misspelt stage."""
    kinds = next((column.cells for column in table.columns if column.name == "trial_type"), None)
    if kinds is None or "W" not in map(stage_named, kinds) or (lengths := _lengths(table, None, seconds)) is None:
        return table
    kept = [
        annotated_stage(kind) or (0 < span < np.inf and span % seconds == 0)
        for kind, span in zip(kinds, lengths, strict=True)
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
    likely = [column for column in likely if not is_time(column.cells[0]) and not _is_timing(column)] or likely
    # Stimuli may be called S1 or R, so a column that does not say that it holds stages must show some wake.
    likely = likely or [column for column in table.columns if _spells_a_night(set(column.cells))]
    if len(likely) != 1:
        raise UsageError(f"Give column, to say which holds the stages: {', '.join(list(by_name)[:40])}.")
    return likely[0]


def _is_timing(column: Column) -> bool:
    return bool(re.fullmatch(f"{_ONSET}|{_DURATION}|{_END}", _heading(column)[0]))


def _spells_a_night(cells: set[str]) -> bool:
    return all(map(stage_or_unscored, cells)) and "W" in map(stage_named, cells)
