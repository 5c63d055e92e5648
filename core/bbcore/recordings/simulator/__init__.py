"""Seeded recordings with the faults of real ones. One seed is one person, in any condition.

Each module's `CONDITIONS` maps a name to a function of the seed. A change to any output needs a new
`local_copy.SIMULATOR_VERSION`.
"""

import functools
import importlib
import pkgutil
from collections.abc import Callable

from bbcore.recordings.sources import Source


@functools.cache
def conditions() -> dict[str, Callable[[int], Source]]:
    modules = [importlib.import_module(found.name) for found in pkgutil.iter_modules(__path__, f"{__name__}.")]
    return {name: make for module in modules for name, make in getattr(module, "CONDITIONS", {}).items()}


def simulate(condition: str, seed: int) -> Source:
    return conditions()[condition](seed)
