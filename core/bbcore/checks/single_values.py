"""The modes of the numeric, categorical and semantic units."""

from typing import Any, Self

from pydantic import NonNegativeFloat, model_validator

from bbcore.checks.mode import FieldForm, Labels, Mode, ValueMode
from bbcore.checks.rubrics import ProseOrPoints
from bbcore.checks.verdict import Measure, Verdict
from bbcore.checks.views import Band, Judgement, SideBySide, View
from bbcore.values import as_label, as_number, show, show_briefly

_ROUNDING_SLACK = 1e-9
"""So that 1.1 is within 0.1 of 1.0, which in binary it is not."""


def is_within(distance: float, tolerance: float) -> bool:
    return distance <= tolerance * (1 + _ROUNDING_SLACK)


class Tolerance(ValueMode):
    NAME, UNIT = "tolerance", "numeric"

    absolute: NonNegativeFloat | None = None
    relative: NonNegativeFloat | None = None
    symbol: str = ""

    @model_validator(mode="after")
    def _has_tolerance(self) -> Self:
        if self.absolute is None and self.relative is None:
            raise ValueError("give a tolerance: absolute, relative or both")
        return self

    @property
    def form(self) -> FieldForm:
        return FieldForm(type="number", unit=self.symbol)

    def score(self, parsed: Any, reference: Any) -> Verdict:
        number = as_number(parsed)
        if number is None:
            return Verdict(0.0, f"{show_briefly(parsed)!r} is not a number")
        distance, allowed = abs(number - reference), self._allowed(reference)
        stated = f"{show(number)} {self.symbol}".strip()
        reason = f"{stated} is {distance:.3g} from {show(reference)}; tolerance {allowed:.3g}"
        measure = Measure("error", error) if (error := as_number(number - reference)) is not None else None
        return Verdict(float(is_within(distance, allowed)), reason, measure=measure)

    def same_answer(self, parsed: Any, other: Any) -> bool:
        return (number := as_number(other)) is not None and self.score(parsed, number).score == 1

    def view(self, parsed: Any, reference: Any) -> View:
        stated, wanted = as_number(parsed), as_number(reference)
        if stated is None or wanted is None or (self.absolute is None and self.relative is None):
            return SideBySide()
        return Band(stated, wanted, self._allowed(wanted), self.symbol)

    def _allowed(self, reference: float) -> float:
        return float(max(self.absolute or 0, (self.relative or 0) * abs(reference)))


class Label(ValueMode):
    NAME, UNIT = "label", "categorical"

    choices: list[str] = []
    labels: Labels = "text"

    @property
    def form(self) -> FieldForm:
        return FieldForm(type="label", choices=self.choices, labels=self.labels)

    def score(self, parsed: Any, reference: Any) -> Verdict:
        same = as_label(parsed, self.labels) == as_label(reference, self.labels)
        return Verdict(float(same), f"{show_briefly(parsed)} {'matches' if same else 'is not'} {show(reference)}")


class Rubric(Mode):
    NAME, UNIT, NEEDS_JUDGE, FREE_SHARE = "rubric", "semantic", True, 1

    rubric: ProseOrPoints

    def view(self, parsed: Any, reference: Any) -> View:
        return Judgement()
