"""An image or a trace drawn with characters, from what a sandbox has decoded."""

import numpy as np
from numpy.typing import NDArray
from rich.color import Color
from rich.style import Style
from rich.text import Text

_BRAILLE_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
_INK = 24
"""How much a dot must differ from the background, of 255."""


def in_colour(rgb: bytes, size: tuple[int, int], columns: int, rows: int) -> list[Text]:
    """Two pixels a cell, one above the other."""
    pixels = _fitted(rgb, size, columns, rows, (2, 1)).round().astype(int).tolist()
    return [
        Text.assemble(
            *(
                ("▀", Style(color=Color.from_rgb(*top), bgcolor=Color.from_rgb(*bottom)))
                for top, bottom in zip(upper, lower, strict=True)
            )
        )
        for upper, lower in zip(pixels[::2], pixels[1::2], strict=True)
    ]


def in_dots(rgb: bytes, size: tuple[int, int], columns: int, rows: int) -> list[Text]:
    """Eight dots a cell. It needs no colour, and keeps the thin lines of a plot."""
    grey = _fitted(rgb, size, columns, rows, (4, 2)).mean(axis=2)
    return [Text(line) for line in _braille(np.abs(grey - np.median(grey)) > _INK)]


def trace_in_dots(low: NDArray[np.float64], high: NDArray[np.float64], columns: int, rows: int) -> list[str]:
    """From the lowest and the highest value of each stretch of time. It fills the rows, and NaN leaves a gap."""
    if not np.isfinite(low).any():
        return [""] * rows
    starts = np.linspace(0, len(low), 2 * columns, endpoint=False).astype(int)
    top, span = np.nanmax(high), np.nanmax(high) - np.nanmin(low)
    upper, lower = (
        np.round(
            ((top - extreme.reduceat(values, starts)) / span if span else values[starts] * 0 + 0.5) * (4 * rows - 1)
        )
        for extreme, values in ((np.fmax, high), (np.fmin, low))
    )
    # Each column reaches the one before, so that a steep line has no holes.
    upper[1:], lower[1:] = (
        np.where(lower[:-1] < upper[1:], lower[:-1] + 1, upper[1:]),
        np.where(upper[:-1] > lower[1:], upper[:-1] - 1, lower[1:]),
    )
    dots = np.arange(4 * rows)[:, None]
    return _braille((upper <= dots) & (dots <= lower))


def _braille(ink: NDArray[np.bool_]) -> list[str]:
    cells = (ink.reshape(len(ink) // 4, 4, -1, 2) * _BRAILLE_BITS[None, :, None, :]).sum(axis=(1, 3))
    return ["".join(chr(0x2800 + dots) for dots in row) for row in cells.tolist()]


def _fitted(rgb: bytes, size: tuple[int, int], columns: int, rows: int, cell: tuple[int, int]) -> NDArray[np.float64]:
    """The mean colour of each dot, with the image's shape kept. A cell is twice as high as it is wide."""
    width, height = size
    scale = min(columns / width, 2 * rows / height)
    pixels = np.frombuffer(rgb, np.uint8).reshape(height, width, 3).astype(np.float64)
    for axis, cells in enumerate((height * scale / 2, width * scale)):
        edges = np.linspace(0, pixels.shape[axis], max(1, int(cells)) * cell[axis] + 1).astype(int)
        counts = np.expand_dims(np.maximum(np.diff(edges), 1), (1 - axis, 2))
        pixels = np.add.reduceat(pixels, edges[:-1], axis) / counts
    return pixels
