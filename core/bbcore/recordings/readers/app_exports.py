"""The text files of the OpenBCI GUI and of the Muse apps, as plain tables whose headings state the units."""

import re
from dataclasses import dataclass, field

from bbcore.base.errors import UsageError
from bbcore.recordings.clocks import is_time
from bbcore.recordings.readers.delimited import Column, Row, Rows, TextTable

_MUSE_SITES = ("TP9", "AF7", "AF8", "TP10")
_MUSE_RATES = (256.0, 220.0)
_MUSE_HEADINGS = (
    _MUSE_SITES,  # muse-lsl and BlueMuse
    tuple(f"RAW_{site}" for site in _MUSE_SITES),  # Mind Monitor
    tuple(f"eeg_{number}" for number in range(1, 5)),  # Muse Direct
)
_OPENBCI_AUX_COLUMNS = 3


@dataclass(frozen=True)
class AppExport:
    table: TextTable
    rates: tuple[float, ...] = ()
    """The one that the file states, or those that the device may have."""
    markers: list[tuple[int, str]] = field(default_factory=list)
    """Each with the number of the row that follows it."""
    advice: str = ""
    """For timestamps that do not fit the rate."""


def app_export(text: Rows) -> AppExport | None:
    if not text.rows:
        return None
    if any("OpenBCI Raw" in line for line in text.comments[:5]) or "EXG Channel 0" in text.rows[0][1]:
        return _openbci(text)
    header = text.rows[0][1]
    eeg = next((names for names in _MUSE_HEADINGS if set(names) <= set(header)), None)
    if not eeg or header[0].lower() not in ("timestamp", "timestamps"):
        return None
    if eeg == _MUSE_SITES:
        # Other devices have these sites too.
        is_muse = (
            all(re.fullmatch(r"(Right|Left) AUX|Marker\d*", name) for name in header[5:]) and header[0] == "timestamps"
        )
        return _muse_lsl(text) if is_muse else None
    return _muse_app(text, eeg)


def _table(source: str, names: list[str], rows: list[Row]) -> TextTable:
    # An app that is closed while it records leaves half a line.
    rows = rows[:-1] if len(rows) > 1 and len(rows[-1][1]) < len(rows[0][1]) else rows
    if not rows:
        raise UsageError(f"{source} has a header and no rows.")
    for number, cells in rows:
        if len(cells) != len(rows[0][1]) or any(cells[len(names) :]):
            raise UsageError(f"{source}, line {number}: {len(cells)} cells do not fit the table's columns. Fix it.")
    by_column = zip(*(cells for _, cells in rows), strict=True)
    columns = [Column(name, list(cells)) for name, cells in zip(names, by_column, strict=False)]
    return TextTable(source, columns, [number for number, _ in rows])


def _openbci(text: Rows) -> AppExport:
    def setting(name: str) -> str | None:
        found = re.search(rf"{name} *= *(\d{{1,6}}(?:\.\d+)?)", "\n".join(text.comments), re.IGNORECASE)
        return found[1] if found else None

    names, rows = text.rows[0][1], text.rows[1:]
    if "EXG Channel 0" not in names:  # before version 5 the columns had no names
        clock = next((at for at, cell in enumerate(names) if is_time(cell)), len(names))
        count = min(int(float(setting("Number of channels") or clock - 1 - _OPENBCI_AUX_COLUMNS)), clock - 1)
        if count < 1:
            raise UsageError("Its header does not say how many of its columns are EEG. Add `%Number of channels = N`.")
        aux = [f"Aux Channel {number}" for number in range(clock - 1 - count)]
        names = [
            "Sample Index",
            *(f"EXG Channel {n}" for n in range(count)),
            *aux,
            "Timestamp (Formatted)",
            "Timestamp",
        ]
        rows = text.rows
    headings = [
        f"{name} (uV)" if name.startswith("EXG") else name if name.startswith("Time") else f"{name} (a.u.)"
        for name in names
    ]
    rate = float(setting("Sample Rate") or 0)
    return AppExport(_table(text.source, headings, rows), (rate,) if rate else ())


def _muse_lsl(text: Rows) -> AppExport:
    first, *others = text.rows[0][1]
    headings = [name if name.startswith("Marker") else f"{name} (uV)" for name in others]
    return AppExport(_table(text.source, [first, *headings], text.rows[1:]), _MUSE_RATES)


def _muse_app(text: Rows, eeg: tuple[str, ...]) -> AppExport:
    """The other columns are band powers and slower sensors, and some rows hold only those, or only an event."""
    header = text.rows[0][1]
    wanted = [0, *map(header.index, eeg)]
    events = header.index("Elements") if "Elements" in header else len(header)
    rows, markers = list[Row](), []
    for number, cells in text.rows[1:]:
        if label := "".join(cells[events : events + 1]):
            markers.append((len(rows), label.removeprefix("/Marker/")))
        if len(cells) > max(wanted) and any(cells[at] for at in wanted[1:]):
            rows.append((number, [cells[at] for at in wanted]))
    table = _table(text.source, [header[0], *(f"{site} (uV)" for site in _MUSE_SITES)], rows)
    return AppExport(
        table, _MUSE_RATES, markers, " Mind Monitor keeps every sample only if its recording interval is Constant."
    )
