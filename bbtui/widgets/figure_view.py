"""One figure, or two beside each other, from pixels that a sandbox has decoded."""

import base64
from collections.abc import Sequence
from typing import Any, NamedTuple

from PIL import Image
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Static

from bbtui.formatting.text import plain
from bbtui.widgets import picture
from bbtui.widgets.real_image import cells_for, real_image
from bbtui.widgets.terminal_images import Graphics


class Pane(NamedTuple):
    caption: str
    preview: dict[str, Any]
    """Without pixels, its `summary` says why."""


class FigureView(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Sequence[Pane], str, Graphics] = ((), "dots", Graphics("text"))

    def show(self, panes: Sequence[Pane], drawing: str, graphics: Graphics) -> None:
        """`drawing` is `image`, `dots` or `colour`."""
        if (panes, drawing, graphics) != self._shown:  # an image is much traffic over SSH
            self._shown = panes, drawing, graphics
            self.refresh(recompose=True)

    def on_resize(self) -> None:
        self.refresh(recompose=True)

    def compose(self) -> ComposeResult:
        panes, (width, height) = self._shown[0], self.size
        if not (panes and width > 3 and height > 3):
            return
        captions = int(len(panes) > 1)
        rooms = {
            "horizontal": (width // len(panes) - captions, height - captions),
            "vertical": (width, height // len(panes) - captions),
        }
        layout = max(rooms, key=lambda name: cells_for(panes[0].preview["size"], *rooms[name], self._shown[2]))
        self.styles.layout = layout
        for pane in panes:
            with Vertical():
                if captions:
                    yield Static(plain(pane.caption, "bold"), classes="caption")
                yield self._drawn(pane.preview, *rooms[layout])

    def _drawn(self, preview: dict[str, Any], columns: int, rows: int) -> Widget:
        _, drawing, graphics = self._shown
        if "rgb" not in preview:
            return Static(plain(preview["summary"]))
        rgb, size = base64.b64decode(preview["rgb"]), preview["size"]
        if drawing != "image":
            draw = picture.in_colour if drawing == "colour" else picture.in_dots
            return Static(Text("\n", no_wrap=True).join(draw(rgb, size, columns, rows)))
        return real_image(Image.frombytes("RGB", size, rgb), columns, rows, graphics)
