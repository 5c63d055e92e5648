"""How well a run's cost and end are projected while one of its two models is throttled.

python benchmarks/projections.py [--instances 60] [--throttle share|rate] [--seed 0]

It prints the run's home first, so that `bbtui watch` can follow it.
"""

import argparse
import json
import os
import random
import re
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import bbcore

TASKS = 6


class Provider:
    """Tasks take 2 to 6 turns, replies 0.3 to 1.2 s, and each turn's prompt is longer than the last."""

    def __init__(self, throttle: str, seed: int) -> None:
        self._throttle, self._seed, self._random = throttle, seed, random.Random(seed)
        self._lock, self._next_free = threading.Lock(), 0.0
        self.sent = self.refused = 0

    def _refuses(self) -> bool:
        if self._throttle == "share":
            return self._random.random() < 0.25
        if refused := time.monotonic() < self._next_free - 2:  # 1.5 requests a second, in bursts of 3
            return refused
        self._next_free = max(self._next_free, time.monotonic()) + 1 / 1.5
        return False

    def answer(self, request: dict[str, Any]) -> tuple[int, dict[str, Any]]:
        if request["model"] == "parser":
            return 200, _completion('{"value": 42}', 100, 0)
        if request["model"] == "birch":
            with self._lock:
                self.sent += 1
                if self._refuses():
                    self.refused += 1
                    return 429, {"error": {"message": "Rate limit reached"}}
        task, case = map(int, re.findall(r"Task (\d+), case (\d+)", request["messages"][1]["content"])[0])
        turns = 2 + task % 4 + random.Random(f"{self._seed} {request['model']} {task} {case}").randrange(2)
        turn = 1 + max(map(int, re.findall(r"print\((\d+)\)", json.dumps(request["messages"][2:]))), default=0)
        time.sleep(self._random.uniform(0.3, 1.2))
        text = f"<execute>print({turn})</execute>" if turn < turns else "<solution>It is 42.</solution>"
        read = round(1500 * turn * self._random.uniform(0.8, 1.2))
        return 200, _completion(text, read, read // 2 * (turn > 1))

    def server(self) -> ThreadingHTTPServer:
        answer = self.answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                status, reply = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

            def log_message(self, format: str, *_: object) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return server


def _completion(text: str, read: int, cached: int) -> dict[str, Any]:
    usage = {"prompt_tokens": read, "completion_tokens": 300, "prompt_tokens_details": {"cached_tokens": cached}}
    return {"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": text}}], "usage": usage}


def _write_cases(root: Path, instances: int) -> None:
    """Tasks differ in size, as the suite's do."""
    (root / "data").mkdir(parents=True)
    (root / "data/a.txt").write_text("42")
    metric = {"metric_id": "value", "type": "numeric_check", "target_key": "value", "weight": 100}
    checks = {"parser_prompt": "Copy the value.", "metrics": [metric | {"params": {"gt_value": 42}}]}
    for task in range(TASKS):
        (folder := root / f"benchmarks/foundational_analysis/cases/case{task}").mkdir(parents=True)
        for case in range(round(instances * (task + 1) / sum(range(TASKS + 1)))):
            brief = {"data_path": "data/a.txt", "instruction": f"Task {task}, case {case}."}
            whole = {"meta_info": {"difficult": 1}, "agent_input": brief, "eval_config": checks}
            (folder / f"case{task}_{case:02}.json").write_text(json.dumps(whole))


def measure(home: Path, instances: int, provider: Provider) -> None:
    _write_cases(home / "cases", instances)
    with provider.server() as server:
        price = {"input": 1, "output": 5, "cached_input": 0.1}
        alias = {"api_base": f"http://127.0.0.1:{server.server_port}/v1", "price": price}
        models = {name: alias | {"model": f"openai/{name}"} for name in ("alder", "birch", "parser")}
        (home / "bbtui.yaml").write_text(json.dumps({"models": models, "parser": "parser", "judge": "none"}))
        spec = bbcore.RunSpec(name="throttled", models=["alder", "birch"], official=home / "cases")
        guess, run, looks = bbcore.dry_run(spec)["estimate"], bbcore.start_run(spec), []
        while run.wait(2) == "running":
            looks.append((time.time(), run.show("id=none")))
        server.shutdown()
    ended, outcome = time.time(), run.show()
    began = min(attempt["started"] for attempt in outcome["attempts"])
    took, cost = ended - began, outcome["cost"]
    print(f"{outcome['planned']} attempts in {took:.0f} s for ${cost:.3f}.")
    counted = sum(row["rate_limits"] for row in outcome["health"])
    print(f"The server refused {provider.refused} of birch's {provider.sent} requests, and bbtui counted {counted}.")
    learnt = bbcore.dry_run(spec.model_copy(update={"name": None}))["estimate"]
    print(f"The estimate was ${guess['dollars']:.3f}, and is now ${learnt['dollars']:.3f}.")
    thirds = {
        "time": [(at, shown) for at, shown in looks if at - began >= took / 3],
        "attempts": [look for look in looks if 3 * sum(row["done"] for row in look[1]["health"]) >= outcome["planned"]],
    }
    for name, later in thirds.items():
        costs = [shown["projected_cost"] / cost - 1 for _, shown in later if shown["projected_cost"]]
        ends = [(at + left - ended) / took for at, shown in later if (left := shown["seconds_left"]) is not None]
        print(
            f"From a third of the {name} on, {len(later)} looks, {len(later) - len(ends)} with no projection: cost "
            f"{min(costs):+.0%} to {max(costs):+.0%}; end {min(ends):+.0%} to {max(ends):+.0%} of the run's length."
        )


if __name__ == "__main__":
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--instances", type=int, default=60)
    flags.add_argument("--throttle", choices=("share", "rate"), default="share")
    flags.add_argument("--seed", type=int, default=0)
    asked = flags.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(f"BBTUI_HOME={folder}", flush=True)
        os.environ["BBTUI_HOME"] = folder
        measure(Path(folder), asked.instances, Provider(asked.throttle, asked.seed))
