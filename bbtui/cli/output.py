"""How commands print: results to standard output, and all else to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Annotated

import typer
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from bbtui.formatting.text import clean, plain

EXIT_LEFT_OVER, EXIT_BAD_INPUT, EXIT_STOPPED = 1, 2, 130

AsJson = Annotated[bool, typer.Option("--json", help="Print strict JSON and nothing else.")]
Filter = Annotated[
    str | None, typer.Option("--filter", metavar="TERMS", help='Only some attempts, as in "model:x score<50".')
]
Tracks = Annotated[list[str] | None, typer.Option("--track", help="Only guided or challenge tasks. Default: both.")]
RunName = Annotated[str, typer.Argument(metavar="RUN", help="A run's name, or its folder.")]

errors = Console(stderr=True, markup=False, highlight=False, emoji=False)


def say(message: str) -> None:
    errors.print(plain(message), soft_wrap=True)


def say_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        say(f"Note: {notice}")


def complain(message: str) -> None:
    print("bbtui: " + " ".join(clean(message).splitlines()), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A heading that starts with `>` is aligned right."""
    # A pipe has no width, and a wrapped row would defeat grep.
    console, rows = Console(width=None if sys.stdout.isatty() else 500), list(rows)
    console.print(_unwrapped(headings, rows, console) or _table(headings, rows))


def _unwrapped(headings: Sequence[str], rows: list[Sequence[object]], console: Console) -> Segments | None:
    """What `_table` draws of cells that fit on their lines. It would take a minute over a large run's attempts."""
    if console.options.ascii_only or any(isinstance(cell, Text) and cell.spans for row in rows for cell in row):
        return None
    cells = [[*map(clean, row), *[""] * (len(headings) - len(row))] for row in rows]
    cells.insert(0, [heading.removeprefix(">") for heading in headings])
    if not all(cell.isprintable() and cell == cell.rstrip() for row in cells for cell in row):
        return None
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    if not all(widths) or (width := sum(widths) + 2 * len(widths) - 2) > console.width:
        return None

    def padded(heading: str, cell: str, width: int) -> str:
        spare = " " * (width - cell_len(cell))
        return spare + cell if heading[0] == ">" else cell + spare

    head, *body = (list(map(padded, headings, row, widths)) for row in cells)
    segments = [Segment("  ".join(head), Style(bold=True)), Segment(f"\n{'─' * width}\n")]
    for row, shown in zip(rows, body, strict=True):
        line = ""
        for cell, words in zip_longest(row, shown):
            if isinstance(cell, Text):
                segments += Segment(line), Segment(words, console.get_style(cell.style))
                line = "  "
            else:
                line += f"{words}  "
        segments.append(Segment(line.removesuffix("  ") + "\n"))
    return Segments(segments)


def _table(headings: Sequence[str], rows: list[Sequence[object]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, padding=(0, 0, 0, 1))
    for heading in headings:
        table.add_column(heading.removeprefix(">"), justify="right" if heading[0] == ">" else "left", overflow="fold")
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    return table


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function that takes the count done and the total. It draws on a terminal only."""
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as progress:
        bar = progress.add_task(title, total=None)
        yield lambda done, total: progress.update(bar, completed=done, total=total)
