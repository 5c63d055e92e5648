"""The check that follows from an answer, and from the other answers to the same question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import JsonValue

from bbcore.base.wording import count
from bbcore.checks.mode import Mode
from bbcore.checks.registry import MODES
from bbcore.scoring.label_fields import OTHER
from bbcore.sheets.answers import (
    LABEL_MODES,
    NUMBER_MODES,
    YES_OR_NO,
    Answer,
    is_parted_by_commas,
    seconds_in,
)
from bbcore.sheets.labels import (
    MOST_INFERRED_CHOICES,
    keys_of,
    kind_of,
    mode_given,
    names_in,
    spell_yes_and_no_alike,
    warn_of_slips,
)
from bbcore.sheets.numbers import PERCENT
from bbcore.sheets.remarks import Review
from bbcore.values import as_label, show, show_briefly
from bbcore.values.notation import plain
from bbcore.values.units import read_unit, unit_asked_in

HYPNOGRAM_FILE = "file_check/hypnogram.csv"
_AGREES = "Does the report's conclusion agree with the reference evidence in all that the evidence states?"
_MODES_IN_WORDS = {
    "f1": "a set, by F1",
    "positions": "a sequence, place by place",
    "edits": "a sequence, by edit distance",
    "ranks": "a ranking, by Kendall's tau",
    "kappa": "a sequence, by Cohen's kappa",
    "values": "numbers in order",
    "events": "times in any order, by F1",
}


@dataclass(frozen=True)
class Rule:
    mode: Mode
    reference: JsonValue
    meaning: str
    """How the answer was understood, for the user."""
    request: str = ""
    """The form of the answer, for the model. It never depends on the answer's value."""


def rules_for(answers: Sequence[Answer], *, is_sole_field: bool, review: Review) -> list[Rule]:
    """For the rows that ask one question of several files. One list among them makes each of them a list."""
    labels = [one for one in answers if one.kind in ("label", "labels")]
    lists = [one for one in answers if one.kind == "numbers"]
    if lists:
        _require_plain_commas(answers, review)
        for one in (one for one in answers if one.kind == "number" and not one.relative):
            one.kind = "numbers"
            lists.append(one)
        for one in (one for one in labels if not one.choices and keys_of(one) in ([], ["NONE"])):
            one.kind, one.texts = "numbers", []
            one.unit, one.absolute = min((other.unit, other.absolute or 0) for other in lists)
    labels = [one for one in labels if one.kind != "numbers"]
    kinds = {"label" if one.kind == "labels" else one.kind for one in answers} - {"rubric"}
    if len(kinds) > 1 or (labels and any(one.kind == "rubric" and not one.texts for one in answers)):
        message = "These rows ask the same, and their answers are of different kinds, so they are scored differently."
        review.warnings.add([one.row.number for one in answers], "answer", message)
    numeric = [one for one in answers if one.kind in ("number", "numbers")]
    units = {one.unit for one in numeric} - {""}
    unstated = _unit_in(answers[0].row["question"]) if is_sole_field else ""
    unstated = unstated or (min(units) if len(units) == 1 else "")
    for one in numeric:
        one.unit = one.unit or unstated
    _warn_of_differences(numeric, review)
    _warn_of_shares(numeric, review)
    spell_yes_and_no_alike(labels)
    warn_of_slips(labels, review)
    for_labels, for_lists = _LabelRules(labels), _ListRules(lists)
    makers = {"label": for_labels.rule, "labels": for_labels.rule, "numbers": for_lists.rule, "rubric": _rubric}
    rules = []
    for one in answers:
        rules.append(rule := makers.get(one.kind, _number)(one))
        if one.texts and (form := rule.mode.form) and form.labels == "text" and not form.choices:
            message = "There are none, so a report is right only in the answer's very words. List the possible labels."
            review.warnings.add(one.row.number, "choices", message)
    return rules


