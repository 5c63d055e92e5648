"""What every back end must pass, against decoys and listeners that the tests set up."""

import asyncio
import os
import select
import signal
import socket
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

from bbcore.base import locations
from bbcore.base.endings import Ended
from bbcore.base.limits import Limits
from bbcore.sandbox import local, machine
from bbcore.sandbox.artifacts import copy_artifacts
from bbcore.sandbox.backends import best_backend
from bbcore.sandbox.local import LocalLauncher
from bbcore.sandbox.profiles import code_profile
from sandboxes import confining_only, in_containers_if_thorough, without_image

on_module_loop = pytest.mark.asyncio(loop_scope="module")
# Under bubblewrap a path that is out of bounds does not exist.
REFUSALS = ("PermissionError", "OSError", "FileNotFoundError")


@on_module_loop
async def test_cells_share_variables_and_show_their_last_value(box):
    await box.run("x = 20", 5)
    result = await box.run("import sys\nprint('out'); print('err', file=sys.stderr); os.write(1, b'raw\\n')\nx + 1", 5)
    assert (result.status, result.output) == ("ok", "out\nerr\nraw\n21\n")


@on_module_loop
async def test_an_error_shows_the_cell_and_not_the_worker(box):
    result = await box.run("y = 1\n{}['absent']", 5)
    assert (result.status, result.error) == ("error", "KeyError: 'absent'")
    assert "{}['absent']" in result.output
    assert "notebook.py" not in result.output
    assert (await box.run("exit()", 5)).status == "error"
    assert (await box.run("y", 5)).output == "1\n"


@on_module_loop
@without_image
async def test_an_ordinary_analysis_works(backend, tmp_path, request):
    if backend != best_backend():  # one new server shows that its imports serve
        request.getfixturevalue("forked_servers")
    code = """
        import asyncio, shutil, tempfile
        from concurrent.futures import ThreadPoolExecutor
        import matplotlib.pyplot as plt, mne, numpy as np, openpyxl, pyedflib, seaborn, sklearn.svm, wfdb, yasa
        raw = mne.io.RawArray(np.random.randn(2, 2000) * 1e-5, mne.create_info(["C3", "C4"], 100, "eeg"))
        raw.filter(1, 30, n_jobs=-1).save("file_check/a_raw.fif")
        plt.plot(raw.compute_psd().get_data().T); plt.savefig("file_check/a.png")
        shutil.copy2("input/given.txt", tempfile.mkdtemp())
        assert list(ThreadPoolExecutor(2).map(abs, [-1])) == [asyncio.run(asyncio.sleep(0, 1))]
    """
    (tmp_path / "given.txt").touch()
    inputs = {"given.txt": tmp_path / "given.txt"}
    async with LocalLauncher(code_profile(), backend) as launcher, launcher.sandbox(inputs=inputs) as box:
        result = await box.run("%matplotlib inline\n" + textwrap.dedent(code), 120)
    assert result.status == "ok", result.output


FORBIDDEN = [
    "open(decoys + '/secret.txt').read()",
    "os.listdir(decoys)",
    "os.symlink(decoys + '/secret.txt', 'link'); open('link').read()",
    "os.link(decoys + '/secret.txt', 'link')",
    "open('/proc/self/root' + decoys + '/secret.txt').read()",
    f"open({str(locations.shipped('tasks') / 'sleep_assessment/spindle_detection.py')!r}).read()",
    f"open({str(locations.PACKAGE / 'suite/kit/heart.py')!r}).read()",
    "open(f'/proc/{runner}/environ').read()",
    "os.listdir(os.path.dirname(root))",
    "open('input/given.txt', 'w')",
    "os.open('input/given.txt', os.O_RDONLY | os.O_TRUNC)",
    "os.truncate('input/given.txt', 0)",
    "os.remove('input/given.txt')",
    "os.rename(decoys + '/given.txt', 'mine')",
    "open(decoys + '/new.txt', 'w')",
    "os.chmod('input/given.txt', 0o777)",
    "os.utime('input/given.txt', (0, 0))",
    "os.setxattr('input/given.txt', 'user.note', b'x')",
    "os.fchmod(os.open('input/given.txt', os.O_RDONLY), 0o777)",
    "os.symlink(os.path.abspath('input/given.txt'), 'link'); os.chmod('link', 0o777)",
    "os.chmod('input', 0o777)",
    "open('input/new.txt', 'w')",
    "socket.socketpair(type=socket.SOCK_DGRAM)",
    "os.memfd_create('unbounded')",
]


