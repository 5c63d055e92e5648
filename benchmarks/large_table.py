"""How long `bbtui cases check` takes on a large table, the first time and again.

Usage: python benchmarks/large_table.py [ROWS] [RECORDINGS]
"""

import csv
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import edfio
import numpy as np
import openpyxl

HEADER = ("file", "question", "answer", "unit", "tolerance", "choices")
CHANNELS, RATE, SECONDS = ("Fp1", "Fp2", "C3", "C4", "P3", "P4", "O1", "O2"), 256, 60


def rows(count: int, recordings: int) -> Iterator[tuple[object, ...]]:
    """Each question is asked of every recording. A quarter each are numbers, labels, sets and counts."""
    rng = np.random.default_rng(0)
    for number in range(count):
        question, file = divmod(number, recordings)
        kinds: tuple[tuple[object, ...], ...] = (
            (round(rng.uniform(8, 13), 2), "Hz", "5%", None),
            (str(rng.choice(["left", "right"])), None, None, "left; right"),
            ("; ".join(rng.choice(CHANNELS, 3, replace=False)), None, None, None),
            (int(rng.integers(100)), None, None, None),
        )
        yield f"{file}.edf", f"What is result {question} of this recording?", *kinds[question % len(kinds)]


def write(folder: Path, count: int, recordings: int) -> list[Path]:
    rng = np.random.default_rng(0)
    for number in range(recordings):
        samples = rng.normal(0, 20, (len(CHANNELS), RATE * SECONDS))
        pairs = zip(CHANNELS, samples, strict=True)
        signals = [edfio.EdfSignal(one, RATE, label=name, physical_dimension="uV") for name, one in pairs]
        edfio.Edf(signals).write(folder / f"{number}.edf")
    table, book = [HEADER, *rows(count, recordings)], openpyxl.Workbook()
    with (folder / "table.csv").open("w", newline="") as file:
        csv.writer(file).writerows(table)
    for row in table:
        book.active.append(row)
    book.save(folder / "table.xlsx")
    return [folder / "table.csv", folder / "table.xlsx"]


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(count: int = 10_000, recordings: int = 500) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for table in write(Path(folder), count, recordings):
            command = [sys.executable, "-m", "bbtui", "cases", "check", str(table)]
            environment = os.environ | {"BBTUI_DATA": f"{table}-data"}
            for look in ("first", "again"):
                cpu, started = cpu_of_children(), time.monotonic()
                done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
                wall, summary = time.monotonic() - started, done.stdout.splitlines()[-2]
                print(f"{table.name}, {look}: {cpu_of_children() - cpu:.1f} s of CPU, {wall:.1f} s in all. {summary}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
