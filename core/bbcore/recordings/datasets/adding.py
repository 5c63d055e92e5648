"""Making a dataset of the user's own files. They stay where they are; a card records their checksums."""

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import yaml

from bbcore.base.errors import UsageError, require_known
from bbcore.base.files import file_digest, user_path, write_atomically
from bbcore.recordings.datasets.cards import (
    FETCHED_TIERS,
    Card,
    CardFile,
    CardRecording,
    load_cards,
    own_card_path,
    own_card_paths,
    shipped_cards,
)
from bbcore.recordings.datasets.folders import companions, may_hold_data, partner, visible_files
from bbcore.recordings.datasets.inspection import (
    Scoring,
    describe_signal,
    event_table,
    own_scoring,
    placed_scoring,
    scoring_beside,
)
from bbcore.recordings.datasets.local_copy import LocalCopy, recordings_at_hand
from bbcore.recordings.datasets.opening import open_source
from bbcore.recordings.datasets.recognition import lookalikes, recognise
from bbcore.recordings.nights import Hypnogram
from bbcore.recordings.readers.any_file import looks_like_stages, naming, read_any
from bbcore.recordings.readers.formats import header_of
from bbcore.recordings.readers.hypnograms import read_stages
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.recordings.readers.sidecars import is_event_table, sidecar
from bbcore.recordings.sources import Unfit
from bbcore.recordings.traces import Traces

_CONDITIONS = {"eyesopen": "eyes_open", "eyesclosed": "eyes_closed"}
_NO_CONDITION = "unknown"
_SHORTEST_NIGHT_SECONDS = 3 * 3600


@dataclass
class Added:
    recordings: list[CardRecording] = field(default_factory=list)
    recognised: Counter[str] = field(default_factory=Counter)
    """How many recordings are those of each of our cards."""
    skipped: dict[Path, str] = field(default_factory=dict)
    """Why, for each file that looked like data."""
    notes: dict[Path, list[str]] = field(default_factory=dict)
    """What `inspect` says of each file that was read."""
    other_files: list[Path] = field(default_factory=list)
    """Those in no format that is known."""


def add_dataset(
    place: Path,
    name: str,
    options: ReadingOptions,
    condition: str | None = None,
    on_progress: Callable[[int, int], object] = lambda *_: None,
) -> Added:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        raise UsageError(f"--name {name!r}: use letters, digits, dashes and underscores.")
    if name in FETCHED_TIERS or name in [path.stem for path in own_card_paths()] or _is_at_hand(name):
        raise UsageError(f"There is a dataset named {name!r} already. Choose another --name.")
    place = Path(os.path.abspath(user_path(place)))
    if not place.exists():
        raise UsageError(f"{place}: no such file or folder.")
    place = header_of(place)
    added = _Reader(place, options, condition).read(on_progress)
    if not added.recordings:
        reasons = list(added.skipped.values())
        nothing = UsageError(reasons[0] if place.is_file() else f"{place} holds no recording that can be read.")
        nothing.problems = [] if place.is_file() else reasons
        raise nothing
    _save(name, place, options, added)
    return added


def _is_at_hand(name: str) -> bool:
    """A user's copy of a dataset that they have not fetched may take its name."""
    card = load_cards().get(name)
    return card is not None and (card.tier == "always" or bool(recordings_at_hand(name, card)))


def _save(name: str, place: Path, options: ReadingOptions, added: Added) -> None:
    known = [shipped_cards()[dataset] for dataset in added.recognised]
    own = len(added.recordings) > added.recognised.total()
    card = Card(
        title=name,
        credit="\n".join(dict.fromkeys([*["Your own data"] * own, *(card.credit for card in known)])),
        licence=", ".join(dict.fromkeys([*["yours"] * own, *(card.licence for card in known)])),
        source=str(place),
        tier="own",
        reading=options,
        recordings=added.recordings,
    )
    text = yaml.safe_dump({"format": card.format} | card.model_dump(exclude_defaults=True), sort_keys=False)
    write_atomically(own_card_path(name), text, durable=True)


def remove_dataset(name: str) -> None:
    """Forget an added dataset. Its files are not touched."""
    own = [path.stem for path in own_card_paths()]
    require_known("added dataset", [name], own, "" if own else "None has been added.")
    own_card_path(name).unlink()


