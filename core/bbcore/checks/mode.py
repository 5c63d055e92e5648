"""What every mode states. To add one, subclass one of these and list it in `registry.py`."""

from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import NonNegativeFloat, PositiveFloat

from bbcore.base.userfiles import Settings
from bbcore.checks.rubrics import ProseOrPoints
from bbcore.checks.verdict import Unit, Verdict
from bbcore.checks.views import SideBySide, View

FieldType = Literal["number", "label", "labels", "numbers", "path"]
Labels = Literal["text", "channels", "stages", "numbers"]


class FieldForm(Settings):
    """What the parser is asked for. It never holds a reference."""

    type: FieldType
    choices: list[str] = []
    unit: str = ""
    """The unit of measurement."""
    labels: str = "text"
    ordered: bool = False


class Mode(Settings):
    """One way to hold a field against its reference. Its fields are the options that a task's YAML may give."""

    NAME: ClassVar[str]
    UNIT: ClassVar[Unit]
    NEEDS_JUDGE: ClassVar[bool] = False
    FREE_SHARE: ClassVar[float | None] = None
    """What it is taken to give for no work. None has `tasks check` try constant answers."""

    @classmethod
    def from_stored(cls, options: dict[str, Any]) -> "Mode":
        """Stored options were checked when they were made, and may hold keys of a later release."""
        return cls.model_construct(**{key: value for key, value in options.items() if key in cls.model_fields})

    @property
    def form(self) -> FieldForm | None:
        """None if it reads the whole report."""
        return None

    def view(self, parsed: Any, reference: Any) -> View:
        return SideBySide()


class ValueMode(Mode):
    """It compares a parsed value, and needs nothing else."""

    def score(self, parsed: Any, reference: Any) -> Verdict:
        raise NotImplementedError

    def same_answer(self, parsed: Any, other: Any) -> bool:
        """Whether an answer would get full marks if another stood in for the reference."""
        return self.score(parsed, other).score == 1


class FileMode(Mode):
    """It decodes the file that the report names, which only ever happens in a trusted sandbox."""

    UNIT = "artifact"
    FREE_SHARE = 0
    HAS_REFERENCE_FILE: ClassVar[bool] = True

    relative: PositiveFloat = 0.02
    absolute: NonNegativeFloat = 0
    """For tables: a cell is right within the larger of the two tolerances."""
    margin: NonNegativeFloat = 0
    """For signals: seconds at each end that are not compared, since filters treat edges in different ways."""
    rubric: ProseOrPoints = ""
    evidence: str | None = None
    """For figures: the key of the solution's answer that tells the judge what a right figure shows."""

    @property
    def form(self) -> FieldForm:
        return FieldForm(type="path")

    def compare(self, path: Path, reference: Path) -> Verdict:
        """Raises `Undecodable` for the model's file."""
        raise NotImplementedError