def _require_plain_commas(answers: Sequence[Answer], review: Review) -> None:
    """Among lists that have commas between their numbers, or points within them, 12,45 may be a list too."""
    lists = [one.row["answer"] for one in answers if one.numbers[1:]]
    if any(is_parted_by_commas(text) or re.search(r"\.\d", text) for text in lists):
        for one in (one for one in answers if len(one.numbers) == 1 and re.search(r"\d,\d", one.row["answer"])):
            message = "It may be one number or two. Write one with a point and no comma, or two with a semicolon."
            review.problems.add(one.row.number, "answer", message)


def _warn_of_differences(numeric: Sequence[Answer], review: Review) -> None:
    """Among the numbers that answer one question."""
    if len({read_unit(one.unit) or one.unit for one in numeric}) > 1:
        message = "These rows ask the same, and their answers are in different units."
        review.warnings.add([one.row.number for one in numeric], "unit", message)
    exact = [one for one in numeric if one.absolute is None and one.relative is None]
    if exact and len(exact) < len(numeric):
        message = "There is none, so only the exact answer is right. Other rows with this question have one."
        review.warnings.add([one.row.number for one in exact], "tolerance", message)


def _warn_of_shares(numeric: Sequence[Answer], review: Review) -> None:
    for one in (one for one in numeric if one.relative and any(one.numbers)):
        if re.search(PERCENT, one.unit or one.row["field"] or one.row["question"]):
            message = "It is taken as a share of the answer. For percentage points, write the number with no % sign."
            review.warnings.add(one.row.number, "tolerance", message)


def hypnogram_rule(epochs: int, seconds: float) -> Rule:
    reference = f"{epochs:,} scored epochs of {seconds:g} s"
    request = (
        f"Save it as {HYPNOGRAM_FILE} and name that file in your report. Give it a row for each epoch of "
        f"{seconds:g} s, with the columns onset (seconds from the recording's start) and stage (W, N1, N2, N3 or REM)."
    )
    return Rule(MODES["hypnogram"](), reference, f"a hypnogram of {reference}, by Cohen's kappa", request)


def _unit_in(question: str) -> str:
    """As in "…, in Hz?", and not as in "in minutes 2 to 4"."""
    unit = unit_asked_in(question)
    return unit.replace("μ", "µ") if unit and re.search(rf"\bin {re.escape(unit)}[\s.?)]*$", plain(question)) else ""


def _number(answer: Answer) -> Rule:
    (value,), unit = answer.numbers, f" {answer.unit}".rstrip()
    allowed = answer.absolute or (answer.relative or 0) * abs(value)
    limits = {"relative": answer.relative} if answer.relative else {"absolute": allowed}
    within = f" ± {show(allowed)}{unit}" if allowed else f"{unit} exactly"
    share = f" ({answer.relative * 100:g}% of it)" if answer.relative else ""
    return Rule(
        MODES["tolerance"].model_validate({"symbol": answer.unit, **limits}),
        int(value) if value.is_integer() and abs(value) < 2**53 else value,
        f"the number {value:.12g}{within}{share}",
        f"Give one number{f', in {answer.unit}' * bool(unit)}.",
    )


class _ListRules:
    def __init__(self, answers: Sequence[Answer]) -> None:
        self._number_mode = mode_given(answers, NUMBER_MODES)
        self._ascending = all(one.numbers == sorted(one.numbers) for one in answers)
        self._label_mode = _label_mode(answers, [[f"{value:.0f}" for value in one.numbers] for one in answers])

    def rule(self, answer: Answer) -> Rule:
        if not answer.absolute and all(value >= 0 and value.is_integer() for value in answer.numbers):
            members = [f"{value:.0f}" for value in answer.numbers]
            is_untold = read_unit(answer.unit) and answer.unit != _unit_in(answer.row["question"])
            in_unit = f", in {answer.unit}" if is_untold else ""
            return _list(answer.mode or self._label_mode, members, {"labels": "numbers"}, in_unit)
        in_seconds = read_unit(answer.unit) == read_unit("s")
        inferred = self._number_mode or ("events" if in_seconds and self._ascending else "values")
        name = answer.mode if answer.mode in NUMBER_MODES else inferred
        numbers, unit, within = answer.numbers, answer.unit, answer.absolute or 1e-9
        if name == "events":  # which are compared in seconds
            within, *numbers = (float(f"{value * (seconds_in(unit) or 1):.15g}") for value in (within, *numbers))
            unit = "s"
        return Rule(
            MODES[name].model_validate({"symbol": unit, "within": within}),
            [*numbers],
            f"{_MODES_IN_WORDS[name]}: {_listed(numbers)}, each ± {f'{show(within)} {unit}'.strip()}",
            f"Give a list of numbers{f', in {unit}' * bool(unit)}.",
        )


