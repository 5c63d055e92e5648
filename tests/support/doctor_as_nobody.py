"""Tries the sandbox's guarantees as the user `nobody`. A test runs this as root.

Python or the checkout may lie in a folder that only root can enter. In a mount namespace of this process's own, each
such folder is replaced by an open one that holds just the parts needed. Nothing changes for any other process.
"""

import ctypes
import os
import sys
import tempfile
from pathlib import Path

from bbcore.base import locations
from bbcore.sandbox.doctor import try_guarantees

NOBODY = 65534
CLONE_NEWNS, MS_BIND, MS_REC, MS_PRIVATE = 0x20000, 0x1000, 0x4000, 0x40000
libc = ctypes.CDLL(None, use_errno=True)


def require(result):
    if result:
        print(
            f"Python lies in a folder of root's, and there are no mount namespaces: {os.strerror(ctypes.get_errno())}"
        )
        sys.exit(77)


def closed_folders(path):
    return [parent for parent in reversed([path, *path.parents]) if not parent.stat().st_mode & 0o001]


needed = {Path(sys.base_prefix).resolve(), Path(sys.prefix).resolve(), locations.shipped("tasks").parent}
behind = {path: closed[0] for path in sorted(needed) if (closed := closed_folders(path))}
if behind:
    require(libc.unshare(CLONE_NEWNS))
    require(libc.mount(None, b"/", None, MS_REC | MS_PRIVATE, None))
    handles = {path: os.open(path, os.O_PATH) for path in behind}
    for folder in set(behind.values()):
        require(libc.mount(b"tmpfs", bytes(folder), b"tmpfs", 0, b"mode=755"))
    for path, handle in handles.items():
        path.mkdir(parents=True, exist_ok=True)
        require(libc.mount(f"/proc/self/fd/{handle}".encode(), bytes(path), None, MS_BIND, None))

os.setgroups([])
os.setgid(NOBODY)
os.setuid(NOBODY)
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ.update(BBTUI_HOME=folder, BBTUI_DATA=folder)
    print(os.getuid())
    for claim, holds, detail in try_guarantees(sys.argv[1]):
        print(holds, claim, detail)
