"""Copying what a model wrote out of its workspace, without trusting any of it."""

import os
import shutil
import stat
from collections import deque
from pathlib import Path

from bbcore.base.files import valid_text

FOLDER = "file_check"
MAX_ENTRIES = 1000
MAX_TOTAL_BYTES = 2**30


def copy_artifacts(workspace: Path, target: Path) -> dict[str, str]:
    """Copy the regular files of `file_check/` to `target/file_check/`, once the workspace's process has ended.

    Gives the reason for each entry that was left behind, by its path in the workspace.
    """
    left: dict[str, str] = {}
    room, seen = MAX_TOTAL_BYTES, 0
    waiting = deque([Path(FOLDER)] if os.path.lexists(workspace / FOLDER) else [])
    while waiting:
        entry = waiting.popleft()
        name = valid_text(entry.as_posix())
        if (seen := seen + 1) > MAX_ENTRIES:
            left[FOLDER] = f"it holds more than {MAX_ENTRIES} entries"
            break
        try:
            status = (workspace / entry).lstat()
            if stat.S_ISDIR(status.st_mode):
                waiting.extend(entry / child for child in sorted(os.listdir(workspace / entry)))
            elif not stat.S_ISREG(status.st_mode):
                left[name] = "it is not a regular file"
            elif status.st_size > room:
                left[name] = f"an attempt's artifacts may take {MAX_TOTAL_BYTES // 2**20} MB in all"
            elif len(name) > 1000:
                left[name[:1000]] = "its path is too long"
            else:
                room -= status.st_size
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(workspace / entry, target / name)
        except PermissionError:
            left[name] = "it cannot be read"
    return left
