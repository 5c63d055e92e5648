"""Runs under kills, a faulty provider, hostile cells, rate limits and a full disk."""

import asyncio
import contextlib
import itertools
import json
import os
import random
import re
import signal
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from bbcore.base.endings import Ended
from bbcore.runner.throttle import Throttle
from bbcore.sandbox.backends import obstacle
from bbcore.store.folder import RunFolder
from helpers import finish, metric, start_cases, start_scripted, until, write_case
from scripted import Raw, echo, failure, in_order

KILL_ROUNDS = int(os.environ.get("BBTUI_KILL_ROUNDS", 3))
ANSWER = '<solution>{"value": 42}</solution>'
HOSTILE = [
    "import time\nwhile time.process_time() < 1: pass\nwhile True: time.sleep(1)",
    "import ctypes; ctypes.string_at(0)",
    "hoard = []\nwhile True: hoard.append(bytes(2**26))",
    "import os, signal\nfor _ in range(140): os.fork() or signal.pause()",
    "for _ in range(100): print('x' * 2**20)",
]


def start_numbered(server, root, count, **settings):
    """Case N asks for twice N. Every third has a reference that the model misses."""
    for n in range(count):
        wanted = metric(gt_value=2 * n + (n % 3 == 0))
        write_case(root, f"case1_{n:04}", metrics=[wanted], instruction=f"Double the number {n}.")
    return start_scripted(server, official=root, tasks=[], limit=None, judge="none", **settings)


def number_of(request):
    return int(re.search(r"Double the number (\d+)", request["messages"][1]["content"])[1])


def doubling(request):
    if len(request["messages"]) == 2:
        return f"""<execute>print('{{"value": %d}}' % (2 * {number_of(request)}))</execute>"""
    return f"<solution>{request['messages'][-1]['content']}</solution>"


def scores_by_number(attempts):
    return {int(one["instance"][-4:]): one["score"] for one in attempts}


def clean_scores(count):
    return {n: 100 * (n % 3 > 0) for n in range(count)}


def journal_lines(run):
    return list(RunFolder(run.path).journal_path.read_text().splitlines())


