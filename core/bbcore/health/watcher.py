"""The process that follows one runner and runs the user's command. The runner knows nothing of it."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from bbcore.base.notify_settings import NotifySettings
from bbcore.base.wording import clean, count, share
from bbcore.health.meter import health_of
from bbcore.health.warnings import is_fault
from bbcore.models.client import known_tokens, total
from bbcore.store import lock
from bbcore.store.folder import RunFolder
from bbcore.store.journal import read_records
from bbcore.store.lines import LineReader

_POLL_SECONDS = 0.5
_LATEST_TRIES, _FEWEST_TRIES = 50, 10
_LOGGED_BYTES = 2000


class News(NamedTuple):
    event: str
    what: str
    model: str | None = None


class Watcher:
    def __init__(self, folder: RunFolder, runner: int, journal_bytes: int, error_rate: float) -> None:
        self._folder, self._runner, self._error_rate = folder, runner, error_rate
        self._journal = LineReader(folder.journal_path)
        self._journal.offset = journal_bytes
        self._faults: dict[str, deque[bool]] = defaultdict(lambda: deque(maxlen=_LATEST_TRIES))
        self._over_the_rate: set[str] = set()
        self._held: list[str] = []
        self._needs_user = False
        self.is_over = False

    def news(self) -> Iterator[News]:
        """What has happened since the last look."""
        state = self._folder.state()
        if lock.holder_pid(self._folder.lock_path) not in (None, self._runner) or not self._folder.path.exists():
            self.is_over = True  # another runner has its own watcher
            return
        yield from self._error_rates()
        yield from (News("held", f"{model} is on hold", model) for model in state.held if model not in self._held)
        if state.needs_user and not self._needs_user:
            yield News("held", "it has paused itself")
        self._held, self._needs_user = state.held, state.needs_user
        if state.status not in ("running", "paused"):
            self.is_over = True
            yield News("ended", f"it is {state.status}")

    def _error_rates(self) -> Iterator[News]:
        for record in read_records(self._journal):
            if not record.outcome and not record.recheck:
                continue
            faults, model = self._faults[record.model], record.model
            faults.append(is_fault(record.ending))
            rate = sum(faults) / max(len(faults), _FEWEST_TRIES)
            if rate > self._error_rate and model not in self._over_the_rate:
                self._over_the_rate.add(model)
                errors = f"{sum(faults)} of its latest {len(faults)} tries ({share(sum(faults) / len(faults))})"
                yield News("error_rate", f"{model} had an error in {errors}", model)
            elif rate <= self._error_rate / 2:  # or a rate near the limit would be told again and again
                self._over_the_rate.discard(model)


def facts_of(path: Path, news: News) -> dict[str, Any]:
    folder = RunFolder(path)
    health = health_of(folder, progress := folder.progress())
    state, journal, planned = progress.state, progress.journal, folder.manifest.planned
    usage, ended, errors = journal.usage_so_far(state), len(journal.attempts), len(journal.errors)
    summary = f"Run {folder.name}: {news.what}. {ended:,} of {planned:,} ended, {count(errors, 'error')}."
    return {
        "event": news.event,
        "model": news.model,
        "text": clean(f"{summary} {state.message}".strip()),
        "time": time.time(),
        "run": folder.name,
        "path": str(folder.path),
        "status": state.status,
        "message": state.message,
        "planned": planned,
        "ended": ended,
        "errors": errors,
        "tokens": known_tokens(usage),
        "cost": total(usage).cost,
        **health.as_json(),
    }


def tell(settings: NotifySettings, facts: dict[str, Any]) -> str | None:
    """Run the command, and give what went wrong."""
    with tempfile.TemporaryFile() as given:  # a pipe would block if the command read nothing
        given.write(json.dumps(facts, allow_nan=False).encode() + b"\n")
        given.seek(0)
        command = subprocess.Popen(
            settings.command,
            shell=True,
            stdin=given,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    complaint = bytearray()
    reader = threading.Thread(target=_keep_the_start, args=(command.stderr, complaint), daemon=True)
    reader.start()
    try:
        problem = f"exited with {code}" if (code := command.wait(settings.timeout)) else None
    except subprocess.TimeoutExpired:
        with suppress(ProcessLookupError):
            os.killpg(command.pid, signal.SIGKILL)
        command.wait()
        problem = f"was killed after {settings.timeout:g} s"
    reader.join(1)
    said = clean(complaint.decode(errors="replace")).strip()
    for name in settings.env:  # the log is in a folder that may be handed on
        said = said.replace(os.environ[name], f"${name}")
    return problem and f"{problem}. {said}".strip()


def _keep_the_start(stream: IO[bytes], kept: bytearray) -> None:
    """In whole lines. The rest is dropped, so that a command cannot fill the run's disk."""
    with stream:
        while line := stream.readline(_LOGGED_BYTES):
            if len(kept) + len(line) < _LOGGED_BYTES:
                kept += line


def main(path: str, runner: str, journal_bytes: str) -> None:
    settings = NotifySettings.model_validate_json(sys.stdin.buffer.read())
    watcher = Watcher(RunFolder(Path(path)), int(runner), int(journal_bytes), settings.error_rate)
    while not watcher.is_over:
        time.sleep(_POLL_SECONDS)
        for news in watcher.news():
            try:
                problem = tell(settings, facts_of(Path(path), news))
            except (OSError, ValueError) as error:
                problem = f"could not be run: {error}"
            if problem:
                with suppress(OSError):
                    print(f"The notify command for `{news.event}` {problem}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
