"""How long `text:` takes on a made-up run of the paper's size: python benchmarks/search.py FOLDER [--attempts N]

The run is written if FOLDER does not exist. Each attempt gets a transcript of three cells, and 19 in 40 an ImportError.
Every prompt names ImportError too, which must not count.
"""

import argparse
import json
import random
import string
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from made_up_run import PAPER_ATTEMPTS, write_run

from bbcore.base.garbage import lasting_objects
from bbcore.store.attempts import TryId
from bbcore.store.folder import RunFolder
from bbcore.triage import filters
from bbcore.triage.groups import group_attempts
from bbcore.triage.review import Review
from bbcore.triage.search.index import Index

_PROMPT = "Analyse the recording. A package that is not installed raises ImportError. " * 20
_ERROR = "Traceback (most recent call last):\n  File \"<cell>\", line 1\nImportError: cannot import name 'simps'\n"


def has_error(record: TryId) -> bool:
    return int(record.attempt[:6], 16) % 40 < 19


def write_transcripts(folder: RunFolder) -> None:
    """Lines of 30,000 made-up words, some far commoner than others, and of numbers."""
    rng = random.Random(0)
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randrange(2, 11))) for _ in range(30_000)]
    drawn = iter(rng.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=600_000))
    lines = [
        f"{a} = {b}.{c}({d}, {e}={rng.random():.5f})  # {f}" for a, b, c, d, e, f in zip(*[drawn] * 6, strict=True)
    ]
    for record in (attempt.record for attempt in folder.journal().attempts.values()):
        events: list[dict[str, object]] = [{"kind": "brief", "text": _PROMPT}]
        for cell in range(3):
            code, output = ("\n".join(rng.choices(lines, k=count)) for count in (20, 12))
            failed = cell == 0 and has_error(record)
            events += [
                {"kind": "request", "role": "target", "model": "m", "messages": [{"content": _PROMPT}]},
                {"kind": "reply", "role": "target", "text": f"<execute>{code}</execute>"},
                {"kind": "cell", "text": code},
                {"kind": "output", "text": _ERROR if failed else output, "status": "error" if failed else "ok"},
            ]
        events.append({"kind": "report", "text": "\n".join(rng.choices(lines, k=8))})
        kept = folder.try_folder(record.attempt, record.number)
        kept.path.mkdir(parents=True, exist_ok=True)
        kept.transcript_path.write_text("".join(json.dumps(event) + "\n" for event in events))


@contextmanager
def timed(what: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{what:<58}{time.process_time() - cpu:8.2f} s of CPU{time.perf_counter() - wall:8.2f} s wall", flush=True)


def megabytes(paths: Iterator[Path]) -> str:
    return f"{sum(path.stat().st_size for path in paths) / 1e6:,.0f} MB"


def measure(folder: RunFolder, *, keep_index: bool) -> None:
    if not keep_index:
        Review(folder).index.remove()
    with timed("Open the run: the journal and the notes"), lasting_objects():
        attempts, review = folder.journal().attempts.values(), Review(folder)
    assert keep_index or not review.index.places[0].exists()
    if not keep_index:
        with timed("Build the index"):
            review.index.update(attempts.try_numbers())
    expected = [one for one in attempts.try_ids() if has_error(one)]
    review = Review(folder, index=Index(folder, checks_later=True))  # as the console has it
    for where, note in (
        ("text:ImportError", ", first in a process"),
        ("text:ImportError", ", again"),
        ("text:importerr", ""),
        ("exception:ImportError", ""),
        ("failed_cells>0", ""),
        ('text:"cannot import name"', ""),
    ):
        with timed(where + note):
            found = filters.arrange(attempts, where, None, review)
        assert found.try_ids() == expected, where
    with timed("Group by exception"):
        group_attempts(attempts, "exception", review)
    with timed("Check the index against every transcript"):
        assert review.index.check()
    with timed("text:ImportError in a command, which checks first"):
        assert filters.arrange(attempts, "text:ImportError", None, Review(folder)).try_ids() == expected
    print(f"Each found exactly the {len(expected):,} of {len(attempts):,} attempts that have the error.")
    transcripts = folder.path.glob("attempts/*/*/transcript.jsonl")
    print(f"Transcripts: {megabytes(transcripts)}. Index: {megabytes(review.index.places[0].glob('*'))}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--attempts", type=int, default=PAPER_ATTEMPTS)
    parser.add_argument("--keep-index", action="store_true", help="use the index of an earlier measurement")
    given = parser.parse_args()
    if not given.folder.exists():
        write_transcripts(write_run(given.folder, given.attempts, detailed=0))
    measure(RunFolder(given.folder), keep_index=given.keep_index)
