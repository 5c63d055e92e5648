"""Reading numbers, labels and lists as people write them."""

import functools
import math
import re

from pydantic import JsonValue

from bbcore.base.files import shorten
from bbcore.recordings.channels import site
from bbcore.recordings.stages import stage_named
from bbcore.values.notation import plain
from bbcore.values.numbers import stated_numbers

_PRINTED_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"(?<=\d)[, ](?=\d{3}(?!\d))")
_BEFORE_A_NUMBER = re.compile(r"(?:[≈~=]|about|approx\.?|approximately|ca\.)? ?[-+]?", re.IGNORECASE)
_AFTER_A_NUMBER = re.compile(r"\.?| ?[^\d\s,.](?:\D|(?<=[\^V])\d|(?<=\^-)\d)*")
_DASH = re.compile(r"\s*[-\u2014]\s*")
_JOINT = re.compile(r"(?<=\w) ?[-_\u2014] ?(?=[A-Z])")
_COUNTED_THING = re.compile(r"^(?:BLOCK|RECORDING|SESSION|(?:MINI )?EPOCH|LEVEL|SCORER|BAND)[ _]?#?(?=\d+$|\w\w?$)")
_EMPTY_LISTS = ("", "none")


def as_number(value: object) -> float | None:
    """A finite number, from a number or from text that is one number and perhaps a unit."""
    if isinstance(value, str):
        value = float(value) if _PRINTED_NUMBER.fullmatch(value) else next(iter(readings_of(value)), None)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    try:
        return float(value) if math.isfinite(value) else None
    except OverflowError:
        return None


def readings_of(text: str) -> list[float]:
    """What a text that is one number may mean, the likeliest first. "1,741" has two meanings."""
    text = plain(text[:200]).strip()
    return [
        one.value
        for one in stated_numbers(text)
        if not one.is_piece
        and _BEFORE_A_NUMBER.fullmatch(text, 0, one.start)
        and _AFTER_A_NUMBER.fullmatch(text, one.end)
        and not re.search(r"[/:]|\d ?[hm]\D*\d", text[one.start : one.end])
    ]


def numbers_in(text: str) -> list[float]:
    """Quickly, every number that a program's output may hold, whether a comma groups, marks decimals or separates."""
    # A dash is no minus in "8-13" or "alpha-10".
    text = re.sub(r"(?<=[A-Za-z0-9)%²])(?<!\d[eE])-", " ", text.replace("−", "-").replace("–", "-"))
    readings = (text, _THOUSANDS.sub("", text), re.sub(r"(?<=\d),(?=\d)", ".", text))
    return [float(found) for reading in readings for found in _PRINTED_NUMBER.findall(reading)]


def scaled(value: JsonValue, by: float) -> JsonValue:
    """A number, or each in a list, without the stray digits of binary arithmetic."""
    if isinstance(value, list):
        return [scaled(item, by) for item in value]
    return float(f"{value * by:.12g}") if isinstance(value, int | float) else value


def as_list(value: object) -> list[object] | None:
    if isinstance(value, str):
        text = value.strip().strip("[]()")
        return [] if text.casefold() in _EMPTY_LISTS else [piece.strip(" '\"") for piece in text.split(",")]
    if isinstance(value, int | float) and not isinstance(value, bool):
        return [value]
    return value if isinstance(value, list) else None


def as_label(value: object, kind: object = "text") -> str:
    """A form in which two spellings of one label are equal. `kind` is `text`, `channels` or `stages`."""
    return _label(str(int(value) if isinstance(value, float) and value.is_integer() else value), str(kind))


@functools.lru_cache(4096)
def _label(text: str, kind: str) -> str:
    text = (text if text.isascii() and text.isalnum() else plain(text)).strip(" '\"")
    if kind == "channels":
        text = re.sub(r"^([A-Za-z]{1,2})_(\d\d?|[zZ])$", r"\1\2", text.replace(" minus ", "-"))  # a subscript in LaTeX
        return "-".join(map(site, site(_DASH.sub("-", text)).split("-")))  # each electrode of a derivation
    text = " ".join(text.rstrip(".").upper().split())
    if kind == "stages":
        # In a report, unlike a dataset, a bare number is the stage of that name.
        return stage_named(f"stage {text}" if text in ("1", "2", "3", "4") else text) or text
    # "Block 3" is 3, "recording B" is B, and "S1-D1" is S1_D1.
    return _COUNTED_THING.sub("", _JOINT.sub(" ", text)).replace("PNOEA", "PNEA")


def show(value: object) -> str:
    """A value as a reason or a table gives it."""
    if isinstance(value, list):
        return ", ".join(map(show, value)) or "none"
    if isinstance(value, dict):
        return "; ".join(f"{key}: {show(item)}" for key, item in value.items())
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def show_briefly(value: object) -> str:
    """The same on one short line, for a check's reason."""
    return shorten(show(value), 80)
