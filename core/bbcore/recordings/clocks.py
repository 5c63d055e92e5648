"""Times of day, as files write them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime

from bbcore.base.errors import UsageError

DAY_SECONDS = 24 * 3600
UNIX_TIMES = (1e8, 4e9)
"""A number of seconds in this range is a date, not an offset."""
_TIME = re.compile(
    r"(?:(?P<date>\d{1,4}[-/.](?:\d\d?|[a-z]{3})[-/.]\d{1,4}),?[ T]+)?"
    r"(?P<first>\d{1,3}):(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?(?P<fraction>[.,]\d{1,9})?"
    r" ?(?P<half>[ap])?(?(half)\.?m\.?)(?:Z|[+-]\d\d:?\d\d)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Moment:
    seconds: float
    """Since midnight."""
    day: date | None = None
    is_utc: bool = False
    """Most files give the local time and no zone, so a Unix time cannot be held against them."""

    @classmethod
    def of(cls, when: datetime, *, is_utc: bool = False) -> "Moment":
        return cls(when.hour * 3600 + when.minute * 60 + when.second + when.microsecond / 1e6, when.date(), is_utc)

    @classmethod
    def of_unix(cls, seconds: float) -> "Moment":
        return cls.of(datetime.fromtimestamp(seconds, UTC), is_utc=True)

    def __str__(self) -> str:
        minutes, seconds = divmod(int(self.seconds % DAY_SECONDS), 60)
        return f"{self.day or ''} {minutes // 60:02}:{minutes % 60:02}:{seconds:02}{' UTC' * self.is_utc}".strip()


@dataclass(frozen=True)
class Times:
    seconds: list[float]
    """From the midnight before the first, or as elapsed."""
    day: date | None
    of_day: bool | None
    """Whether they are times of day or elapsed times. None where they could be either."""


def is_time(cell: str) -> bool:
    return bool(_TIME.fullmatch(cell))


def parse_times(cells: Sequence[str], lines: Sequence[int], step: float = 0) -> Times:
    """Rising times, over midnight too. Rows that begin at 0:00 and are `step` apart as minutes:seconds are that."""
    parts = []
    for cell, line in zip(cells, lines, strict=True):
        if not (part := _TIME.fullmatch(cell)):
            raise UsageError(f"Line {line}: {cell[:40]!r} is not a time such as 22:10:30.")
        parts.append(part)
    plain = not any(part["date"] or part["half"] for part in parts)
    short = [part for part in parts if not part["third"]]
    in_minutes = plain and (
        any(part["fraction"] or int(part["first"]) > 24 for part in short)
        or [int(part["first"]) * 60 + int(part["second"]) for part in short[:2]] == [0, step]
    )
    seconds = [_seconds(part, in_minutes) for part in parts]
    days = [_iso_day(part["date"]) for part in parts]
    if (first_day := days[0]) and all(days):
        seconds = [at + (day - first_day).days * DAY_SECONDS for at, day in zip(seconds, days, strict=True) if day]
    else:
        on_a_dial = not any(part["half"] for part in parts) and all(1 <= int(part["first"]) <= 12 for part in parts)
        seconds = _unwrapped(seconds, 3600 if in_minutes else DAY_SECONDS // 2 if on_a_dial else DAY_SECONDS)
    elapsed = plain and (in_minutes or seconds[0] == 0 or int(parts[0]["first"]) > 23)
    return Times(seconds, first_day, False if elapsed else None if plain else True)


def _seconds(part: re.Match[str], in_minutes: bool) -> float:
    first, second, fraction = (
        int(part["first"]),
        int(part["second"]),
        float((part["fraction"] or "0").replace(",", ".")),
    )
    if in_minutes and not part["third"]:
        return first * 60 + second + fraction
    hour = first % 12 + 12 * (part["half"] in "pP") if part["half"] else first
    return hour * 3600 + second * 60 + int(part["third"] or 0) + fraction


def _iso_day(text: str | None) -> date | None:
    """Any other order of day and month is ambiguous, and the time of day is enough to follow a night."""
    if text and text[:4].isdigit():
        with suppress(ValueError):
            return date.fromisoformat(re.sub("[/.]", "-", text))
    return None


def _unwrapped(seconds: list[float], cycle: int) -> list[float]:
    unwrapped, turns = seconds[:1], 0
    for at in seconds[1:]:
        turns += at + turns * cycle < unwrapped[-1] - cycle / 2
        unwrapped.append(at + turns * cycle)
    return unwrapped
