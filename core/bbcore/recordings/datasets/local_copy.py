"""Which of a card's recordings are on this machine, and where."""

import importlib.util
import re
from pathlib import Path

from bbcore.base import locations
from bbcore.base.files import derive_seed, digest, file_digest
from bbcore.base.records import Record
from bbcore.recordings.datasets.cards import Card, CardFile, CardRecording, Kind, Layout, Simulation
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.recordings.readers.sidecars import sidecar

SIMULATOR_VERSION = 1
"""Part of every simulated instance's id. Raise it whenever the simulator's output changes."""


class Recording(Record):
    dataset: str
    person: str
    condition: str
    kind: Kind
    content: str
    """What identifies it: its files' SHA-256 and how they are read, or the simulator's version, condition and seed."""
    tier: str
    path: str | None = None
    reading: ReadingOptions = ReadingOptions()
    layout: Layout | None = None
    scorings: list[tuple[str, str | None]] = []
    """Each further hypnogram's path and column."""
    events: list[str] = []
    channel_table: str | None = None
    """A BIDS `_channels.tsv`. People mark bad channels there as they go, so it is taken as it is now."""
    files: dict[str, str] = {}
    """The SHA-256 of each file that is read for it, by path."""
    seed: int | None = None
    general: bool = False

    @property
    def simulated(self) -> bool:
        return self.path is None

    @property
    def state(self) -> str:
        """All that its reading depends on."""
        return digest(self.content, self.files[self.channel_table]) if self.channel_table else self.content


class LocalCopy:
    def __init__(self, name: str, card: Card) -> None:
        self.name, self.card = name, card
        package = importlib.util.find_spec(card.package) if card.package else None
        in_package = package and package.origin and Path(package.origin).parent / card.folder
        self.folder = in_package or locations.data() / "datasets" / name
        listing = self.folder / card.checksums if card.checksums else None
        self.published = parse_checksums(listing.read_text("utf-8")) if listing and listing.is_file() else {}

    def path(self, file: CardFile) -> Path:
        return self.folder / file.file  # a user's own file has an absolute path

    def sha256(self, file: CardFile) -> str:
        """Empty until the publisher's list is here, for a card that relies on one."""
        return self.published.get(file.file, file.sha256)

    def recordings(self, seed: int = 0) -> list[Recording]:
        """Those that need no fetching. The seed chooses the simulated people."""
        if self.card.simulation:
            return self._simulated(self.card.simulation, seed)
        if self.card.tier != "own" and not self.folder.is_dir():
            return []
        return [
            self.recording(entry)
            for entry in self.card.recordings
            if all(self.sha256(file) and self.path(file).is_file() for file in entry.files)
        ]

    def recording(self, entry: CardRecording) -> Recording:
        reading = entry.reading or self.card.reading
        parts = [(self.sha256(file), file.column) for file in entry.files]
        files = {str(self.path(file)): self.sha256(file) for file in entry.files}
        table = sidecar(self.path(entry), "channels") if self.card.tier == "own" and entry.kind == "signal" else None
        return Recording(
            dataset=self.name,
            person=entry.person,
            condition=entry.condition,
            kind=entry.kind,
            content=digest(parts, reading.model_dump(exclude_defaults=True)),
            tier=self.card.tier,
            path=str(self.path(entry)),
            reading=reading.model_copy(update={"column": entry.column}) if entry.column else reading,
            layout=entry.layout,
            scorings=[(str(self.path(file)), file.column) for file in entry.scorings],
            events=[str(self.path(file)) for file in entry.events],
            channel_table=str(table) if table else None,
            files=files | ({str(table): file_digest(table)} if table else {}),
        )

    def _simulated(self, simulation: Simulation, seed: int) -> list[Recording]:
        people = {f"{number:02}": derive_seed("person", seed, number) for number in range(simulation.people)}
        return [
            Recording(
                dataset=self.name,
                person=person,
                condition=condition,
                kind=kind,
                content=f"simulator-{SIMULATOR_VERSION}/{condition}/{own_seed}",
                tier=self.card.tier,
                seed=own_seed,
                general=condition in simulation.general,
            )
            for person, own_seed in people.items()
            for condition, kind in simulation.conditions.items()
        ]


def recordings_at_hand(name: str, card: Card, seed: int = 0) -> list[Recording]:
    return LocalCopy(name, card).recordings(seed)


def parse_checksums(text: str) -> dict[str, str]:
    """The lines of `sha256sum`, by file."""
    rows = re.findall(r"^([0-9a-f]{64})[ \t]+(.+)$", text, re.MULTILINE)
    return {name.strip().lstrip("*").removeprefix("./"): sha256 for sha256, name in rows}
