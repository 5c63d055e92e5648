"""Attempts a second, beside Inspect AI on the same load: python benchmarks/versus_inspect.py

Inspect AI is installed into a virtual environment of its own, with the same NumPy, SciPy and MNE. It uses its local
sandbox, which confines nothing. bbtui's sandbox is on.
"""

import argparse
import importlib.metadata
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from welch_load import (
    INSTRUCTION,
    PARSER_PROMPT,
    Measured,
    arguments,
    cpu_line,
    floor,
    right_answer,
    run_bbtui,
    serving,
)

from bbcore.base import locations
from bbcore.sandbox.machine import usable_cores

INSPECT = "inspect-ai==0.3.298"
_EVALUATION = """
import json, sys
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, get_model
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import python

given = json.loads(sys.argv[1])

@scorer(metrics=[mean()])
def parsed_and_checked():
    async def score(state, target):
        messages = [ChatMessageSystem(content=given["parser_prompt"]), ChatMessageUser(content=state.output.completion)]
        alpha = json.loads((await get_model("openai-api/lab/parser").generate(messages)).completion)["alpha"]
        return Score(value=float(alpha is not None and abs(alpha - given["answer"]) <= 1e-6))
    return score

samples = [
    Sample(given["instruction"], files={"input/recording.edf": given["recording"]}) for _ in range(given["attempts"])
]
task = Task(samples, solver=[use_tools(python()), generate()], scorer=parsed_and_checked(), sandbox="local")
at_once = given["concurrency"]
(log,) = eval(task, model="openai-api/lab/target", max_samples=at_once, max_connections=at_once, display="none")
print(sum(sample.scores["parsed_and_checked"].value for sample in log.samples if sample.scores))
"""


def install_inspect(folder: Path) -> Path:
    if not (folder / ".installed").exists():
        print(f"Installing {INSPECT} into {folder}", file=sys.stderr)
        same = [f"{name}=={importlib.metadata.version(name)}" for name in ("numpy", "scipy", "mne")]
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", INSPECT, "openai", *same], check=True)
        (folder / ".installed").touch()
    return folder / "bin"


def inspect_seconds(programs: Path, recording: Path, attempts: int, concurrency: int) -> float:
    given = {"instruction": INSTRUCTION, "parser_prompt": PARSER_PROMPT, "answer": right_answer(recording)}
    given |= {"recording": str(recording), "attempts": attempts, "concurrency": concurrency}
    with tempfile.TemporaryDirectory() as folder, serving() as models:
        # One BLAS thread, as in bbtui's sandbox.
        environment = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "HOME": folder, "LANG": "C.UTF-8"}
        environment |= {"PATH": f"{programs}:{os.defpath}", "LAB_BASE_URL": models.url, "LAB_API_KEY": "none"}
        # Its tool starts a login shell, which resets PATH.
        Path(folder, ".profile").write_text(f'PATH="{environment["PATH"]}"\n')
        command = [str(programs / "python"), "-c", _EVALUATION, json.dumps(given)]
        right = float(subprocess.check_output(command, env=environment, cwd=folder).split()[-1])
    if right != attempts:
        raise SystemExit(f"Only {right:g} of Inspect AI's {attempts} attempts were right.")
    return models.seconds


def compare(options: argparse.Namespace) -> None:
    """The two take turns, since a machine's speed can change by a third within a minute."""
    programs = None if options.alone else install_inspect(options.venv.resolve())
    count = max(options.concurrency, options.attempts // 10)
    ours: list[Measured] = []
    theirs: list[float] = []
    print(f"{usable_cores()} cores, {options.concurrency} attempts at once; every answer is checked")
    for number in range(1, options.rounds + 1):
        ours.append(run_bbtui(options.recording, options.attempts, options.concurrency, sandbox=options.sandbox))
        line = f"Round {number}: bbtui {ours[-1].rate:.2f} a second"
        if programs:
            theirs.append(inspect_seconds(programs, options.recording, count, options.concurrency))
            line += f", Inspect AI {count / theirs[-1]:.2f}, ratio {ours[-1].rate * theirs[-1] / count:.1f}"
        print(line, flush=True)
    attempts = sum(one.attempts for one in ours)
    rate = attempts / sum(one.seconds for one in ours)
    print(f"bbtui ({ours[0].sandbox}): {rate:.2f} attempts a second, over {attempts}")
    print(cpu_line(ours))
    least = floor(options.recording)
    print(f"The analysis alone, in a warm process: {1000 * least:.0f} ms, or {usable_cores() / least:.1f} a second")
    if theirs:
        their_rate = count * len(theirs) / sum(theirs)
        print(f"Inspect AI (local): {their_rate:.2f} attempts a second, over {count * len(theirs)}")
        print(f"Ratio: {rate / their_rate:.1f}")


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--attempts", type=int, default=500, help="of bbtui in a round; Inspect AI makes a tenth as many"
    )
    parser.add_argument("--concurrency", type=int, default=8)
    parser.add_argument("--venv", type=Path, default=locations.data() / "inspect-ai", help="where Inspect AI goes")
    parser.add_argument("--alone", action="store_true", help="measure bbtui only")
    parser.add_argument("--sandbox", default="auto")
    compare(parser.parse_args())
