"""Figures as dots with their intervals, or as bars where they have none, one to a row."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual_plotext import PlotextPlot

from bbcore.api.facades.basics import one_line
from bbcore.api.facades.findings import Cell, axis_ends

FRAME_ROWS = 4  # the title, two lines of frame, and the ticks
_LEAST_WIDTH = 40


class Series(NamedTuple):
    title: str
    names: Sequence[str]
    cells: Sequence[Cell]
    marked: int | None
    scale: tuple[float, float] | None


class IntervalPlot(PlotextPlot):
    _series = Series("", (), (), None, None)

    def show(self, series: Series) -> None:
        self._series = series
        self.refresh()

    def render(self) -> Text:
        title, names, cells, marked, scale = self._series
        room = self.size.height - FRAME_ROWS
        if room < 1 or not cells or self.size.width < _LEAST_WIDTH:
            return Text()
        first = max(0, min((marked or 0) - room // 2, len(cells) - room))
        shown = range(first, min(len(cells), first + room))
        figures = max(len(cell.text) for cell in cells)
        width = min(max(cell_len(one_line(name)) for name in names), self.size.width * 3 // 5 - figures)
        frame = self._draw([cells[place] for place in shown], scale or axis_ends(cells), width + figures + 3)
        # The names are set here, since plotext takes every character to be one cell wide.
        labels = []
        for place in shown:
            name = _fitted(one_line(names[place]), width)
            sign, style = ("›", "bold") if place == marked else (" ", "")
            labels.append(Text.assemble(sign, name, f" {cells[place].text:>{figures}} ", style=style))
        margin = Text(" " * (width + figures + 3))
        part = f" ({shown.start + 1}–{shown.stop} of {len(cells)})" if len(shown) < len(cells) else ""
        heading = Text(f" {one_line(title)}", "bold")
        heading.truncate(self.size.width - len(part), overflow="ellipsis")
        rows = (label + line for label, line in zip([margin, *labels, margin, margin], frame, strict=False))
        return Text("\n", no_wrap=True).join([heading + part, *rows])

    def _draw(self, cells: Sequence[Cell], ends: tuple[float, float], margin: int) -> list[Text]:
        plot, width = self.plt, self.size.width - margin - 1
        plot.clear_figure()
        plot.theme("clear")
        plot._limit_size(False, False)  # type: ignore[attr-defined]  # or it keeps the size that the terminal had at first
        plot.plotsize(width, len(cells) + FRAME_ROWS - 1)
        plot.xlim(*ends)
        plot.ylim(*((1 - len(cells), 0) if len(cells) > 1 else (-1, 1)))
        plot.yticks([])
        ticks = _round_numbers(*ends, most=max(2, width // 8))
        plot.xticks(ticks, [f"{tick:,.10g}" for tick in ticks])
        dots = any(cell.ci for cell in cells)
        for row, cell in enumerate(cells):
            if cell.ci:
                plot.plot(cell.ci, [-row] * 2, marker="─")
            plot.scatter([0], [-row], marker="┊" if ends[0] < 0 else " ")
            if cell.ci:
                for end, marker in zip(cell.ci, "├┤", strict=True):
                    plot.scatter([end], [-row], marker=marker)
            if cell.value is not None and dots:
                plot.scatter([cell.value], [-row], marker="●")
            elif cell.value:
                plot.plot([0, cell.value], [-row] * 2, marker="■")
        return [Text(line) for line in plot.uncolorize(plot.build()).splitlines()]


def _fitted(name: str, width: int) -> str:
    """A long name loses its middle, since its end tells the paradigm and the effort."""
    if cell_len(name) > width:
        name = f"{set_cell_size(name, width - width // 2 - 1)}…{set_cell_size(name[::-1], width // 2)[::-1]}"
    return set_cell_size(name, width)


def _round_numbers(low: float, high: float, most: int) -> list[float]:
    """For ticks: plotext's own are at even shares of the axis, such as 13.7."""
    power = 10 ** math.floor(math.log10((high - low) / most))
    step = next(power * times for times in (1, 2, 2.5, 5, 10) if (high - low) / (power * times) <= most)
    return [round(number * step, 12) for number in range(math.ceil(low / step), math.floor(high / step) + 1)]
