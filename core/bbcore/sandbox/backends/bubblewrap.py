"""Bubblewrap and seccomp. Each session is a new interpreter, in namespaces that hold only what it may see."""

import functools
import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from bbcore.base.files import shorten
from bbcore.sandbox import machine
from bbcore.sandbox.backends.base import Backend, Environment, as_from_a_shell
from bbcore.sandbox.folders import Folders, View
from bbcore.sandbox.syscalls import compiled_filter, seccomp_obstacle
from bbcore.sandbox.worker import main as worker
from bbcore.sandbox.worker.paths import readable_parts

_WORKER = "/sandbox/worker"


class Bubblewrap(Backend):
    has_mounts = True
    shares_imports = False

    def obstacle(self) -> str | None:
        if why := seccomp_obstacle():
            return why
        command = [*_bwrap(), "--ro-bind", "/", "/", "--proc", "/proc", "true"]
        try:
            tried = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=60)
        except (OSError, subprocess.TimeoutExpired):
            return "bubblewrap is not installed"
        if tried.returncode:
            return f"bubblewrap, which needs user namespaces, failed ({shorten(tried.stderr, 120)})"
        return None

    def syscall_filter(self) -> bytes:
        return compiled_filter()

    def view(self, environment: Environment, folders: Folders) -> View:
        return folders.mounted(_library_mounts(environment))

    def session_command(self, environment: Environment, view: View) -> list[str]:
        command = [*_bwrap(), "--ro-bind", worker.FOLDER, _WORKER, "--proc", "/proc", "--remount-ro", "/proc"]
        for device in (os.devnull, "/dev/zero", "/dev/urandom"):
            command += ["--dev-bind", device, device]
        for name, target in (("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")):
            command += ["--symlink", f"/proc/self/fd{target}", f"/dev/{name}"]
        for path, (option, source) in _library_mounts(environment).items():
            command += [option, source, path]
        for mount in view.mounts:
            command += ["--bind" if mount.writable else "--ro-bind", mount.source, mount.target]
        return [*command, "--remount-ro", "/", environment.python, *worker.PYTHON_OPTIONS, f"{_WORKER}/main.py"]

    def session_pid(self, fork_pid: int) -> int:
        """Below bubblewrap is the supervisor, and below that the session."""
        return [fork_pid, *machine.descendants(fork_pid)][:3][-1]

    def exit_code(self, fork_code: int) -> int:
        return as_from_a_shell(fork_code)


def _bwrap() -> list[str]:
    options = "--unshare-all --as-pid-1 --die-with-parent --cap-drop ALL"
    return [shutil.which("bwrap") or "bwrap", *options.split()]


@functools.lru_cache(maxsize=8)
def _library_mounts(environment: Environment) -> dict[str, tuple[str, str]]:
    """Bubblewrap's option and source, by the path in the sandbox."""
    roots = sorted(root for root in set(environment.libraries) if os.path.exists(root) and not _is_the_kernels(root))
    mounts: dict[str, tuple[str, str]] = {}
    for part in sorted({part for root in roots for part in readable_parts(root, list(environment.hidden))}):
        if not _is_within(part, mounts):
            mounts[part] = ("--ro-bind", part)
    for root in roots:
        if os.path.realpath(root) != root and not _is_within(root, mounts):
            mounts[root] = ("--symlink", os.path.realpath(root))
    return mounts


def _is_the_kernels(path: str) -> bool:
    """A session has its own devices and /proc. A library in /dev/shm or /development is neither."""
    return os.path.dirname(path) == "/dev" or _is_within(path, ["/proc"])


def _is_within(path: str, folders: Iterable[str]) -> bool:
    return not {path, *map(str, Path(path).parents)}.isdisjoint(folders)
