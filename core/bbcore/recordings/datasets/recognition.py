"""Knowing files of our cards by their checksums, so that a copy that a user has needs no flags."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from bbcore.base.files import file_digest
from bbcore.recordings.datasets.cards import Card, CardFile, CardRecording, shipped_cards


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
            if here.get(entry.sha256) in wanted and all(file.sha256 in here for file in entry.companions):
                yield name, _moved(entry, card, here)


def _moved(entry: CardRecording, card: Card, here: dict[str, Path]) -> CardRecording:
    def place(file: CardFile) -> dict[str, object]:
        return {"file": str(here[file.sha256]), "bytes": here[file.sha256].stat().st_size, "url": None}

    others = {
        role: [file.model_copy(update=place(file)) for file in getattr(entry, role) if file.sha256 in here]
        for role in ("companions", "scorings", "events")
    }
    return entry.model_copy(
        update={**place(entry), **others, "starter": False, "reading": entry.reading or card.reading}
    )
