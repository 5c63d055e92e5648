"""TinyDB, made safe for several processes and for a kill at any moment."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from tinydb import TinyDB
from tinydb.storages import Storage
from tinydb.table import Table

from bbcore.base.files import write_atomically


class _AtomicStorage(Storage):
    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self) -> dict[str, dict[str, Any]] | None:
        tables: dict[str, dict[str, Any]] | None = json.loads(self._path.read_bytes()) if self._path.exists() else None
        return tables

    def write(self, data: dict[str, dict[str, Any]]) -> None:
        write_atomically(self._path, json.dumps(data), durable=True)


@contextmanager
def open_table(path: Path, name: str) -> Iterator[Table]:
    """The table, locked for as long as the block lasts."""
    with FileLock(path.with_suffix(".lock"), timeout=30), TinyDB(path, storage=_AtomicStorage) as database:
        yield database.table(name, cache_size=0)


def read_table(path: Path, name: str) -> list[dict[str, Any]]:
    """Every write replaces the whole file, so this needs no lock, and works in a folder that cannot be written."""
    with TinyDB(path, storage=_AtomicStorage) as database:
        return list(database.table(name, cache_size=0).all())
