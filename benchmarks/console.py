"""The console on a run of the paper's size, in a real 80×24 terminal: python benchmarks/console.py [--attempts N]

Times run from the key to the last byte of the answer. The console's own CPU time stands beside each, since other work
on the machine stretches the first and not the second. It needs Linux.
"""

import argparse
import fcntl
import itertools
import json
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from made_up_run import PAPER_ATTEMPTS, write_run

from bbcore.store import lock, summary
from bbcore.store.folder import RunFolder
from bbcore.store.formats import Activity, State
from bbcore.store.lines import LineWriter

_QUIET_SECONDS = 0.25
_KEYS = {"down": "j", "page down": "\x1b[6~", "label": "W", "undo": "u"}
_FILTERS = ("model:alder subset:sleep unit:numeric score<50 cause:unit_scale unlabelled", "lost:set", "agrees")
_SORTS = {"score": "s", "instance": "i", "cost": "C"}
_GROUPINGS = {"task": "t", "cause": "c", "instance": "i", "check": "k"}


class Taken(NamedTuple):
    seconds: float
    cpu: float


class Terminal:
    def __init__(self, *arguments: str) -> None:
        self.ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "bbtui", *arguments],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(theirs)

    def cpu(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(path.read_text().split()[0]) for path in threads) / 1e9

    def peak_megabytes(self) -> float:
        return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) / 1024

    def read(self, seconds: float) -> bytes:
        return os.read(self.ours, 2**16) if select.select([self.ours], [], [], seconds)[0] else b""

    def shows(self, words: str) -> Taken:
        """Since the start."""
        seen = b""
        while words.encode() not in seen:
            seen = seen[-200:] + self.read(1)
            if time.perf_counter() - self.started > 300:
                sys.exit(f"The console never showed {words!r}.")
        return Taken(time.perf_counter() - self.started, self.cpu())

    def press(self, keys: str, awaited: str = "") -> Taken:
        while self.read(_QUIET_SECONDS):
            pass
        pressed, cpu = time.perf_counter(), self.cpu()
        os.write(self.ours, keys.encode())
        seen, taken = b"", Taken(0, 0)
        while data := self.read(_QUIET_SECONDS if seen and awaited.encode() in seen else 30):
            seen, taken = seen + data, Taken(time.perf_counter() - pressed, self.cpu() - cpu)
        return taken

    def watch(self, seconds: float, meanwhile: Callable[[], None] = lambda: None) -> tuple[float, float]:
        """The share of a core that it uses, and the bytes that it writes in a second."""
        started, cpu, written = time.perf_counter(), self.cpu(), 0
        while (elapsed := time.perf_counter() - started) < seconds:
            meanwhile()
            written += len(self.read(0.02))
        return (self.cpu() - cpu) / elapsed, written / elapsed

    def close(self) -> float:
        """Hang up, and give the seconds until the console has ended."""
        started = time.perf_counter()
        if self.process.returncode is None:
            os.close(self.ours)
            self.process.wait(30)
        return time.perf_counter() - started


def tell(what: str, *times: Taken) -> None:
    seconds, cpu = (statistics.median(part) * 1000 for part in zip(*times, strict=True))
    slowest = f", slowest {max(times).seconds * 1000:.0f} ms" if len(times) > 1 else ""
    print(f"{what:44} {seconds:6.0f} ms  (CPU {cpu:.0f} ms{slowest})", flush=True)


