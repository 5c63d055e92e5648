"""A run's folder."""

import itertools
import json
import os
import shutil
import unicodedata
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from bbcore.base import claims, locations
from bbcore.base.disk_space import is_full
from bbcore.base.errors import UsageError, unknown
from bbcore.base.files import write_atomically
from bbcore.base.records import Record
from bbcore.checks.verdict import Mark
from bbcore.models.client import Role, Usage, add_by_role
from bbcore.store import lock
from bbcore.store.formats import FORMAT_VERSION, Allowance, Manifest, State, Submission, TryRecord, TryResult
from bbcore.store.journal import Journal
from bbcore.store.lines import LineReader
from bbcore.store.recovery import Progress
from bbcore.suite.instance import Instance
from bbcore.transcript.events import Event, Note, Replied, read_event

R = TypeVar("R", bound=Record)
_MANIFEST = "run.json"
FIGURES = "figures"
"""In a try's folder: those that its cells showed."""


def read_record(kind: type[R], path: Path) -> R | None:
    try:
        return kind.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def read_transcript(path: Path) -> list[Event]:
    return list(map(read_event, LineReader(path).new_objects()))


@dataclass(frozen=True)
class TryFolder:
    path: Path

    @property
    def transcript_path(self) -> Path:
        return self.path / "transcript.jsonl"

    @property
    def result_path(self) -> Path:
        return self.path / "result.json"

    def usage(self) -> dict[Role, Usage]:
        """What the try spent, even if it never ended."""
        return add_by_role({event.role: event.usage} for event in self.transcript() if isinstance(event, Replied))

    def transcript(self) -> list[Event]:
        return read_transcript(self.transcript_path)

    def submission(self) -> Submission | None:
        return read_record(Submission, self.path / "report.json")

    def result(self) -> TryResult | None:
        """The latest, if the try was rescored."""
        return next(reversed(self.results()), None)

    def own_result(self) -> TryResult | None:
        return read_record(TryResult, self.result_path)

    def results(self) -> list[TryResult]:
        """The first result, and that of each rescore that ended."""
        first = self.own_result()
        rechecks = itertools.takewhile(lambda folder: folder.path.exists(), map(self.recheck, itertools.count(1)))
        later = (result for folder in rechecks if (result := folder.result()) and result.record.outcome)
        return [first, *later] if first else list(later)

    def recheck(self, number: int) -> "TryFolder":
        """Where a rescore keeps its own transcript and result. 0 is the try itself."""
        return TryFolder(self.path / f"rescore-{number}") if number else self

    def save(self, record: Submission | TryResult, *, durable: bool = True) -> None:
        path = self.path / "report.json" if isinstance(record, Submission) else self.result_path
        write_atomically(path, record.model_dump_json(), durable=durable)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.name = path.name
        self.manifest = _read_manifest(self.path / _MANIFEST)
        self.journal_path = self.path / "journal.jsonl"
        self.events_path = self.path / "events.jsonl"
        self.commands_path = self.path / "commands.jsonl"
        self.lock_path = self.path / "runner.lock"
        self.log_path = self.path / "runner.log"
        self._last_read: tuple[State, str] | None = None

    def read_manifest(self) -> None:
        self.manifest = _read_manifest(self.path / _MANIFEST)

    def instances(self) -> list[Instance]:
        path = self.path / "instances.jsonl"
        try:
            instances = [Instance.model_validate_json(line) for line in LineReader(path).new_lines()]
        except ValidationError:
            instances = []
        if len(instances) != (self.manifest.imported_cases or sum(self.manifest.instances_by_subset.values())):
            raise UsageError(f"{path} is damaged. Restore it from a copy; the results so far can still be read.")
        return instances

    def instance(self, name: str) -> Instance | None:
        """One, without parsing the others. A run that was imported without its cases has none."""
        start = ('{"id":' + json.dumps(name, ensure_ascii=False)).encode()
        lines = (line for line in LineReader(self.path / "instances.jsonl").new_lines() if line.startswith(start))
        try:
            return next(map(Instance.model_validate_json, lines), None)
        except ValidationError:
            return None

    def journal(self) -> Journal:
        return self.progress().journal

    def progress(self) -> Progress:
        progress = Progress(self)
        progress.refresh()
        self._last_read = progress.state, progress.problem
        return progress

    def as_last_read(self) -> tuple[State, str]:
        """The state and the journal's problem as they were read last, so that a large journal is read once."""
        if self._last_read is None:
            progress = self.progress()
            return progress.state, progress.problem
        return self._last_read

    def try_folder(self, attempt: str, number: int) -> TryFolder:
        return TryFolder(self.path / "attempts" / attempt / f"try-{number}")

    def transcripts(self, attempt: str, number: int) -> list[Event]:
        """The events of this try and the earlier ones. Each try begins with its brief."""
        return [event for one in range(1, number + 1) for event in self.try_folder(attempt, one).transcript()]

    def work(self, attempt: str, number: int) -> list[Event]:
        """The events of the try in which the model worked. A later one may only have checked its report again."""
        events = self.try_folder(attempt, number).transcript()
        earlier = next((one.report_from for one in events if isinstance(one, Note) and one.report_from), number)
        return self.work(attempt, earlier) if 0 < earlier < number else events

    def marks(self, record: TryRecord) -> tuple[Mark, ...]:
        result = None if record.checks else self.try_folder(record.attempt, record.number).result()
        return tuple(check.mark for check in result.checks) if result else record.checks

    def allowance(self) -> Allowance:
        first = self.manifest.model_dump(include=set(Allowance.model_fields))
        return read_record(Allowance, self.path / "allowance.json") or Allowance(**first)

    def require_readable_allowance(self) -> None:
        """Or a lowered budget would go back to the first one unnoticed."""
        if (path := self.path / "allowance.json").exists() and not read_record(Allowance, path):
            raise UsageError(f"{path} is damaged. Set the budgets again with: bbtui adjust {self.name} --budget N")

    def save_allowance(self, allowance: Allowance) -> None:
        write_atomically(self.path / "allowance.json", allowance.model_dump_json(), durable=True)

    def save_state(self, state: State) -> None:
        path = self.path / "state.json"
        try:
            write_atomically(path, state.model_dump_json())
        except OSError as error:
            if not is_full(error):
                raise
            # A full disk still lets the file's own first block be written over.
            with path.open("r+b") as file:
                file.write(state.model_copy(update={"in_flight": []}).model_dump_json().encode())
                file.truncate()

    def save_rescore(self, manifest: Manifest, instances: list[Instance]) -> None:
        """The earlier answer keys are kept, as `instances-N.jsonl` for those before rescore N."""
        if instances != self.instances():
            current = self.path / "instances.jsonl"
            earlier = current.with_stem(f"instances-{len(manifest.rescores)}")
            if not earlier.exists():
                write_atomically(earlier, current.read_text("utf-8"), durable=True)
            _write_instances(self.path, instances)
        write_atomically(self.path / _MANIFEST, manifest.model_dump_json(indent=2), durable=True)
        self.manifest = manifest

    def is_live(self) -> bool:
        return lock.is_held(self.lock_path)

    def state(self) -> State:
        """The runner's last word, corrected by the lock."""
        was_live = self.is_live()
        state = read_record(State, self.path / "state.json") or State(status="interrupted")
        active = state.status in ("running", "paused")
        if was_live and not active:
            return State(status="running", held=state.held)  # the runner is just starting or just leaving
        if active and not was_live and not self.is_live():
            return State(status="interrupted", message=f"The runner died. Go on with: bbtui resume {self.name}")
        return state


