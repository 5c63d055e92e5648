"""What kind of answer a row holds: a number, a label, a list, a hypnogram or a rubric."""

import math
import re
from dataclasses import dataclass, field
from typing import Literal

from bbcore.base.errors import unknown
from bbcore.checks.rubrics import MOST_POINTS
from bbcore.recordings.channels import channel_type
from bbcore.recordings.stages import stage_named
from bbcore.sheets.numbers import PERCENT, Numbers, Quantity, require_no_date
from bbcore.sheets.remarks import BadCell, Remarks, quoted
from bbcore.sheets.rows import Row
from bbcore.values import as_label
from bbcore.values.units import factor, read_unit

Kind = Literal["number", "numbers", "label", "labels", "hypnogram", "rubric"]
LABEL_MODES, NUMBER_MODES = ("f1", "positions", "edits", "ranks", "kappa"), ("values", "events")
YES_OR_NO = {"YES": "yes", "NO": "no", "TRUE": "yes", "FALSE": "no"}
_HYPNOGRAM = re.compile(r".+\.(?:edf|bdf|csv|tsv|txt|xml|json|npy|npz|mat)", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"n/?a|n\.a\.|nan|null|tb[dc]|todo|[-+]?inf|[-–—?.,;|]+", re.IGNORECASE)
_NEARLY_A_NUMBER = re.compile(
    r"(?:[<>≤≥≈~=$€£'(]+|about|approx\.?|ca\.)? ?[-+−]?[.,]?\d(?!\d*-[A-Za-z]{2})", re.IGNORECASE
)
_PLUS_OR_MINUS = re.compile(r"\s*(?:±|\+/?-)\s*")
_ARROW = re.compile(r"\s*(?:->|→|(?<=[\w ])>)\s*")
_JOINED = re.compile(r" (?:and|or|then) |[&,]", re.IGNORECASE)
_MOST_WORDS = 4
_NO_UNIT_MEANT = re.compile(
    r"(?i:\b(?:(?:first|(?:the|a|its) second|third|last|final|each|every|one|two|three|four|five|ten) )+[^\W\d]+)"
    r"|\b[A-Z]+\d+|(?<!\bin )(?<![(\[])\b[A-Z]{1,2}\b"
)
"""As in "the second peak", "the last two hours", "after S1" and "wave V"."""
_WORD_WITH_NO_NUMBER = re.compile(r"(?<![\w'\u2019])(?<!\d[ -])[^\W\d]+")


@dataclass
class Answer:
    row: Row
    kind: Kind
    numbers: list[float] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    """The labels, or a rubric's points."""
    unit: str = ""
    absolute: float | None = None
    relative: float | None = None
    choices: list[str] = field(default_factory=list)
    mode: str = ""
    """The one that the row asks for."""
    has_arrows: bool = False


def read_answer(row: Row, numbers: Numbers, warnings: Remarks) -> Answer:
    """Raises `BadCell`."""
    text, mode = row["answer"], row["mode"].casefold()
    if mode and mode not in (*LABEL_MODES, *NUMBER_MODES):
        raise BadCell("mode", str(unknown("mode", mode, (*LABEL_MODES, *NUMBER_MODES))))
    if row["rubric"]:
        return _rubric(row)
    if not text:
        raise BadCell("answer", "It is empty. Fill it in, or remove the row.")
    if row["choices"]:
        return _only(_choice(row, mode), "A row with choices", "tolerance")
    require_no_date(row, "answer")
    if _PLACEHOLDER.fullmatch(text):
        raise BadCell("answer", f"{quoted(text)} is no answer. Remove the row, or list it under choices.")
    if _HYPNOGRAM.fullmatch(text):
        return _only(Answer(row, "hypnogram"), "A hypnogram", "tolerance", "mode")
    if answer := _numeric(row, mode, numbers, warnings):
        return answer
    if row["tolerance"] or mode in NUMBER_MODES:
        raise BadCell("answer", f"{quoted(text)} is no number, though the row has a tolerance. Fix one of the two.")
    labels = _members(text)
    if any(len(label.split()) > _MOST_WORDS or _JOINED.search(label) for label in labels):
        return _only(Answer(row, "rubric"), "An answer in prose", "mode")
    if any(map(_NEARLY_A_NUMBER.match, labels)):
        raise BadCell(
            "answer",
            f"{quoted(text)} is neither one number nor a label. For a range, give its middle and a tolerance. "
            "Part the members of a list with semicolons. List a label that begins with a digit under choices.",
        )
    if _ARROW.search(text) and "=" in text:
        raise BadCell("answer", "A ranking can have no tie. Put > between all its members, or leave the tied ones out.")
    return _labels(row, labels, mode)


