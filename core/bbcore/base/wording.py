"""How figures and outside text are written, in the console and in reports alike."""

import re
from collections.abc import Sequence

_ESCAPE_SEQUENCES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
NOTHING = "–"


def clean(text: object) -> str:
    """Outside text, without anything that a terminal would act on."""
    return _CONTROLS.sub("", _ESCAPE_SEQUENCES.sub("", str(text))).expandtabs(4)


def escaped(json_text: str) -> str:
    """The same JSON, with an escape for each character that a terminal would act on."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", json_text)


def score(value: float | None) -> str:
    if value is None:
        return NOTHING
    # Only full marks may read as 100.
    return f"{min(value, 99.9) if value < 100 - 1e-6 else value:.1f}"


def share(value: float | None) -> str:
    if value is None:
        return NOTHING
    return f"{min(max(value, 0.01), 0.99) if 0 < value < 1 else value:.0%}"


def interval(ci: tuple[float, float] | list[float] | None) -> str:
    """In whole points, unless that would hide most of its width."""
    if not ci:
        return NOTHING
    digits = int(0 < ci[1] - ci[0] < 3)
    return f"{ci[0]:.{digits}f}–{ci[1]:.{digits}f}"


def cost(dollars: float | None) -> str:
    return "unknown" if dollars is None else f"${dollars:.4f}" if 0 < dollars < 1 else f"${dollars:,.2f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def duration(seconds: float) -> str:
    return (
        f"{seconds:.0f} s"
        if seconds < 120
        else f"{seconds / 60:.0f} min"
        if seconds < 7200
        else f"{seconds / 3600:,.1f} h"
    )


def one_line(text: object) -> str:
    return " ".join(clean(text).split())
