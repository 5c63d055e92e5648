"""What a bundle holds: a zip file with `bundle.json`, and a run's files below `run/`."""

import re
from pathlib import Path

from bbcore.base.records import Record

BUNDLE_FORMAT = 1
LISTING = "bundle.json"
RUN = "run/"
_AT_THE_TOP = re.compile(
    r"(run|state|allowance|triage|journal-repaired)\.json|(journal|events|scans|instances(-\d+)?)\.jsonl"
)
_OF_A_TRY = re.compile(r"attempts/\w+/try-\d+/.+", re.DOTALL)


class Artifact(Record):
    """One that may hold signal which may not be passed on."""

    path: str
    dataset: str
    is_input: bool = False
    """It is a copy of an input recording."""
    included: bool = False


class Listing(Record):
    """`bundle.json`."""

    format: int = BUNDLE_FORMAT
    run: str
    files: dict[str, str]
    """The SHA-256 of each, by its path in the run's folder."""
    restricted: list[Artifact] = []
    licences: dict[str, str] = {}
    """Of each open dataset that the run used, with whom to credit."""


def stays_inside(path: str) -> bool:
    return "\0" not in path and all(part not in ("", ".", "..") for part in path.split("/"))


def belongs(path: str) -> bool:
    """Locks, logs and commands belong to the machine that ran it."""
    return stays_inside(path) and bool(_AT_THE_TOP.fullmatch(path) or _OF_A_TRY.fullmatch(path))


def looks_like_bundle(path: Path) -> bool:
    """Also one that is damaged."""
    try:
        if not path.is_file():  # a pipe can be read only once
            return False
        with path.open("rb") as file:
            return path.suffix.lower() == ".zip" or file.read(2) == b"PK"
    except OSError:
        return False
