"""The files that a table names: finding them, reading each once, and making the copies that a model gets."""

import functools
import os
import re
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar, cast

from pydantic import ValidationError

from bbcore.base import locations
from bbcore.base.errors import UsageError, nearest
from bbcore.base.files import cached_digest, digest, file_digest, user_path, write_atomically
from bbcore.base.records import Record
from bbcore.base.wording import listed
from bbcore.recordings import anonymous
from bbcore.recordings.datasets.folders import companions
from bbcore.recordings.nights import Hypnogram, on_clock_of
from bbcore.recordings.readers.any_file import naming, read_any
from bbcore.recordings.readers.edf import layout_of
from bbcore.recordings.readers.events import all_events, read_events
from bbcore.recordings.readers.formats import format_of, header_of
from bbcore.recordings.readers.hypnograms import read_stages
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.recordings.readers.sidecars import sidecar
from bbcore.recordings.readers.stage_codes import annotated_stage, code_of
from bbcore.recordings.stages import UNSCORED
from bbcore.recordings.traces import UNKNOWN_UNIT, Traces
from bbcore.sheets.remarks import quoted
from bbcore.suite.assembly import store_file
from bbcore.suite.brief import StoredFile
from bbcore.suite.build_cache import engine_digest

R = TypeVar("R", bound=Record)
T = TypeVar("T")
SIMULATOR = "bbtui-simulator"
"""The equipment that the header of an example's recording names."""
_AS_COLUMNS = {"sfreq": "sfreq", "unit": "signal_unit", "stage-map": "stage_map", "epoch-seconds": "epoch_seconds"}
_FLAG = re.compile(rf"--({'|'.join(_AS_COLUMNS)})\b")
_MOST_SUGGESTIONS = 200
"""Each takes a pass over a folder, which is slow where every row is wrong."""


@dataclass(frozen=True)
class UserFile:
    path: Path
    content: str
    """A digest of it and of the files that belong to it."""


class Facts(Record):
    kind: Literal["recording", "hypnogram"]
    is_edf: bool
    has_events: bool = False
    simulated: bool = False
    warnings: list[str] = []


class Scoring(Record):
    """A hypnogram that is an answer, on the clock of its recording."""

    file: StoredFile
    stages: list[str]
    start: float
    seconds: float


class _Content(Record):
    sha256: str


class _Copies(Record):
    files: list[StoredFile]


class Files:
    """What is found out is kept in the data folder, by content, so that a second look at a table reads no recording."""

    def __init__(self, table: Path) -> None:
        self._table = table
        self._known: dict[object, object] = {}

    def find(self, cell: str) -> list[UserFile]:
        """Raises `UsageError`."""

        def search() -> list[UserFile]:
            names = [cell] if os.path.isfile(self._place(cell)) else re.split(r"[;|\n]|,\s", cell)
            return [self._identify(self._existing(name.strip(' "'))) for name in names if name.strip(' "')]

        if not (found := self._once(cell, search)):
            raise UsageError("It is empty. Give a recording, by its path from the table.")
        return found

    def facts(self, file: UserFile, options: ReadingOptions) -> Facts:
        key = ("facts", file.content, options.model_dump_json())
        return self._once(key, lambda: _cached(Facts, key, lambda: _facts(file.path, options)))

    def scoring(self, file: UserFile, recording: UserFile | None, options: ReadingOptions) -> Scoring:
        def make() -> Scoring:
            night = _placed(file.path, recording, options, clipped=True)
            with tempfile.TemporaryDirectory() as folder:
                anonymous.write_hypnogram(night, path := Path(folder, "hypnogram.csv"))
                stored = store_file(path)
            return Scoring(file=stored, stages=night.stages.tolist(), start=night.start, seconds=night.epoch_seconds)

        key = ("scoring", file.content, recording and recording.content, options.model_dump_json())
        return self._once(key, lambda: _cached(Scoring, key, make, lambda kept: [kept.file]))

    def copies(
        self, file: UserFile, stem: str, recording: UserFile | None, options: ReadingOptions, *, annotations: bool
    ) -> list[StoredFile]:
        """`recording` is the one on whose clock a hypnogram is put."""

        def make() -> _Copies:
            (staging := locations.data() / "files").mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=staging, prefix=".") as folder, naming(file.path):
                _write_copies(file.path, Path(folder, stem), self.facts(file, options), recording, options, annotations)
                paths = sorted(Path(folder).iterdir(), key=lambda path: path.suffix == ".tsv")
                return _Copies(files=[*map(store_file, paths)])

        key = ("copy", file.content, stem, recording and recording.content, options.model_dump_json(), annotations)
        return self._once(key, lambda: _cached(_Copies, key, make, lambda kept: kept.files)).files

    def _once(self, key: object, make: Callable[[], T]) -> T:
        """A file that cannot be read is not tried again for each of its rows."""
        if key not in self._known:
            try:
                self._known[key] = make()
            except UsageError as error:
                self._known[key] = UsageError(self._in_the_tables_words(str(error)))
        if isinstance(found := self._known[key], UsageError):
            raise UsageError(str(found))
        return cast(T, found)

    def _in_the_tables_words(self, message: str) -> str:
        message = _FLAG.sub(lambda flag: f"the column {_AS_COLUMNS[flag[1]]}", message)
        advice = " A table has no column for that, so save the file in a plainer form." * (" --" in message)
        return message.replace(os.path.join(self._table.parent, ""), "") + advice

    def _place(self, name: str) -> Path:
        return self._table.parent / user_path(name.replace("\\", "/").replace("\0", ""))

    def _existing(self, name: str) -> Path:
        path = self._place(name)
        if not os.path.lexists(path):
            path = _in_any_case(path)
        if os.path.isdir(path):
            raise UsageError(f"{quoted(name)} is a folder. Name a file in it.")
        if not os.path.isfile(path):
            near = nearest(path.name, _names_in(path.parent).values()) if len(self._known) < _MOST_SUGGESTIONS else None
            fix = f"Did you mean {near!r}?" if near else "Give its path from the table's folder."
            raise UsageError(f"There is no file {quoted(name)}. {fix}")
        if path.samefile(self._table):
            raise UsageError("It is the table itself, which holds the answers.")
        return header_of(path)

    def _identify(self, path: Path) -> UserFile:
        with naming(path):
            tables = filter(None, (sidecar(path, "channels"), sidecar(path, "events")))
            return UserFile(path, digest([_content(one) for one in (path, *companions(path), *tables)]))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _names_in(folder: Path) -> dict[str, str]:
    """By their folded forms, where those are unique."""
    try:
        return _listing(folder, folder.stat().st_mtime_ns)
    except OSError:
        return {}


