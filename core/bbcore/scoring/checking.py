"""Holding a report's fields against an answer key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bbcore.endings import ENDINGS
from bbcore.models.client import Ask
from bbcore.sandbox.server import ForkServer
from bbcore.scoring.official.checking import check_metric
from bbcore.scoring.parser import ParsedField
from bbcore.scoring.units.artifact import Artifacts, check_artifact
from bbcore.scoring.units.judged import judge_text
from bbcore.scoring.units.values import check_value
from bbcore.scoring.verdict import Verdict
from bbcore.store.formats import CheckResult, Mark
from bbcore.suite.instance import Check
from bbcore.values import scaled, show_briefly
from bbcore.values.units import factor, read_unit

WRONG_UNIT = "The unit is wrong"
SKIPPED = Verdict(None, "Skipped: this run has no judge")


@dataclass(frozen=True)
class Checker:
    report: str
    fields: Mapping[str, ParsedField]
    artifacts: Artifacts
    decoder: ForkServer
    judge: Ask | None

    async def check(self, check: Check) -> CheckResult:
        field = ParsedField(value=self.report) if check.field is None else self.fields.get(check.field, ParsedField())
        if field.unit:
            return _in_another_unit(check, field)
        return result_of(check, await self._verdict(check, field), field)

    async def _verdict(self, check: Check, field: ParsedField) -> Verdict:
        if check.needs_judge and not self.judge:
            return SKIPPED
        if check.official:
            return await check_metric(check, field.value, self.artifacts, self.decoder, self.judge)
        if field.value is None:
            return Verdict(0.0, "The report does not state it")
        if check.unit == "semantic" and self.judge:
            return await judge_text(self.judge, check, self.report)
        if check.unit != "artifact":
            return check_value(check, field.value)
        path = self.artifacts.find(field.value)
        if isinstance(path, str):
            return Verdict(0.0, path)
        return await check_artifact(check, path, self.decoder, self.judge)


def _in_another_unit(check: Check, field: ParsedField) -> CheckResult:
    """The quantity is checked, never the bare number."""
    stated, as_written = f"{show_briefly(field.value)} {field.unit}", check_value(check, field.value)
    by = factor(read_unit(field.unit), read_unit(field.asked_unit)) if field.asked_unit else 0.01
    if by is None:
        verdict = Verdict(0.0, f"{WRONG_UNIT}: {stated} is not in {field.asked_unit}")
        return result_of(check, verdict, field.model_copy(update={"value": stated}))
    converted = field.model_copy(update={"value": scaled(field.value, by)})
    verdict = check_value(check, converted.value)
    is_worse = (verdict.score or 0) < (as_written.score or 0)
    if is_worse and not field.asked_unit:  # the task may have asked for a percentage without naming its symbol
        return result_of(check, as_written, field)
    reason = f"{f'{WRONG_UNIT}: the' if is_worse else 'The'} report says {stated}. {verdict.reason}"
    return result_of(check, Verdict(verdict.score, reason), converted)


def result_of(check: Check, verdict: Verdict, field: ParsedField | None = None) -> CheckResult:
    return CheckResult(
        id=check.id,
        unit=check.unit,
        mode=check.mode,
        weight=check.weight,
        field=check.field,
        parsed=field.value if field else None,
        passage=field.passage if field else None,
        reference=check.reference,
        score=verdict.score,
        reason=verdict.reason,
        options=check.options,
    )


def unscored_checks(checks: Sequence[Check], ending: str, *, has_judge: bool) -> list[CheckResult]:
    """The checks of a try that ended without a checked report."""
    if ENDINGS[ending].outcome != "failed":
        return [result_of(check, Verdict(None, "Not checked")) for check in checks]
    lost = Verdict(0.0, "There is no report")
    return [result_of(check, lost if has_judge or not check.needs_judge else SKIPPED) for check in checks]


class Totals(NamedTuple):
    score: float | None
    """From 0 to 100, over the checks that were not skipped. None if all were."""
    paper_score: float
    """The same, with skipped checks counted as 0."""


def totals(results: Sequence[CheckResult | Mark]) -> Totals:
    earned = sum(result.weight * (result.score or 0) for result in results)
    assessed = sum(result.weight for result in results if result.score is not None)
    possible = sum(result.weight for result in results)
    if not assessed:
        return Totals(None if possible else 0.0, 0.0)
    return Totals(round(100 * earned / assessed, 9), round(100 * earned / possible, 9))
