"""A file of an attempt: an image, a table, a text, a hypnogram, or a signal with its spectrum."""

import base64
from typing import Any, ClassVar, Protocol, cast

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static
from textual_plotext import PlotextPlot

from bbcore import UsageError
from bbcore.api.facades.triage import File, Previewer
from bbtui.formatting import text
from bbtui.screens.base import BaseScreen
from bbtui.screens.try_view import file_size
from bbtui.widgets import picture
from bbtui.widgets.check_views import hypnogram
from bbtui.widgets.key_bar import KeyBar
from bbtui.widgets.text_view import TextView
from bbtui.widgets.title_bar import TitleBar

_SIGNAL_ACTIONS = ("channel", "shift", "zoom")


class _PreviewerOwner(Protocol):
    """The app, which keeps one previewer for all previews and closes it."""

    previewer: Previewer | None


class PreviewScreen(BaseScreen[None]):
    HELP = "Files are decoded in a sandbox, never by the console. A spectrum is Welch's, of the whole channel."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "channel(1)", "Channel"),
        Binding("up,k", "channel(-1)", "Channel before", show=False),
        Binding("right,l", "shift(1)", "Later"),
        Binding("left,h", "shift(-1)", "Earlier"),
        Binding("plus,equals_sign", "zoom(0.5)", "Zoom in"),
        Binding("minus", "zoom(2)", "Out"),
        Binding("c", "colour", "Colour or dots"),
        Binding("n", "step(1)", "Next file"),
        Binding("b", "step(-1)", "Previous file", show=False),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self, file: File, files: list[File]) -> None:
        super().__init__()
        self._files, self._position = files, files.index(file)
        self._preview: dict[str, Any] = {}
        self._channel, self._start, self._seconds = 0, 0.0, 10.0
        self._in_colour = False
        self._busy = False
        self._body = TextView()

    def compose(self) -> ComposeResult:
        yield TitleBar()
        yield Static(id="about", classes="line")
        yield self._body
        yield PlotextPlot(id="trace")
        yield PlotextPlot(id="spectrum")
        yield KeyBar()

    def on_mount(self) -> None:
        self.action_step(0)

    def on_resize(self) -> None:
        self._draw()

    @property
    def _request(self) -> tuple[File, list[File], int, float, float]:
        return self._files[self._position], self._files, self._channel, self._start, self._seconds

    @work
    async def _fetch(self) -> None:
        """One at a time. Keys pressed meanwhile change the request, and the last one is then fetched."""
        app = cast(_PreviewerOwner, self.app)
        previewer = app.previewer = app.previewer or Previewer()
        asked = None
        while not self._busy and asked != self._request:
            asked, self._busy = self._request, True
            try:
                self._preview = await previewer.preview(*asked)
            except UsageError as error:
                self._preview = {"summary": f"✗ {error}"}
            self._busy = False
        if asked:
            self._draw()

    def _draw(self) -> None:
        file, found = self._files[self._position], self._preview
        kind = found.get("kind")
        self.query_one(TitleBar).show(file.role, file.name, status=Text(file_size(file), "dim"))
        self.query_one("#about", Static).update(text.plain(found.get("summary", "Decoding it in a sandbox…")))
        self._body.display = kind != "signal"
        for plot in self.query(PlotextPlot):
            plot.display = kind == "signal"
        self.set_focus(None if kind == "signal" else self._body)
        if kind == "signal":
            self._start = found["start"]
            self._plot(found)
        else:
            self._body.show(self._lines(found))
        self.refresh_bindings()

    def _lines(self, found: dict[str, Any]) -> list[Text]:
        columns, rows, kind = self.app.size.width - 3, self.app.size.height - 3, found.get("kind")
        if kind == "image":
            draw = picture.in_colour if self._in_colour else picture.in_dots
            return draw(base64.b64decode(found["rgb"]), found["size"], columns, rows)
        if kind == "hypnogram":
            return list(hypnogram(found["stages"], columns - 11))
        return _table(found["rows"], columns) if kind == "table" else [text.plain(found.get("text", ""))]

    def _plot(self, found: dict[str, Any]) -> None:
        name, unit = (text.clean(words)[:30] for words in (found["channels"][found["channel"]], found["unit"]))
        place = f"{found['channel'] + 1} of {len(found['channels'])}"
        frequency = "Hz" if found["clock"] == "s" else "cycles a sample"
        for plot, title, x, y in zip(
            self.query(PlotextPlot),
            (f"{name} ({place}): {unit} against {found['clock']}", f"Its spectrum: dB against {frequency}"),
            (found["times"], found["frequencies"]),
            (found["values"], found["decibels"]),
            strict=True,
        ):
            plot.plt.clear_data()
            plot.plt.title(title)
            plot.plt.plot(x, y, marker="braille")
            plot.refresh()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        kind = self._preview.get("kind")
        if action == "colour":
            return kind == "image" and not self.app.no_color
        return kind == "signal" if action in _SIGNAL_ACTIONS else action != "step" or len(self._files) > 1

    def action_step(self, step: int) -> None:
        self._position = (self._position + step) % len(self._files)
        self._preview, self._channel, self._start = {}, 0, 0
        self._draw()
        self._fetch()

    def action_channel(self, step: int) -> None:
        self._channel += step
        self._fetch()

    def action_shift(self, step: int) -> None:
        self._start = max(0, self._start + step * self._preview["span"])
        self._fetch()

    def action_zoom(self, factor: float) -> None:
        if factor < 1 or self._preview["span"] < self._preview["duration"]:
            self._seconds = max(0.1, self._seconds * factor)
            self._fetch()

    def action_colour(self) -> None:
        self._in_colour = not self._in_colour
        self._draw()


def _table(rows: list[list[str]], room: int) -> list[Text]:
    """As many columns as fit."""
    rows = [[text.clean(cell) for cell in row] for row in rows]
    widths: list[int] = []
    for column in range(count := max(map(len, rows), default=0)):
        width = max(cell_len(row[column]) for row in rows if len(row) > column) + 2
        if sum(widths) + width > room:
            break
        widths.append(width)
    lines = [
        Text("".join(map(set_cell_size, row, widths)), "" if number else "bold") for number, row in enumerate(rows)
    ]
    left_out = (
        [Text(f"{count - len(widths)} more columns need a wider terminal.", "dim")] if count > len(widths) else []
    )
    return left_out + lines
