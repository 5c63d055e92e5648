"""An image in the terminal's own pixels, by textual-image."""

import io
import os
import re
import sys
from functools import cached_property

from PIL import Image
from textual.geometry import Region
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget
from textual_image._sixel import image_to_sixels

from bbtui.widgets.terminal_images import Graphics

_SETTLE_SECONDS = 0.05
_KITTY_CELLS = 297
_SIXEL_PIXELS = 1000
"""xterm drops a wider or a higher image."""


def cells_for(size: tuple[int, int], columns: int, rows: int, graphics: Graphics) -> tuple[int, int]:
    """The most of this room that an image fills with its shape kept."""
    most = [_SIXEL_PIXELS // cell if graphics.protocol == "sixel" else _KITTY_CELLS for cell in graphics.cell]
    width, height = (pixels / cell for pixels, cell in zip(size, graphics.cell, strict=True))
    scale = min(min(columns, most[0]) / width, min(rows, most[1]) / height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def real_image(image: Image.Image, columns: int, rows: int, graphics: Graphics) -> Widget:
    cells = cells_for(image.size, columns, rows, graphics)
    image = image.resize((cells[0] * graphics.cell[0], cells[1] * graphics.cell[1]), Image.Resampling.LANCZOS)
    widget = _Sixels(image) if graphics.protocol == "sixel" else _kitty_image(image, graphics)
    widget.styles.width, widget.styles.height = cells
    return widget


def _kitty_image(image: Image.Image, graphics: Graphics) -> Widget:
    """The import asks nothing where the output is no terminal, and then takes the cell's size from these variables."""
    os.environ.update(TEXTUAL_CELL_WIDTH=str(graphics.cell[0]), TEXTUAL_CELL_HEIGHT=str(graphics.cell[1]))
    output = sys.__stdout__
    vars(sys)["__stdout__"] = io.StringIO()
    try:
        from textual_image.widget import TGPImage
    finally:
        vars(sys)["__stdout__"] = output
    return TGPImage(image)


class _Sixels(Widget):
    """The library's own widget leaves the cursor a line too low, and is lost in a partial repaint."""

    ALLOW_SELECT = False

    def __init__(self, image: Image.Image) -> None:
        super().__init__()
        self._image = image
        self._due: Timer | None = None

    @cached_property
    def _sixels(self) -> str:
        # xterm does not switch to a colour that is only defined.
        return re.sub(r"(#\d+);2;\d+;\d+;\d+", r"\g<0>\1", image_to_sixels(self._image))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Blanks erase it, so it is sent after them, and once for a burst of frames."""
        if self._due:
            self._due.stop()
        self._due = self.set_timer(_SETTLE_SECONDS, self._send)
        return [Strip.blank(crop.width, self.rich_style)] * crop.height

    def _send(self) -> None:
        # Under a dialog it would cover that. The driver's writes keep their order with the frames.
        if (driver := self.app._driver) and self.is_attached and self.screen is self.app.screen and self.region:
            driver.write(f"\x1b7\x1b[{self.region.y + 1};{self.region.x + 1}H{self._sixels}\x1b8")
            driver.flush()
