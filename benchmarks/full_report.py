"""How long `bbtui report` takes on a run of the paper's size: python benchmarks/full_report.py [--attempts N]"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from made_up_run import PAPER_ATTEMPTS, write_run

from bbcore.store import summary


def seconds(*arguments: str | Path) -> tuple[float, float]:
    """On the clock, and of CPU time."""
    started, cpu = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, "-m", "bbtui", *arguments], check=True, capture_output=True)
    return time.perf_counter() - started, sum(os.times()[2:4]) - cpu


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=PAPER_ATTEMPTS)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run = write_run(folder / "run", given.attempts, detailed=0)
        commands: dict[str, list[str | Path]] = {
            "every analysis, printed": ["report", run.path],
            "the HTML page with its figures": ["report", run.path, "-o", folder / "report.html"],
            "every format, and each figure as PNG and PDF": ["report", run.path, "-o", folder / "all"],
            "every attempt, as `show` prints them": ["show", run.path],
            "a diff of the two paradigms": ["diff", f"{run.path}:codeact", f"{run.path}:brainagent"],
        }
        print(f"{run.manifest.planned:,} attempts, whole command:")
        for title, command in commands.items():
            times, cpu = zip(*(seconds(*command) for _ in range(given.rounds)), strict=True)
            spread = f"slowest {max(times):.2f} s, CPU {statistics.median(cpu):.2f} s"
            print(f"  {title}: median {statistics.median(times):.2f} s, {spread}", flush=True)
        (run.path / summary.NAME).unlink(missing_ok=True)
        print(f"  printed with no summary, which writes one: {seconds('report', run.path)[0]:.2f} s")
