"""The journal as columns, and the summary that stores them."""

import errno
import os
import random
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from bbcore.checks.verdict import Mark
from bbcore.models.client import Usage, add_by_role, known_tokens
from bbcore.store import journal as journal_module
from bbcore.store import summary
from bbcore.store.attempts import Attempt
from bbcore.store.columns import Column, stable_order, zipped
from bbcore.store.formats import TryRecord
from bbcore.store.journal import Journal, replaces
from bbcore.store.lines import LineWriter
from bbcore.store.requests import Requests


@pytest.fixture(autouse=True)
def summaries_of_short_journals(monkeypatch):
    monkeypatch.setattr(journal_module, "_SUMMARY_FROM", 5)


@pytest.fixture
def parsed(monkeypatch):
    """The lines that were parsed, and so came from no summary."""
    lines, parse = [], TryRecord.model_validate_json
    monkeypatch.setattr(TryRecord, "model_validate_json", lambda line: lines.append(line) or parse(line))
    return lines


def records(count, seed=0):
    rng = random.Random(seed)
    names = dict.fromkeys(("instance", "task", "subset", "dataset", "difficulty", "model", "ending"), "x")
    return [
        TryRecord(
            **names,
            attempt=f"a{rng.randrange(count // 2 + 1)}",
            number=rng.randint(1, 3),
            recheck=rng.choice([0, 0, 1]),
            outcome=rng.choice(["scored", "scored", "failed", "error", None]),
            score=rng.choice([None, 0, 100 * rng.random()]),
            simulated=rng.random() < 0.5,
            weight=1,
            repeat=1,
            started=1.79e9 + rng.random(),
            seconds=rng.random(),
            detail=rng.choice(["", "脑\n\x00", 'a "b" \u2028']),
            requests=rng.choice([None, Requests(rng.randrange(3), 1)]),
            checks=[Mark("it", "numeric", 100, rng.choice([None, rng.random()]))] * rng.randrange(3),
            usage={
                role: Usage(rng.choice([0, 2**40]), cached=rng.randrange(9), cost=rng.choice([None, 0, rng.random()]))
                for role in ("target", "parser", "judge")
                if rng.random() < 0.6
            },
        )
        for _ in range(count)
    ]


def append(path, more):
    with closing(LineWriter(path)) as lines:
        for record in more:
            lines.append(record.model_dump_json())


def read(path):
    journal = Journal(path)
    journal.refresh()
    return journal


@pytest.fixture
def path(tmp_path):
    """A journal of `records(40)`, with its summary."""
    (tmp_path / "run").mkdir()
    append(path := tmp_path / "run" / "journal.jsonl", records(40))
    read(path)
    assert path.with_name(summary.NAME).exists()
    return path


def one_by_one(tries):
    """The attempts and the lost retries, by the plain rules."""
    counted, retried, highest = {}, set(), {}
    for new in tries:
        name, old = new.attempt, counted.get(new.attempt)
        highest[name] = max(new, highest.get(name, new), key=lambda one: one.number)
        if new.outcome and (not old or replaces(new, old.number, old.recheck, old.outcome)):
            counted[name] = new
        if old and old.number != new.number and {old.outcome, new.outcome} <= {"scored", "failed"}:
            retried.add(name)
    attempts = [
        Attempt(record, add_by_role(one.usage for one in tries if one.attempt == name), name in retried)
        for name, record in counted.items()
    ]
    lost = {
        name: highest[name] for name, r in counted.items() if r.outcome != "error" and r.number < highest[name].number
    }
    return attempts, lost


@pytest.mark.parametrize("seed", range(5))
def test_a_summary_and_the_lines_after_it_give_what_the_lines_give(tmp_path, parsed, seed):
    path, tries = tmp_path / "journal.jsonl", records(63, seed)
    watcher = Journal(path)
    for start in range(0, 60, 20):
        append(path, tries[start : start + 20])
        assert watcher.refresh() == tries[start : start + 20]
    read(path)
    append(path, tries[60:])
    parsed.clear()
    newcomer = read(path)
    assert len(parsed) == 3
    watcher.refresh()
    attempts, lost = one_by_one(tries)
    for journal in (watcher, newcomer):
        found = journal.attempts.values()
        assert [one.model_dump_json() for one in journal.tries] == [one.model_dump_json() for one in tries]
        assert (list(found), journal.lost_retries, journal.lines_read) == (attempts, lost, 63)
        assert dict(journal.attempts) == {one.record.attempt: one for one in attempts}
        assert all(journal.last_try(name) == last for name, last in {one.attempt: one for one in tries}.items())
        np.testing.assert_array_equal(found.tokens(), np.array([known_tokens(one.usage) for one in attempts], float))


def test_a_changed_journal_is_read_again_whatever_its_size_and_time(path):
    whole, before = path.read_bytes(), path.stat()
    lines, stored = whole.splitlines(keepends=True), path.with_name(summary.NAME).read_bytes()
    edited = [*lines[:20], lines[20].replace(b'"task":"x"', b'"task":"y"'), *lines[21:]]
    for changed in (edited, lines[:-1], lines[::-1], [*edited, lines[0]], []):
        path.write_bytes(b"".join(changed))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        path.with_name(summary.NAME).write_bytes(stored)
        assert read(path).tries == [TryRecord.model_validate_json(line) for line in changed]
    path.unlink()
    assert not read(path).attempts


