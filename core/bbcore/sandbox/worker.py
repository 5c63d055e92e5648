"""The fork server, and the confined session that each of its forks becomes.

This file stands alone and runs on Python 3.9, so that it can serve any environment. It reads its settings as JSON on
standard input, imports the heavy libraries once, and then forks on request. Each fork confines itself before it reads
a cell.
"""

from __future__ import annotations

import ast
import contextlib
import ctypes
import gc
import importlib
import importlib.util
import json
import linecache
import os
import random
import re
import resource
import select
import shutil
import signal
import site
import socket
import struct
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, Union

PYTHON_OPTIONS = ("-I", "-u", "-X", "utf8")
REQUEST_BYTES = 64
"""Requests to the server are padded to one size, so that each read returns one request with its descriptors."""

OWN_PID = 0x7EEDF00D
"""Stands for a session's pid in the seccomp program."""
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 1, 22, 36, 38
LIBC = ctypes.CDLL(None, use_errno=True)


def lies_within(path: str, folder: str) -> bool:
    return os.path.commonpath([path, folder]) == folder


def readable_parts(path: str, hidden: list[str]) -> Iterator[str]:
    """`path` itself, or, where something hidden lies below it, the entries around that."""
    real = os.path.realpath(path)
    if not os.path.exists(real) or any(lies_within(real, secret) for secret in hidden):
        return
    if not any(lies_within(secret, real) for secret in hidden):
        yield real
        return
    for name in os.listdir(real):
        entry = os.path.join(real, name)
        if not lies_within(real, os.path.realpath(entry)):  # a link to a parent would never end
            yield from readable_parts(entry, hidden)


def library_folders(extra: list[str]) -> list[str]:
    """The import path, without the source trees that editable installs put there."""
    prefixes = [os.path.realpath(prefix) for prefix in (sys.prefix, sys.base_prefix, *site.getsitepackages())]
    own = [entry for entry in sys.path if any(lies_within(os.path.realpath(entry), prefix) for prefix in prefixes)]
    return [entry for entry in dict.fromkeys(own + extra) if os.path.exists(entry)]


def remove_tree(path: str) -> None:
    """Remove a workspace, even one with unreadable or very deep folders."""
    try:
        shutil.rmtree(path)
    except (OSError, RecursionError):
        for command in (["chmod", "-R", "u+rwX", path], ["rm", "-rf", path]):
            subprocess.run(command, capture_output=True, check=False)


