"""What each fork becomes: it takes its workspace and limits, confines itself, and only then reads a cell."""

from __future__ import annotations

import contextlib
import gc
import importlib
import json
import os
import random
import resource
import select
import shutil
import signal
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

from bbcore.sandbox.worker import figures, jobs, memory, notebook, paths
from bbcore.sandbox.worker.confinement import Confinement, ConfiningCommand, PlainFork, hand_over, restrict_calls
from bbcore.sandbox.worker.site import sitecustomize

IDLE_SECONDS = 0.5
"""A session that waits longer for a model gives back its freed memory, since hundreds may be waiting."""


def preload(modules: list[str]) -> None:
    gc.disable()
    for name in modules:
        with contextlib.suppress(Exception):  # a cell that needs the module gets the error itself
            importlib.import_module(name)
    gc.enable()


def enter_workspace(setup: dict[str, Any]) -> None:
    os.chdir(setup["workspace"])
    tempfile.tempdir = setup["scratch"]
    os.environ.update(
        dict.fromkeys(("HOME", "TMPDIR", "MPLCONFIGDIR", "NUMBA_CACHE_DIR"), setup["scratch"]),
        PATH=os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)]),
        PYTHONPATH=os.pathsep.join([paths.SITE, *setup["import_paths"]]),
    )


def prepare_session(setup: dict[str, Any], confinement: PlainFork | None, channel: int) -> None:
    """Give a fresh process its workspace, seed and limits, and confine it."""
    enter_workspace(setup)
    if not confinement:
        preload(setup.get("preload", []))
        gc.freeze()
    random.seed(setup["seed"])
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(setup["seed"])
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: setup["file_bytes"]}
    if sys.platform == "linux" and not setup.get("is_program"):  # macOS refuses this one
        limits[resource.RLIMIT_AS] = setup["memory_bytes"]
    for kind, wanted in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        value = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (value, value))
    if confinement:
        confinement.enter(setup["readable"], [setup["workspace"], setup["scratch"]])
    if setup["filter"]:
        listener = restrict_calls(bytes.fromhex(setup["filter"]), setup.get("seccomp_call"))
        if "seccomp_call" in setup:
            hand_over(listener, channel)
        # A copy of an input must not be read-only, and chmod is refused where the session cannot be traced.
        shutil.copymode = shutil.copystat = lambda *_, **__: None
    sitecustomize.adapt()


def detach_from_server(channel: int, output: int) -> None:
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
            os.set_inheritable(channel, False)
            setup = setup or {**json.loads(requests.readline()), "pid": os.getpid()}
            if isinstance(confinement, ConfiningCommand):
                return confinement.execute(channel, setup)
            prepare_session(setup, confinement, channel)
        except Exception:
            return reply({"traceback": traceback.format_exc()})
        del jobs.__file__  # or IPython's autoreload would try to read it
        interpreter, sys.modules[jobs.NAME] = notebook.Interpreter(), jobs
        shown = figures.ShownFigures()
        reply({"pid": setup["pid"]})
        for line in requests:
            request = json.loads(line)
            if "preload" in request:
                preload(request["preload"])
                reply({})
            elif "code" in request:
                shown.begin_cell()
                reply({**interpreter.run(request["code"]), "shown": shown.shown})
            elif "figures" in request:
                reply({"figures": shown.draw()})
            else:
                reply(interpreter.call(**request))
            if not select.select([channel], [], [], IDLE_SECONDS)[0]:  # requests come singly, so none is buffered
                memory.give_back()
    return None
