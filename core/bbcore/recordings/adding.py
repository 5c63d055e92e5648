"""Making a dataset of the user's own files. They stay where they are; a card records their checksums."""

import os
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from bbcore.errors import UsageError, require_known
from bbcore.files import file_digest, user_path, write_atomically
from bbcore.recordings.cards import (
    FETCHED_TIERS,
    Card,
    CardFile,
    CardRecording,
    load_cards,
    own_card_path,
    own_card_paths,
    shipped_cards,
)
from bbcore.recordings.events import read_events
from bbcore.recordings.folders import companions, may_hold_data, partner, visible_files
from bbcore.recordings.formats import header_of
from bbcore.recordings.holdings import recordings_at_hand
from bbcore.recordings.hypnograms import Hypnogram, asleep, read_stages
from bbcore.recordings.inspection import read_any
from bbcore.recordings.reading_options import ReadingOptions
from bbcore.recordings.recognition import recognise
from bbcore.recordings.stages import stage_named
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
        self._seconds: dict[Path, float] = {}
        self._used: set[Path] = set()
        self._by_content: dict[tuple[str, ...], CardRecording] = {}

    def read(self, on_progress: Callable[[int, int], object]) -> Added:
        paths, added = visible_files(self._place), self._added
        beside = sorted(self._place.parent.glob("*.*")) if self._place.is_file() else []
        for dataset, entry in recognise(paths, beside):
            self._keep(entry.model_copy(update={"person": f"{dataset}/{entry.person}"}))
            added.recognised[dataset] += 1
        # The later parts of a split FIF file sort before the first, and each can be read by itself.
        parts = {part for path in paths if path.suffix.lower() == ".fif" for part in companions(path)}
        for number, path in enumerate(sorted(paths, key=parts.__contains__)):
            on_progress(number, len(paths))
            if path not in self._used and (self._place.is_file() or may_hold_data(path)):
                self._read_file(path)
        for path, seconds in self._seconds.items():
            self._keep(self._with_events(self._with_scoring(self._entries[path], seconds)))
        added.recordings = list(self._entries.values())
        added.skipped = {path: why for path, why in added.skipped.items() if path not in self._used}
        added.other_files = [path for path in paths if path not in self._used and path not in added.skipped]
        return added

    def _keep(self, entry: CardRecording) -> None:
        self._entries[Path(entry.file)] = self._by_content[_content(entry)] = entry
        self._used.update(Path(file.file) for file in entry.files)

    def _read_file(self, path: Path) -> None:
        try:
            found = read_any(path, self._options)
        except UsageError as error:
            self._added.skipped[path] = str(error)
            return
        entry = self._entry(path, found)
        if same := self._by_content.get(_content(entry)):
            self._added.skipped[path] = f"{path}: it is a copy of {same.file}."
            return
        self._keep(entry)
        if isinstance(found, Traces):
            self._seconds[path] = found.duration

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
            scorings=[_card_file(path)] if isinstance(found, Traces) and self._scores_itself(path, found) else [],
        )

    def _scores_itself(self, path: Path, traces: Traces) -> bool:
        """Whether its annotations are a hypnogram. A few markers that happen to be named S1 or R are none."""
        with suppress(UsageError):
            if any(stage_named(note.label) for note in traces.annotations):
                stages = read_stages(path, seconds=self._options.epoch_seconds).stages
                return bool(asleep(stages).sum() * self._options.epoch_seconds > traces.duration / 10)
        return False

    def _with_scoring(self, signal: CardRecording, seconds: float) -> CardRecording:
        nights = [path for path, entry in self._entries.items() if entry.kind == "hypnogram"]
        path = Path(signal.file)
        night = None if signal.scorings else partner(path, nights)
        # Two signals of one name, in different folders, must not share a hypnogram.
        if night and (night.parent == path.parent or partner(night, self._seconds) == path):
            entry = self._entries[night]
            scoring = CardFile(**entry.model_dump(include=set(CardFile.model_fields)))
            reading = entry.reading and self._options.model_copy(update={"stage_map": entry.reading.stage_map})
            signal = signal.model_copy(update={"scorings": [scoring, *entry.scorings], "reading": reading})
        is_night = signal.scorings and seconds >= _SHORTEST_NIGHT_SECONDS
        if is_night and signal.condition in (_NO_CONDITION, "sleep"):
            return signal.model_copy(update={"condition": "whole_night"})
        return signal

    def _with_events(self, signal: CardRecording) -> CardRecording:
        """A BIDS table of events that is no hypnogram."""
        table = Path(re.sub(r"_(eeg|ieeg|nirs)\.\w+$", "_events.tsv", signal.file))
        if table == Path(signal.file) or table in self._entries or not table.is_file():
            return signal
        with suppress(UsageError):
            if read_events(table):
                return signal.model_copy(update={"events": [_card_file(table)]})
        return signal


def _content(entry: CardRecording) -> tuple[str, ...]:
    return tuple(file.sha256 for file in (entry, *entry.companions))


def _card_file(path: Path) -> CardFile:
    return CardFile(file=str(path), sha256=file_digest(path), bytes=path.stat().st_size)
