"""The rate of a table of samples, and each row's place in time."""

import re
from dataclasses import dataclass, field

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.recordings.clocks import UNIX_TIMES, Moment, is_time, parse_times
from bbcore.recordings.readers.delimited import Column, TextTable, is_numeric
from bbcore.recordings.readers.gaps import Places, is_regular, places_by_counter, places_by_time, typical_rate
from bbcore.recordings.traces import Array

SECONDS_PER = {"s": 1.0, "sec": 1.0, "ms": 1e-3, "us": 1e-6, "µs": 1e-6}
TIME_COLUMN = re.compile(r"t|time ?(stamp)?s?|sec(ond)?s?", re.IGNORECASE)
_LIKE_A_TIME_COLUMN = re.compile(r"(^|[^a-z])(time ?(stamp)?s?|unix|elapsed)([^a-z]|$)", re.IGNORECASE)
_LIKE_A_COUNTER = re.compile(
    r"index|unnamed: 0||(sample|packet|package)s?[ _.]?(index|id|no|num|number|#)?|(eeg\.)?counter", re.IGNORECASE
)
_EXACT, _ROUGH = 0.01, 0.05


@dataclass(frozen=True)
class Heading:
    column: Column
    name: str
    unit: str


@dataclass
class TableClock:
    sfreq: float | None
    places: Places
    began: Moment | None = None
    first_timestamp: float | None = None
    notes: list[str] = field(default_factory=list)


def read_clock(table: TextTable, headings: list[Heading], rates: tuple[float, ...], advice: str = "") -> TableClock:
    """`rates` are those that it may have: the one that is given, or none."""
    counters = (table.numbers(one.column) for one in headings if _is_counter(one))
    counted = next((places for counter in counters if (places := places_by_counter(counter)) is not None), None)
    clock = TableClock(rates[0] if rates else None, np.arange(len(table.lines)) if counted is None else counted)
    if len(table.lines) < 2 or not (found := _times(table, headings)):
        return clock
    times, seconds, clock.began = found
    clock.first_timestamp = float(times[0])
    times = times - times[0]
    if not _rises(times):
        raise UsageError(f"{table.source}: the time column must have a number in every row, and rise.")
    if not rates:
        clock.sfreq, clock.places = _stated_rate(table.source, times, seconds), np.arange(len(times))
        return clock
    rate, is_row_number = typical_rate(times), not (times % 1).any() and np.median(np.diff(times)) == 1
    options = [(scale, one) for scale in ([seconds] if seconds else [1, 1e-3, 1e-6, 1e-9]) for one in rates]
    scale, clock.sfreq = min(options, key=lambda option: abs(np.log(rate / option[0] / option[1])))
    if not seconds and (is_row_number or not 0.3 < rate / scale / clock.sfreq < 3) and not advice:
        # The column is in a unit of its own. It still shows where samples are missing.
        if not is_row_number:
            clock.notes.append(f"If the time column is in seconds, the rate is {rate:.6g} Hz, not {clock.sfreq:g} Hz.")
        clock.places = places_by_time(times * rate / clock.sfreq, clock.sfreq, counted)
        return clock
    if UNIX_TIMES[0] < clock.first_timestamp * scale < UNIX_TIMES[1]:
        clock.began = Moment.of_unix(clock.first_timestamp * scale)
    times, implied = times * scale, rate / scale
    if 0.6 < implied / clock.sfreq < 1.6:
        clock.places = places_by_time(times, clock.sfreq, counted)
        implied = 1 / np.polyfit(clock.places, times, 1)[0]
    # The times at which packets arrived, or that were rounded, give the rate only roughly.
    steps = np.diff(times)
    slack = _EXACT if is_regular(times) else _ROUGH + min(0.3, np.median(steps[steps > 0]) / times[-1])
    problem = f"The time column implies {implied:.4g} Hz, not {clock.sfreq:g} Hz."
    if abs(implied / clock.sfreq - 1) > slack:
        raise UsageError(problem + (advice or " Give the right sfreq, or fix or remove that column."))
    clock.notes += [problem] * bool(abs(implied / clock.sfreq - 1) > slack - _ROUGH + _EXACT > _EXACT)
    return clock


def _is_counter(heading: Heading) -> bool:
    return bool(_LIKE_A_COUNTER.fullmatch(heading.name)) and is_numeric(heading.column)


def _rises(times: Array) -> bool:
    """The times of packets may go back a little."""
    span = times[-1] - times[0]
    return bool(np.isfinite(times).all() and 1e-9 < span < 1e18 and (np.diff(times) >= -span / 100).all())


def _times(table: TextTable, headings: list[Heading]) -> tuple[Array, float | None, Moment | None] | None:
    """The values of the best time column, the seconds in its unit, and the time of day at which it begins."""
    numeric = [one for one in headings if is_numeric(one.column)]
    named = [one for one in numeric if TIME_COLUMN.fullmatch(one.name)][-1:]
    alike = (one for one in numeric if _LIKE_A_TIME_COLUMN.search(one.name) and _is_a_clock(table.numbers(one.column)))
    if heading := next(iter(named), None) or next(alike, None):
        seconds = 1.0 if heading.name.lower().startswith("sec") else SECONDS_PER.get(heading.unit)
        return table.numbers(heading.column), seconds, None
    if column := next((column for column in table.columns if _holds_times(column)), None):
        # A row such as "Collection halted" has the time of the one before.
        cells = column.cells[:1]
        for cell in column.cells[1:]:
            cells.append(cell if is_time(cell) else cells[-1])
        times = parse_times(cells, table.lines)
        return np.array(times.seconds), 1.0, None if times.of_day is False else Moment(times.seconds[0], times.day)
    return None


def _holds_times(column: Column) -> bool:
    first = column.cells[:200]
    return is_time(first[0]) and sum(map(is_time, first)) >= 0.9 * len(first) and len(set(column.cells)) > 1


def _is_a_clock(values: Array) -> bool:
    return _rises(values) and len(np.unique(values)) > len(values) / 50


def _stated_rate(source: str, times: Array, seconds: float | None) -> float:
    steps = np.diff(times)
    even = np.median(steps) > 0 and bool(np.all(np.abs(steps / np.median(steps) - 1) < 0.5))
    implied = (len(steps) / times[-1] if even else typical_rate(times)) / (seconds or 1)
    if not (seconds and even):
        why = "has gaps or repeats; between them" if seconds else "has no unit; if it is in seconds,"
        raise UsageError(f"Give sfreq for {source}: its time column {why} the rate is {implied:.6g} Hz.")
    return float(f"{implied:.6g}")