def working_in(folder):
    """The fork servers and sandboxes of a runner whose TMPDIR this is."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with contextlib.suppress(OSError):
            found += [link] if os.readlink(link).startswith(str(folder)) else []
    return found


def test_a_runner_ended_at_random_moments_loses_and_repeats_nothing(server, tmp_path, monkeypatch, bare_python):
    """BBTUI_KILL_ROUNDS sets the number of rounds."""
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    rng, count, allowed = random.Random(8), 12 * KILL_ROUNDS, [0]

    def target(request):
        until(lambda: number_of(request) < allowed[0], 3600)  # so that the run cannot finish before its last round
        return doubling(request)

    server.scripts |= {"target": target, "parser": echo}
    run, results = start_numbered(server, tmp_path, count, concurrency=4, python=bare_python), {}
    for number in itertools.islice(itertools.cycle((signal.SIGKILL, signal.SIGTERM, signal.SIGINT)), KILL_ROUNDS):
        allowed[0] = min(allowed[0] + 12, count - 1)
        first, wanted = len(server.requests), rng.choice([0, *range(5, 24, 3)])
        until(lambda goal=first + wanted: len(server.requests) >= goal)
        time.sleep(rng.uniform(0, 0.05 if wanted else 1))
        os.kill(run.show()["runner_pid"], number)
        assert run.wait(120) in ("stopped", "interrupted")
        until(lambda: not working_in(scratch))
        assert not {number_of(one) for one in server.requests[first:] if one["model"] == "target"} & results.keys()
        so_far = scores_by_number(run.show()["attempts"])
        assert results.items() <= so_far.items() <= clean_scores(count).items()
        results = so_far
        run.resume()
    allowed[0] = count
    assert scores_by_number(finish(run)) == clean_scores(count)
    records = list(map(json.loads, journal_lines(run)))
    assert set(Counter(one["attempt"] for one in records if one["outcome"]).values()) == {1}
    assert len(records) == len(list(run.path.glob("attempts/*/try-*"))) > count
    assert (working_in(scratch), list(scratch.glob("*/*/workspace"))) == ([], [])


def test_a_faulty_provider_and_hostile_cells_change_no_score(server, home, tmp_path, bare_python):
    count, asked = 20, defaultdict(itertools.count)
    faults = [
        failure(429, "Slow down"),
        failure(500),
        "hang",
        Raw(200, "<html>Bad gateway</html>", {"Content-Type": "text/html"}),
        Raw(200, '{"choices": [{"message": {"content": "<solu'),
    ]
    served = Counter()

    def faulty(script):
        """Seeded by the request and not by the order of arrival, so that each run meets the same faults."""

        def reply(request):
            case = re.search(r"""number \d+|"value": \d+""", request["messages"][1]["content"])[0]
            step = (case, len(request["messages"]))
            sent = next(asked[step])
            # One case fails through all the requests of its first try, so that there is something to retry.
            kind = 1 if step == ("number 7", 4) and sent < 3 else random.Random(f"{step} {sent}").randrange(25)
            served[min(kind, 5)] += 1
            if kind >= 5 or faults[kind] != "hang":
                return faults[kind] if kind < 5 else script(request)
            server.closing.wait()
            return failure(504)

        return reply

    def target(request):
        n, messages = number_of(request), request["messages"]
        if n < len(HOSTILE) and len(messages) == 2:
            return f"<execute>\n{HOSTILE[n]}\n</execute>"
        return doubling(request | {"messages": messages[:2] + messages[4:]} if n < len(HOSTILE) else request)

    server.scripts |= {"target": faulty(target), "parser": faulty(echo)}
    aliases = {name: {"model": f"openai/{name}", "request_timeout": 3} for name in ("target", "parser")}
    (home / "bbtui.yaml").write_text(json.dumps({"models": aliases}))
    limits = {"memory_mb": 1024, "cell_timeout": 20}  # on a busy machine, the other cells take seconds
    run = start_numbered(server, tmp_path, count, models=["target"], parser="parser", limits=limits, python=bare_python)
    errors = [one for one in finish(run) if one["outcome"] == "error"]
    assert 7 in scores_by_number(errors)
    run.retry()
    assert scores_by_number(finish(run)) == clean_scores(count)
    assert served.keys() == set(range(6))
    assert served[5] <= 0.82 * served.total()
    seen = {number_of(one): one["messages"][3]["content"] for one in server.sent_to("target") if one["messages"][3:]}
    for n, words in enumerate(
        ("interrupted", "Segmentation fault", "MemoryError", "BlockingIOError", "characters left out")
    ):
        assert words in seen[n]


async def test_the_window_halves_once_for_a_burst_of_refusals_and_grows_back():
    throttle = Throttle()

    async def request(refusal=None):
        with contextlib.suppress(Ended):
            async with throttle.sending():
                await asyncio.sleep(0)
                if refusal:
                    raise refusal

    await asyncio.gather(*(request(Ended("rate_limit")) for _ in range(16)))
    assert throttle.window == 8
    for _ in range(9):
        await request()
    assert (int(throttle.window), throttle.is_full) == (9, False)
    await request(Ended("rate_limit", retry_after=600))
    assert (throttle.window, throttle.is_full) == (1, True)


async def test_a_wait_that_begins_just_as_the_provider_opens_again_ends():
    await asyncio.wait_for(Throttle().wait(), 5)


def test_a_throttled_model_finds_its_limit_and_holds_up_no_other(server, tmp_path):
    places, refused = threading.BoundedSemaphore(2), []

    def bears_two_at_once(request):
        if not places.acquire(blocking=False):
            refused.append(request)
            return failure(429)
        time.sleep(0.05)
        places.release()
        return ANSWER

    server.scripts |= {"narrow": bears_two_at_once, "shut": in_order(failure(429, Retry_After="800")), "parser": echo}
    run = start_cases(server, tmp_path, 16, models=["openai/shut", "openai/narrow"], concurrency=8)
    until(lambda: len(journal_lines(run)) == 16 if (run.path / "journal.jsonl").exists() else None)
    assert [(one["model"], one["score"]) for one in run.show()["attempts"]] == [("openai/narrow", 100)] * 16
    assert refused
    assert all("rate limit" in one["doing"] for one in run.show()["in_flight"] if one["model"] == "openai/shut")


@pytest.mark.skipif(obstacle("bubblewrap") is not None, reason=f"no small disk: {obstacle('bubblewrap')}")
def test_a_full_disk_pauses_the_run_and_loses_no_reply(server, tmp_path, bare_python):
    server.scripts |= {"target": in_order(ANSWER), "parser": echo}
    for number in range(4):
        write_case(tmp_path, f"case1_{number}")
    (disk := tmp_path / "disk").mkdir()
    small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", str(2**20), "--tmpfs", disk, "--die-with-parent"]
    script = [
        sys.executable,
        Path(__file__).parents[1] / "support/on_a_full_disk.py",
        tmp_path,
        server.url,
        bare_python,
    ]
    server.gate.clear()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*small_disk, *script], env=os.environ | {"BBTUI_HOME": str(disk)}, **pipes) as user:
        until(lambda: len(server.requests) == 2)
        print(file=user.stdin, flush=True)
        assert user.stdout.readline() == "full\n"
        server.gate.set()
        paused, finished = map(json.loads, user.stdout)
    assert (paused["status"], paused["attempts"]) == ("paused", [])
    assert f"The disk that holds {disk}/runs/r is full" in paused["message"]
    assert [(one["try"], one["score"], one["tokens"]) for one in finished["attempts"]] == [(1, 100, 220)] * 4
    assert (finished["status"], finished["replies"], len(server.requests)) == ("finished", 8, 8)
