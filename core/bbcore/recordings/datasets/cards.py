"""Dataset cards: where a dataset comes from, whom to credit, and how to read each of its files."""

import functools
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from bbcore.base import locations, userfiles
from bbcore.base.userfiles import Settings
from bbcore.recordings.readers.options import ReadingOptions

Kind = Literal["signal", "hypnogram", "events"]
Layout = Literal["bidmc", "dynamo", "eye-state", "mitdb-text", "slpdb-text", "uw-oximetry"]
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
    further: bool = False
    """It is in no tier: it is fetched by its dataset's name, or for `--people`."""
    layout: Layout | None = None
    """For files that no general reader takes; see `layouts`."""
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


class Series(Settings):
    """Recordings that are named alike. Each name is a regular expression for the end of a path.

    The group `person` says whose a file is, and files whose named groups are equal make one recording.
    """

    file: str
    condition: str
    kind: Kind = "signal"
    layout: Layout | None = None
    reading: ReadingOptions | None = None
    companions: list[str] = []
    scorings: list[str] = []
    events: list[str] = []

    def recordings(self, checksums: Mapping[str, str]) -> Iterator[CardRecording]:
        """Those that are whole among these files, which come with their SHA-256 or an empty one."""

        def named(pattern: str) -> Iterator[tuple[dict[str, str], str]]:
            search = re.compile(f"(?<![^/]){pattern}$").search
            return ((match.groupdict(), name) for name in checksums if (match := search(name)))

        def key(groups: dict[str, str], name: str) -> tuple[str, ...]:
            return name.rpartition("/")[0], *groups.values()

        roles = {"companions": self.companions, "scorings": self.scorings, "events": self.events}
        found = {one: {key(*file): file[1] for file in named(one)} for role in roles.values() for one in role}
        shared = {name: getattr(self, name) for name in ("condition", "kind", "layout", "reading")}
        for groups, name in named(self.file):
            others = {one: files.get(key(groups, name)) for one, files in found.items()}
            files = {one: CardFile(file=other, sha256=checksums[other]) for one, other in others.items() if other}
            if len(files) == len(others):
                parts = {role: [files[one] for one in patterns] for role, patterns in roles.items()}
                yield CardRecording(
                    file=name, sha256=checksums[name], person=groups["person"], further=True, **(shared | parts)
                )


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
    """The publisher's list of SHA-256 sums, which is fetched first. Where it is to be had, it overrules the card's."""
    about_megabytes: PositiveFloat | None = None
    """Where the files' sizes are not known."""
    simulation: Simulation | None = None
    reading: ReadingOptions = ReadingOptions()
    recordings: list[CardRecording] = []
    """Those of its tier. A card that we ship gains the further ones of its `series` when it is loaded."""
    series: list[Series] = []
    index: str | None = None
    """A file beside the card that names the publisher's files, each after its SHA-256 where that is known."""
    header: str | None = None
    """A regular expression for the first bytes of each file of a series. With the name, it tells a file of this set."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        origins = (self.base_url, self.by_hand, self.package, self.simulation)
        if sum(origin is not None for origin in origins) != (self.tier != "own"):
            raise ValueError("give exactly one of base_url, by_hand, package and simulation")
        if not self.checksums and not all(file.sha256 for file in self.files()):
            raise ValueError("give each file's sha256, or checksums")
        return self

    def files(self) -> Iterator[CardFile]:
        """Each file once."""
        yield from {file.file: file for entry in self.recordings for file in entry.files}.values()

    @property
    def people(self) -> list[str]:
        """Those of the starter tier come first, and then those of the card's own."""
        return list(dict.fromkeys(one.person for one in sorted(self.recordings, key=lambda one: not one.starter)))

    @property
    def bytes(self) -> int:
        return round(self.about_megabytes * 1e6) if self.about_megabytes else sum(file.bytes for file in self.files())


def load_cards() -> dict[str, Card]:
    """Ours, and those that the user has added. Should a later release ship one of their names, theirs wins."""
    return shipped_cards() | {path.stem: userfiles.load(Card, path, userfiles.CARD_VALUES) for path in own_card_paths()}


@functools.cache
def shipped_cards() -> dict[str, Card]:
    paths = sorted(locations.shipped("datasets").glob("*.yaml"))
    return {path.stem: _with_everyone(userfiles.load_ours(Card, path), path.parent) for path in paths}


def _with_everyone(card: Card, folder: Path) -> Card:
    if not card.index:
        return card
    rows = (line.rpartition(" ") for line in (folder / card.index).read_text("utf-8").splitlines())
    checksums, listed = {name: sha256 for sha256, _, name in rows}, {entry.file for entry in card.recordings}
    further = [entry for series in card.series for entry in series.recordings(checksums) if entry.file not in listed]
    return card.model_copy(update={"recordings": [*card.recordings, *sorted(further, key=lambda entry: entry.file)]})


def own_card_paths() -> list[Path]:
    return sorted((locations.data() / "datasets").glob("[!.]*.yaml"))


def own_card_path(name: str) -> Path:
    return locations.data() / "datasets" / f"{name}.yaml"
