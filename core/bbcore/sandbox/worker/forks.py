"""The fork server. It imports the heavy libraries once, and then forks a session on each request."""

from __future__ import annotations

import contextlib
import json
import os
import select
import signal
import socket
import sys
import warnings
from typing import Any

from bbcore.sandbox.worker import memory, paths, relay, supervisor
from bbcore.sandbox.worker.confinement import LIBC, PR_SET_CHILD_SUBREAPER, PR_SET_DUMPABLE, Confinement, prepare
from bbcore.sandbox.worker.session import detach_from_server, preload, serve_session

REQUEST_BYTES = 128
"""Requests to the server are padded to one size, so that each read returns one request with its descriptors."""


def preload_for_forks(modules: list[str], warm_up: str) -> None:
    if not modules:
        return
    with memory.shared_with_forks():
        preload(modules)
        with contextlib.suppress(Exception), warnings.catch_warnings():  # another environment may lack a package
            exec(warm_up, {})


def wake_on_children() -> int:
    """A descriptor that becomes readable when a child or a traced process needs attention."""
    wakeup, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    return wakeup


def fork_supervised(overseer: supervisor.Supervisor, trace: bool, *limits: Any) -> supervisor.Family | None:
    """Gives None in the fork, which leads a session of its own and goes on only once it is traced."""
    wait, go = os.pipe()
    if (pid := os.fork()) == 0:
        os.setsid()
        os.close(go)
        os.read(wait, 1)
        os.close(wait)
        return None
    overseer.adopt(family := supervisor.Family(pid, *limits), trace)
    os.close(wait)
    os.close(go)
    return family


def serve_forks(settings: dict[str, Any], confinement: Confinement, overseer: supervisor.Supervisor) -> None:
    """Import, fork and signal on request, and report each exit, until the runner goes away."""
    runner, wakeup = socket.socket(fileno=settings["socket"]), wake_on_children()
    sessions: dict[int, supervisor.Family] = {}

    def report(**message: object) -> None:
        runner.sendall(json.dumps(message).encode() + b"\n")

    report(python=sys.executable, prefix=sys.prefix, path=sys.path, roots=paths.library_roots(settings))
    while True:
        ready = select.select([runner.fileno(), wakeup], [], [], overseer.patience())[0]
        if wakeup in ready:
            os.read(wakeup, 4096)
        ended = overseer.attend()
        for number in [number for number, family in sessions.items() if family in ended]:
            report(session=number, exit=sessions.pop(number).exit_code)
        if runner.fileno() not in ready:
            continue
        message, descriptors, _, _ = socket.recv_fds(runner, REQUEST_BYTES, 2)
        if not message:
            return
        request = json.loads(message)
        number = request["session"]
        if "preload" in request:
            preload_for_forks(settings["preload"], settings["warm_up"])
            report(session=number, exit=0)
        elif "signal" not in request:
            report(received=number)
            root = os.path.join(settings["scratch"], request["folder"])
            limits = (os.path.join(root, "workspace"), [os.path.join(root, "tmp")], request["memory"])
            if (family := fork_supervised(overseer, settings["shares_imports"], *limits)) is None:
                try:
                    memory.leave_shared_heap()
                    runner.close()
                    detach_from_server(*descriptors)
                    serve_session(descriptors[0], confinement)
                finally:
                    os._exit(1)
            sessions[number] = family
            for descriptor in descriptors:
                os.close(descriptor)
        elif number in sessions:
            sessions[number].send(request["signal"])


def serve(settings: dict[str, Any]) -> None:
    overseer = supervisor.Supervisor()
    try:
        sys.path[:] = paths.library_folders(settings["import_paths"])
        if sys.platform == "linux":
            LIBC.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # so that a session's orphans can be waited for
        confinement = prepare(settings)
        with contextlib.suppress(ConnectionError):
            serve_forks(settings, confinement, overseer)
    finally:
        overseer.end_all()
        paths.remove_tree(settings["scratch"])


def supervise_one(channel: int, setup: dict[str, Any], inside: relay.Inside | None) -> int:
    """As the first process inside a confining command, fork the session and watch it. Gives a shell's exit code."""
    overseer, wakeup = supervisor.Supervisor(), wake_on_children()
    family = fork_supervised(overseer, True, setup["workspace"], setup["writable"], setup["memory_bytes"])
    if family is None:
        try:
            detach_from_server(channel, inside.output if inside else 1)
            serve_session(channel, None, setup)
        finally:
            os._exit(1)
    LIBC.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)  # or the session could write to this process's memory
    os.close(channel)
    signal.signal(signal.SIGINT, lambda number, _: family.send(number))
    if inside:
        inside.start(lambda: family.send(signal.SIGINT))
    while not overseer.attend():
        if select.select([wakeup], [], [], overseer.patience())[0]:
            os.read(wakeup, 4096)
    code = family.exit_code or 0
    code = code if code >= 0 else 128 - code
    if inside:
        inside.finish(code)
    return code
