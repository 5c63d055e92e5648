"""Noticing a full disk."""

import errno
import shutil
from pathlib import Path

_MARGIN_BYTES = 100 * 2**20


def is_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def is_nearly_full(folder: Path) -> bool:
    """The margin leaves the attempts in flight room to write what they have."""
    usage = shutil.disk_usage(folder)
    return usage.free < min(_MARGIN_BYTES, usage.total // 50)
