"""Sandboxes on a real Dask scheduler with worker processes, on loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import pytest

import bbcore
from bbcore.sandbox.backends import obstacle
from helpers import descendants, finish, is_running, metric, start_cases, start_scripted, until, write_case
from scripted import echo, report_the_output_of

pytestmark = pytest.mark.skipif(not find_spec("distributed"), reason="the cluster extra is not installed")

CASES = 6
CELL = """<execute>
import json, os
value = int(open("input/a.txt").read())
open("file_check/pid.txt", "w").write(str(os.getppid()))
print(json.dumps({"value": value}))
</execute>"""


def write_cases(root):
    for number in range(CASES):
        write_case(root, f"case1_{number:02}", metrics=[metric(gt_value=42 + number % 2)])


def scores(attempts):
    return {one["id"]: one["score"] for one in attempts}


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers. Where bubblewrap works, the workers cannot see the runner's inputs."""
    with ExitStack() as stack:
        log = stack.enter_context((tmp_path / "dask.log").open("ab"))

        def start(*command, **variables):
            process = subprocess.Popen(command, env=os.environ | variables, stderr=log, cwd=tmp_path)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        write_cases(tmp_path / "cases")
        dask, contact = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
        quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        start(*dask, "scheduler", "--port", "0", "--scheduler-file", contact, *quiet)
        until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        blind = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", tmp_path / "cases", "--die-with-parent"]
        worker = [*([] if obstacle("bubblewrap") else blind), *dask, "worker", address, "--no-nanny", "--nthreads", "1"]
        yield address, [start(*worker, *quiet, BBTUI_DATA=str(tmp_path / f"node-{n}")) for n in range(2)]


def test_scores_equal_a_local_runs_though_a_worker_is_killed_midway(server, tmp_path, cluster, bare_python):
    address, workers = cluster
    server.scripts |= {"target": report_the_output_of(CELL), "parser": echo}
    settings = {"official": tmp_path / "cases", "tasks": [], "limit": None, "judge": "none", "concurrency": 4}
    settings["python"] = bare_python
    expected = scores(finish(start_scripted(server, name="here", **settings)))
    assert sorted(expected.values()) == [0, 0, 0, 100, 100, 100]

    def hold_the_reports(request):
        if len(request["messages"]) > 2:
            held.append(request)
            until(lambda: workers[0].poll() is not None)
        return report_the_output_of(CELL)(request)

    held = []
    until(lambda: (tmp_path / "dask.log").read_text().count("Registered to") == 2)
    server.scripts["target"] = hold_the_reports
    run = start_scripted(server, cluster=address, **settings)
    until(lambda: len(held) == 4)
    doomed = descendants(workers[0].pid)
    workers[0].kill()
    attempts = finish(run)
    assert scores(attempts) == expected
    journal = [json.loads(line) for line in (run.path / "journal.jsonl").read_text().splitlines()]
    assert [(one["ending"], one["number"]) for one in journal if one["outcome"] == "error"] == [("worker_lost", 1)] * 2
    assert sorted(one["try"] for one in attempts) == [1, 1, 1, 1, 2, 2]
    # The artifacts came back, and all from the fork server of the worker that is left.
    assert len({path.read_text() for path in run.path.glob("attempts/*/try-*/file_check/pid.txt")}) == 1
    assert len(list(run.path.glob("attempts/*/try-*/file_check/pid.txt"))) == CASES
    if not obstacle("bubblewrap"):
        assert [path.read_text() for path in tmp_path.glob("node-*/files/*/*")] == ["42", "42"]
    until(lambda: not any(map(is_running, doomed)))
    assert len(descendants(workers[1].pid)) <= 1, "only Dask's own process may stay"


def test_a_local_cluster_starts_and_ends_with_its_run(server, tmp_path, bare_python):
    def note_the_processes(request):
        seen.update(descendants(int((Path(os.environ["BBTUI_HOME"]) / "runs/scripted/runner.lock").read_text())))
        return '<solution>{"value": 42}</solution>'

    seen = set()
    server.scripts |= {"target": note_the_processes, "parser": echo}
    run = start_cases(server, tmp_path, 1, cluster="local", python=bare_python)
    assert [one["score"] for one in finish(run)] == [100]
    assert len(seen) >= 2
    until(lambda: not any(map(is_running, seen)))


def test_a_cluster_that_is_not_there_is_refused(tmp_path):
    write_case(tmp_path)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = f"127.0.0.1:{unused.getsockname()[1]}"
        for address, words in ((closed, "Is its scheduler running"), ("slurm", "give `local`, or an address")):
            with pytest.raises(bbcore.UsageError, match=words):
                bbcore.start_run(bbcore.RunSpec(models="baseline/silent", official=tmp_path, cluster=address))
