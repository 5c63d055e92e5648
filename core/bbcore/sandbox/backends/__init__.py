"""The ways to confine a sandbox, by name. A new one is a module here and an entry in `BACKENDS`."""

import functools

from bbcore.base.errors import UsageError
from bbcore.sandbox.backends.base import Backend
from bbcore.sandbox.backends.bubblewrap import Bubblewrap
from bbcore.sandbox.backends.landlock import Landlock
from bbcore.sandbox.backends.none import Unconfined

BACKENDS: dict[str, Backend] = {"landlock": Landlock(), "bubblewrap": Bubblewrap(), "none": Unconfined()}
"""In the order in which `auto` tries them. Runs store these names, so none may change."""
CONFINING = tuple(name for name, backend in BACKENDS.items() if backend.confines)


def backend_named(name: str) -> Backend:
    if name not in BACKENDS:
        raise UsageError(f"No sandbox can start: {obstacle(name)}.")
    return BACKENDS[name]


@functools.cache
def obstacle(name: str) -> str | None:
    """Why this back end cannot be used here, or None if it can. A later version may have stored the name."""
    if name not in BACKENDS:
        return f"this version of bbtui has no sandbox named {name!r}, only {', '.join(BACKENDS)}"
    return BACKENDS[name].obstacle()


def best_backend() -> str:
    return next((name for name in CONFINING if not obstacle(name)), "none")


def why_unconfined() -> str:
    return ", and ".join(dict.fromkeys(filter(None, map(obstacle, CONFINING))))