def restrict_calls(program: bytes) -> None:
    """Drop all capabilities, and load the seccomp program."""
    header, no_capabilities = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    code = ctypes.create_string_buffer(program.replace(struct.pack("I", OWN_PID), struct.pack("I", os.getpid())))
    described = struct.pack("HP", len(program) // 8, ctypes.addressof(code))
    failed = LIBC.capset(header, no_capabilities) or LIBC.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if failed or LIBC.prctl(PR_SET_SECCOMP, 2, described, 0, 0):
        raise OSError(ctypes.get_errno(), "cannot drop capabilities and restrict system calls")


def library_roots(settings: dict[str, Any]) -> list[str]:
    return [*sys.path, *settings["system"], *(os.path.join(p, "lib") for p in (sys.prefix, sys.base_prefix))]


class ConfiningCommand:
    """Each fork replaces itself with a command, such as bubblewrap, that runs this file again in confinement."""

    def __init__(self, settings: dict[str, Any]) -> None:
        if sys.platform == "linux":
            LIBC.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # so that the process inside can be waited for
        self.inherited = {"path": sys.path, "preload": settings["preload"]}

    def execute(self, channel: int, setup: dict[str, Any]) -> None:
        command, scratch = setup.pop("command"), os.path.join(setup["workspace"], ".tmp")
        os.environ.update(HOME=scratch, MPLCONFIGDIR=scratch, NUMBA_CACHE_DIR=scratch)
        os.set_inheritable(channel, True)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the whole group is interrupted, and the command must stay
        os.execv(command[0], [*command, str(channel), json.dumps(setup | self.inherited)])


class PlainFork:
    """What a session needs on Linux if it stays a fork of the server. It confines nothing."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.server_pid = os.getpid()
        # Numba fixes a function's cache folder at import, in the server. Through a descriptor, which each fork points
        # at its own folder, that one path is writable in all of them and shared by none.
        self.cache = os.open(settings["scratch"], os.O_PATH)
        os.environ["NUMBA_CACHE_DIR"] = f"/proc/self/fd/{self.cache}"

    def enter(self, readable: list[str], workspace: str) -> None:
        if LIBC.prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0) or os.getppid() != self.server_pid:
            raise OSError("cannot tie the session's life to the fork server's")
        if (own := os.open(tempfile.gettempdir(), os.O_PATH)) != self.cache:
            os.dup2(own, self.cache)
            os.close(own)


class Landlock(PlainFork):
    """Prepared once in the server, and entered by each fork."""

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(settings)
        # It comes from the runner's environment, which need not be this one.
        spec: Any = importlib.util.spec_from_file_location("landlock", settings["landlock"])
        self.landlock = sys.modules["landlock"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.landlock)
        roots = library_roots(settings)
        self.readable = sorted({part for root in roots for part in readable_parts(root, settings["hidden"])})

    def enter(self, readable: list[str], workspace: str) -> None:
        super().enter(readable, workspace)
        self._restrict_files(readable, workspace)

    def _restrict_files(self, readable: list[str], workspace: str) -> None:
        access = self.landlock.FSAccess
        ctypes.set_errno(0)  # the landlock package takes any errno left over for a failure
        rules = self.landlock.Ruleset()
        for path in (*self.readable, *readable, "/proc/self"):
            with contextlib.suppress(FileNotFoundError):
                rules.allow(path, rules=access.READ_FILE | (access.READ_DIR if os.path.isdir(path) else 0))
        rules.allow(*filter(os.path.isdir, sys.path), rules=access.READ_DIR)
        rules.allow(os.devnull, rules=access.READ_FILE | access.WRITE_FILE)
        rules.allow(workspace, rules=access.all() & ~(access.EXECUTE | access.MAKE_CHAR | access.MAKE_BLOCK))
        rules.apply()
        os.close(rules._fd)


Confinement = Union[PlainFork, ConfiningCommand, None]


class Interpreter:
    """Runs cells in one namespace, as a notebook does."""

    def __init__(self) -> None:
        main = sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = main.__dict__
        self.namespace["display"] = print
        self.cells = 0
        self.running = False
        signal.signal(signal.SIGINT, self._interrupt)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if self.running:
            raise KeyboardInterrupt

    def run(self, code: str) -> dict[str, Any]:
        self.cells += 1
        name = f"<cell {self.cells}>"
        code = re.sub(r"(?m)^%matplotlib\b.*$", "", code)
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        try:
            try:
                self.running = True
                self._execute(code, name)
            finally:
                self.running = False
        except BaseException as error:
            frames = error.__traceback__
            while frames and not frames.tb_frame.f_code.co_filename.startswith("<cell"):
                frames = frames.tb_next
            return {"traceback": "".join(traceback.format_exception(type(error), error, frames))[-100_000:]}
        finally:
            for stream in (sys.stdout, sys.stderr):
                with contextlib.suppress(Exception):  # the cell may have closed or replaced it
                    stream.flush()
        return {}

    def _execute(self, code: str, name: str) -> None:
        tree = ast.parse(code, name)
        last = tree.body[-1] if tree.body else None
        shown = last.value if isinstance(last, ast.Expr) and not code.rstrip().endswith(";") else None
        if shown is not None:
            tree.body.pop()
        exec(compile(tree, name, "exec", dont_inherit=True), self.namespace)
        if shown is not None:
            value = eval(compile(ast.Expression(shown), name, "eval", dont_inherit=True), self.namespace)
            if value is not None:
                print(repr(value))

    def call(self, function: str, arguments: dict[str, Any]) -> dict[str, Any]:
        module, name = function.split(":")
        try:
            try:
                self.running = True
                return {"value": getattr(importlib.import_module(module), name)(**arguments)}
            finally:
                self.running = False
        except (Exception, KeyboardInterrupt):
            return {"traceback": traceback.format_exc()}


def preload(modules: list[str], freeze: bool = False) -> None:
    gc.disable()
    for name in modules:
        with contextlib.suppress(Exception):  # a cell that needs the module gets the error itself
            importlib.import_module(name)
    if freeze:
        gc.freeze()  # or each fork's first collection would copy every page
    gc.enable()


def prepare_session(setup: dict[str, Any], confinement: PlainFork | None) -> None:
    """Give a fresh process its workspace, seed and limits, and confine it."""
    os.chdir(setup["workspace"])
    scratch = os.path.join(setup["workspace"], ".tmp")
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    random.seed(setup["seed"])
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(setup["seed"])
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: setup["file_bytes"]}
    if sys.platform == "linux":  # macOS refuses this one
        limits[resource.RLIMIT_AS] = setup["memory_bytes"]
    for kind, wanted in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        value = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (value, value))
    if confinement:
        confinement.enter(setup["readable"], setup["workspace"])
    if setup["filter"]:
        restrict_calls(bytes.fromhex(setup["filter"]))
        # chmod is refused, and shutil.copy should not fail a model for that.
        shutil.copymode = shutil.copystat = lambda *_, **__: None


def detach_from_server(channel: int, output: int) -> None:
    os.setpgid(0, 0)
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with contextlib.suppress(OSError):  # if memory runs out, the kernel is to end a cell and not the runner
        Path("/proc/self/oom_score_adj").write_text("1000")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.closerange(3, channel)
    os.closerange(channel + 1, max(map(int, os.listdir("/dev/fd"))) + 1)


def serve_session(channel: int, confinement: Confinement, setup: dict[str, Any] | None = None) -> None:
    with open(channel, "rb") as requests, open(channel, "wb", closefd=False) as replies:

        def reply(message: dict[str, Any]) -> None:
            replies.write(json.dumps(message).encode() + b"\n")
            replies.flush()

        try:
            setup = setup or {**json.loads(requests.readline()), "pid": os.getpid()}
            if isinstance(confinement, ConfiningCommand):
                return confinement.execute(channel, setup)
            prepare_session(setup, confinement)
        except Exception:
            return reply({"traceback": traceback.format_exc()})
        interpreter = Interpreter()
        reply({"pid": setup["pid"]})
        for line in requests:
            request = json.loads(line)
            if "preload" in request:
                preload(request["preload"])
                reply({})
            else:
                reply(interpreter.run(request["code"]) if "code" in request else interpreter.call(**request))
    return None


def end_group(pid: int) -> None:
    """Under a confining command, a session is more than one process."""
    with contextlib.suppress(ProcessLookupError, PermissionError, ChildProcessError):
        os.killpg(pid, signal.SIGKILL)
        while True:
            os.waitpid(-pid, 0)


def serve_forks(settings: dict[str, Any], confinement: Confinement, sessions: dict[int, int]) -> None:
    """Import, fork and signal on request, and report each exit, until the runner goes away."""
    runner, (wakeup, wake) = socket.socket(fileno=settings["socket"]), os.pipe()
    os.set_blocking(wake, False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(wake)

    def report(session: int, code: int) -> None:
        runner.sendall(json.dumps({"session": session, "exit": code}).encode() + b"\n")

    environment = {"python": sys.executable, "prefix": sys.prefix, "path": sys.path, "roots": library_roots(settings)}
    runner.sendall(json.dumps(environment).encode() + b"\n")
    while True:
        ready = select.select([runner.fileno(), wakeup], [], [])[0]
        if wakeup in ready:
            os.read(wakeup, 4096)
            for session, pid in list(sessions.items()):
                ended, status = os.waitpid(pid, os.WNOHANG)
                if ended:
                    end_group(sessions.pop(session))
                    report(session, os.waitstatus_to_exitcode(status))
        if runner.fileno() not in ready:
            continue
        message, descriptors, _, _ = socket.recv_fds(runner, REQUEST_BYTES, 2)
        if not message:
            return
        request = json.loads(message)
        if "preload" in request:
            preload(settings["preload"], freeze=True)
            report(request["session"], 0)
        elif "signal" not in request:
            sessions[request["session"]] = fork_session(runner, descriptors, confinement)
        elif request["session"] in sessions:  # not reaped yet, so the pid is still ours
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(sessions[request["session"]], request["signal"])


def fork_session(runner: socket.socket, descriptors: list[int], confinement: Confinement) -> int:
    pid = os.fork()
    if pid == 0:
        try:
            runner.close()
            detach_from_server(*descriptors)
            serve_session(descriptors[0], confinement)
        finally:
            os._exit(1)
    with contextlib.suppress(OSError):  # the fork does the same, and either may be first
        os.setpgid(pid, pid)
    for descriptor in descriptors:
        os.close(descriptor)
    return pid


def main() -> None:
    if sys.argv[1:]:  # inside a confining command
        setup = json.loads(sys.argv[2])
        sys.path[:], sys.argv[1:], channel = setup["path"], [], int(sys.argv[1])
        preload([] if setup["bare"] else setup["preload"], freeze=True)
        serve_session(channel, None, setup)
        return
    settings = json.load(sys.stdin)
    sessions: dict[int, int] = {}
    try:
        sys.path[:] = library_folders(settings["import_paths"])
        confinement: Confinement = None
        if not settings["shares_imports"]:
            confinement = ConfiningCommand(settings)
        elif "landlock" in settings:
            confinement = Landlock(settings)
        elif sys.platform == "linux":
            confinement = PlainFork(settings)
        with contextlib.suppress(ConnectionError):
            serve_forks(settings, confinement, sessions)
    finally:
        for pid in sessions.values():
            end_group(pid)
        remove_tree(settings["scratch"])


if __name__ == "__main__":
    main()
    os._exit(0)  # unloading the libraries takes a second and serves nothing
