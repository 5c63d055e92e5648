"""A recording: its channels one above the other, and the spectrum of one. Its keys change its request to a sandbox."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from rich.cells import set_cell_size
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget
from textual_plotext import PlotextPlot

from bbtui.formatting.text import clean
from bbtui.widgets import picture

_LAYOUTS = ("stack and spectrum", "one channel", "stack")
_LABEL_CELLS, _TICK_CELLS = 15, 14
_LEAST_ROWS = 2
_NARROWEST = 2**-14
"""Of a band, as a share of the whole spectrum."""


@dataclass(frozen=True)
class Request:
    """The preview job's arguments."""

    channel: int = 0
    start: float = 0
    seconds: float = 10
    stacked: int = 5
    band: tuple[float, float] = (0, 1)


class Stack(Widget):
    """Each channel fills its rows, and its label has the span that they stand for."""

    found: dict[str, Any] | None = None

    def render(self) -> Text:
        columns, found = self.size.width - _LABEL_CELLS - 1, self.found
        if not found or columns < 2:
            return Text()
        rows, lines = max(1, (self.size.height - 1) // min(found["stacked"], len(found["channels"]))), []
        for trace in found["stack"]:
            low, high = (np.array(trace[key], float) for key in ("low", "high"))
            is_chosen, name = trace["channel"] == found["channel"], clean(found["channels"][trace["channel"]])
            span = (
                f"↕{np.nanmax(high) - np.nanmin(low):.4g} {clean(trace['unit'])}"
                if np.isfinite(low).any()
                else "no data"
            )
            labels = [f"{'›' if is_chosen else ' '}{name}", f" {span}", *[""] * rows]
            style = "bold cyan" if is_chosen else "" if trace["channel"] % 2 else "green"
            for label, dots in zip(labels, picture.trace_in_dots(low, high, columns, rows), strict=False):
                lines.append(Text(f"{set_cell_size(label, _LABEL_CELLS - 1)}│{dots}", style))
        ticks = (found["start"] + found["span"] * cell / columns for cell in range(0, columns - 7, _TICK_CELLS))
        digits = max(0, 2 - int(np.floor(np.log10(found["span"]))))
        axis = "".join(f"╵{tick:.{digits}f}".ljust(_TICK_CELLS) for tick in ticks)
        lines.append(Text(f"{found['clock']} ".rjust(_LABEL_CELLS) + axis[:columns], "dim"))
        return Text("\n", no_wrap=True).join(lines)


class SignalView(Widget, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "channel(1)", "Channel"),
        Binding("up,k", "channel(-1)", "Channel before", show=False),
        Binding("pagedown", "page(1)", "Next channels", show=False),
        Binding("pageup", "page(-1)", "Channels before", show=False),
        Binding("right,l", "shift(1)", "Later"),
        Binding("left,h", "shift(-1)", "Earlier", show=False),
        Binding("plus,equals_sign", "zoom(0.5)", "Zoom"),
        Binding("minus", "zoom(2)", "Zoom out", show=False),
        Binding("right_square_bracket", "band(0.5, 0)", "Zoom spectrum"),
        Binding("left_square_bracket", "band(2, 0)", "Zoom the spectrum out", show=False),
        Binding("full_stop", "band(1, 0.5)", "Higher"),
        Binding("comma", "band(1, -0.5)", "Lower frequencies", show=False),
        Binding("v", "layout", "View", tooltip="The stack with the spectrum, one channel with it, or the stack alone."),
    ]

    class Changed(Message):
        """Its request has."""

    def __init__(self) -> None:
        super().__init__()
        self.request = Request()
        self._found: dict[str, Any] = {}
        self._layout_name = _LAYOUTS[0]
        self._stack, self._trace, self._spectrum = Stack(), PlotextPlot(id="trace"), PlotextPlot(id="spectrum")

    def compose(self) -> ComposeResult:
        yield from (self._stack, self._trace, self._spectrum)

    def start_again(self) -> None:
        self.request = replace(self.request, channel=0, start=0, band=(0, 1))

    def show(self, found: dict[str, Any]) -> None:
        self._found = self._stack.found = found
        self._trace.display = self._layout_name == "one channel"
        self._stack.display, self._spectrum.display = not self._trace.display, self._layout_name != "stack"
        self._stack.refresh()
        name, unit = (clean(words)[:24] for words in (found["channels"][found["channel"]], found["unit"]))
        name += f" ({found['channel'] + 1} of {len(found['channels'])})"
        frequency = "Hz" if found["clock"] == "s" else "cycles a sample"
        peak = f", peak at {found['peak']:.4g}" if found["frequencies"] else ""
        _plot(self._trace, f"{name}: {unit} against {found['clock']}", found["times"], found["values"])
        _plot(self._spectrum, f"{name}: dB against {frequency}{peak}", found["frequencies"], found["decibels"])
        self._spectrum.plt.xlim(*found["band"])

    def on_resize(self) -> None:
        rows = self.size.height if self._layout_name == "stack" else self.size.height * 3 // 5
        self._ask(stacked=max(1, (rows - 1) // _LEAST_ROWS))

    def _ask(self, **changes: Any) -> None:
        if (request := replace(self.request, **changes)) != self.request:
            self.request = request
            self.post_message(self.Changed())

    def action_channel(self, step: int) -> None:
        self._ask(channel=(self.request.channel + step) % len(self._found["channels"]))

    def action_page(self, step: int) -> None:
        channel = self.request.channel + step * self.request.stacked
        self._ask(channel=max(0, min(channel, len(self._found["channels"]) - 1)))

    def action_shift(self, step: int) -> None:
        span, latest = self._found["span"], max(0, self._found["duration"] - self._found["span"])
        self._ask(start=max(0, min(min(self.request.start, latest) + step * span, latest)))

    def action_zoom(self, factor: float) -> None:
        if factor < 1 or self._found["span"] < self._found["duration"]:
            self._ask(seconds=max(0.1, self.request.seconds * factor), start=self._found["start"])

    def action_band(self, factor: float, shift: float) -> None:
        """Zooming keeps the low end, where most of interest lies."""
        low, high = self.request.band
        width = min(1, max(_NARROWEST, (high - low) * factor))
        low = max(0, min(low + shift * width, 1 - width))
        self._ask(band=(low, low + width))

    def action_layout(self) -> None:
        self._layout_name = _LAYOUTS[(_LAYOUTS.index(self._layout_name) + 1) % len(_LAYOUTS)]
        self.show(self._found)
        self.on_resize()


def _plot(plot: PlotextPlot, title: str, x: list[float], y: list[float]) -> None:
    plot.plt.clear_data()
    plot.plt.title(title)
    plot.plt.plot(x, y, marker="braille")
    plot.refresh()
