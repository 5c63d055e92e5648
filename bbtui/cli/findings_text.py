"""Findings as tables on standard output."""

import shutil
import sys
import textwrap
from collections.abc import Collection

from bbcore import Findings
from bbcore.api.facades.basics import one_line
from bbcore.api.facades.findings import Table
from bbtui.cli.output import print_table
from bbtui.cli.standing_text import print_standing
from bbtui.formatting.grid import Grid


def print_findings(findings: Findings, only_with_rows: Collection[str] = ()) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 500
    for number, table in enumerate(findings.tables(only_with_rows)):
        print("\n" * bool(number) + table.title.upper())
        if table.lines:
            _print_in_parts(table, width)
        print(textwrap.fill(one_line(table.caption), min(width, 120)))
    for run in findings.runs:
        print_standing(run["run"], run["official"])


def _print_in_parts(table: Table, width: int) -> None:
    """Columns that do not fit go below, with the labels again."""
    grid, start = Grid(table, gap=2), 0
    while shown := grid.fitting(start, width - sum(label + 2 for label in grid.label_widths) + 2):
        print_table(
            [*table.labels, *(f">{table.columns[place].heading}" for place in shown)],
            [
                [f"{line}:"] if isinstance(line, str) else [*line.labels, *(grid.text(line, place) for place in shown)]
                for line in table.with_sections()
            ],
        )
        print()
        start = shown.stop
