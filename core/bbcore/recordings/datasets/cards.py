"""Dataset cards: where a dataset comes from, whom to credit, and how to read each of its files."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from bbcore.base import locations, userfiles
from bbcore.base.userfiles import Settings
from bbcore.recordings.readers.options import ReadingOptions

Kind = Literal["signal", "hypnogram", "events"]
FETCHED_TIERS = ("starter", "open", "nights")


class CardFile(Settings):
    file: str
    sha256: str = Field(default="", pattern="^([0-9a-f]{64})?$")
    """Empty where the card's `checksums` file has it."""
    bytes: int = 0
    url: str | None = None
    """Its address, where that is not below the card's `base_url`."""
    column: str | None = None
    """Which column of a table holds this scoring."""


class CardRecording(CardFile):
    person: str
    condition: str
    kind: Kind = "signal"
    starter: bool = False
    reading: ReadingOptions | None = None
    """In place of the card's."""
    companions: list[CardFile] = []
    """Files that its reader opens too, such as EEGLAB's .fdt."""
    scorings: list[CardFile] = []
    """A signal's hypnograms, or other scorers' hypnograms of the same night."""
    events: list[CardFile] = []

    @property
    def files(self) -> list[CardFile]:
        return [self, *self.companions, *self.scorings, *self.events]


class Simulation(Settings):
    people: PositiveInt
    conditions: dict[str, Kind]
    general: list[str] = []
    """The conditions to try first for a task that names none. They are short, so they are quick to make."""


class Card(Settings):
    format: Literal[1] = 1
    title: str
    credit: str
    licence: str
    source: str
    tier: Literal["always", "starter", "open", "nights", "own"]
    notes: str = ""
    tested_on: str = ""
    base_url: str | None = None
    """The address of the dataset's folder."""
    by_hand: str | None = None
    """How to get files that have no address of their own."""
    folder: str = ""
    """The dataset's folder in a mirror, or in its package."""
    package: str | None = None
    """The installed Python package that carries the files."""
    checksums: str | None = None
    """The publisher's list of SHA-256 sums, which is fetched first."""
    about_megabytes: PositiveFloat | None = None
    """Where the files' sizes are not known."""
    simulation: Simulation | None = None
    reading: ReadingOptions = ReadingOptions()
    recordings: list[CardRecording] = []

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        origins = (self.base_url, self.by_hand, self.package, self.simulation)
        if sum(origin is not None for origin in origins) != (self.tier != "own"):
            raise ValueError("give exactly one of base_url, by_hand, package and simulation")
        if not self.checksums and not all(file.sha256 for file in self.files()):
            raise ValueError("give each file's sha256, or checksums")
        return self

    def files(self, *, starter_only: bool = False) -> Iterator[CardFile]:
        """Each file once."""
        entries = (entry for entry in self.recordings if entry.starter or not starter_only)
        yield from {file.file: file for entry in entries for file in entry.files}.values()

    @property
    def bytes(self) -> int:
        return round(self.about_megabytes * 1e6) if self.about_megabytes else sum(file.bytes for file in self.files())


def load_cards() -> dict[str, Card]:
    """Ours, and those that the user has added. Should a later release ship one of their names, theirs wins."""
    return shipped_cards() | {path.stem: userfiles.load(Card, path, userfiles.CARD_VALUES) for path in own_card_paths()}


@functools.cache
def shipped_cards() -> dict[str, Card]:
    paths = sorted(locations.shipped("datasets").glob("*.yaml"))
    return {path.stem: userfiles.load_ours(Card, path) for path in paths}


def own_card_paths() -> list[Path]:
    return sorted((locations.data() / "datasets").glob("[!.]*.yaml"))


def own_card_path(name: str) -> Path:
    return locations.data() / "datasets" / f"{name}.yaml"