def _only(answer: Answer, what: str, *unused: str) -> Answer:
    for column in (column for column in unused if answer.row[column]):
        raise BadCell(column, f"{what} has no use for this. Clear the cell, or give it a row of its own.")
    return answer


def _rubric(row: Row) -> Answer:
    lines = (re.sub(r"^(?:[-•*]|\d+[.)]) ", "", line.strip()) for line in row["rubric"].split("\n"))
    if len(points := [line for line in lines if line]) > MOST_POINTS:
        raise BadCell("rubric", f"It has {len(points)} lines, each of which is a point. The most is {MOST_POINTS}.")
    return _only(Answer(row, "rubric", texts=points), "A row with a rubric", "tolerance", "choices", "mode")


def _members(text: str) -> list[str]:
    """Commas part a list only where nothing plainer does."""
    text = text[1:-1].strip() if _is_bracketed(text) else text
    marks = (r"[;|\n]", _ARROW.pattern, r",\s+", ",")
    parts = next((parts for mark in marks if len(parts := re.split(mark, text)) > 1), [text])
    members = [member for part in parts if (member := part.strip(" \t\n'\""))]
    # As in "Fp1, Fp2 and F3", "Fp1 Fp2" or "Fp1, Fp2,F3".
    words = [word for member in members for word in re.split(r"[\s,&]+", member) if word not in ("", "and")]
    return words if words and (all(map(is_channel, words)) or all(map(_is_short_stage, words))) else members


def is_parted_by_commas(text: str) -> bool:
    return "," in text and not re.search(r"[;|\n]", text) and not _ARROW.search(text)


def _is_bracketed(text: str) -> bool:
    return text[0] + text[-1] in ("[]", "{}")


def is_channel(label: str) -> bool:
    return " " not in label and channel_type(label) == "eeg"


def _is_short_stage(word: str) -> bool:
    return len(word) <= 3 and stage_named(word) is not None


def _labels(row: Row, labels: list[str], mode: str) -> Answer:
    is_list = len(labels) != 1 or _is_bracketed(row["answer"]) or mode
    has_arrows = _ARROW.search(row["answer"]) is not None
    return Answer(row, "labels" if is_list else "label", texts=labels, mode=mode, has_arrows=has_arrows)


def _choice(row: Row, mode: str) -> Answer:
    if mode in NUMBER_MODES:
        raise BadCell("mode", f"{mode} is for numbers with a tolerance, and the row has choices. Clear one of the two.")
    marks = (r"[;|\n]", ",", "/", " or ")
    listed = next((parts for mark in marks if len(parts := re.split(mark, row["choices"].strip("[]"))) > 1), [])
    choices = {_choice_key(name): name for part in listed if (name := part.strip(" \t'\""))}
    if len(choices) < 2:
        require_no_date(row, "choices")
        raise BadCell("choices", "Give two or more, with semicolons between them.")
    text = row["answer"]
    labels = [text] if _choice_key(text) in choices else [] if as_label(text) == "NONE" else _members(text)
    for label in (label for label in labels if _choice_key(label) not in choices):
        require_no_date(row, "answer")
        raise BadCell("answer", f"{quoted(label)} is not among the choices: {'; '.join(choices.values())}.")
    answer = _labels(row, [choices[_choice_key(label)] for label in labels], mode)
    answer.choices = list(choices.values())
    return answer


def _choice_key(label: str) -> str:
    """A spreadsheet makes a truth value of `true`, which is read as yes."""
    return YES_OR_NO.get(key := as_label(label), key)


