"""The limits that `ulimit` puts on this process. One that is below a run's would fail a model's correct code."""

import contextlib
import resource

from bbcore.base.limits import Limits

_OPEN_FILES = 256


def raise_soft_limits() -> None:
    """As far as the hard ones allow, which a process may always do. Child processes inherit them."""
    for kind in (resource.RLIMIT_FSIZE, resource.RLIMIT_AS, resource.RLIMIT_DATA, resource.RLIMIT_CPU):
        with contextlib.suppress(ValueError, OSError):  # macOS refuses some
            resource.setrlimit(kind, (resource.getrlimit(kind)[1],) * 2)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES if hard < 0 else min(_OPEN_FILES, hard), hard))


def shortfall(limits: Limits) -> str | None:
    """The first hard limit of this machine that is below what an attempt may use."""
    needs = (
        (resource.RLIMIT_FSIZE, "-f", limits.file_size_mb, 2**20, "MB in a file", "file_size_mb"),
        (resource.RLIMIT_AS, "-v", limits.memory_mb, 2**20, "MB of memory", "memory_mb"),
        (resource.RLIMIT_DATA, "-d", limits.memory_mb, 2**20, "MB of memory", "memory_mb"),
        (resource.RLIMIT_CPU, "-t", limits.attempt_timeout, 1, "s of CPU time", "attempt_timeout"),
        (resource.RLIMIT_NOFILE, "-n", _OPEN_FILES, 1, "open files", ""),
    )
    for kind, flag, wanted, size, unit, key in needs:
        hard = resource.getrlimit(kind)[1]
        if hard != resource.RLIM_INFINITY and hard < wanted * size:
            lower = f", or start a run with a lower limits.{key}" if key else ""
            return f"`ulimit {flag}` allows {hard / size:g} {unit}, and an attempt may use {wanted:g}. Raise it{lower}"
    return None
