"""Reading a file that may be a recording or a hypnogram, with errors for the command line."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bbcore.base.errors import UsageError
from bbcore.recordings.nights import Hypnogram
from bbcore.recordings.readers.delimited import splitting_once
from bbcore.recordings.readers.formats import checked_format, read_recording
from bbcore.recordings.readers.hypnograms import annotated_stages, read_stages
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.recordings.readers.sidecars import is_event_table, is_sidecar
from bbcore.recordings.readers.stage_codes import UnknownCodes, checked_map
from bbcore.recordings.traces import Hints, Traces

_MOST_STAGE_CODES = 10
_OPTION = re.compile(
    r"\b(stage_map|channel_axis|epoch_seconds|sfreq)\b|(?:(?<=Give )|(?<=\) and ))(unit|variable|column)\b"
    r"|^(unit|names)(?= was ignored| has \d+ entries)"
)


def read_any(path: Path, options: ReadingOptions, channel_table: Path | None = None) -> Traces | Hypnogram:
    """Raises `UsageError`, which names the file and any flag that would help."""
    with naming(path), splitting_once():
        return _read(path, options, channel_table)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the libraries' advice is for programmers
            yield
    except UsageError as error:
        raise UsageError(f"{path}: {with_flags(str(error).removeprefix(f'{path}: '))}") from error
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror or error}.") from error


def with_flags(message: str) -> str:
    """The readers name an option as the toolbox's arguments do."""
    return _OPTION.sub(lambda option: "--" + option[0].replace("_", "-"), message)


def _read(path: Path, options: ReadingOptions, channel_table: Path | None) -> Traces | Hypnogram:
    def as_stages() -> Hypnogram:
        return read_stages(path, options.stage_map, options.column, options.epoch_seconds)

    def as_signal() -> Traces:
        hints = Hints(options.sfreq, options.unit, options.names, options.variable, options.channel_axis, channel_table)
        if (traces := read_recording(path, hints)).cut_short:
            raise UsageError(f"{traces.cut_short} Copy it again.")
        return traces

    name = checked_format(path)
    if is_sidecar(path):
        raise UsageError("It is a BIDS sidecar, not a recording. Give the recording that it describes.")
    if path.suffix.lower() in (".json", ".xml"):
        return as_stages()
    if name not in ("CSV", "NPY"):
        traces = as_signal()
        return (
            traces
            if traces.channels
            else annotated_stages(traces, checked_map(options.stage_map or {}), options.epoch_seconds)
        )
    try:
        return as_stages()
    except UsageError as error:
        few_codes = isinstance(error, UnknownCodes) and len(error.codes) <= _MOST_STAGE_CODES
        if is_event_table(path) or (few_codes and not options.sfreq):
            raise
        try:
            return as_signal()
        except UsageError:
            if looks_like_stages(path):
                raise error from None
            raise


def looks_like_stages(path: Path) -> bool:
    with path.open("rb") as file:
        head = path.name.encode(errors="replace") + file.read(300).replace(b"\0", b"")
    return bool(re.search(rb"(?i:stag|hypno|scoring)|\b(N2|REM|[Ww]ake)\b", head))
