"""Settings as a run stores them: plain values, which any release can read whatever its own settings allow."""

from collections.abc import Mapping
from typing import TypeVar

from pydantic import JsonValue

from bbcore.base import userfiles
from bbcore.base.userfiles import Settings

StoredSettings = dict[str, JsonValue]
S = TypeVar("S", bound=Settings)


def stored(settings: Settings) -> StoredSettings:
    return settings.model_dump(mode="json")


def each_stored(by_name: Mapping[str, Settings]) -> dict[str, StoredSettings]:
    return {name: stored(settings) for name, settings in by_name.items()}


def as_today(kind: type[S], values: StoredSettings) -> S:
    """A key that the run lacks gets today's default, and one that today's settings lack is left out."""
    known = {key: value for key, value in values.items() if key in kind.model_fields}
    return userfiles.validate(kind, known, "This run's settings, perhaps from a newer bbtui")


def unknown_keys(kind: type[Settings], values: StoredSettings) -> list[str]:
    return [key for key in values if key not in kind.model_fields]