@contextmanager
def made_up_runner(folder: RunFolder) -> Iterator[Callable[[], None]]:
    """Holds the run's lock, and yields a step that ends an attempt and adds to the feed, as a fast runner would."""
    descriptor, steps = lock.acquire(folder.lock_path), itertools.count()
    with folder.journal_path.open() as file:
        records = [json.loads(line) for line in itertools.islice(file, 1000)]
    with closing(LineWriter(folder.journal_path)) as journal, closing(LineWriter(folder.events_path)) as feed:

        def step() -> None:
            number, now = next(steps), time.time()
            turn = [records[(number + ahead) % len(records)] | {"number": 2 + number} for ahead in range(33)]
            journal.append(json.dumps(turn[0] | {"started": now - 5, "seconds": 5}))
            who = {key: turn[1][key] for key in ("attempt", "instance", "model", "simulated")}
            output = "\n".join(f"channel {number} {line}: " + f"{now % 7 * line:.5f} " * 7 for line in range(12))
            feed.append(json.dumps({"time": now, "kind": ("cell", "output")[number % 2], "text": output} | who))
            in_flight = [Activity.model_validate(one | {"started": now - 9, "doing": "running"}) for one in turn[1:]]
            folder.save_state(State(status="running", in_flight=in_flight))

        step()
        yield step
    os.close(descriptor or 0)


def starts(rounds: int, awaited: str, *arguments: str) -> Iterator[Taken]:
    for _ in range(rounds):
        with closing(Terminal(*arguments)) as terminal:
            yield terminal.shows(awaited)


def filtered(terminal: Terminal, where: str) -> Taken:
    terminal.press("/")
    taken = terminal.press(f"\x1b[200~{where}\x1b[201~\r", " of ")
    terminal.press("\x1b[27u")
    return taken


def triage(folder: RunFolder, rounds: int, seconds: float) -> None:
    opened, command = "failures labelled", ("watch", folder.name)
    (folder.path / summary.NAME).unlink(missing_ok=True)
    tell("Opening it with no summary, which writes one", *starts(1, opened, *command))
    tell(f"Opening {folder.manifest.planned:,} attempts, from the command", *starts(rounds, opened, *command))
    with closing(Terminal(*command)) as terminal:
        terminal.shows(opened)
        for name, key in _KEYS.items():
            tell(f"Key: {name}", *(terminal.press(key) for _ in range(rounds)))
        terminal.press("g")
        tell("Key: open the first attempt", terminal.press("\r"))
        terminal.press("\x1b[27u")
        visits = [[terminal.press(key) for key in ("\r", "n", "W", "\x1b[27u")] for _ in range(rounds)]
        names = ("open another", "next attempt", "label it", "back")
        for name, times in zip(names, zip(*visits, strict=True), strict=True):
            tell(f"Key: {name}", *times)
        for where in _FILTERS:
            tell(f"Filter: {where[:35]}", *(filtered(terminal, where) for _ in range(rounds)))
        for what, menu, choices in (("Sort", "o", _SORTS), ("Group", "v", _GROUPINGS)):
            picks = [[(terminal.press(menu), terminal.press(key)) for key in choices.values()] for _ in range(rounds)]
            tell(f"Key: the menu to {what.lower()}", *(opened for row in picks for opened, _ in row))
            for name, pairs in zip(choices, zip(*picks, strict=True), strict=True):
                tell(f"{what} by {name}", *(chosen for _, chosen in pairs))
        print(f"Idle: {terminal.watch(seconds)[0]:.2%} of a core. Peak memory: {terminal.peak_megabytes():.0f} MB")


def monitoring(folder: RunFolder, seconds: float) -> None:
    with made_up_runner(folder) as step, closing(Terminal("watch", folder.name)) as terminal:
        terminal.shows("following")
        terminal.watch(2, step)
        share, traffic = terminal.watch(seconds, step)
        print(f"Busy: {traffic / 1000:.1f} KB/s, and {share:.0%} of a core")
        print(f"Ended {terminal.close() * 1000:.0f} ms after its terminal was closed")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=PAPER_ATTEMPTS)
    parser.add_argument("--rounds", type=int, default=7, help="a start or a key is timed so often, for a median")
    parser.add_argument("--seconds", type=float, default=10, help="how long the idle and the busy console are watched")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["BBTUI_HOME"] = home
        run = write_run(Path(home, "runs", "large"), given.attempts)
        tell("First paint", *starts(given.rounds, "New run"))
        triage(run, given.rounds, given.seconds)
        monitoring(run, given.seconds)
