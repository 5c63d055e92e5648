import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path

import bbcore
import forking
from bbcore.store.folder import RunFolder
from bbcore.suite.instance import Check
from bbcore.suite.vocabulary import LEGACY_NAMES

BBTUI = [sys.executable, "-m", "bbtui"]


def bbtui(*arguments, **options):
    """With any option but `cwd`, `input` and `limits`, the command gets a new interpreter."""
    if options.keys() <= {"cwd", "input", "limits"}:
        return forking.run(list(map(str, arguments)), **options)
    return subprocess.run([*BBTUI, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)


def bbtui_json(*arguments):
    done = bbtui(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout, parse_constant=lambda name: 1 / 0)


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.03)
    return value


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def descendants(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):  # it has just ended
            found += map(int, listing.read_text().split())
    return [one for child in found for one in (child, *descendants(child))]


def start_scripted(server, **settings):
    defaults = {"models": ["openai/target"], "parser": "openai/parser", "judge": "openai/judge", "limit": 1}
    spec = defaults | {"tasks": ["band_power"], "api_base": server.url, "name": "scripted"} | settings
    return bbcore.start_run(bbcore.RunSpec(**spec))


def finish(run):
    status = run.wait(240)
    assert status == "finished", (status, (run.path / "runner.log").read_text())
    return run.show()["attempts"]


def transcript(run, attempt):
    return [event.as_json() for event in RunFolder(run.path).try_folder(attempt["id"], attempt["try"]).transcript()]


def check(unit, mode, reference, **options):
    return Check(id="it", unit=unit, mode=mode, weight=100, field="it", reference=reference, options=options)


def metric(kind="numeric_check", key="value", weight=100, **params):
    return {"metric_id": key, "type": kind, "target_key": key, "weight": weight, "params": params}


def write_case(root, name="case1_01", subset="foundational_analysis", metrics=None, meta=None, **agent_input):
    """An official case of our own making, whose data is `data/core/a.txt` unless it says otherwise."""
    (root / "data/core").mkdir(parents=True, exist_ok=True)
    (root / "data/core/a.txt").write_text("42")
    case = {
        "meta_info": {"bench_subset": LEGACY_NAMES[subset], "difficult": 1, "unheard_of": [1]} | (meta or {}),
        "agent_input": {"data_path": "data/core/a.txt", "instruction": "Give the value."} | agent_input,
        "eval_config": {"parser_prompt": "Copy the JSON.", "metrics": metrics or [metric(gt_value=42)]},
    }
    path = root / "benchmarks" / subset / "cases" / name.partition("_")[0] / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(case, indent=2, ensure_ascii=False), "utf-8")
    return path


def start_cases(server, root, count, **settings):
    """A run of official cases whose answer is 42. They need no building, so this is the cheapest real run."""
    for number in range(1, count + 1):
        write_case(root, f"case1_{number:02}")
    return start_scripted(server, **{"official": root, "tasks": [], "limit": None, "judge": "none"} | settings)
