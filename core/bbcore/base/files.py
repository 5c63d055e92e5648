"""Small file and JSON helpers that the whole engine shares."""

import hashlib
import json
import math
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_digests: dict[tuple[Path, int, int, int], str] = {}


def user_path(given: str | Path) -> Path:
    """With `~` expanded. `Path.expanduser` raises for a user who does not exist, as in `~data`."""
    return Path(os.path.expanduser(given))


def file_digest(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def cached_digest(path: Path) -> str:
    """Worked out once for as long as the file stays as it is."""
    if (version := _version(path)) not in _digests:
        _digests[version] = file_digest(path)
    return _digests[version]


def known_digest(path: Path) -> str | None:
    """What `cached_digest` would give without reading the file, if anything."""
    try:
        return _digests.get(_version(path))
    except OSError:
        return None


def _version(path: Path) -> tuple[Path, int, int, int]:
    status = path.stat()
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def tree_size(folder: str | Path, without: str = "") -> int:
    """The bytes of the files below, but for the entry named `without`. No link is followed."""
    size = 0
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name != without:
                with suppress(OSError):  # it has just been replaced
                    is_folder = entry.is_dir(follow_symlinks=False)
                    size += tree_size(entry.path) if is_folder else entry.stat(follow_symlinks=False).st_size
    return size


def digest(*parts: object) -> str:
    """A SHA-256 of JSON-like values that does not depend on the order of keys."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def derive_seed(*parts: object) -> int:
    return int(digest(*parts)[:8], 16)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, text: str, *, durable: bool = False) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8") as file:
        file.write(text)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def valid_text(text: str) -> str:
    """`text` without lone surrogates, which no UTF-8 file or request can hold."""
    return text.encode("utf-8", "replace").decode("utf-8")


def strict_json(value: Any) -> Any:
    """`value` as strict JSON can hold it: NaN and the infinities become text, and text becomes valid."""
    if isinstance(value, str):
        return valid_text(value)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, dict):
        return {valid_text(str(key)): strict_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict_json(item) for item in value]
    return value


def shorten(text: str, length: int) -> str:
    """One line of at most `length` characters."""
    line = " ".join(text[: length * 20].split())
    return line if len(line) <= length else line[: length - 1] + "…"
