"""What the sandbox's tests share."""

import contextlib
import subprocess
import uuid
from pathlib import Path

import pytest

from bbcore.sandbox.backends import BACKENDS, CONFINING, CONTAINERS
from images import THOROUGH

_QUICK = [name for name in BACKENDS if THOROUGH or name not in CONTAINERS]
in_containers_if_thorough = pytest.mark.parametrize("backend", _QUICK, indirect=True)
"""For code that is the same under every back end. Each container costs a second of CPU time."""
confining_only = pytest.mark.parametrize("backend", CONFINING, indirect=True)
# The tests' image has no analysis packages, and only root can reach their Podman.
WITHOUT_IMAGE = [name for name in BACKENDS if name not in CONTAINERS]
without_image = pytest.mark.parametrize("backend", WITHOUT_IMAGE, indirect=True)

DETACHED_CHILDREN = """
import os, subprocess
subprocess.Popen(['sleep', '{mark}'])
subprocess.Popen(['sleep', '{mark}'], start_new_session=True)
os.system("(trap '' HUP INT TERM; sleep {mark} &)")
"""


def containers_with(backend, folder):
    """Those, running or not, that have this folder mounted. Apptainer keeps no list."""
    if backend not in ("podman", "docker"):
        return []
    names = subprocess.check_output([backend, "ps", "-aq", "--filter", "name=bbtui-"], text=True).split()
    described = {name: subprocess.run([backend, "inspect", name], capture_output=True, text=True) for name in names}
    return [name for name, one in described.items() if str(folder) in one.stdout]


def new_mark():
    """A time to sleep, by which a test finds its own processes."""
    return f"600.{uuid.uuid4().int % 10**12}"


def processes_marked(mark):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            found += [int(path.parent.name)] * (path.read_bytes() == f"sleep\0{mark}\0".encode())
    return found
