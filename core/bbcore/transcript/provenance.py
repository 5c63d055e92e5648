"""Tracing a value to the cell or tool that printed it, and to its place in the report."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from bbcore.base.files import shorten
from bbcore.transcript.events import Cell, Event, Output, Reported, Started, ToolCalled, ToolResult
from bbcore.transcript.naming import Name, named_numbers, words_of
from bbcore.transcript.work import MANUAL_TOOLS
from bbcore.values import as_number, numbers_in, show
from bbcore.values.notation import plain
from bbcore.values.numbers import stated_numbers

_SEARCHED_CHARS = 20_000
"""At each end of an output. A model is shown less than that."""
_PIECE = re.compile(r"""\n|, (?=["'][^"']+["']:)""")  # a tool's result is one line of JSON
_NAMED_FIRST = {True: 0, None: 1, False: 2}


class Line(NamedTuple):
    """A line of an output."""

    event: int
    """Its output's place in the transcript."""
    source: str
    text: str
    numbers: list[float]

    def calls(self, value: object, name: Name) -> bool | None:
        """Whether it gives the value as that field's. None if it gives it no name at all."""
        number = as_number(value)
        if number is None:
            names = [words_of(re.split(r"[:=\[]", self.text)[0])] if re.search(r"[:=\[]", self.text) else []
        else:
            names = [one.words for one in named_numbers(self.text) if rounds_from(number, one.readings)]
        return any(map(name.is_meant_by, filter(None, names))) or (False if names and all(names) else None)

    def holds_label(self, label: object) -> bool:
        return re.search(_label_pattern(label), self.text, re.IGNORECASE) is not None

    def __str__(self) -> str:
        return f"{self.source} printed “{shorten(self.text, 80)}”"


class Trail:
    """What a try left: its report, and the events of it and all earlier tries, read only if they are needed."""

    def __init__(self, report: str, events: Callable[[], Sequence[Event]], *, is_whole: bool = True) -> None:
        """An imported try is not whole: it has the start of each output at most."""
        self.report, self.is_whole = report, is_whole
        self._events = events

    @cached_property
    def lines(self) -> list[Line]:
        return [line for output in _outputs(self._events()) for line in lines_of(*output)]

    def first_printed(self, value: object, name: Name) -> Line | None:
        """A line that gives it as this field's goes first, and one that gives it another name last."""
        number = as_number(value)
        if number is not None:
            found = [line for line in self.lines if rounds_from(number, line.numbers)]
        else:
            items = value[:20] if isinstance(value, list) else [] if value is None else [value]
            found = [line for line in self.lines if items and all(_holds(line, item) for item in items)]
        return min(found, key=lambda line: _NAMED_FIRST[line.calls(value, name)], default=None)


def lines_of(event: int, source: str, text: str) -> Iterator[Line]:
    if len(text) > 2 * _SEARCHED_CHARS:
        text = f"{text[:_SEARCHED_CHARS]}\n{text[-_SEARCHED_CHARS:]}"
    return (Line(event, source, piece, numbers_in(piece)) for piece in _PIECE.split(text) if piece.strip())


def last_digit(number: float) -> float:
    """What the last digit of a number is worth: 0.01 for 1.25, and 1 for 120."""
    exponent = Decimal(f"{number:.12g}").normalize().as_tuple().exponent
    return 10.0 ** min(exponent, 0) if isinstance(exponent, int) else 1.0


def rounds_from(stated: float, printed: Iterable[float]) -> bool:
    slack = last_digit(stated) * 0.500001
    return any(abs(stated - number) <= slack for number in printed)


def place_in_report(report: str, passage: str | None, value: object, name: Name) -> tuple[int, int] | None:
    """Where a field's passage is, spacing and emphasis aside. An official case has none, so its value is sought."""
    if words := re.findall(r"\w+", (passage or "")[:2000]):
        if (start := report.find(passage or "")) >= 0:
            return start, start + len(passage or "")
        if match := re.search(r"\W*".join(map(re.escape, words)), report, re.IGNORECASE):
            return match.span()
    first = value[0] if isinstance(value, list) and value else value
    if first is None:
        return None
    number = as_number(first)
    places = []
    for line in re.finditer(r".+", report):
        stated = (one.value for one in stated_numbers(plain(line[0])))
        if number in stated if number is not None else re.search(_label_pattern(first), line[0], re.I):
            places.append((_NAMED_FIRST[Line(0, "", line[0], []).calls(first, name)], line.span()))
    return min(places)[1] if places else None


def _outputs(events: Sequence[Event]) -> Iterator[tuple[int, str, str]]:
    """Those of the try that wrote the report. A later try may only have checked it again."""
    end = max((place for place, event in enumerate(events) if isinstance(event, Reported)), default=len(events))
    start = max((place for place, event in enumerate(events[:end]) if isinstance(event, Started)), default=0)
    cells, tool = 0, "a tool"
    for place, event in enumerate(events[start:end], start):
        cells += isinstance(event, Cell)
        tool = event.name if isinstance(event, ToolCalled) else tool
        if isinstance(event, Output) or (isinstance(event, ToolResult) and tool not in MANUAL_TOOLS):
            yield place, f"cell {cells}" if isinstance(event, Output) else tool, event.text


def _holds(line: Line, item: object) -> bool:
    number = as_number(item)
    return line.holds_label(item) if number is None else rounds_from(number, line.numbers)


def _label_pattern(label: object) -> str:
    return rf"(?<!\w){re.escape(show(label)[:200])}(?!\w)"
