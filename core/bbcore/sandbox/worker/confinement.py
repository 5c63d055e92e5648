"""How a fork of the server confines itself: with Landlock and seccomp, or by becoming a command that does it."""

from __future__ import annotations

import array
import contextlib
import ctypes
import importlib.util
import json
import os
import signal
import socket
import struct
import sys
import tempfile
from typing import Any, Union

from bbcore.sandbox.worker import paths

OWN_PID = 0x7EEDF00D
"""Stands for a session's pid in the seccomp program."""
PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 1, 4, 22, 36, 38
SET_MODE_FILTER, NEW_LISTENER = 1, 8
LIBC = ctypes.CDLL(None, use_errno=True)
_CAPABILITY_HEADER, _NO_CAPABILITIES = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()


def restrict_calls(program: bytes, seccomp_call: int | None = None) -> int:
    """Drop all capabilities, and load the seccomp program. With that call's number, gives the program's listener."""
    code = array.array("B", program.replace(struct.pack("I", OWN_PID), struct.pack("I", os.getpid())))
    described = struct.pack("HP", len(program) // 8, code.buffer_info()[0])
    failed = LIBC.capset(_CAPABILITY_HEADER, _NO_CAPABILITIES) or LIBC.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if seccomp_call:
        listener: int = LIBC.syscall(seccomp_call, SET_MODE_FILTER, NEW_LISTENER, described)
    else:
        listener = LIBC.prctl(PR_SET_SECCOMP, 2, described, 0, 0)
    if failed or listener < 0:
        raise OSError(ctypes.get_errno(), "cannot drop capabilities and restrict system calls")
    return listener


def hand_over(listener: int, channel: int) -> None:
    """Only the runner may hold it, since its holder decides what the calls do. A space can precede any reply."""
    with socket.socket(fileno=os.dup(channel)) as runner:
        socket.send_fds(runner, [b" "], [listener])
    os.close(listener)


class ConfiningCommand:
    """Each fork replaces itself with a command, such as bubblewrap, that runs this file again in confinement."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.inherited = {"path": sys.path, "preload": settings["preload"], "server": os.getpid()}

    def execute(self, channel: int, setup: dict[str, Any]) -> None:
        command = setup.pop("command")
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

    def enter(self, readable: list[str], writable: list[str]) -> None:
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
        roots = paths.library_roots(settings)
        libraries = {part for root in roots for part in paths.readable_parts(root, settings["hidden"])}
        # All that forks have in common is worked out here, since each would pay for it again.
        access = self.landlock.FSAccess
        ctypes.set_errno(0)  # see `_ruleset`
        self.governed = int(access.all())
        self.read_file = int(access.READ_FILE | access.EXECUTE)
        self.read_folder = self.read_file | int(access.READ_DIR)
        self.write = self.governed & ~int(access.MAKE_CHAR | access.MAKE_BLOCK)
        self.common = [
            *map(self._reading, (*sorted(libraries), paths.SITE, "/proc/self")),
            *((path, int(access.READ_DIR)) for path in sys.path if os.path.isdir(path)),
            (os.devnull, int(access.READ_FILE | access.WRITE_FILE)),
        ]
        os.close(self._ruleset(self.common[-1:])._fd)  # the package binds its calls at their first use

    def enter(self, readable: list[str], writable: list[str]) -> None:
        super().enter(readable, writable)
        rules = self._ruleset([*self.common, *map(self._reading, readable)])
        rules.allow(*writable, rules=self.write)
        rules.apply()
        os.close(rules._fd)

    def _reading(self, path: str) -> tuple[str, int]:
        return path, self.read_folder if os.path.isdir(path) else self.read_file

    def _ruleset(self, allowed: list[tuple[str, int]]) -> Any:
        ctypes.set_errno(0)  # the landlock package takes any errno left over for a failure
        rules = self.landlock.Ruleset(self.governed)
        for path, access in allowed:
            with contextlib.suppress(FileNotFoundError):
                rules.allow(path, rules=access)
        return rules


Confinement = Union[PlainFork, ConfiningCommand, None]


def prepare(settings: dict[str, Any]) -> Confinement:
    if not settings["shares_imports"]:
        return ConfiningCommand(settings)
    if "landlock" in settings:
        return Landlock(settings)
    return PlainFork(settings) if sys.platform == "linux" else None
