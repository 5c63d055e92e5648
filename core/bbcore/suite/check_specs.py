"""Checks as a task's YAML file states them: one form for each unit."""

from typing import Annotated, ClassVar, Literal, Self

import pydantic
from pydantic import NonNegativeFloat, PositiveFloat, model_validator

from bbcore.suite.brief import FieldType
from bbcore.userfiles import Settings

Name = Annotated[str, pydantic.Field(pattern=r"^[a-z][a-z0-9_]*$")]
Labels = Literal["text", "channels", "stages", "numbers"]
Share = Annotated[float, pydantic.Field(gt=0, le=1)]


class _CheckSpec(Settings):
    id: Name
    weight: PositiveFloat
    field: Name | None = None
    """The field to check, where that is not the check's own id."""
    describe: str = ""
    """What the parser is told to look for. It must not give the answer away."""

    NOT_OPTIONS: ClassVar[set[str]] = {"id", "weight", "field", "describe", "unit", "mode"}

    @property
    def needs_judge(self) -> bool:
        return isinstance(self, SemanticSpec) or (isinstance(self, ArtifactSpec) and self.mode == "figure")

    @property
    def field_id(self) -> str:
        return self.field or self.id


class NumericSpec(_CheckSpec):
    unit: Literal["numeric"]
    mode: Literal["tolerance"] = "tolerance"
    absolute: NonNegativeFloat | None = None
    relative: NonNegativeFloat | None = None
    symbol: str = ""

    @model_validator(mode="after")
    def _has_tolerance(self) -> Self:
        if self.absolute is None and self.relative is None:
            raise ValueError("give a tolerance: absolute, relative or both")
        return self


class CategoricalSpec(_CheckSpec):
    unit: Literal["categorical"]
    mode: Literal["label"] = "label"
    choices: list[str] = []
    labels: Labels = "text"


class SetSpec(_CheckSpec):
    unit: Literal["set"]
    mode: Literal["f1"] = "f1"
    choices: list[str] = []
    labels: Labels = "text"
    full_marks_at: Share = 1


class SequenceSpec(_CheckSpec):
    unit: Literal["sequence"]
    mode: Literal["positions", "edits", "ranks", "events", "kappa", "values"]
    choices: list[str] = []
    symbol: str = ""
    labels: Labels = "text"
    within: PositiveFloat = 0.5
    """For events: how many seconds apart two may be and still match. For values: how far each may be off."""
    full_marks_at: Share = 1


class SemanticSpec(_CheckSpec):
    unit: Literal["semantic"]
    mode: Literal["rubric"] = "rubric"
    rubric: str


class ArtifactSpec(_CheckSpec):
    unit: Literal["artifact"]
    mode: Literal["signal", "table", "array", "image", "figure"]
    relative: PositiveFloat = 0.02
    absolute: NonNegativeFloat = 0
    """For tables: a cell is right within the larger of the two tolerances."""
    margin: NonNegativeFloat = 0
    """For signals: seconds at each end that are not compared, since filters treat edges in different ways."""
    rubric: str = ""
    evidence: Name | None = None
    """For figures: the key of the solution's answer that tells the judge what a right figure shows."""

    @model_validator(mode="after")
    def _figure_has_rubric(self) -> Self:
        if self.mode == "figure" and not self.rubric:
            raise ValueError("a figure needs a rubric for the judge")
        return self


CheckSpec = Annotated[
    NumericSpec | CategoricalSpec | SetSpec | SequenceSpec | SemanticSpec | ArtifactSpec,
    pydantic.Field(discriminator="unit"),
]


def field_type(check: CheckSpec) -> FieldType | None:
    """What the parser extracts for this check. A semantic check reads the report itself."""
    types: dict[str, FieldType] = {
        "numeric": "number",
        "categorical": "label",
        "set": "labels",
        "sequence": "numbers" if check.mode in ("events", "values") else "labels",
        "artifact": "path",
    }
    return types.get(check.unit)
