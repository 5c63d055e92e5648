"""A run's triage notes: `triage.json`, a TinyDB with one document for each thing that a reviewer did."""

import getpass
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import Field
from tinydb import Query
from tinydb.table import Table

from bbcore.base.errors import UsageError
from bbcore.base.files import valid_text
from bbcore.base.records import Record
from bbcore.store.database import open_table, read_table

NOTES_FORMAT = 1
_TABLE = "entries"


def current_author() -> str:
    try:
        return valid_text(os.environ.get("BBTUI_AUTHOR") or getpass.getuser())
    except (KeyError, OSError):  # a container's user may have no name
        return f"user {os.getuid()}"


class Entry(Record):
    """Of two labels of one attempt, or two overrides of one check, the later holds. The earlier stays on record."""

    format: int = NOTES_FORMAT
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    kind: Literal["label", "note", "override"]
    tries: dict[str, int]
    """Each attempt that it is about, with the try that the reviewer saw."""
    text: str
    """The label, the note, or the override's reason. An empty label takes the label away."""
    check: str | None = None
    score: float | None = None
    """An override's score, from 0 to 1. None gives the check its own score back."""
    suggested_by: str | None = None
    """For a label that its author took from a scan: the model."""
    author: str = Field(default_factory=current_author)
    time: float = Field(default_factory=time.time)


class Notes:
    def __init__(self, run: Path) -> None:
        self.path = run / "triage.json"

    def stamp(self) -> tuple[int, ...]:
        """Changes with every write."""
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return ()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def read(self) -> list[Entry]:
        """The oldest first."""
        try:
            documents = read_table(self.path, _TABLE)
            if (newest := max((document["format"] for document in documents), default=0)) > NOTES_FORMAT:
                raise UsageError(f"{self.path} has format {newest}, from a newer bbtui. Upgrade to open it.")
            return [Entry.model_validate(document) for document in documents]
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UsageError(f"{self.path} is damaged. Restore it from a copy, or move it away.") from error

    def add(self, entry: Entry) -> None:
        with self._table() as table:
            table.insert(entry.model_dump())

    def remove(self, entry: Entry) -> None:
        with self._table() as table:
            table.remove(Query().id == entry.id)

    @contextmanager
    def _table(self) -> Iterator[Table]:
        if not (run := self.path.parent).is_dir():  # writing would make the folder again, where no one would look
            raise UsageError(f"Run {run.name!r} has been renamed or removed. Nothing was saved. Open it again.")
        try:
            with open_table(self.path, _TABLE) as table:
                self.read()  # a file that is not understood is never written over
                yield table
        except OSError as error:
            raise UsageError(f"Cannot write {self.path}: {error.strerror or error}. Nothing was saved.") from error
