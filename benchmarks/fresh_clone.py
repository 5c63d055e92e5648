"""From a fresh clone to the demo's first result, beside an earlier commit: python benchmarks/fresh_clone.py

Each side clones this repository's commit and runs `make demo`, with empty caches for pip and uv and no data. The clock
stops at the first line of a result. Downloads count, so the figures depend on the network. It needs Linux.
"""

import argparse
import contextlib
import ctypes
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_REPOSITORY = Path(__file__).parents[1]
_RESULT = re.compile(r"^\S+ +[\d.]+ .* baseline/")
_PR_SET_CHILD_SUBREAPER = 36


def children_cpu() -> float:
    """Once all have ended, the runner and its sandboxes too."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def first_result(commit: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        places = {name: f"{folder}/{name.lower()}" for name in ("PIP_CACHE_DIR", "UV_CACHE_DIR", "BBTUI_DATA")}
        settings = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "BBTUI_HOME")}
        clone = Path(folder, "clone")
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", _REPOSITORY, clone], check=True)
        subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=clone, check=True)
        cpu, started = children_cpu(), time.perf_counter()
        with subprocess.Popen(
            ["make", "demo"],
            cwd=clone,
            env=settings | places,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as make:
            lines = [(time.perf_counter() - started, line) for line in make.stdout or ()]
        whole, cpu = time.perf_counter() - started, children_cpu() - cpu
    installed = next((seconds for seconds, line in lines if line.endswith("bbtui demo\n")), None)
    first = next((seconds for seconds, line in lines if _RESULT.match(line)), None)
    if make.returncode or not (installed and first):
        sys.exit(f"make demo failed at {commit}:\n" + "".join(line for _, line in lines[-30:]))
    print(
        f"{commit[:7]}: first result after {first:.1f} s, of which the install took {installed:.1f} s. "
        f"All of make demo: {whole:.1f} s (CPU {cpu:.0f} s)",
        flush=True,
    )
    return first


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default="15c822f", help="the earlier commit")
    parser.add_argument("--rounds", type=int, default=1)
    given = parser.parse_args()
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=_REPOSITORY, text=True).strip()
    for _ in range(given.rounds):
        # Ours goes first, so that a mirror's cold cache counts against it.
        print(f"Ours takes {first_result(head) / first_result(given.against):.2f} of the time", flush=True)
