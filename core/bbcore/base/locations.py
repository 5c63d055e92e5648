"""Where things live on disk."""

import os
from pathlib import Path

import platformdirs

from bbcore.base.files import user_path

PACKAGE = Path(__file__).resolve().parents[1]


def home() -> Path:
    """The folder with `bbtui.yaml`, `.env` and `runs/`."""
    return user_path(os.environ.get("BBTUI_HOME") or ".").resolve()


def runs() -> Path:
    return home() / "runs"


def data() -> Path:
    """The folder with datasets and built instances."""
    return user_path(os.environ.get("BBTUI_DATA") or platformdirs.user_cache_dir("bbtui")).resolve()


def shipped(name: str) -> Path:
    """Our `tasks` or `datasets` folder: the live one in a checkout, else the packaged copy."""
    checkout = PACKAGE.parent.parent
    if PACKAGE.parent.name == "core" and (checkout / "pyproject.toml").is_file():
        return checkout / name
    return PACKAGE / "_packaged" / name
