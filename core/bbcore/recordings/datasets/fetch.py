"""Fetching datasets, with every file checked against its card or its publisher's list."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import quote, urlsplit

from filelock import FileLock

from bbcore.base.errors import UsageError, unknown
from bbcore.base.files import file_digest, replacing, shorten, user_path
from bbcore.recordings.datasets.cards import FETCHED_TIERS, Card, CardFile, load_cards
from bbcore.recordings.datasets.local_copy import LocalCopy, parse_checksums

_CHUNK_BYTES = 2**16
_TIMEOUT_SECONDS = 60
_ADVICE = "Try again, or use another --mirror."

OnBytes = Callable[[int], object]


class FetchError(Exception):
    """A file did not arrive whole. The files fetched before it are kept."""


@dataclass(frozen=True)
class Download:
    origin: str
    target: Path
    sha256: str
    bytes: int
    """0 where the card does not know."""


def chosen_cards(names: Iterable[str], mirror: str | None = None) -> dict[str, tuple[Card, bool]]:
    """The cards that these datasets or tiers stand for, each with whether only its starter files are wanted."""
    cards, wanted = load_cards(), set(names)
    for name in sorted(wanted.difference(FETCHED_TIERS, cards)):
        raise unknown("dataset", name, [*FETCHED_TIERS, *cards])
    chosen = {}
    for name, card in cards.items():
        whole = name in wanted or ("open" if card.tier == "starter" else card.tier) in wanted
        if card.by_hand and name in wanted and not mirror:
            raise UsageError(f"{name} cannot be fetched file by file. {card.by_hand}")
        if (card.base_url or (card.by_hand and mirror)) and (whole or card.tier in wanted):
            chosen[name] = (card, not whole)
    return chosen


def plan_downloads(names: Iterable[str], mirror: str | None = None) -> list[Download]:
    """The files of these datasets or tiers that are absent or damaged. A publisher's checksums are fetched at once."""
    if mirror and not _is_url(mirror):
        mirror = str(user_path(mirror.removeprefix("file://")))
        if not Path(mirror).is_dir():
            raise UsageError(f"--mirror {mirror}: no such folder. Give a folder or an http(s) address.")
    chosen = chosen_cards(names, mirror).items()
    downloads = [one for name, (card, starter) in chosen for one in _downloads(name, card, starter, mirror)]
    return [file for file in downloads if not file.target.is_file() or file_digest(file.target) != file.sha256]


def _downloads(name: str, card: Card, starter_only: bool, mirror: str | None) -> Iterator[Download]:
    def origin(file: CardFile) -> str:
        place = str(PurePosixPath(card.folder if mirror else "", file.file))
        base = (mirror or card.base_url or "").rstrip("/")
        return (not mirror and file.url) or f"{base}/{quote(place) if _is_url(base) else place}"

    local_copy, files = LocalCopy(name, card), list(card.files(starter_only=starter_only))
    if card.checksums and not all(map(local_copy.sha256, files)):
        listing = CardFile(file=card.checksums)
        _fetch_checksums(origin(listing), local_copy.path(listing), [file.file for file in files if not file.sha256])
        local_copy = LocalCopy(name, card)
    return (Download(origin(file), local_copy.path(file), local_copy.sha256(file), file.bytes) for file in files)


def _fetch_checksums(origin: str, target: Path, needed: list[str]) -> None:
    try:
        with replacing(target) as partial:
            with partial.open("wb") as file:
                _transfer(origin, file, lambda _: None)
            listed = parse_checksums(partial.read_text("utf-8", "replace"))
            if absent := [name for name in needed if name not in listed]:
                raise FetchError(f"{origin} has no checksum for {absent[0]}. {_ADVICE}")
    except OSError as error:
        raise _failure(origin, error) from error


def fetch(download: Download, on_bytes: OnBytes) -> None:
    """Fetch one file. It appears at its place only once its checksum is right.

    The part that arrived before a break is kept in a hidden folder beside it, and the next try goes on from there.
    """
    partial = download.target.parent / ".fetching" / download.sha256
    try:
        partial.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(partial.with_suffix(".lock")):
            resumed = partial.is_file()
            whole = _complete(download, partial, on_bytes) or (resumed and _complete(download, partial, lambda _: None))
            if not whole:
                raise FetchError(f"{download.origin} does not match its checksum. {_ADVICE}")
            partial.replace(download.target)
    except OSError as error:
        raise _failure(download.origin, error) from error
    finally:
        _tidy(partial)


def _complete(download: Download, partial: Path, on_bytes: OnBytes) -> bool:
    with partial.open("ab") as file:
        _transfer(download.origin, file, on_bytes)
    if file_digest(partial) != download.sha256:
        partial.unlink()
    return partial.exists()


def _tidy(partial: Path) -> None:
    if partial.is_file() and not partial.stat().st_size:
        partial.unlink()
    if not partial.exists():
        partial.with_suffix(".lock").unlink(missing_ok=True)
    if partial.parent.is_dir() and not any(partial.parent.iterdir()):
        partial.parent.rmdir()


def _transfer(origin: str, file: IO[bytes], on_bytes: OnBytes) -> None:
    """Add to `file` what it lacks. `on_bytes` is told of the part that it has, too."""
    for chunk in _rest_over_http(origin, file, on_bytes) if _is_url(origin) else _rest_on_disk(origin, file, on_bytes):
        on_bytes(file.write(chunk))


def _rest_on_disk(origin: str, file: IO[bytes], on_bytes: OnBytes) -> Iterator[bytes]:
    with open(origin, "rb") as source:
        on_bytes(source.seek(file.tell()))
        yield from iter(lambda: source.read(16 * _CHUNK_BYTES), b"")


def _rest_over_http(origin: str, file: IO[bytes], on_bytes: OnBytes) -> Iterator[bytes]:
    import requests

    # A range counts the bytes as sent, so they must not be compressed.
    headers = {"Range": f"bytes={file.tell()}-", "Accept-Encoding": "identity"} if file.tell() else {}
    with requests.get(origin, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as reply:
        if reply.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:  # nothing was left
            on_bytes(file.tell())
            return
        reply.raise_for_status()
        on_bytes(file.tell() if reply.status_code == HTTPStatus.PARTIAL_CONTENT else file.truncate(0))
        yield from reply.iter_content(_CHUNK_BYTES)


def _failure(origin: str, error: OSError) -> FetchError:
    return FetchError(f"Cannot fetch {origin}: {shorten(error.strerror or str(error), 160)}. {_ADVICE}")


def _is_url(place: str) -> bool:
    return urlsplit(place).scheme in ("http", "https")
