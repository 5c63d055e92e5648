"""Why a scored attempt lost points, found by rule."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from bbcore.checks.lists import Events
from bbcore.checks.verdict import CheckResult
from bbcore.scoring.offsets import constant_offset
from bbcore.scoring.printed_values import is_unsupported, right_value_in
from bbcore.suite.instance import AnswerKey, Check, Trap
from bbcore.suite.twins import USABILITY, stated_usability
from bbcore.suite.vocabulary import NEAR_BEST_KNOWN
from bbcore.transcript.naming import words_of
from bbcore.transcript.provenance import Trail, lines_of
from bbcore.values import as_list, as_number, show_briefly

_TIME_FACTORS = {60: "seconds for minutes, or minutes for hours", 3600: "seconds for hours"}
_CONTRADICTS = re.compile(r"contradict|conflict|inconsisten|opposite|reverse[sd]|wrong|incorrect", re.IGNORECASE)
_DENIED = re.compile(r"\b(?:not|no|nothing|never|neither|nor|without)\b|n't", re.IGNORECASE)
_SAVED_FILE = re.compile(r"file_check/[\w.-]*\w")

Loss = tuple[Check, CheckResult]


class Cause(NamedTuple):
    name: str
    evidence: str
    trap: str | None = None


def find_cause(key: AnswerKey, results: Sequence[CheckResult], trail: Trail) -> Cause | None:
    """The first rule that fits, or None if no point was lost."""
    if key.best_known is not None:
        return _against_the_best_known(key, results, trail.report)
    pairs = zip(key.checks, results, strict=True)
    lost = [
        (check, result) for check, result in pairs if check.weight and result.score is not None and result.score < 1
    ]
    if not lost:
        return None
    # A wrong verdict on a twin is why its other checks were lost.
    lost = [pair for pair in lost if pair[0].id == USABILITY and stated_usability(pair[1].parsed)] or lost
    lost.sort(key=lambda pair: -pair[0].weight * (1 - (pair[1].score or 0)))
    costliest = lost[0][1]
    unexplained = Cause("unexplained", f"{costliest.id}: {costliest.reason}")
    return next(_causes(key, results, lost, trail), unexplained)


def _against_the_best_known(key: AnswerKey, results: Sequence[CheckResult], report: str) -> Cause | None:
    """Nobody needs to reach 100 on a graded task."""
    pairs = list(zip(key.checks, results, strict=True))
    for check, result in pairs:
        if missed := _file_not_parsed(check, result, results, report):
            return missed
        if result.verdict in ("unstated", "no_file", "bad_file"):
            name = "bad_file" if result.verdict == "bad_file" else "missing_artifact"
            return Cause(name, f"{result.id}: {result.reason}")
    score = sum(result.weight * (result.score or 0) for result in results)
    first, best = key.first_try or 0, key.best_known or 0
    if score >= best - NEAR_BEST_KNOWN:
        return None
    if shifted := next(_time_offsets(pairs), None):
        return shifted
    figures = f"{score:.1f} points, where the first try gets {first:.1f} and the best known {best:.1f}"
    if not score:
        figures += ". An answer that ignores the signal does as well"
    elif score < first - NEAR_BEST_KNOWN:
        figures += ". It is worse than the first try"
    return Cause("first_try_level" if score <= first + NEAR_BEST_KNOWN else "below_best_known", figures)


def _causes(key: AnswerKey, results: Sequence[CheckResult], lost: Sequence[Loss], trail: Trail) -> Iterator[Cause]:
    """Those that fit, the most telling first."""
    values = [pair for pair in lost if pair[0].compares_a_value]
    yield from _parser_misses(lost, results, trail.report)
    asked = [result for result in results if result.field is not None]
    if asked and all(map(_is_unstated, asked)):
        yield Cause("unfinished", "The report states none of the results")
    for check, result in values:
        if result.verdict == "wrong_unit":
            yield Cause("unit_scale", f"{check.id}: {result.reason}")
    right = [pair for pair in zip(key.checks, results, strict=True) if pair[1].score == 1 and pair[0].compares_a_value]
    for trap in key.traps:
        fits = values and all(_gives(trap, check, result.parsed) for check, result in values)
        if fits and not any(_rules_out(trap, check, result.parsed) for check, result in right):
            yield Cause("trap", f"{trap.name}: {trap.description}", trap.name)
    for check, result in values:
        if factor := _scale_error(check, result.parsed):
            yield Cause("unit_scale", f"{check.id} is off by a factor of {factor}")
    yield from _time_offsets(values)
    for check, result in lost:
        if check.unit == "artifact" and result.verdict in ("no_file", "unstated"):
            yield Cause("missing_artifact", f"{check.id}: {result.reason}")
        elif result.parsed is not None:
            yield from _errors_in_reporting(check, result, results, trail)
    if values and all(_is_unstated(result) for _, result in values):
        yield Cause("unfinished", f"The report leaves out {', '.join(check.id for check, _ in values)}")


def _is_unstated(result: CheckResult) -> bool:
    return result.parsed is None and result.passage is None


def _file_not_parsed(check: Check, result: CheckResult, results: Sequence[CheckResult], report: str) -> Cause | None:
    """The report names a file of the kind that was asked for, and no other field has it."""
    if result.verdict != "unstated" or check.compares_a_value or check.field is None:
        return None
    wanted = check.reference_file.name if check.reference_file else str(check.reference)
    taken = " ".join(other.parsed for other in results if other.field and isinstance(other.parsed, str))
    for path in _SAVED_FILE.findall(report):
        if PurePath(path).suffix == PurePath(wanted).suffix != "" and PurePath(path).name not in taken:
            return Cause("parser_miss", f"{result.id} was not parsed, but the report names {show_briefly(path)}")
    return None


def _time_offsets(pairs: Sequence[Loss]) -> Iterator[Cause]:
    for check, result in pairs:
        sides: tuple[object, ...] = ()
        if result.overlay and result.overlay.kind == "events":
            sides = result.overlay.answer, result.overlay.truth
        elif isinstance(check.rule, Events):
            sides = result.parsed, check.reference
        times = [[time for time in map(as_number, as_list(side) or ()) if time is not None] for side in sides]
        within = as_number(check.options.get("within"))
        if times and within and (offset := constant_offset(times[0], times[1], within)):
            how = f"{abs(offset.seconds):.3g} s too {'late' if offset.seconds > 0 else 'early'}"
            compared = f"{offset.matches} of the {len(times[1])} events that were compared"
            yield Cause("time_offset", f"{check.id}: the times are {how}. Without that shift, {compared} match")


def _parser_misses(lost: Sequence[Loss], results: Sequence[CheckResult], report: str) -> Iterator[Cause]:
    for check, result in lost:
        if missed := _file_not_parsed(check, result, results, report):
            yield missed
        elif result.parsed is None and (line := right_value_in(list(lines_of(0, "", report)), check, results)):
            yield Cause("parser_miss", f"{check.id} was not parsed, but the report says “{show_briefly(line.text)}”")


def _errors_in_reporting(
    check: Check, result: CheckResult, results: Sequence[CheckResult], trail: Trail
) -> Iterator[Cause]:
    numbers = _numbers_behind(check, result, results)
    if numbers and all(number.score == 1 for number in numbers):
        right = ", ".join(f"{number.id} {show_briefly(number.parsed)}" for number in numbers[:4])
        yield Cause("conclusion_conflict", f"{check.id}: {result.reason}, though the numbers are right ({right})")
    if line := right_value_in(trail.lines, check, results, besides=result.parsed):
        yield Cause("misread_result", f"{check.id}: {line}, but the report gives {show_briefly(result.parsed)}")
    if check.unit == "numeric" and trail.is_whole and is_unsupported(result.parsed, trail.lines):
        yield Cause("unsupported_value", f"{check.id}: {show_briefly(result.parsed)} is in no output")


def _numbers_behind(check: Check, result: CheckResult, results: Sequence[CheckResult]) -> list[CheckResult]:
    """Those that a lost conclusion goes against. None for a label that they do not decide, such as a channel."""
    numbers = [other for other in results if other.unit == "numeric" and other.score is not None]
    if check.unit == "semantic":  # a judge also takes points for what a report leaves out, which is no conflict
        clauses = re.split(r"[.;,]|\bbut\b", result.reason)
        said = (clause[: found.start()] for clause in clauses if (found := _CONTRADICTS.search(clause)))
        return numbers if any(not _DENIED.search(before) for before in said) else []
    if check.unit == "categorical" and check.official:  # the authors' cases do not say, so their names must
        return [other for other in numbers if words_of(other.field or "") & words_of(check.field or "")]
    return [other for other in numbers if other.id in check.follows_from]


def _rules_out(trap: Trap, check: Check, parsed: object) -> bool:
    """The answer has this field right, where the trap would have it wrong."""
    answer = trap.answer.get(check.field or "")
    return answer is not None and check.compare(answer).score != 1 and not _gives(trap, check, parsed)


def _gives(trap: Trap, check: Check, parsed: object) -> bool:
    answer = trap.answer.get(check.field or "")
    if answer is None or parsed is None:
        return False
    options = check.options
    if check.unit == "numeric":
        if (number := as_number(answer)) is None:
            return False
        # An absolute tolerance made for the reference would match any small number to a trap's tiny one.
        options = options | {"absolute": min(as_number(options.get("absolute")) or 0, 0.05 * abs(number))}
    return check.model_copy(update={"reference": answer, "options": options}).compare(parsed).score == 1


def _scale_error(check: Check, parsed: object) -> str | None:
    number, reference = as_number(parsed), as_number(check.reference)
    if check.unit != "numeric" or not number or not reference:
        return None
    ratio = max(number / reference, reference / number)
    if not 1 < ratio < 1e30:
        return None
    for factor, meaning in _TIME_FACTORS.items():
        if math.isclose(ratio, factor, rel_tol=0.03):
            return f"{factor}, as with {meaning}"
    power = round(math.log10(ratio))
    is_count = power == 1 and number.is_integer() and reference.is_integer()  # 1 event for 10 is no error of units
    if power == 0 or is_count or not math.isclose(ratio, 10**power, rel_tol=0.03):
        return None
    return "100, as with a fraction for a percentage" if power == 2 else f"{10**power:g}"
