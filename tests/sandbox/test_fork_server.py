"""The fork server: its worker's files, what it preloads and hands over, and how it ends."""

import ast
import asyncio
import os
import signal
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from bbcore.base.endings import Ended
from bbcore.sandbox.folders import Folders
from bbcore.sandbox.local import LocalLauncher
from bbcore.sandbox.profiles import Profile
from bbcore.sandbox.worker import main as worker
from bbcore.sandbox.worker.paths import readable_parts, remove_tree
from helpers import is_running, until
from sandboxes import containers_with, in_containers_if_thorough, without_image


def test_a_hidden_package_among_the_libraries_is_left_out(tmp_path):
    for name in ("numpy", "bbcore"):
        (tmp_path / "site" / name).mkdir(parents=True)
    (tmp_path / "site" / "alias").symlink_to("bbcore")
    (tmp_path / "site" / "up").symlink_to("..")
    parts = readable_parts(str(tmp_path / "site"), [str(tmp_path / "site" / "bbcore")])
    assert list(parts) == [str(tmp_path / "site" / "numpy")]


@pytest.mark.parametrize("path", sorted(Path(worker.FOLDER).rglob("*.py")), ids=lambda path: path.name)
def test_the_worker_stands_alone_and_has_the_syntax_of_python_3_9(path):
    tree = ast.parse(path.read_text(), feature_version=(3, 9))
    imported = [node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    imported += [alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names]
    foreign = {name.partition(".")[0] for name in imported if not name.startswith("bbcore.sandbox.worker")}
    assert foreign <= sys.stdlib_module_names


@in_containers_if_thorough
async def test_a_dead_server_is_a_fault_and_is_replaced(backend, bare):
    async with LocalLauncher(bare, backend) as launcher:
        async with launcher.sandbox() as box:
            pid = (await box.start()).pid
            asyncio.get_running_loop().call_later(0.1, os.kill, launcher.server.pid, signal.SIGKILL)
            with pytest.raises(Ended, match="server died"):
                await box.run("while True: pass", 60)
        until(lambda: not is_running(pid))
        async with launcher.sandbox() as box:
            assert (await box.run("1", 5)).status == "ok"


@without_image
async def test_a_preloaded_function_that_numba_caches_can_be_compiled(tmp_path, backend):
    (tmp_path / "jitted.py").write_text("import numba\n@numba.njit(cache=True)\ndef double(x): return 2 * x\n")
    profile = Profile("jitted", ("jitted",), (tmp_path,), ())
    async with LocalLauncher(profile, backend) as launcher, launcher.sandbox() as box:
        assert (await box.run("import jitted, os; os.chdir('input'); jitted.double(21)", 120)).output == "42\n"
        assert list((box.workspace.with_name("tmp")).rglob("*.nbc"))


def test_nothing_outlives_a_killed_runner(backend, image):
    script = """
        import asyncio, sys
        from bbcore.sandbox.profiles import Image, Profile
        from bbcore.sandbox.local import LocalLauncher
        async def main():
            image = Image.model_validate_json(sys.argv[2]) if sys.argv[2] else None
            launcher = LocalLauncher(Profile("bare", (), (), (), image=image), sys.argv[1])
            async with launcher.sandbox() as box:
                print(launcher.server.pid, (await box.start()).pid, box.workspace, flush=True)
                await box.run("while True: pass", 600)
        asyncio.run(main())
    """
    with subprocess.Popen(
        [sys.executable, "-c", textwrap.dedent(script), backend, image.model_dump_json() if image else ""],
        stdout=subprocess.PIPE,
        text=True,
    ) as runner:
        *pids, workspace = runner.stdout.readline().split()
        assert all(map(is_running, pids))
        assert len(containers_with(backend, workspace)) == (backend in ("podman", "docker"))
        runner.kill()
    until(lambda: not any(map(is_running, pids)) and not containers_with(backend, workspace))
    assert not Path(workspace).exists()


@pytest.mark.parametrize("backend", ["none"], indirect=True)
async def test_descriptors_stay_open_until_the_server_has_them(backend, bare, monkeypatch):
    """On macOS, one that is closed on its way can arrive dead."""
    sent, send = [], socket.send_fds
    monkeypatch.setattr(socket, "send_fds", lambda *given: (sent.extend(map(_named, given[2])), send(*given)))
    async with LocalLauncher(bare, backend) as launcher:
        folder = await launcher.server.new_folder()
        os.kill(launcher.server.pid, signal.SIGSTOP)
        try:
            fork = await launcher.server.fork(folder, 2**30, bare=True)
            assert len(sent) == 2 and [_named(number) for number, _ in sent] == sent
        finally:
            os.kill(launcher.server.pid, signal.SIGCONT)
        fork.writer.close()
        await fork.exit
        assert not set(sent) & {_named(number) for number, _ in sent}
        os.close(fork.output)


def _named(descriptor):
    path = f"/proc/self/fd/{descriptor}"
    return descriptor, os.path.lexists(path) and os.readlink(path)


def test_a_sandbox_closes_while_its_dead_servers_folder_is_being_removed(tmp_path, monkeypatch):
    (folders := Folders(tmp_path / "server" / "session", {})).create()
    chmod = Path.chmod

    def too_late(path, mode):
        remove_tree(str(tmp_path / "server"))
        chmod(path, mode)

    monkeypatch.setattr(Path, "chmod", too_late)
    folders.remove()
    assert not (tmp_path / "server").exists()
