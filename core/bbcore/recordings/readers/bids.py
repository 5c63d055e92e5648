"""What a BIDS tree says of a recording, in the tables beside or above it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.recordings.channels import site
from bbcore.recordings.readers.amplitudes import VOLTAGES, with_unit
from bbcore.recordings.readers.delimited import read_table
from bbcore.recordings.traces import MICROVOLTS, Annotation, Channel, Traces, microvolts_per, stored_values

_NOTHING = ("", "n/a")
_KINDS = {
    **{kind.upper(): kind for kind in (*VOLTAGES, "resp", "pupil", "seeg", "ecog", "dbs")},
    "VEOG": "eog",
    "HEOG": "eog",
    "EKG": "ecg",
    "TRIG": "marker",
    "STIM": "marker",
    "EYEGAZE": "gaze",
}


def with_channel_table(traces: Traces, path: Path) -> Traces:
    """`_channels.tsv` decides each channel's type and whether it is bad. It gives a unit where the file has none."""
    table = read_table(path, has_header=True)
    columns = {column.name.lower(): column.cells for column in table.columns}
    if "name" not in columns:
        raise UsageError(f"{path.name} has no column called name.")
    channels, notes, unlisted = list(traces.channels), list(traces.notes), set(range(len(traces.channels)))
    for cells in zip(*columns.values(), strict=True):
        row = dict(zip(columns, cells, strict=True))
        found = [at for at in sorted(unlisted) if channels[at].name.strip() == row["name"]]
        # MNE numbers channels that share a name, and mne-bids writes them so.
        spellings = (site(row["name"]), site(re.sub(r"-\d$", "", row["name"])))
        found = found or [at for at in sorted(unlisted) if site(channels[at].name) in spellings]
        if found:
            unlisted.remove(found[0])
            channels[found[0]] = _described(channels[found[0]], row)
        elif row.get("status", "").lower() == "bad" and len(columns["name"]) <= len(channels):
            raise UsageError(f"{path.name} marks {row['name']} as bad, and the recording has no channel of that name.")
    if names := [channels[at].name for at in sorted(unlisted) if channels[at].kind in VOLTAGES]:
        notes.append(f"{path.name} does not list {', '.join(names)}, whose type is told from the name.")
    pairs = zip(traces.channels, channels, strict=True)
    channels = [replace(new, own_kind=old.kind) if old.kind != new.kind else new for old, new in pairs]
    new_markers = any(one.own_kind and "marker" in (one.kind, one.own_kind) for one in channels)
    return replace(traces, channels=channels, notes=notes, events_revised=traces.events_revised or new_markers)


def _described(channel: Channel, row: Mapping[str, str]) -> Channel:
    stated = row.get("type", "").upper()
    # BIDS has no type for oxygen, so MISC takes away only a type that it could have named.
    kind = _KINDS.get(stated, "other" if stated.lower() not in _NOTHING and channel.kind in VOLTAGES else channel.kind)
    if channel.kind == "marker" and kind in VOLTAGES:  # converters call every channel of an EDF file EEG
        kind = "marker"
    if kind == "marker" != channel.kind:
        channel = replace(channel, unit="code", read=partial(stored_values, channel))
    elif kind in VOLTAGES and channel.unit != MICROVOLTS and microvolts_per(row.get("units", "")):
        channel = with_unit(replace(channel, kind=kind), row["units"], revised=True)
    return replace(channel, kind=kind, bad=channel.bad or row.get("status", "").lower() == "bad")


def read_event_table(path: Path, names: Mapping[str, str]) -> tuple[list[Annotation], bool]:
    """The events of `_events.tsv`, and whether any is known by its `value` in place of its `trial_type`."""
    table = read_table(path, has_header=True)
    columns = {column.name.lower(): column for column in table.columns}
    if "onset" not in columns or not columns.keys() & {"trial_type", "value"}:
        raise UsageError(f"{path.name} needs the columns onset, and trial_type or value.")
    onsets = table.numbers(columns["onset"])
    lengths = np.nan_to_num(table.numbers(columns["duration"])) if "duration" in columns else np.zeros(len(onsets))
    kinds = (columns.get("trial_type") or columns["value"]).cells
    values = [re.sub(r"^(\d+)\.0+$", r"\1", cell) for cell in columns["value"].cells] if "value" in columns else kinds
    labels = [
        value if (kind.lower() in _NOTHING and value) or (value in names and kind not in names) else kind
        for kind, value in zip(kinds, values, strict=True)
    ]
    rows = zip(onsets, lengths, labels, strict=True)
    return [
        Annotation(float(at), float(length), label) for at, length, label in rows if 0 <= at < np.inf
    ], labels != kinds