@on_module_loop
@confining_only
async def test_what_is_forbidden_is_refused_and_the_decoys_stay_as_they_were(box, decoys):
    def state():
        files = sorted(decoys.glob("*.txt"))
        return [(path.name, path.read_text(), path.stat().st_mode, path.stat().st_mtime) for path in files]

    before = state()
    for code in FORBIDDEN:
        result = await box.run(f"os.path.lexists('link') and os.remove('link')\n{code}", 10)
        assert result.error.startswith(REFUSALS), (code, result.output)
        assert state() == before, code


@on_module_loop
@confining_only
async def test_no_listener_is_reached(box, decoys):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(decoys / "s"), family=socket.AF_UNIX) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        for code in (
            f"socket.socket().connect({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "socket.socket(socket.AF_UNIX).connect(decoys + '/s')",
            "socket.socketpair()[0].connect(decoys + '/s')",
        ):
            assert (await box.run(code, 5)).error.startswith("PermissionError")
        assert select.select([tcp, udp, unix], [], [], 0)[0] == []


@on_module_loop
@confining_only
async def test_no_other_process_is_touched(box):
    with subprocess.Popen([sys.executable, "-c", "open(0).read()"], stdin=subprocess.PIPE) as decoy:
        for code in (
            f"os.kill({decoy.pid}, 9)",
            f"os.pidfd_open({decoy.pid})",
            f"resource.prlimit({decoy.pid}, resource.RLIMIT_CPU, (0, 0))",
            f"fcntl.fcntl(1, fcntl.F_SETOWN, {decoy.pid})",
            f"os.setpriority(os.PRIO_PROCESS, {decoy.pid}, 19)",
        ):
            assert (await box.run(code, 5)).error.startswith((*REFUSALS, "ProcessLookupError")), code
        assert decoy.poll() is None


@on_module_loop
@confining_only
async def test_it_inherits_no_secret_capability_or_descriptor(box, backend):
    await box.halt()  # earlier cells have left files open
    await box.start(bare=True)
    await box.run("import ctypes, os", 30)
    assert "decoy" not in (await box.run("print(os.environ, open('/proc/self/environ').read())", 5)).output
    assert "CapEff:\t0000000000000000" in (await box.run("print(open('/proc/self/status').read())", 5)).output
    pid = (await box.start()).pid
    held = sorted(os.readlink(link).partition(":")[0] for link in Path(f"/proc/{pid}/fd").iterdir())
    assert held == sorted(
        [os.devnull, "pipe", "pipe", "socket", *[str(box.workspace.with_name("tmp"))] * (backend == "landlock")]
    )
    assert (await box.run("ctypes.CDLL(None).prctl(1, 0, 0, 0, 0)", 5)).output == "-1\n"


@on_module_loop
async def test_memory_files_and_output_are_capped(launcher):
    async with launcher.sandbox(limits=Limits(memory_mb=1500, file_size_mb=1)) as box:
        assert "MemoryError" in (await box.run("bytearray(2 * 2**30)", 20)).error
        assert "File too large" in (await box.run("open('big', 'wb').write(bytes(2**21))", 20)).error
        raised = await box.run("import resource as r; r.setrlimit(r.RLIMIT_AS, (-1, -1))", 5)
        assert raised.status == "error"
        result = await box.run("print('start' + 'x' * 20_000_000 + 'end')", 60)
    assert result.output_length == 20_000_009
    assert len(result.output) < 500_000
    assert result.output.startswith("start")
    assert result.output.endswith("end\n")


@on_module_loop
@pytest.mark.parametrize("then", ["pass", "while True: pass"])
@in_containers_if_thorough
async def test_a_workspace_is_capped_as_a_whole(launcher, then):
    async with launcher.sandbox(limits=Limits(file_size_mb=1, workspace_mb=3)) as box:
        with pytest.raises(Ended, match="outgrew the workspace: 3 MB"):
            await box.run(f"for n in 'abcd': open(n, 'wb').write(bytes(2**20))\n{then}", 3600)