class _LabelRules:
    def __init__(self, answers: Sequence[Answer]) -> None:
        self._kind = kind_of(answers)
        # Beside channels or stages, or alone, `none` is an empty list.
        has_none = any(keys_of(one) == ["NONE"] and not one.choices for one in answers)
        has_empty_list = has_none and (self._kind != "text" or not names_in(answers))
        self._are_lists = has_empty_list or any(one.kind == "labels" for one in answers)
        self._is_none_a_member = any(one.texts[1:] and "NONE" in keys_of(one) for one in answers)
        self._mode = _label_mode(answers, [keys_of(one) for one in answers])
        spellings = sorted((text for one in answers for text in one.texts), reverse=True)
        self._distinct = {as_label(text): text for text in spellings}

    def rule(self, answer: Answer) -> Rule:
        options: dict[str, Any] = {"labels": self._kind, "choices": answer.choices}
        if self._are_lists:
            members = [] if keys_of(answer) == ["NONE"] else answer.texts
            # Offered `none` as a member, the parser would give that in place of the empty list.
            if not self._is_none_a_member:
                options["choices"] = [name for name in answer.choices if as_label(name) != "NONE"]
            among = f", from: {'; '.join(answer.choices)}" if answer.choices else ""
            return _list(answer.mode or self._mode, members, options, among)
        label, among = answer.texts[0], ""
        request = f"Give one of: {'; '.join(answer.choices)}." if answer.choices else ""
        if answer.choices:
            among = f", one of {'; '.join(answer.choices)}"
        elif self._distinct.keys() <= YES_OR_NO.keys():
            label, options["choices"], among = YES_OR_NO[as_label(label)], ["yes", "no"], ", yes or no"
        elif self._kind != "text":
            among = f", in any spelling of the {self._kind.removesuffix('s')}"
        elif 1 < len(self._distinct) <= MOST_INFERRED_CHOICES:
            # So that "the eyes are shut" can count as closed. The model is not shown these.
            options["choices"] = [*sorted(self._distinct.values()), *[OTHER] * (as_label(OTHER) not in self._distinct)]
            among = f"; the parser picks from {'; '.join(options['choices'])}"
        else:
            among = ", in these very words"
        return Rule(MODES["label"].model_validate(options), label, f"the label {label!r}{among}", request)


def _label_mode(answers: Sequence[Answer], members: Sequence[list[str]]) -> str:
    if given := mode_given(answers, LABEL_MODES):
        return given
    if any(len(set(keys)) < len(keys) for keys in members):
        return "positions"
    return "ranks" if any(one.has_arrows for one in answers) else "f1"


def _list(name: str, members: list[str], options: dict[str, Any], among: str) -> Rule:
    request = f"Give a list{', in order' * (name != 'f1')}{among}."
    return Rule(
        MODES[name].model_validate(options), [*members], f"{_MODES_IN_WORDS[name]}: {_listed(members)}", request
    )


def _listed(members: Sequence[object]) -> str:
    return show_briefly("; ".join(map(show, members)) or "none")


def _rubric(answer: Answer) -> Rule:
    asks = [text if text.endswith("?") else f"Does the report meet this point: {text}" for text in answer.texts]
    points = [{"id": f"point_{number}", "ask": ask} for number, ask in enumerate(asks or [_AGREES], 1)]
    evidence = answer.row["answer"]
    meaning = f"a rubric of {count(len(asks), 'point')}" if asks else f"prose for the judge: {show_briefly(evidence)}"
    return Rule(MODES["rubric"].model_validate({"rubric": points}), evidence or "None beyond the questions.", meaning)