@functools.lru_cache(64)
def _listing(folder: Path, _: int) -> dict[str, str]:
    names = os.listdir(folder)
    counts = Counter(map(_folded, names))
    return {_folded(name): name for name in names if counts[_folded(name)] == 1}


def _in_any_case(path: Path) -> Path:
    """A table from Windows or macOS may spell a name in another case than the file has."""
    parent = path.parent if os.path.lexists(path.parent) else _in_any_case(path.parent)
    return parent / _names_in(parent).get(_folded(path.name), path.name)


def _content(path: Path) -> str:
    status = path.stat()
    key = ("content", str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return _cached(_Content, key, lambda: _Content(sha256=file_digest(path))).sha256


def _cached(
    kind: type[R], key: object, make: Callable[[], R], needs: Callable[[R], Sequence[StoredFile]] = lambda _: ()
) -> R:
    code = engine_digest(), cached_digest(Path(__file__))  # this file decides what a copy keeps
    path = locations.data() / "instances" / f"table-{digest(key, code)}.json"
    with suppress(OSError, ValidationError):
        kept = kind.model_validate_json(path.read_bytes())
        if all(file.path.is_file() for file in needs(kept)):
            return kept
    write_atomically(path, (made := make()).model_dump_json())
    return made


def _read(path: Path, options: ReadingOptions) -> Traces | Hypnogram:
    return read_any(path, options, sidecar(path, "channels"))


def _facts(path: Path, options: ReadingOptions) -> Facts:
    found, is_edf = _read(path, options), format_of(path) in ("EDF", "BDF")
    if isinstance(found, Hypnogram):
        return Facts(kind="hypnogram", is_edf=is_edf, has_events=is_edf)
    doubts = {
        "The copy keeps these marker channels, which may give an answer away: {}.": [
            one.name for one in found.channels if one.kind == "marker"
        ],
        "No unit is stated for {}. Give the column signal_unit.": [
            one.name for one in found.channels if one.kind == "eeg" and one.unit == UNKNOWN_UNIT and not is_edf
        ],
        "The copy lacks the distances between the optodes of {}.": [
            one.name for one in found.channels if one.distance_cm
        ],
    }
    if not is_edf:
        with naming(path):
            anonymous.require_fits_fif(found)
    return Facts(
        kind="recording",
        is_edf=is_edf,
        has_events=bool(found.annotations or sidecar(path, "events")),
        simulated=is_edf and SIMULATOR.encode() in layout_of(path)[0],
        warnings=[doubt.format(listed(names)) for doubt, names in doubts.items() if names],
    )


def _placed(path: Path, recording: UserFile | None, options: ReadingOptions, *, clipped: bool = False) -> Hypnogram:
    signal = _read(recording.path, options) if recording else None
    with naming(path):
        night = read_stages(path, options.stage_map, seconds=options.epoch_seconds)
        if isinstance(signal, Traces):
            night = on_clock_of(signal, night)
            if clipped:
                night = replace(night, stages=night.stages[night.onsets + night.epoch_seconds / 2 < signal.duration])
        if clipped and len(set(night.stages.tolist()) - {UNSCORED}) < 2:
            raise UsageError("Within the recording it has fewer than two stages, for which there is no kappa.")
    return night


def _write_copies(
    source: Path, stem: Path, facts: Facts, recording: UserFile | None, options: ReadingOptions, annotations: bool
) -> None:
    def keeps(label: str) -> bool:
        is_stage = annotated_stage(label) or code_of(label) in map(code_of, options.stage_map or ())
        return annotations or (facts.kind == "hypnogram" and bool(is_stage))

    table = sidecar(source, "events") if annotations else None
    if facts.is_edf:
        anonymous.copy_edf(source, stem.with_suffix(f".{format_of(source)}".lower()), keeps)
        if table:
            anonymous.write_events(read_events(table), stem.with_name(f"{stem.name}_events.tsv"))
    elif isinstance(found := _read(source, options), Hypnogram):
        anonymous.write_hypnogram(_placed(source, recording, options), stem.with_suffix(".csv"))
    else:
        # The marker channels stay, so their events are not written again.
        events = all_events(replace(found, channels=[]), [table] if table else [], {}).found if annotations else []
        anonymous.write_fif(found, stem.with_name(f"{stem.name}_raw.fif"), events)
