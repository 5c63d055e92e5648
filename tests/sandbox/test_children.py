"""Child processes are confined as their parent is, count towards its limits, and end with it."""

import asyncio
import os
import select
import signal
import socket
import sys
import textwrap

import pytest

from bbcore.base import locations
from bbcore.base.endings import Ended
from bbcore.base.limits import Limits
from bbcore.sandbox import local
from bbcore.sandbox.backends import BACKENDS, CONFINING
from bbcore.sandbox.local import LocalLauncher
from bbcore.sandbox.worker.supervisor import MAX_CHILDREN
from helpers import until
from sandboxes import DETACHED_CHILDREN, in_containers_if_thorough, new_mark, processes_marked

pytestmark = pytest.mark.asyncio(loop_scope="module")
confining_only = pytest.mark.parametrize("backend", CONFINING, indirect=True)


@confining_only
async def test_a_child_reads_no_reference_and_reaches_nothing(box, decoys):
    solution = next(locations.shipped("tasks").rglob("*.py"))
    await box.run("import subprocess, sys", 30)
    assert (await box.run("subprocess.call(['cat', 'input/given.txt'])", 30)).output == "given.txt0\n"
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(str(decoys / "s"), family=socket.AF_UNIX) as unix,
    ):
        for command in (
            f"cat {solution}",
            f"cat {decoys}/secret.txt",
            f"cat /proc/{os.getpid()}/environ",
            "echo changed >> input/given.txt",
            "chmod 777 input/given.txt",
            f"kill -0 {os.getpid()}",
            f'python -c "import socket; socket.socket().connect({tcp.getsockname()})"',
            f"python -c \"import socket; socket.socket(socket.AF_UNIX).connect('{decoys}/s')\"",
        ):
            result = await box.run(f"subprocess.call({command!r}, shell=True)", 30)
            assert result.output.split()[-1] in ("1", "2"), (command, result.output)
        assert select.select([tcp, unix], [], [], 0)[0] == []
    assert (decoys / "given.txt").read_text() == "given.txt"
    # A program that root starts would otherwise get every capability back.
    result = await box.run("os.mkdir('closed', 0); subprocess.call(['ls', 'closed'])", 30)
    assert "Permission denied" in result.output


@pytest.mark.parametrize("ending", ["halt", "crash"])
async def test_children_end_with_the_session(box, ending):
    await box.run(DETACHED_CHILDREN.format(mark=(mark := new_mark())), 30)
    until(lambda: len(processes_marked(mark)) == 3)
    if ending == "crash":
        assert (await box.run("os._exit(3)", 30)).error == "ended with exit code 3"
    await box.halt()
    assert processes_marked(mark) == []


async def test_children_end_with_a_killed_server(backend, bare):
    async with LocalLauncher(bare, backend) as launcher, launcher.sandbox() as box:
        await box.run(DETACHED_CHILDREN.format(mark=(mark := new_mark())), 30)
        until(lambda: len(processes_marked(mark)) == 3)
        os.kill(launcher.server.pid, signal.SIGKILL)
        until(lambda: not processes_marked(mark))


@confining_only
async def test_a_fork_loop_is_capped_and_harms_no_other_attempt(backend, bare):
    """Every loop here is bounded, and the second runs only once the first has met the cap."""
    fill = """
        import os, signal
        children = []
        for _ in range(140):
            children.append(os.fork() or signal.pause())
    """
    loop = """
        import contextlib
        for _ in range(8):
            with contextlib.suppress(OSError): os.fork()
        for _ in range(50):
            with contextlib.suppress(OSError): os.waitpid(os.fork() or os._exit(0), 0)
        signal.pause()
    """
    async with (
        LocalLauncher(bare, backend) as launcher,
        launcher.sandbox() as box,
        launcher.sandbox() as neighbour,
    ):
        assert (await box.run(textwrap.dedent(fill), 60)).error.startswith("BlockingIOError")
        assert (await box.run("len(children), os.getpriority(0, 0)", 30)).output == f"({MAX_CHILDREN}, {os.nice(0)})\n"
        assert (await neighbour.run("import os; os.system('echo mine')", 30)).output == "mine\n0\n"
        await box.run("for pid in children: os.kill(pid, 9)", 30)
        assert (await box.run("os.fork() or os._exit(0)", 30)).error.startswith("BlockingIOError"), "zombies count"
        assert (await box.run("for pid in children: os.waitpid(pid, 0)\nos.system('true')", 30)).output == "0\n"
        ended, other = await asyncio.gather(
            box.run(textwrap.dedent(loop), 60), neighbour.run("os.system('echo mine')", 60)
        )
        assert (ended.status, other.output) == ("crashed", "mine\n0\n")
        assert "too many processes" in ended.error
        assert (await box.run("import os; os.system('true')", 30)).output == "0\n"


@in_containers_if_thorough
async def test_children_count_towards_the_memory_limit(launcher):
    code = "import os, signal\nheld = b'x' * 2**20 * {}\nfor _ in range(4): os.fork() or [{}, signal.pause()]\n"
    # The limit cannot be set so low by a user. It keeps the test small.
    async with launcher.sandbox(limits=Limits().model_copy(update={"memory_mb": 300})) as box:
        await box.start(bare=True)
        shared = await box.run(code.format(80, None) + "import time; time.sleep(0.6)", 60)
        assert shared.status == "ok", "pages that forks share count once"
        result = await box.run(code.format(0, "b'y' * 2**20 * int('80')") + "signal.pause()", 60)
    assert result.status == "crashed"
    assert "child processes used more than 300 MB" in result.error


@in_containers_if_thorough
async def test_a_child_cannot_fill_the_disk_between_cells(launcher, monkeypatch):
    monkeypatch.setattr(local, "_GUARD_SECONDS", 0.05)
    fill = "until [ -e go ]; do sleep 0.05; done; for n in 1 2 3 4; do head -c 1000000 /dev/zero > $TMPDIR/$n; done"
    async with launcher.sandbox(limits=Limits(workspace_mb=3)) as box:
        fork = await box.start(bare=True)
        await box.run(f"import subprocess; subprocess.Popen({fill!r}, shell=True)", 30)
        (box.workspace / "go").touch()
        await asyncio.wait_for(asyncio.shield(fork.exit), 60)
        with pytest.raises(Ended, match="outgrew the workspace"):
            await box.run("1", 30)


async def test_an_interrupt_reaches_a_child_and_a_fork_never_answers_for_the_session(box):
    assert (await box.run("kept = 1; os.system('sleep 600')", 0.3)).status == "interrupted"
    assert (await box.run("if pid := os.fork(): print(os.waitpid(pid, 0)[1])", 30)).output == "0\n"
    assert (await box.run("kept", 30)).output == "1\n"


async def test_the_usual_folders_are_there_where_the_back_end_has_mounts(box, backend):
    if not BACKENDS[backend].has_mounts:
        pytest.skip("this back end has no mounts")
    # A mount at /tmp would cover an environment that is installed there.
    scratch = "/sandbox/tmp" if backend == "bubblewrap" and sys.prefix.startswith("/tmp/") else "/tmp"
    await box.run(f"open('{scratch}/a', 'w').write(open('/input/given.txt').read()); os._exit(1)", 30)
    await box.run(f"import shutil; shutil.copy('{scratch}/a', '/workspace/file_check')", 30)
    assert (box.workspace / "file_check/a").read_text() == "given.txt"