@on_module_loop
async def test_time_spent_waiting_for_a_cpu_is_not_the_cells(box, monkeypatch):
    assert machine.seconds_queued(os.getpid()) > 0
    monkeypatch.setattr(machine, "seconds_queued", lambda pid: time.monotonic())
    assert (await box.run("import time; time.sleep(0.6)", 0.5)).status == "ok"
    assert (await box.run("time.sleep(600)", 0.05)).status == "interrupted"


@on_module_loop
@in_containers_if_thorough
async def test_a_cell_that_the_kernel_kills_for_memory_is_an_error_and_no_crash(box, monkeypatch):
    pid = (await box.start()).pid
    assert Path(f"/proc/{pid}/oom_score_adj").read_text() == "1000\n"
    monkeypatch.setattr(machine, "out_of_memory_kills", lambda: sys.maxsize)
    os.kill(pid, signal.SIGKILL)
    with pytest.raises(Ended, match="ran out of memory"):
        await box.run("while True: pass", 60)


async def test_while_memory_is_short_cells_run_one_at_a_time(monkeypatch):
    assert 0 < machine.available_memory() < 2**50
    cores, running, most = machine.Cores(3), set(), []

    async def cell(number):
        async with cores.reserve():
            running.add(number)
            await asyncio.sleep(0)
            most.append(len(running))
            running.remove(number)

    for available, expected in ((2**40, 3), (0, 1)):
        monkeypatch.setattr(machine, "available_memory", lambda amount=available: amount)
        await asyncio.gather(*map(cell, range(4)))
        assert max(most[-4:]) == expected


@on_module_loop
async def test_a_cell_that_overruns_is_interrupted_and_then_killed(box, monkeypatch):
    assert (await box.run("kept = 1\nwhile True: pass", 0.3)).status == "interrupted"
    assert (await box.run("kept", 5)).output == "1\n"
    stubborn = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); open('f', 'w')\nwhile True: pass"
    monkeypatch.setattr(local, "INTERRUPT_GRACE_SECONDS", 0.2)
    assert (await box.run(stubborn, 0.3)).status == "killed"
    assert (await box.run("open('f'); kept", 5)).error.startswith("NameError")


@on_module_loop
@pytest.mark.parametrize(
    ("code", "how"),
    [
        ("ctypes.string_at(0)", "Segmentation fault"),
        ("os._exit(3)", "exit code 3"),
        ("import time; os.closerange(3, 256); time.sleep(0.1); os._exit(3)", "exit code 3"),
    ],
)
@in_containers_if_thorough
async def test_a_crash_is_noticed_without_waiting_for_the_timeout(box, code, how):
    result = await asyncio.wait_for(box.run(f"print('before'); {code}", 3600), 60)
    assert (result.status, result.output) == ("crashed", "before\n")
    assert how in result.error
    assert (await box.run("1", 5)).status == "ok"


@on_module_loop
@in_containers_if_thorough
async def test_each_session_has_its_own_seed(launcher, image):
    code = "import random; random.random()" if image else "import numpy, random; numpy.random.rand(), random.random()"

    async def draw(seed):
        async with launcher.sandbox(seed=seed) as box:
            return (await box.run(code, 5)).output

    assert await draw(1) == await draw(1) != await draw(2)


@on_module_loop
async def test_only_regular_files_are_copied_out(box, tmp_path):
    code = """
        os.mkdir('file_check/deep'); open('file_check/deep/kept.txt', 'w').write('kept')
        os.symlink(decoys + '/secret.txt', 'file_check/link'); os.symlink(decoys, 'file_check/folder')
    """
    await box.run(textwrap.dedent(code), 5)
    await box.halt()
    os.mkfifo(box.workspace / "file_check/pipe")
    left = copy_artifacts(box.workspace, tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").rglob("*") if not path.is_dir()] == ["kept.txt"]
    assert sorted(left) == ["file_check/folder", "file_check/link", "file_check/pipe"]
