"""The results of this process, by handle."""

from bbcore.base.errors import UsageError
from bbcore.toolbox.kinds import KIND_NAMES, Result

RESULTS: dict[str, Result] = {}
ORIGINS: dict[str, str] = {}
"""The call that made each result."""


def keep(result: Result, origin: str) -> str:
    handle = f"r{len(RESULTS) + 1}"
    RESULTS[handle], ORIGINS[handle] = result, origin
    return handle


def kind_of(result: Result) -> str:
    return KIND_NAMES.get(type(result.item), "values")


def find(handle: str) -> Result:
    if handle not in RESULTS:
        known = ", ".join(f"{name} ({kind_of(result)})" for name, result in list(RESULTS.items())[-40:])
        fix = f"The handles are: {known}." if known else "There are none yet: load a file first."
        raise UsageError(f"Unknown handle {handle!r}. {fix}")
    return RESULTS[handle]
