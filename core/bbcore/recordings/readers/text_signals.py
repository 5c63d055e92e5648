"""Signals in text tables."""

import re
from pathlib import Path

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.recordings.readers.amplitudes import VOLTAGES
from bbcore.recordings.readers.app_exports import AppExport, app_export
from bbcore.recordings.readers.arrays import bare_channels
from bbcore.recordings.readers.delimited import Column, as_table, is_numeric, read_rows
from bbcore.recordings.readers.gaps import breaks_of, check_lost, spread
from bbcore.recordings.readers.table_clock import SECONDS_PER, TIME_COLUMN, Heading, read_clock
from bbcore.recordings.traces import Annotation, Hints, Traces, kind_of, microvolts_per

_NAME_AND_UNIT = re.compile(r"(.{1,200}?) ?[(\[](.{1,20})[)\]]|(.+)_([uµμm]?V|m?s|px|mm|deg)")
_COUNTER_COLUMN = re.compile(r"index|samples?|unnamed: 0|", re.IGNORECASE)
_NO_VOLTAGE = re.compile(r"accel|gyro|battery|counter|timestamp|sample[ _]?index|packet", re.IGNORECASE)
_OTHER_UNITS = ("%", "px", "mm", "deg", "a.u.", "µM", "uM", "mmHg", *SECONDS_PER)


def read_text_signal(path: Path, hints: Hints) -> Traces:
    text = read_rows(path)
    app = app_export(text) or AppExport(as_table(text))
    table, notes = app.table, []
    headings = [_heading(column) for column in table.columns]
    headed = any(column.name for column in table.columns)
    kept = []
    for one in headings:
        # A heading that promises a signal makes each cell that is no number an error.
        is_signal = microvolts_per(one.unit) or (
            kind_of(one.name) in VOLTAGES and re.search(r"\d", one.column.cells[0])
        )
        if not (is_signal or is_numeric(one.column)) or (headed and _COUNTER_COLUMN.fullmatch(one.name)):
            notes.append(f"Column {one.column.name!r} is text, a counter or unnamed, and is no channel.")
        elif not TIME_COLUMN.fullmatch(one.name):
            kept.append(one)
    if not kept:
        raise UsageError(f"{path.name} has no column of numbers, so it is no signal.")
    rows = [table.numbers(one.column) for one in kept]
    if missing := int((~np.isfinite(rows)).sum()):
        notes.append(f"{missing} values are missing.")
    if not headed and (hints.channel_axis == 0 or (hints.channel_axis is None and len(rows) > len(rows[0]))):
        channels = bare_channels(path, list(np.array(rows).T), hints.names, [""] * len(rows[0]), hints.sfreq, hints)
        return Traces(channels, notes=[*notes, "Each row was read as a channel."])

    states_rate = len(app.rates) == 1
    if states_rate and hints.sfreq not in (None, *app.rates):
        notes.append("sfreq was ignored: the file states its own.")
    rates = (hints.sfreq,) if hints.sfreq and not states_rate else app.rates
    clock = read_clock(table, headings if headed else [], rates, app.advice)
    check_lost((clock.places[-1] + 1 - len(clock.places)) * len(rows))
    units = [one.unit or ("a.u." if _NO_VOLTAGE.search(one.name) else "") for one in kept]
    names = _names(kept, hints.names) if headed else hints.names
    channels = bare_channels(path, [spread(row, clock.places) for row in rows], names, units, clock.sfreq, hints)
    sfreq, last = channels[0].sfreq, len(clock.places) - 1
    return Traces(
        channels,
        [Annotation(float(clock.places[min(row, last)] / sfreq), 0.0, label) for row, label in app.markers],
        facts={} if clock.first_timestamp is None else {"first_timestamp": clock.first_timestamp},
        notes=notes + clock.notes,
        breaks=breaks_of(clock.places, sfreq),
        began=clock.began,
    )


def _heading(column: Column) -> Heading:
    if match := _NAME_AND_UNIT.fullmatch(column.name.replace("\n", " ")):
        name, unit = (match[1] or match[3]).rstrip(), match[2] or match[4]
        if microvolts_per(unit) or unit in _OTHER_UNITS:
            return Heading(column, name, unit)
        if unit.lower() in SECONDS_PER:
            return Heading(column, name, unit.lower())
    return Heading(column, column.name, "")


def _names(headings: list[Heading], given: list[str] | None) -> list[str]:
    """Names may be given for every column, or only for those that the file states in volts."""
    voltages = [bool(microvolts_per(one.unit)) for one in headings]
    if given and len(given) != sum(voltages):
        return given
    replacements = iter(given or [])
    return [
        next(replacements, one.name) if is_voltage else one.name
        for one, is_voltage in zip(headings, voltages, strict=True)
    ]
