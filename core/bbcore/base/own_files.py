"""Writing files whose names we choose. One of that name is replaced only if it is still as we wrote it."""

import contextlib
import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from bbcore.base import locations
from bbcore.base.errors import UsageError
from bbcore.base.files import digest, file_digest, replacing, write_atomically


def write_files(files: Mapping[Path, bytes], named: Path | None = None) -> None:
    """`named` is the file that the user asked for by name, which is replaced whatever it holds."""
    checksums = {path: hashlib.sha256(content).hexdigest() for path, content in files.items()}
    if foreign := [path for path in files if path != named and not _may_replace(path, checksums[path])]:
        raise UsageError(
            f"{', '.join(map(str, foreign))} would be replaced, and is not as bbtui wrote it. Nothing was written. "
            "Move it away, or choose another place."
        )
    for path, content in files.items():
        try:
            with replacing(path) as partial:
                partial.write_bytes(content)
        except OSError as error:
            raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
        with contextlib.suppress(OSError):  # without its receipt, the file is only refused the next time
            write_atomically(_receipt(path), checksums[path])


def _may_replace(path: Path, new_checksum: str) -> bool:
    if not os.path.lexists(path):
        return True
    try:
        if path.is_symlink() or not path.is_file():
            return False
        return (found := file_digest(path)) == new_checksum or found == _receipt(path).read_text("utf-8")
    except OSError:
        return False


def _receipt(path: Path) -> Path:
    """In the cache, so that the user's folder gets nothing but the files."""
    return locations.data() / "written" / digest(str(path.resolve()))
