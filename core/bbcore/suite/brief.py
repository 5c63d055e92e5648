"""The parts of an instance that a model may see: the brief for the target, and the fields for the parser."""

from pathlib import Path
from typing import Literal

from bbcore.base import locations
from bbcore.base.records import Record
from bbcore.checks.mode import FieldType

InputRole = Literal["data", "label"]


class StoredFile(Record):
    """A file in the data folder, found by its content so that a run can move between machines."""

    name: str
    sha256: str

    @property
    def path(self) -> Path:
        return locations.data() / "files" / self.sha256 / self.name


class InputFile(StoredFile):
    """An official case's file is not copied. It is read at its `location`."""

    sha256: str = ""
    """Of an official case's file, empty until a run starts with it."""
    location: str | None = None
    role: InputRole = "data"
    listed: bool = False
    """The case gave it in a list, and the query shows it so."""
    may_be_missing: bool = False

    @property
    def path(self) -> Path:
        return Path(self.location) if self.location else super().path


class Brief(Record):
    """All that a paradigm is given."""

    instruction: str
    inputs: list[InputFile] = []
    query: str | None = None
    """The whole request, where the authors' code has worded it."""

    def with_instruction(self, instruction: str) -> "Brief":
        query = self.query and self.query.replace(self.instruction.strip(), instruction.strip(), 1)
        if self.query and self.instruction.strip() not in self.query:
            query = f"{self.query}\n\n{instruction.removeprefix(self.instruction).strip()}".strip()
        return self.model_copy(update={"instruction": instruction, "query": query})


class Prompts(Record):
    """What CodeAct says to a model, beside the query."""

    system: str
    last_turn: str
    earlier_turns: str


class Field(Record):
    """A result that the parser looks for in the report."""

    id: str
    type: FieldType
    description: str
    choices: list[str] = []
    unit: str = ""
    """The unit of measurement that was asked for."""
    labels: str = "text"
    """The kind of its labels: `text`, `channels`, `stages` or `numbers`."""
    ordered: bool = False
    """Whether the order of a list counts."""
    question: str = ""
    """For a row of a table, which has no description but this. No unit or sign is inferred from it."""