def _numeric(row: Row, mode: str, numbers: Numbers, warnings: Remarks) -> Answer | None:
    text, *spread = _PLUS_OR_MINUS.split(row["answer"], maxsplit=1)
    if spread and row["tolerance"]:
        raise BadCell("answer", "It has a ±, and the row has a tolerance too. Keep one of the two.")
    single = numbers.read(text, row, "answer")
    if not single and re.fullmatch(r"\d{1,3}(,\d{3}){2,}", text):
        raise BadCell("answer", f"{text} may be one number or several. Write it with no commas, or with semicolons.")
    members = [single] if single else [numbers.read(part, row, "answer") for part in _members(text or "?")]
    if members[1:] and all(members) and is_parted_by_commas(text) and re.search(r"\d,\d.*, |, .*\d,\d", text):
        raise BadCell("answer", "Its commas may part numbers, or be decimal marks. Part the numbers with semicolons.")
    is_none = as_label(text) == "NONE" and row["tolerance"]
    quantities = [] if is_none else [one for one in members if one]
    if not is_none and (len(quantities) < len(members) or not (members or row["tolerance"])):
        return None
    answer = Answer(row, "number" if single and not mode else "numbers", [one.value for one in quantities], mode=mode)
    answer.unit = _unit(row, quantities)
    if spread or row["tolerance"]:
        _add_tolerance(answer, spread[0] if spread else row["tolerance"], "answer" if spread else "tolerance", numbers)
    elif not all(value.is_integer() for value in answer.numbers) or (single and re.search(r",\d", text)):
        as_list = f" For a list, write {text.replace(',', '; ')}." * bool(re.fullmatch(r"\d+,\d+", text))
        raise BadCell("tolerance", f"A number that is not whole needs a tolerance, such as 0.5 or 5%.{as_list}")
    elif answer.kind == "number" and (read_unit(answer.unit) or "." in text):
        warnings.add(row.number, "tolerance", "There is none, so only this exact number is right.")
    elif read_unit(answer.unit):
        warnings.add(row.number, "tolerance", "There is none, so only these exact numbers are right.")
    if answer.kind == "numbers" and (answer.relative or (mode in NUMBER_MODES and not answer.absolute)):
        raise BadCell("tolerance", "A list of numbers needs a tolerance in their unit, such as 0.5.")
    if answer.absolute and mode in LABEL_MODES:
        raise BadCell("mode", f"{mode} is for labels. With a tolerance, choose from: {', '.join(NUMBER_MODES)}.")
    if mode == "events" and answer.unit and seconds_in(answer.unit) is None:
        raise BadCell("mode", f"events is for times, and the answer is in {answer.unit}.")
    if answer.relative and answer.numbers == [0]:
        warnings.add(row.number, "tolerance", "A share of 0 is 0, so only exactly 0 is right.")
    elif text.endswith("%") and answer.absolute and answer.absolute < 0.5:
        message = "It is taken as percentage points, and not as a fraction. For 5 points, write 5."
        warnings.add(row.number, "tolerance", message)
    answer.has_arrows = _ARROW.search(text) is not None
    return answer


def _unit(row: Row, quantities: list[Quantity]) -> str:
    unit = row["unit"] if row["unit"].count(".") > 1 else row["unit"].rstrip(".")
    for stated in dict.fromkeys(one.unit for one in quantities if one.unit):
        if not (unit or read_unit(stated)):
            raise BadCell(
                "answer",
                f"{quoted(row['answer'])} is a number with words. Write the number alone, or list it under choices.",
            )
        unit = unit or stated
        if not math.isclose(_conversion(stated, unit) or 0, 1):
            raise BadCell("answer", f"It is in {stated}, and the row's unit is {unit}. Use one unit.")
    return unit


def _conversion(stated: str, wanted: str) -> float | None:
    return 1 if stated == wanted else factor(read_unit(stated), read_unit(wanted))


def seconds_in(unit: str) -> float | None:
    """None unless it is a unit of time."""
    return _conversion(unit, "s")


def _require_no_rival(unit: str, row: Row) -> None:
    """Beside "How many minutes…?" and a tolerance of 30 s, an answer of 12 is no 12 s."""
    asked = f"{row['question']}; {row['field'].replace('_', ' ')}"
    for word in _WORD_WITH_NO_NUMBER.findall(_NO_UNIT_MEANT.sub(";", asked)):
        if not math.isclose(_conversion(word, unit) or 1, 1):
            message = f"It has no unit, and may be in {unit} as its tolerance is, or in {word}. Write its unit."
            raise BadCell("answer", message)


def _add_tolerance(answer: Answer, text: str, column: str, numbers: Numbers) -> None:
    require_no_date(answer.row, column)
    found = numbers.read(_PLUS_OR_MINUS.sub("", text), answer.row, column)
    if not found or found.value < 0:
        raise BadCell(column, f"{quoted(text)} is no tolerance. Write one such as 0.5 or 5%.")
    # In "85 ± 5%" the sign is the unit of both.
    if column == "answer" and not answer.unit and read_unit(found.unit):
        if found.unit == "%":
            raise BadCell(
                column, "Its % may be the unit, or a share of the answer. Use the columns unit and tolerance."
            )
        answer.unit = found.unit
    if found.unit == "%" and not (column == "answer" and re.fullmatch(PERCENT, answer.unit)):
        answer.relative = found.value / 100
        return
    if not answer.unit and read_unit(found.unit):
        _require_no_rival(found.unit, answer.row)
        answer.unit = found.unit
    if (by := _conversion(found.unit or answer.unit, answer.unit)) is None:
        raise BadCell(column, f"It is in {found.unit}, and the answer is not. Write the number alone.")
    answer.absolute = float(f"{found.value * by:.12g}")
