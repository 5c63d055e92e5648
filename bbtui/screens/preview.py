"""A file of an attempt: an image, a table, a text, a hypnogram, or a signal with its spectrum."""

from dataclasses import asdict
from typing import Any, ClassVar, Protocol, cast

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from bbcore import UsageError
from bbcore.api.facades.basics import locations, valid_text
from bbcore.api.facades.triage import File, Previewer, figure_beside
from bbtui.formatting import text
from bbtui.screens.base import BaseScreen
from bbtui.screens.try_view import file_size
from bbtui.widgets.check_views import hypnogram
from bbtui.widgets.figure_view import FigureView, Pane
from bbtui.widgets.key_bar import KeyBar
from bbtui.widgets.signal_view import Request, SignalView
from bbtui.widgets.terminal_images import Graphics, find_graphics
from bbtui.widgets.text_view import TextView
from bbtui.widgets.title_bar import TitleBar

_SIDE_IN_TEXT, _SIDE_OF_AN_IMAGE = 640, 1600


class _Owner(Protocol):
    """The app, which keeps these for all previews, and closes the previewer."""

    previewer: Previewer | None
    graphics: Graphics | None


class PreviewScreen(BaseScreen[None]):
    AUTO_FOCUS = ""
    HELP = """
        Files are decoded in a sandbox, never by the console. The reference's figure is drawn by the task's solution.
        Each stacked channel has its own scale, and ↕ is its rows' span. A spectrum is Welch's, of the whole channel.
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "beside", "Reference", tooltip="Show or hide the reference's figure beside this one."),
        Binding("c", "drawing", "Drawing", tooltip="A real image where the terminal has them, dots, or colour."),
        Binding("s,ctrl+s", "save", "Save", tooltip="Save this file in saved/ under BBTUI_HOME, and copy its path."),
        Binding("n", "step(1)", "Next file"),
        Binding("b", "step(-1)", "Previous file", show=False),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self, file: File, files: list[File], attempt: str) -> None:
        super().__init__()
        self._files, self._position, self._attempt = files, files.index(file), attempt
        self._preview: dict[str, Any] = {}
        self._references: dict[str, dict[str, Any]] = {}
        self._drawing, self._is_beside, self._busy, self._said = 0, False, False, ""
        self._body, self._figure, self._signal = TextView(), FigureView(), SignalView()

    def compose(self) -> ComposeResult:
        yield TitleBar()
        yield Static(id="about", classes="line")
        yield from (self._body, self._figure, self._signal)
        yield KeyBar()

    def on_mount(self) -> None:
        self.action_step(0)

    def on_resize(self) -> None:
        self._draw()

    @property
    def _file(self) -> File:
        return self._files[self._position]

    @property
    def _previewer(self) -> Previewer:
        app = cast(_Owner, self.app)
        app.previewer = app.previewer or Previewer()
        return app.previewer

    @property
    def _graphics(self) -> Graphics:
        return cast(_Owner, self.app).graphics or Graphics("text")

    @property
    def _drawings(self) -> list[str]:
        return [*["image"] * (self._graphics.protocol != "text"), "dots", *["colour"] * (not self.app.no_color)]

    @on(SignalView.Changed)
    @work
    async def _fetch(self) -> None:
        """One at a time. Keys pressed meanwhile change the request, and the last one is then fetched."""
        asked: tuple[File, Request] | None = None
        found: dict[str, Any] = {}
        while not self._busy and asked != (self._file, self._signal.request):
            asked, self._busy = (self._file, self._signal.request), True
            found = await self._decoded(*asked)
            self._busy = False
        if asked:
            self._preview = found
            self._draw()
            self._fetch_reference()

    @work(group="reference")
    async def _fetch_reference(self) -> None:
        if (reference := self._reference) and reference.name not in self._references:
            self._references[reference.name] = {"summary": "The task's solution is drawing it…"}
            self._draw()
            self._references[reference.name] = await self._decoded(reference, Request())
            self._draw()

    @property
    def _reference(self) -> File | None:
        is_wanted = self._is_beside and self._preview.get("kind") == "image"
        return figure_beside(self._file, self._files) if is_wanted else None

    async def _decoded(self, file: File, request: Request) -> dict[str, Any]:
        app = cast(_Owner, self.app)
        if file.is_image and not app.graphics:
            app.graphics = find_graphics(self.app)
            self._said = app.graphics.problem
        side = _SIDE_OF_AN_IMAGE if "image" in self._drawings else _SIDE_IN_TEXT
        try:
            return await self._previewer.preview(file, self._files, side=side, **asdict(request))
        except UsageError as error:
            return {"summary": f"✗ {error}"}

    def _draw(self) -> None:
        file, found = self._file, self._preview
        kind = found.get("kind", "")
        self.query_one(TitleBar).show(file.role, file.name, status=Text(file_size(file), "dim"))
        waiting = "The task's solution is drawing it…" if file.drawn_for else "Decoding it in a sandbox…"
        self.query_one("#about", Static).update(text.plain(self._said or found.get("summary", waiting)))
        shown = {"signal": self._signal, "image": self._figure}.get(kind, self._body)
        for widget in (self._body, self._figure, self._signal):
            widget.display = widget is shown
        self.set_focus(shown if shown.can_focus else None)
        panes = [Pane(f"The model's {file.name}", found)] * (kind == "image")
        if (reference := self._reference) and reference.name in self._references:
            panes.append(Pane(f"The reference's {reference.name}", self._references[reference.name]))
        self._figure.show(panes, self._drawings[self._drawing], self._graphics)
        if kind == "signal":
            self._signal.show(found)
        elif kind != "image":
            self._body.show(self._lines(found))
        self.refresh_bindings()

    def _lines(self, found: dict[str, Any]) -> list[Text]:
        columns, kind = self.app.size.width - 3, found.get("kind")
        if kind == "hypnogram":
            return list(hypnogram(found["stages"], columns - 11))
        return _table(found["rows"], columns) if kind == "table" else [text.plain(found.get("text", ""))]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_image = self._preview.get("kind") == "image"
        return {
            "drawing": is_image and len(self._drawings) > 1,
            "beside": is_image and figure_beside(self._file, self._files) is not None,
            "save": not self._file.absent,
            "step": len(self._files) > 1,
        }.get(action, True)

    def action_step(self, step: int) -> None:
        self._position = (self._position + step) % len(self._files)
        self._preview, self._said, self._is_beside = {}, "", self._file.role == "artifact"
        self._signal.start_again()
        self._draw()
        self._fetch()

    def action_drawing(self) -> None:
        self._drawing = (self._drawing + 1) % len(self._drawings)
        self._draw()

    def action_beside(self) -> None:
        self._is_beside = not self._is_beside
        self._draw()
        self._fetch_reference()

    @work(group="save")
    async def action_save(self) -> None:
        try:
            path = await self._previewer.save(self._file, self._attempt, locations.home() / "saved")
        except UsageError as error:
            self._said = f"✗ {error}"
        else:
            self.app.copy_to_clipboard(valid_text(str(path)))
            self._said = f"Saved, and its path copied: {path}"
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