def _read_manifest(path: Path) -> Manifest:
    try:
        values = json.loads(path.read_bytes())
        if values["format"] > FORMAT_VERSION:
            raise UsageError(f"{path.parent} has format {values['format']}, from a newer bbtui. Upgrade to open it.")
        return Manifest.model_validate(values)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{path} is damaged. Restore it from a copy.") from error


def _write_instances(folder: Path, instances: Iterable[Instance]) -> None:
    lines = "".join(instance.model_dump_json() + "\n" for instance in instances)
    write_atomically(folder / "instances.jsonl", lines, durable=True)


def write_run(folder: Path, manifest: Manifest, instances: Iterable[Instance]) -> None:
    """The manifest comes last, since it is what makes the folder a run's."""
    _write_instances(folder, instances)
    write_atomically(folder / _MANIFEST, manifest.model_dump_json(indent=2), durable=True)


def composed(name: str) -> str:
    """macOS and some keyboards write an accent as a character of its own."""
    return unicodedata.normalize("NFC", name)


def run_names() -> list[str]:
    return sorted(path.parent.name for path in locations.runs().glob(f"[!.]*/{_MANIFEST}"))


def find_run(name: str | Path) -> RunFolder:
    """The run of this name, or in this folder."""
    for path in (locations.runs() / name, Path(name)):
        if (path / _MANIFEST).is_file():
            return RunFolder(path.resolve() if path.name in ("", "..") else path)
    if stored := _stored_as(str(name)):
        return RunFolder(locations.runs() / stored)
    raise unknown("run", str(name), run_names(), f"`bbtui runs` lists those in {locations.runs()}.")


def _stored_as(name: str) -> str | None:
    return next((stored for stored in run_names() if composed(stored) == composed(name)), None)


def _is_valid_name(name: str) -> bool:
    """Scripts such as Devanagari and Thai write vowels as combining marks, which are no letters to Unicode."""
    if not (0 < len(name) <= 80 and (name[0].isalnum() or name[0] == "_")) or name.endswith((" ", ".json", ".lock")):
        return False
    return all(one.isalnum() or one in "_.+ -" or unicodedata.category(one).startswith("M") for one in name)


def require_free_name(name: str, *, renaming: bool = False) -> None:
    if not _is_valid_name(name := composed(name)):
        what = "The name" if renaming else "--name"
        raise UsageError(f"{what} {name!r}: use up to 80 letters, digits, dots, dashes and underscores.")
    if os.path.lexists(locations.runs() / name) or (not name.isascii() and _stored_as(name)):
        fix = "name." if renaming else f"--name, or go on with: bbtui resume {name}"
        raise UsageError(f"A run named {name!r} exists. Choose another {fix}")


@contextmanager
def new_run_folder(name: str, manifest: Manifest, parent: Path | None = None) -> Iterator[RunFolder]:
    """Yield a hidden folder to fill. It gets its name whole or not at all, and never replaces another run."""
    require_free_name(name)
    parent = parent or locations.runs()
    partial = parent / f".{uuid.uuid4().hex}.partial"
    try:
        write_atomically(partial / _MANIFEST, manifest.model_dump_json(indent=2), durable=True)
        yield RunFolder(partial)
        claims.register(partial.rename(parent / composed(name)))
    except OSError as error:
        require_free_name(name)
        raise UsageError(f"Cannot write to {parent}: {error.strerror}. Set BBTUI_HOME elsewhere.") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def create_run(name: str, manifest: Manifest, instances: Iterable[Instance], parent: Path | None = None) -> RunFolder:
    with new_run_folder(name, manifest, parent) as folder:
        _write_instances(folder.path, instances)
    return RunFolder(folder.path.with_name(composed(name)))
