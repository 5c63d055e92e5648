"""Which of this machine's files a session gets, and removing those that it leaves."""

from __future__ import annotations

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

SITE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "site")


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


def library_roots(settings: dict[str, Any]) -> list[str]:
    parts = (os.path.join(p, part) for p in (sys.prefix, sys.base_prefix) for part in ("lib", "bin", "pyvenv.cfg"))
    return [*sys.path, *settings["system"], *parts, sys.executable]


def remove_tree(path: str) -> None:
    """Remove a workspace, even one with unreadable or very deep folders."""
    try:
        shutil.rmtree(path)
    except (OSError, RecursionError):
        for command in (["chmod", "-R", "u+rwX", path], ["rm", "-rf", path]):
            subprocess.run(command, capture_output=True, check=False)
