"""Reading a run whose journal may be damaged. Every line has a copy in its try's folder."""

import json
import os
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from bbcore.base.files import write_atomically
from bbcore.base.wording import count
from bbcore.store.formats import State, TryRecord
from bbcore.store.journal import Journal, read_records
from bbcore.store.lines import LineReader, LineWriter, size_of
from bbcore.store.tries import Tries

if TYPE_CHECKING:
    from bbcore.store.folder import RunFolder

_REPAIRED = "journal-repaired.json"
_LISTED = 5


class Progress:
    """A run's state and journal, held against each other, so that no result goes missing in silence."""

    def __init__(self, folder: "RunFolder") -> None:
        self._folder = folder
        self.journal = Journal(folder.journal_path)
        self.state = State()
        self.problem = ""
        """What is wrong with the journal. The state's message says it too."""
        self._searched_for: object = None
        self._restored = 0

    def refresh(self) -> Tries:
        """Take in what is new, and give the new records."""
        # The state is read first, so that a run which says "finished" has all its attempts.
        state, journal = self._folder.state(), self.journal
        known, problems, rescores = len(journal.tries), [], len(self._folder.manifest.rescores)
        new = journal.refresh().columns
        if (new["scoring"].test(lambda scoring: scoring > rescores) & new["outcome"].test(bool)).any():
            self._folder.read_manifest()  # a rescore has come to count
        at_rest = state.status in ("finished", "stopped") and not self._folder.is_live()
        damaged = _damaged_lines(self._folder, journal, with_last=at_rest)
        if damaged or (at_rest and _is_short(self._folder, journal, state)):
            if self._searched_for != (signs := (damaged, at_rest, state.journal_bytes)):
                self._searched_for = signs
                self._restored += len(journal.restore(lost_records(self._folder)))
            problems.append(self._describe(damaged))
        missing = self._folder.manifest.planned - len(journal.attempts)
        if state.status == "finished" and (missing > 0 or self._has_stale_scores()):
            state = state.model_copy(update={"status": "interrupted"})
            stale = "Some scores are from before the last rescore."
            problems.append(f"Results are missing for {count(missing, 'attempt')}." if missing > 0 else stale)
        fix = f"Put that right with: bbtui resume {self._folder.name}"
        self.problem = " ".join([*problems, fix]) if problems else ""
        self.state = state.model_copy(update={"message": f"{self.problem} {state.message}".strip()})
        return journal.tries.since(known)

    @property
    def needs_repair(self) -> bool:
        """A crash can cut the last line, which is no damage to speak of but is repaired as well."""
        is_cut = size_of(self._folder.journal_path) > self.journal.offset
        return self.state.status not in ("running", "paused") and (is_cut or bool(self.problem))

    def _describe(self, damaged: list[int]) -> str:
        lines = ", ".join(map(str, damaged[:_LISTED])) + (", …" if damaged[_LISTED:] else "")
        what = f"is damaged at line{'s' * (len(damaged) > 1)} {lines}" if damaged else "has lost lines"
        return f"journal.jsonl {what}; {count(self._restored, 'result')} could be read from attempts/."

    def _has_stale_scores(self) -> bool:
        """An imported attempt that has no case cannot be scored again."""
        manifest, attempts = self._folder.manifest, self.journal.attempts.values()
        if not manifest.rescores:
            return False
        stale = attempts.columns("outcome", "task", "scoring").test(
            lambda one: one[0] != "error" and manifest.is_stale(*one[1:])
        )
        return int(stale.sum()) > (len(attempts) - manifest.imported_cases if manifest.imported_from else 0)


def repair(folder: "RunFolder", state: State) -> None:
    """Append the records that the journal has lost. The caller holds the lock, and `state` is from before that."""
    journal = Journal(folder.journal_path)
    journal.refresh()
    if not (_damaged_lines(folder, journal, with_last=True) or _is_short(folder, journal, state)):
        return
    with closing(LineWriter(folder.journal_path, durable=True)) as lines:  # which ends a cut last line
        journal.refresh()
        for record in list(lost_records(folder)):
            lines.append(record.model_dump_json())
    write_atomically(folder.path / _REPAIRED, json.dumps(journal.unreadable), durable=True)
    folder.save_state(state.model_copy(update={"journal_bytes": size_of(folder.journal_path)}))


def lost_records(folder: "RunFolder") -> Iterator[TryRecord]:
    """What the tries' folders hold and the journal does not."""
    on_record: set[tuple[str, int, int]] = set()
    ended, paid = on_record.copy(), on_record.copy()
    for record in read_records(LineReader(folder.journal_path)):
        on_record.add(key := (record.attempt, record.number, record.recheck))
        ended.update([key] if record.outcome else [])
        paid.update([key] if record.usage else [])
    for key in _tries_on_disk(folder):
        # A rescore journals its tokens at once, and its score once the whole set is there.
        if key in ended and (key in paid or not key[2]):
            continue
        if not (result := folder.try_folder(*key[:2]).recheck(key[2]).own_result()):
            continue
        record = result.record.without_spending() if key in paid else result.record
        record = record.model_copy(update={"outcome": None}) if key in ended else record
        if key not in on_record or record.outcome or record.usage:
            yield record


def _tries_on_disk(folder: "RunFolder") -> Iterator[tuple[str, int, int]]:
    """Each attempt, try and recheck."""
    attempts = folder.path / "attempts"
    for attempt in sorted(os.listdir(attempts)) if attempts.is_dir() else ():
        for number in _numbers(attempts / attempt, "try-"):
            rechecks = _numbers(folder.try_folder(attempt, number).path, "rescore-") if folder.manifest.rescores else []
            yield from ((attempt, number, recheck) for recheck in (0, *rechecks))


def _numbers(folder: os.PathLike[str], prefix: str) -> list[int]:
    ends = (name.removeprefix(prefix) for name in (os.listdir(folder) if os.path.isdir(folder) else ()))
    return sorted(int(end) for end in ends if end.isdecimal())


def _damaged_lines(folder: "RunFolder", journal: Journal, *, with_last: bool) -> list[int]:
    """A last line with no end is still being written, unless the runner is gone."""
    damaged = journal.unreadable + [journal.lines_read + 1] * (
        with_last and size_of(folder.journal_path) > journal.offset
    )
    repaired = []
    if damaged:
        with suppress(OSError, ValueError):
            repaired = json.loads((folder.path / _REPAIRED).read_bytes())
    return [number for number in damaged if number not in repaired]


def _is_short(folder: "RunFolder", journal: Journal, state: State) -> bool:
    unended = state.status == "finished" and len(journal.attempts) < folder.manifest.planned
    return unended or size_of(folder.journal_path) < state.journal_bytes
