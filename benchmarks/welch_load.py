"""The load that the speed benchmarks share.

Each attempt runs one cell (import MNE and SciPy, read a recording, Welch spectrum), answers, and is parsed and checked.
A server on loopback plays the models.
"""

import argparse
import asyncio
import contextlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
from aiohttp import web

import bbcore
from bbcore.sandbox.profiles import SESSION_VARIABLES

INSTRUCTION = "Give the mean power density from 8 to 13 Hz over all channels, in µV²/Hz."
PARSER_PROMPT = 'Copy the result as JSON: {"alpha": number}'
CELL = """\
import mne
from scipy.signal import welch
raw = mne.io.read_raw_edf("input/recording.edf", preload=True, verbose="error")
frequencies, power = welch(raw.get_data() * 1e6, raw.info["sfreq"], nperseg=320)
alpha = float(power[:, (frequencies >= 8) & (frequencies <= 13)].mean())
print("alpha =", alpha)
"""
CALLS = 3
"""To models, in one attempt."""
_MIRRORED = Path(__file__).resolve().parents[2] / "shared/recordings/eegmmidb/1.0.0/S002/S002R01.edf"
_CASES = 500
_WEIGHING_SECONDS = 4


def arguments(description: str | None) -> argparse.ArgumentParser:
    def existing(given: str) -> Path:
        if not Path(given).is_file():
            raise argparse.ArgumentTypeError(f"{given} is not there. Give S002R01.edf of PhysioNet's EEGMMIDB.")
        return Path(given).resolve()

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--recording", type=existing, default=str(_MIRRORED), help="S002R01.edf of EEGMMIDB")
    return parser


def right_answer(recording: Path) -> float:
    variables: dict[str, Any] = {"print": lambda *_: None}
    exec(CELL.replace('"input/recording.edf"', repr(str(recording))), variables)
    return float(variables["alpha"])


def floor(recording: Path, repeats: int = 30) -> float:
    """The median CPU time of the cell alone, in a warm process with a sandbox's settings."""
    cell = CELL.replace('"input/recording.edf"', repr(str(recording)))
    program = f"import time, timeit; print(*timeit.repeat({cell!r}, '', time.process_time, {repeats}, 1))"
    printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | SESSION_VARIABLES, text=True)
    return statistics.median(map(float, printed.splitlines()[-1].split()))


@dataclass
class Models:
    """Its clock runs from the first request to the last reply, which leaves a harness's start-up out."""

    latency: float = 0
    url: str = ""
    first: float = 0
    last: float = 0
    ends: list[float] = field(default_factory=list)
    """When each attempt got its last reply."""
    started: threading.Event = field(default_factory=threading.Event)

    @property
    def seconds(self) -> float:
        return self.last - self.first

    async def answer(self, request: web.Request) -> web.Response:
        if not self.started.is_set():
            self.first = time.perf_counter()
            self.started.set()
        body = await request.json()
        await asyncio.sleep(self.latency)
        message = {"role": "assistant", **_reply(body)}
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        self.last = time.perf_counter()
        if body["model"] == "parser":
            self.ends.append(self.last)
        heading = {"id": "1", "object": "chat.completion", "created": 1, "model": body["model"]}
        return web.json_response(heading | {"choices": [choice], "usage": usage})


def _reply(body: dict[str, Any]) -> dict[str, Any]:
    """The answer is copied from what the cell printed, so it is right only if the cell ran."""
    printed = re.search(r"alpha = ([\d.]+)", json.dumps(body["messages"][-1]["content"]))
    if body["model"] == "parser":
        return {"content": json.dumps({"alpha": printed and float(printed[1])})}
    if any(message["role"] == "assistant" for message in body["messages"]):
        return {"content": f"<solution>{printed[0] if printed else 'It failed.'}</solution>"}
    if "tools" not in body:
        return {"content": f"<execute>\n{CELL}</execute>"}
    function = {"name": "python", "arguments": json.dumps({"code": CELL})}
    return {"content": None, "tool_calls": [{"id": "1", "type": "function", "function": function}]}


@contextlib.contextmanager
def serving(latency: float = 0) -> Iterator[Models]:
    models, loop, app = Models(latency), asyncio.new_event_loop(), web.Application()
    app.router.add_post("/v1/chat/completions", models.answer)
    server = web.AppRunner(app, access_log=None)
    loop.run_until_complete(server.setup())
    loop.run_until_complete(web.TCPSite(server, "127.0.0.1", 0).start())
    models.url = f"http://127.0.0.1:{server.addresses[0][1]}/v1"
    (thread := threading.Thread(target=loop.run_forever, daemon=True)).start()
    try:
        yield models
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.run_until_complete(server.cleanup())
        loop.close()