def test_a_damaged_summary_is_rebuilt(path):
    file, rng, tries = path.with_name(summary.NAME), random.Random(1), records(40)
    good = file.read_bytes()
    places = [0, 5, len(good) - 1, *(rng.randrange(len(good)) for _ in range(25))]
    flipped = [good[:place] + bytes([good[place] ^ 1]) + good[place + 1 :] for place in places]
    for bad in (*flipped, b"", good[:4], good[:-8], good + b" ", bytes(4), bytes(len(good)), b"not a summary\n"):
        file.write_bytes(bad)
        assert read(path).tries == tries
        assert file.read_bytes() == good


def test_another_runs_summary_is_rebuilt(path, tmp_path):
    append(other := tmp_path / path.name, records(60, seed=3))
    shutil.copy(path.with_name(summary.NAME), tmp_path)
    assert read(other).tries == summary.read_summary(other).tries == records(60, seed=3)


def test_a_summary_from_a_release_with_other_fields_is_rebuilt(path, parsed, monkeypatch):
    class Later(TryRecord):
        added: int = 0

    monkeypatch.setattr(summary, "_layout", summary._layout.__wrapped__)
    monkeypatch.setattr(TryRecord, "__pydantic_core_schema__", Later.__pydantic_core_schema__)
    read(path)
    assert len(parsed) == 40


def test_another_process_can_use_the_summary(path):
    code = "import sys, pathlib, bbcore.store.summary as s; print(len(s.read_summary(pathlib.Path(sys.argv[1])).tries))"
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True) == "40\n"


def test_a_damaged_line_is_still_named_by_a_reader_of_the_summary(path, parsed):
    path.write_bytes(b"{torn\n" + path.read_bytes())
    read(path)
    parsed.clear()
    assert (read(path).unreadable, parsed) == ([1], [])


def test_what_was_restored_from_elsewhere_is_in_no_summary(tmp_path):
    journal = Journal(path := tmp_path / "journal.jsonl")
    journal.restore(records(8, seed=1))
    append(path, records(40))
    journal.refresh()
    assert read(path).tries == records(40)


def test_a_copy_uses_its_summary(path, parsed, tmp_path):
    copy = shutil.copytree(path.parent, tmp_path / "copy", copy_function=shutil.copyfile)
    assert (read(copy / path.name).tries, parsed) == (records(40), [])


def test_a_folder_that_cannot_be_written_opens_without_one(path, monkeypatch):
    def only_reading(file, mode="r", *args, opened=Path.open, **keywords):  # root ignores a folder's permissions
        if mode[0] != "r":
            raise OSError(errno.EROFS, "Read-only file system")
        return opened(file, mode, *args, **keywords)

    path.with_name(summary.NAME).unlink()
    monkeypatch.setattr(Path, "open", only_reading)
    assert read(path).tries == records(40)
    assert list(path.parent.iterdir()) == [path]


def test_readers_beside_a_writer_each_get_the_start_of_the_journal(tmp_path):
    path, tries, turn = tmp_path / "journal.jsonl", records(120), threading.Semaphore(0)

    def keep_reading():
        for _ in range(8):
            turn.release()
            found = read(path).tries
            assert found == tries[: len(found)]

    data = "".join(record.model_dump_json() + "\n" for record in tries).encode()
    with ThreadPoolExecutor(3) as pool, path.open("wb", buffering=0) as file:
        readers = [pool.submit(keep_reading) for _ in range(3)]
        for part in np.array_split(np.frombuffer(data, np.uint8), 23):  # which cuts lines in two
            turn.acquire(timeout=5)
            file.write(part)
        for reader in readers:
            reader.result()
    assert read(path).tries == tries
    assert not list(tmp_path.glob(".*"))


def test_columns_agree_with_lists():
    rng = random.Random(2)
    for size in (0, 1, 700):
        a, b = [rng.randrange(300) for _ in range(size)], [rng.choice(["x", "", None]) for _ in range(size)]
        first, rows = Column.of(a[:200]).extended(a[200:]), np.arange(size)[::-2]
        assert zipped(first, Column.of(b), first).tolist() == list(zip(a, b, a, strict=True))
        rests = [n % 7 for n in a[::-2]]
        groups = first.take(rows).map(lambda n: n % 7).groups()
        expected = [(rest, [row for row, n in enumerate(rests) if n == rest]) for rest in dict.fromkeys(rests)]
        assert [(rest, found.tolist()) for rest, found in groups.items()] == expected
    assert Column.of([None]).extended([{"a": 1}, [2]]).extended([None]).tolist() == [None, {"a": 1}, [2], None]


@pytest.mark.parametrize("rows", [0, 1, 2, 1024, 5000])
def test_the_stable_order_is_numpys(rows):
    numbers = np.random.default_rng(rows).choice([np.nan, -np.inf, -1.5, -0.0, 0.0, 2, 1e300, np.inf], rows)
    assert stable_order(numbers).tolist() == np.argsort(numbers, kind="stable").tolist()
