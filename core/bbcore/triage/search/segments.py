"""One file of the index: up to a thousand tries, written once.

It is a zip file, so every read is held against a checksum and no lock is needed, even on a shared disk. SQLite gives
neither: a damaged page can answer wrongly without an error.
"""

import json
import sys
import time
import unicodedata
import uuid
import zipfile
import zlib
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import accumulate, chain, groupby
from pathlib import Path

from bbcore.base.files import replacing
from bbcore.transcript.work import Counts
from bbcore.triage.search.contents import LETTERS, Contents, Sought

SUFFIX = f".1-{sys.byteorder}-{unicodedata.unidata_version}.zip"
"""Raise the first number when the layout changes, or what `contents_of` gives. Unicode says what a letter is."""
_BLOCK = 20
"""So many texts are compressed together."""


class Damaged(Exception):
    """The file has gone, or is not as it was written."""

    def __init__(self, path: Path) -> None:
        self.path = path


class Unsaved:
    """The tries that have been read and are in no file yet. Each of its mappings is by attempt."""

    def __init__(self) -> None:
        self.stamps: dict[str, int] = {}
        self.counts: dict[str, Counts] = {}
        self.texts: dict[str, str] = {}
        self.characters = 0

    def add(self, attempt: str, stamp: int, contents: Contents) -> None:
        self.stamps[attempt], self.counts[attempt], self.texts[attempt] = stamp, contents.counts, contents.text
        self.characters += len(contents.text)

    def find(self, sought: Sought, among: set[str]) -> list[str]:
        return [attempt for attempt in among if sought.is_in(self.texts[attempt])]


class Segment:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._opened() as archive:
            attempts, stamps, numbers, kinds = json.loads(archive.read("tries"))
        self._attempts: list[str] = attempts
        self.stamps: dict[str, int] = dict(zip(attempts, stamps, strict=True))
        distinct = [Counts(turns, failed, tuple(exceptions)) for turns, failed, exceptions in kinds]
        self.counts: dict[str, Counts] = dict(zip(attempts, map(distinct.__getitem__, numbers), strict=True))

    def find(self, sought: Sought, among: set[str]) -> list[str]:
        """Those of these attempts that have it."""
        attempts, pieces = self._attempts, set(LETTERS.findall(sought.text))
        with self._opened() as archive:
            places = _having_all(pieces, archive) if pieces else range(len(attempts))
            candidates = [place for place in places if attempts[place] in among]
            if pieces == {sought.text} and not sought.whole:
                return [attempts[place] for place in candidates]
            found = []
            for block, own in groupby(sorted(candidates), lambda place: place // _BLOCK):
                texts = archive.read(f"texts/{block}").split(b"\0")
                found += [attempts[place] for place in own if sought.is_in(texts[place % _BLOCK].decode())]
        return found

    @contextmanager
    def _opened(self) -> Iterator[zipfile.ZipFile]:
        try:
            with zipfile.ZipFile(self.path) as archive:
                yield archive
        except (OSError, zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, RuntimeError) as error:
            raise Damaged(self.path) from error


def write_segment(folder: Path, tries: Unsaved) -> Path:
    """A later file's name sorts later."""
    texts = list(tries.texts.values())
    having: dict[str, list[int]] = defaultdict(list)
    for place, text in enumerate(texts):
        for word in set(LETTERS.findall(text)):
            having[word].append(place)
    kinds: dict[Counts, int] = {}
    numbers = [kinds.setdefault(counts, len(kinds)) for counts in tries.counts.values()]
    path = folder / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}{SUFFIX}"
    with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        archive.writestr("tries", json.dumps([list(tries.stamps), list(tries.stamps.values()), numbers, list(kinds)]))
        archive.writestr("words", "".join(f"{word}\n" for word in having))
        # The places of the tries that have word n are places[starts[n]:starts[n + 1]].
        archive.writestr("starts", array("I", accumulate(map(len, having.values()), initial=0)).tobytes())
        archive.writestr("places", array("H", chain.from_iterable(having.values())).tobytes())
        for start in range(0, len(texts), _BLOCK):
            block = "\0".join(texts[start : start + _BLOCK])
            archive.writestr(f"texts/{start // _BLOCK}", block, zipfile.ZIP_DEFLATED, compresslevel=1)
    return path


def _having_all(pieces: Collection[str], archive: zipfile.ZipFile) -> set[int]:
    """The places of the tries in which each piece is part of some word."""
    words = archive.read("words")
    numbers = [list(_lines_with(piece.encode(), words)) for piece in pieces]
    if not all(numbers):
        return set()
    starts, places = memoryview(archive.read("starts")).cast("I"), memoryview(archive.read("places")).cast("H")
    return set.intersection(*({*chain(*(places[starts[n] : starts[n + 1]] for n in own))} for own in numbers))


def _lines_with(piece: bytes, lines: bytes) -> Iterator[int]:
    number = start = 0
    while (found := lines.find(piece, start)) >= 0:
        yield (number := number + lines.count(b"\n", start, found))
        start = lines.index(b"\n", found)
