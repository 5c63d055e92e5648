"""Whether the terminal draws real images.

textual-image would ask the terminal as it is imported and wait 0.1 s, so that over SSH the answers come later as keys.
Here the terminal is asked only at the first image, and only once.
"""

import os
import re
import select
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from textual.app import App, SuspendNotSupported

VARIABLE = "BBTUI_IMAGES"
_CHOICES = ("auto", "kitty", "sixel", "text")
_KITTY_TERMINALS = ("xterm-kitty", "xterm-ghostty")
_QUERY = "\x1b[16t\x1b[c"
"""The size of a cell, and the device attributes. Every terminal answers the second, so that ends the wait."""
_NAME_QUERY, _NAME = "\x1b[>0q", re.compile(r"\x1bP>\|(?:ghostty|kitty\((\d+)\.(\d+))")
_EARLIEST_KITTY = (0, 28)
"""An earlier one draws boxes where the image should be."""
_ATTRIBUTES, _CELL = re.compile(r"\x1b\[\?([\d;]*)c"), re.compile(r"\x1b\[6;(\d+);(\d+)t")
_PATIENCE_SECONDS = 3
_USUAL_CELL = (10, 20)


class Graphics(NamedTuple):
    protocol: str
    """`kitty`, `sixel` or `text`."""
    cell: tuple[int, int] = _USUAL_CELL
    """Its width and height in pixels."""
    problem: str = ""


def choice_in(environment: Mapping[str, str]) -> str:
    """`auto` where only the terminal can tell."""
    if (chosen := environment.get(VARIABLE, "").lower() or "auto") != "auto":
        return chosen
    term = environment.get("TERM", "")
    # A multiplexer may claim sixel whatever the terminal behind it can do.
    if environment.keys() & {"TMUX", "STY", "ZELLIJ"} or term.startswith(("tmux", "screen", "linux", "dumb")):
        return "text"
    return "auto"


def allow_true_colour() -> None:
    """Before the app is made. Kitty's protocol names an image by a colour, and SSH does not pass COLORTERM on."""
    if _may_be_kitty():
        os.environ["COLORTERM"] = "truecolor"


def _may_be_kitty() -> bool:
    choice = choice_in(os.environ)
    return choice == "kitty" or (choice == "auto" and os.environ.get("TERM") in _KITTY_TERMINALS)


def find_graphics(app: App[object]) -> Graphics:
    choice = choice_in(os.environ)
    if choice not in _CHOICES:
        return Graphics("text", problem=f"{VARIABLE} is {choice!r}. Choose from: {', '.join(_CHOICES)}.")
    if choice == "text" or app.no_color:
        return Graphics("text")
    answer, cell = "", _cell_of_window()
    if choice == "auto" or not cell:
        with suppress(SuspendNotSupported), app.suspend():  # or Textual would read the answer
            answer = _ask()
    return graphics_from(choice, answer, cell)


def graphics_from(choice: str, answer: str, cell: tuple[int, int] | None) -> Graphics:
    if (told := _CELL.search(answer)) and int(told[1]) and int(told[2]):
        cell = int(told[2]), int(told[1])
    if choice != "auto":
        return Graphics(choice, cell or _USUAL_CELL)
    if (name := _NAME.search(answer)) and (not name[1] or (int(name[1]), int(name[2])) >= _EARLIEST_KITTY):
        return Graphics("kitty", cell or _USUAL_CELL)
    attributes = found[1].split(";") if (found := _ATTRIBUTES.search(answer)) else []
    # tmux answers as a VT100, whose numbers begin with 1. An image of the wrong size would cover the screen.
    return Graphics("sixel", cell) if cell and "4" in attributes[1:] and attributes[0] != "1" else Graphics("text")


def _cell_of_window() -> tuple[int, int] | None:
    from textual_image._posix import get_tiocgwinsz

    with suppress(OSError):
        rows, columns, width, height = get_tiocgwinsz()
        if 0 < rows <= height and 0 < columns <= width:
            return width // columns, height // rows
    return None


def _ask() -> str:
    from textual_image._posix import capture_mode

    answer, deadline = "", time.monotonic() + _PATIENCE_SECONDS
    with suppress(OSError), capture_mode():
        os.write(sys.stdout.fileno(), (_NAME_QUERY * _may_be_kitty() + _QUERY).encode())
        while not _ATTRIBUTES.search(answer) and select.select([0], [], [], max(0, deadline - time.monotonic()))[0]:
            if not (part := os.read(0, 1024)):
                break
            answer += part.decode("latin-1")
    return answer
