"""Knowing files of our cards by their checksums, or by name and header, so that a user's copy needs no flags."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from bbcore.base.files import file_digest
from bbcore.recordings.datasets.cards import Card, CardFile, CardRecording, shipped_cards

_HEADER_BYTES = 2048


def recognise(paths: Sequence[Path], beside: Sequence[Path] = ()) -> Iterator[tuple[str, CardRecording]]:
    """Each card's name with an entry that points at the user's files. `beside` may hold an entry's other files."""
    cards = shipped_cards()
    sizes = {file.bytes for card in cards.values() for file in card.files()}
    sizeless = {Path(file.file).name for card in cards.values() for file in card.files() if not file.bytes}
    here: dict[str, Path] = {}
    for path in (*paths, *beside):
        with suppress(OSError):
            if path.stat().st_size in sizes or path.name in sizeless:
                here.setdefault(file_digest(path), path)
    wanted = set(paths)
    for name, card in cards.items():
        for entry in card.recordings:
            needed = entry.files if entry.layout else entry.companions
            if here.get(entry.sha256) in wanted and all(file.sha256 in here for file in needed):
                yield name, _moved(entry, card, here)


def lookalikes(paths: Sequence[Path], beside: Sequence[Path] = ()) -> Iterator[tuple[str, CardRecording]]:
    """The same for files whose checksums we lack: each has both the name and the header of a card's series."""
    wanted, names = set(paths), {path.as_posix(): "" for path in (*paths, *beside)}
    for name, card in shipped_cards().items():
        for entry in (entry for series in card.series if card.header for entry in series.recordings(names)):
            try:
                if Path(entry.file) not in wanted or not _begins_as(Path(entry.file), card.header or ""):
                    continue
                here = {file.file: file_digest(Path(file.file)) for file in entry.files}
            except OSError:
                continue
            for series in card.series:
                for known in series.recordings(here):
                    yield name, _moved(known, card, {sha256: Path(file) for file, sha256 in here.items()})


def _begins_as(path: Path, header: str) -> bool:
    with path.open("rb") as file:
        return bool(re.match(header, file.read(_HEADER_BYTES).decode("latin-1"), re.DOTALL))


def _moved(entry: CardRecording, card: Card, here: dict[str, Path]) -> CardRecording:
    def place(file: CardFile) -> dict[str, object]:
        return {"file": str(here[file.sha256]), "bytes": here[file.sha256].stat().st_size, "url": None}

    others = {
        role: [file.model_copy(update=place(file)) for file in getattr(entry, role) if file.sha256 in here]
        for role in ("companions", "scorings", "events")
    }
    return entry.model_copy(
        update={**place(entry), **others, "starter": False, "further": False, "reading": entry.reading or card.reading}
    )
