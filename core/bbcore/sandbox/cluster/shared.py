"""What the runner and its workers agree on."""

import functools
import importlib.metadata

from bbcore import locations
from bbcore.files import digest, file_digest
from bbcore.sandbox.interpreters import ANALYSIS_PACKAGES

CHUNK_BYTES = 16 * 2**20
LEASE_SECONDS = 60


@functools.cache
def library_versions() -> dict[str, str]:
    return {name: importlib.metadata.version(name) for name in ANALYSIS_PACKAGES}


@functools.cache
def engine_digest() -> str:
    """Of the code that runs on a worker, since a difference there could change a score."""
    parts = ("sandbox", "toolbox", "recordings", "suite/kit")
    return digest([file_digest(path) for part in parts for path in sorted((locations.PACKAGE / part).rglob("*.py"))])