class _Reader:
    def __init__(self, place: Path, options: ReadingOptions, condition: str | None) -> None:
        self._place, self._options, self._condition = place, options, condition
        self._added = Added()
        self._entries: dict[Path, CardRecording] = {}
        self._outlines: dict[Path, Traces] = {}
        self._used: set[Path] = set()
        self._by_content: dict[tuple[str, ...], CardRecording] = {}

    def read(self, on_progress: Callable[[int, int], object]) -> Added:
        paths, added = visible_files(self._place), self._added
        beside = sorted(self._place.parent.glob("*.*")) if self._place.is_file() else []
        for dataset, entry in recognise(paths, beside):
            self._keep(entry.model_copy(update={"person": f"{dataset}/{entry.person}"}))
            added.recognised[dataset] += 1
        if not self._condition and self._options == ReadingOptions():  # what the user says counts for more
            for dataset, entry in lookalikes([path for path in paths if path not in self._used], beside):
                self._keep_lookalike(dataset, entry)
        # The later parts of a split FIF file sort before the first, and each can be read by itself.
        parts = {part for path in paths if path.suffix.lower() == ".fif" for part in companions(path)}
        for number, path in enumerate(sorted(paths, key=parts.__contains__)):
            on_progress(number, len(paths))
            if path not in self._used and (self._place.is_file() or may_hold_data(path)):
                self._read_file(path)
        for path in list(self._outlines):
            self._keep(self._with_events(self._with_scoring(path)))
        added.recordings = list(self._entries.values())
        # A BIDS table of events describes a recording, and is one itself only where it holds stages.
        tables = {
            path for path in paths if is_event_table(path) and path != self._place and not looks_like_stages(path)
        }
        explained = self._used | tables
        added.skipped = {path: why for path, why in added.skipped.items() if path not in explained}
        added.other_files = [path for path in paths if path not in explained and path not in added.skipped]
        return added

    def _keep(self, entry: CardRecording) -> None:
        self._entries[Path(entry.file)] = self._by_content[_content(entry)] = entry
        self._used.update(Path(file.file) for file in entry.files)

    def _keep_lookalike(self, dataset: str, entry: CardRecording) -> None:
        """One that cannot be read as the card says is left to be read, or refused, as any other file."""
        path = Path(entry.file)
        try:
            with naming(path):
                open_source(LocalCopy(dataset, shipped_cards()[dataset]).recording(entry))
        except (UsageError, Unfit):
            return
        if _content(entry) not in self._by_content:
            self._keep(entry.model_copy(update={"person": f"{dataset}/{entry.person}"}))
            self._added.notes[path] = [
                f"Read as {dataset}'s {entry.condition}, whose name and header it has. Its checksum is not one that "
                "we know, so it counts as your own."
            ]

    def _read_file(self, path: Path) -> None:
        try:
            found = read_any(path, self._options, sidecar(path, "channels"))
            with naming(path):
                entry = self._entry(path, found)
                if same := self._by_content.get(_content(entry)):
                    raise UsageError(f"it is a copy of {same.file}.")
                notes = (
                    found.notes
                    if isinstance(found, Hypnogram)
                    else describe_signal(path, found, self._options)["notes"]
                )
        except UsageError as error:
            self._added.skipped[path] = str(error)
            return
        self._keep(entry)
        self._added.notes[path] = list(notes)
        if isinstance(found, Traces):
            # Only its clock is needed from here on, and the samples of a whole study would not fit in memory.
            outline = [replace(channel, read=lambda: np.empty(0)) for channel in found.channels]
            self._outlines[path] = replace(found, channels=outline, annotations=[])

    def _entry(self, path: Path, found: Traces | Hypnogram) -> CardRecording:
        subject, task = (re.search(rf"(?:^|_){key}-([A-Za-z0-9]+)", path.name) for key in ("sub", "task"))
        # A condition can become a reference, so it is taken from the user or from BIDS, and never guessed from a name.
        stated = self._condition or (task and _CONDITIONS.get(task[1].lower(), task[1].lower()))
        return CardRecording(
            **_card_file(path).model_dump(),
            person=subject[0].lstrip("_") if subject else path.relative_to(self._place.parent).as_posix(),
            condition=stated or _NO_CONDITION,
            kind="hypnogram" if isinstance(found, Hypnogram) else "signal",
            companions=[_card_file(other) for other in companions(path)],
            scorings=[_card_file(path)]
            if isinstance(found, Traces) and own_scoring(path, found, self._options)
            else [],
        )

    def _with_scoring(self, path: Path) -> CardRecording:
        signal, outline = self._entries[path], self._outlines[path]
        night = (
            None
            if signal.scorings
            else partner(path, [at for at, one in self._entries.items() if one.kind == "hypnogram"])
        )
        scoring = Scoring()
        if self._place.is_file() and not signal.scorings:
            scoring = scoring_beside(path, outline, self._options)
            if scoring.path:
                self._read_file(scoring.path)
                self._added.notes.pop(scoring.path, None)  # they are among the signal's
                signal = signal.model_copy(update={"scorings": [_card_file(scoring.path)]})
        # Two signals of one name, in different folders, must not share a hypnogram.
        elif night and (night.parent == path.parent or partner(night, self._outlines) == path):
            entry = self._entries[night]
            reading = entry.reading and self._options.model_copy(update={"stage_map": entry.reading.stage_map})
            options = reading or self._options
            stages = read_stages(night, options.stage_map, entry.column or options.column, options.epoch_seconds)
            if (scoring := placed_scoring(night, replace(stages, notes=()), outline)).path:
                file = CardFile(**entry.model_dump(include=set(CardFile.model_fields)))
                signal = signal.model_copy(update={"scorings": [file, *entry.scorings], "reading": reading})
        self._added.notes[path] += scoring.notes
        is_night = signal.scorings and outline.duration >= _SHORTEST_NIGHT_SECONDS
        if is_night and signal.condition in (_NO_CONDITION, "sleep"):
            return signal.model_copy(update={"condition": "whole_night"})
        return signal

    def _with_events(self, signal: CardRecording) -> CardRecording:
        """A BIDS table of events that is no hypnogram."""
        table, _ = event_table(Path(signal.file))
        if not table or table in self._entries or str(table) in [file.file for file in signal.scorings]:
            return signal
        return signal.model_copy(update={"events": [_card_file(table)]})


def _content(entry: CardRecording) -> tuple[str, ...]:
    return tuple(file.sha256 for file in (entry, *entry.companions))


def _card_file(path: Path) -> CardFile:
    return CardFile(file=str(path), sha256=file_digest(path), bytes=path.stat().st_size)
