"""What must stay at home when a run is sent to someone."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from bbcore.store.folder import RunFolder

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$")
_SHORTEST_KEY = 12
"""A shorter value, such as a local server's `EMPTY`, is an ordinary word too."""


def closed_datasets(folder: RunFolder, datasets: Iterable[str]) -> set[str]:
    """Those that may not be passed on."""
    from bbcore.runner import own_data  # opening a run need not wait for the datasets' cards

    is_official = folder.manifest.official_root or folder.manifest.imported_from
    return set(datasets) if is_official else set(own_data.private_among(set(datasets)))


def keys_to_mask(folder: RunFolder) -> list[str]:
    """The longest first. A run stores none, but a provider's error or unconfined code may have printed one."""
    from bbcore.runner.plan import configuration  # opening a run need not wait for the planner

    root = folder.manifest.official_root
    config, _ = configuration(Path(root) if root else None)
    named = {one.api_key_env for one in (*config.models.values(), *folder.manifest.models.values())}
    values = {value for name, value in os.environ.items() if name in named or _SECRET_NAME.search(name)}
    # Digits alone could be part of a number in the journal.
    return sorted((value for value in values if len(value) >= _SHORTEST_KEY and not value.isdecimal()), key=len)[::-1]


def masked(value: Any, keys: Sequence[str]) -> Any:
    """A text, or a value of JSON, with stars for each key."""
    if isinstance(value, dict):
        return {name: masked(item, keys) for name, item in value.items()}
    if isinstance(value, list):
        return [masked(item, keys) for item in value]
    for key in keys if isinstance(value, str) else ():
        value = value.replace(key, "*" * len(key))
    return value


def without_keys(folder: RunFolder, value: Any) -> Any:
    return masked(value, keys_to_mask(folder))
