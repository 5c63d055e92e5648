"""The graded modes, which hold a table of answers against withheld truth. `measures.py` computes them."""

from typing import ClassVar, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat

from bbcore.checks.mode import FieldForm, Labels, Mode


class GradedMode(Mode):
    """Its measure becomes a score on the check's `Scale`. The file is only ever read in a trusted sandbox."""

    FREE_SHARE = 0
    MEASURE: ClassVar[str]

    @property
    def form(self) -> FieldForm:
        return FieldForm(type="path")


class AreaUnderCurve(GradedMode):
    NAME, UNIT, MEASURE = "auc", "sequence", "AUC"


class GradedKappa(GradedMode):
    NAME, UNIT, MEASURE = "graded_kappa", "categorical", "kappa"

    labels: Labels = "text"


class EventF1(GradedMode):
    NAME, UNIT, MEASURE = "event_f1", "set", "F1"

    within: PositiveFloat
    """How many seconds apart two events may be and still match."""
    max_offset: NonNegativeFloat = 0
    """Up to how many seconds all the given times may be moved together, where the inputs cannot tell their offset."""


class ExplainedVariance(GradedMode):
    NAME, UNIT, MEASURE = "explained_variance", "artifact", "explained variance"

    ignores: Literal["nothing", "offset", "scale"] = "nothing"
    """What the inputs cannot tell. `scale` includes the sign and the offset."""


class IntervalScore(GradedMode):
    NAME, UNIT, MEASURE = "interval_score", "numeric", "interval score"

    coverage: float = Field(default=0.8, gt=0, lt=1)
