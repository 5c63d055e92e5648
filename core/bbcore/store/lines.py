"""Append-only files of JSON lines, which one process writes while others read."""

import json
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from bbcore.base.disk_space import is_full


class LineWriter:
    """A line is written whole or not at all."""

    def __init__(self, path: Path, *, durable: bool = False) -> None:
        self._file = path.open("a+b", buffering=0)
        self._durable = durable
        self._unwritten = b""
        # A line torn by a crash must not swallow the next one.
        size = self._file.tell()
        if size and os.pread(self._file.fileno(), 1, size - 1) != b"\n":
            self._file.write(b"\n")

    def append(self, line: str) -> None:
        self._write(line.encode() + b"\n")

    def append_or_keep(self, line: str) -> None:
        """On a full disk the line waits in memory, for the next one or for `flush`."""
        self._unwritten += line.encode() + b"\n"
        try:
            self.flush()
        except OSError as error:
            if not is_full(error):
                raise

    def flush(self) -> None:
        if self._unwritten:
            self._write(self._unwritten)
            self._unwritten = b""

    def close(self) -> None:
        self._file.close()

    def _write(self, data: bytes) -> None:
        done = 0
        try:
            while done < len(data):
                done += self._file.write(data[done:])
            if self._durable:
                os.fsync(self._file.fileno())
        except OSError:
            if done:
                self._file.truncate(self._file.tell() - done)
            raise


class Position(NamedTuple):
    offset: int
    lines_read: int
    checksum: int
    """The CRC-32 of the lines that were read."""


class LineReader:
    """Gives each complete line once."""

    def __init__(self, path: Path, *, last_bytes: int | None = None) -> None:
        self._path = path
        self.offset = max(0, size_of(path) - last_bytes) if last_bytes is not None else 0
        self.lines_read = self._checksum = 0

    @property
    def position(self) -> Position:
        return Position(self.offset, self.lines_read, self._checksum)

    @position.setter
    def position(self, position: Position) -> None:
        self.offset, self.lines_read, self._checksum = position

    def new_lines(self) -> Iterator[bytes]:
        if size_of(self._path) <= self.offset:
            return
        with self._path.open("rb", buffering=2**17) as file:
            file.seek(self.offset)
            for line in file:
                if not line.endswith(b"\n"):
                    return
                self.offset += len(line)
                self.lines_read += 1
                self._checksum = zlib.crc32(line, self._checksum)
                yield line

    def new_objects(self) -> Iterator[dict[str, Any]]:
        """The new lines as objects, less any that is torn."""
        for line in self.new_lines():
            try:
                value = json.loads(line)
            except ValueError:
                continue
            if isinstance(value, dict):
                yield value


def checksum_of(path: Path, size: int) -> int | None:
    """Of so many bytes at the file's start. None if it has fewer."""
    checksum, buffer = 0, memoryview(bytearray(2**20))
    with path.open("rb", buffering=0) as file:
        while size > 0 and (length := file.readinto(buffer[:size])):
            checksum, size = zlib.crc32(buffer[:length], checksum), size - length
    return None if size else checksum


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
