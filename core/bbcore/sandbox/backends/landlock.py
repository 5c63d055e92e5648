"""Landlock for files and seccomp for the rest. Each fork applies both to itself, in `worker/confinement.py`."""

import ctypes
import importlib

from bbcore.sandbox.backends.base import Backend
from bbcore.sandbox.syscalls import compiled_filter, seccomp_obstacle


class Landlock(Backend):
    def obstacle(self) -> str | None:
        if why := seccomp_obstacle():
            return why
        try:
            import landlock

            ctypes.set_errno(0)  # the package takes any errno left over for a failure
            landlock.landlock_abi_version()
        except (ImportError, OSError, ValueError):
            return "this kernel has no Landlock, which needs Linux 5.13 or later with it switched on"
        return None

    def worker_settings(self) -> dict[str, object]:
        return {"landlock": importlib.import_module("landlock").__file__}

    def syscall_filter(self) -> bytes:
        return compiled_filter()
