"""A user whose disk fills up under a run. A test runs this with BBTUI_HOME on a very small disk."""

import contextlib
import json
import sys

import bbcore
from bbcore.base import locations
from helpers import until

cases, url, python = sys.argv[1:]
settings = {"models": "openai/target", "parser": "openai/parser", "judge": "none", "concurrency": 2}
run = bbcore.start_run(bbcore.RunSpec(name="r", official=cases, api_base=url, python=python, **settings))
try:
    input()
    hog = locations.home() / "hog"
    with contextlib.suppress(OSError):
        hog.write_bytes(bytes(2**21))
    print("full", flush=True)
    until(lambda: run.status == "paused")
    print(json.dumps(run.show()))
    hog.unlink()
    run.resume()
    run.wait(120)
    replies = sum(path.read_text().count('"kind": "reply"') for path in run.path.rglob("transcript.jsonl"))
    print(json.dumps(run.show() | {"replies": replies}))
finally:
    with contextlib.suppress(bbcore.UsageError):
        run.stop(now=True)