@dataclass
class Measured:
    attempts: int
    seconds: float
    ends: list[float]
    sandbox: str
    peak_pss_mb: float
    """Of the runner, its fork servers and the sandboxes together."""
    runner_mb: float
    """The runner's own peak resident memory."""
    runner_cpu: float
    sandbox_cpu: float
    own_cpu: float
    """Of the benchmark itself, with its server."""

    @property
    def rate(self) -> float:
        return self.attempts / self.seconds

    def rate_after(self, wave: int) -> float:
        """From the first `wave` attempts to the last. The first all ask for a core at once, and must queue."""
        return (self.attempts - wave) / (statistics.mean(self.ends[-wave:]) - statistics.mean(self.ends[:wave]))


def cpu_line(runs: list[Measured]) -> str:
    spent = zip(*((one.runner_cpu, one.sandbox_cpu, one.own_cpu) for one in runs), strict=True)
    runner, sandbox, own = (1000 * sum(cpu) / sum(one.attempts for one in runs) for cpu in spent)
    return (
        f"  CPU time an attempt: {runner:.0f} ms in the runner, {sandbox:.0f} in the sandbox, {own:.0f} in this script"
    )


def run_bbtui(recording: Path, attempts: int, concurrency: int, latency: float = 0, **settings: Any) -> Measured:
    """Past 500 attempts, the cases are repeated. Exits unless every attempt scores 100."""
    cases = max(count for count in range(1, _CASES + 1) if attempts % count == 0)
    with tempfile.TemporaryDirectory() as folder, serving(latency) as models:
        os.environ["BBTUI_HOME"] = folder
        _write_cases(Path(folder), recording, cases)
        roles = {"models": ["openai/target"], "parser": "openai/parser", "judge": "none", "api_base": models.url}
        size = {"repeats": attempts // cases, "concurrency": concurrency}
        run = bbcore.start_run(bbcore.RunSpec.model_validate({"official": folder, **roles, **size, **settings}))
        try:
            spent = _watch(run, psutil.Process(run.show()["runner_pid"]), models, weigh=latency > 0)
        finally:
            with contextlib.suppress(bbcore.UsageError):
                run.stop(now=True)
            run.wait()
        shown = run.show()
    if (right := sum(one["score"] == 100 for one in shown["attempts"])) != shown["planned"]:
        raise SystemExit(f"Only {right} of bbtui's {shown['planned']} attempts were right.")
    return Measured(right, models.seconds, models.ends, shown["sandbox"], *spent)


def _watch(run: bbcore.Run, runner: psutil.Process, models: Models, weigh: bool) -> list[float]:
    """Weighing every process takes CPU time, so it is left out where that is what is measured."""
    pss = rss = 0.0
    cpu: list[tuple[float, float, float]] = []
    while run.status == "running":
        with contextlib.suppress(psutil.Error):  # a sandbox has just ended
            if models.started.wait(0.25):
                servers = runner.children()
                if servers and runner.status() != psutil.STATUS_ZOMBIE:
                    sandboxes = sum(sum(one.cpu_times()[:4]) for one in servers)
                    cpu[1:] = [(sum(runner.cpu_times()[:2]), sandboxes, time.process_time())]
                rss = max(rss, runner.memory_info().rss)
                if weigh:
                    pss = max(pss, sum(map(_pss, [runner, *runner.children(recursive=True)])))
                run.wait(_WEIGHING_SECONDS if weigh else 0.25)
    return [pss / 2**20, rss / 2**20, *(last - first for first, last in zip(cpu[0], cpu[-1], strict=True))]


def _pss(process: psutil.Process) -> float:
    try:
        return float(process.memory_full_info().pss)
    except psutil.Error:
        return 0


def _write_cases(root: Path, recording: Path, count: int) -> None:
    (root / "data").mkdir()
    (root / "data/recording.edf").write_bytes(recording.read_bytes())
    params = {"gt_value": right_answer(recording), "tolerance": 1e-6}
    metric = {"metric_id": "alpha", "type": "numeric_check", "target_key": "alpha", "weight": 100, "params": params}
    case = {
        "meta_info": {"difficult": 1},
        "agent_input": {"data_path": "data/recording.edf", "instruction": INSTRUCTION},
        "eval_config": {"parser_prompt": PARSER_PROMPT, "metrics": [metric]},
    }
    (folder := root / "benchmarks/foundational_analysis/cases/case1").mkdir(parents=True)
    for number in range(count):
        (folder / f"case1_{number:03}.json").write_text(json.dumps(case))
