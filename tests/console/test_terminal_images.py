"""Which terminals get real images, and what is sent to them."""

import os
import pty
import select
import subprocess
import sys
import termios

import pytest

from bbtui.widgets.terminal_images import Graphics, choice_in, graphics_from


@pytest.mark.parametrize(
    ("environment", "choice"),
    [
        ({"TERM": "xterm-256color"}, "auto"),
        ({"TERM": "xterm-kitty", "TMUX": "x"}, "text"),
        ({"TERM": "screen-256color"}, "text"),
        ({"TERM": "tmux-256color", "BBTUI_IMAGES": "Sixel"}, "sixel"),
    ],
)
def test_a_multiplexer_is_not_asked(environment, choice):
    assert choice_in(environment) == choice


@pytest.mark.parametrize(
    ("answer", "cell", "graphics"),
    [
        ("\x1b[6;17;8t\x1b[?63;1;2;4;6c", None, Graphics("sixel", (8, 17))),
        ("j\x1b[?62;4c", (7, 14), Graphics("sixel", (7, 14))),
        ("\x1b[?62;4c", None, Graphics("text")),
        ("\x1b[?1;2;4c", (7, 14), Graphics("text")),
        ("\x1b[?64;1;42c", (7, 14), Graphics("text")),
        ("\x1bP>|kitty(0.35.2)\x1b\\\x1b[?62;c", (7, 14), Graphics("kitty", (7, 14))),
        ("\x1bP>|kitty(0.26.5)\x1b\\\x1b[?62;c", (7, 14), Graphics("text")),
        ("\x1bP>|ghostty 1.1.3\x1b\\\x1b[?62;22c", None, Graphics("kitty")),
        ("", (7, 14), Graphics("text")),
    ],
)
def test_an_image_needs_the_terminals_word(answer, cell, graphics):
    assert graphics_from("auto", answer, cell) == graphics


PROGRAM = """
import base64
from textual.app import App
from bbtui.widgets.figure_view import FigureView, Pane
from bbtui.widgets.terminal_images import find_graphics

class Viewer(App):
    CSS = "FigureView { height: 1fr; }"
    BINDINGS = [("i", "image"), ("q", "quit")]

    def compose(self):
        yield FigureView()

    def action_image(self):
        pane = Pane("", {"size": (40, 1), "rgb": base64.b64encode(bytes(120))})
        self.query_one(FigureView).show([pane], "image", find_graphics(self))

Viewer().run()
"""


@pytest.mark.parametrize(
    ("term", "answer", "image"),
    [
        ("xterm", b"\x1b[?62;4c", b'\x1b7\x1b[1;1H\x1bP0;0;0q"1;1;640;16#0;2;0;0;0#0'),
        ("xterm-kitty", b"\x1bP>|kitty(0.35.2)\x1b\\\x1b[?62;c", b",c=80,r=1,U=1"),
    ],
    ids=["sixel", "kitty"],
)
def test_the_terminal_is_asked_once_and_only_for_an_image(term, answer, image):
    def read_until(mark):
        nonlocal sent
        while mark not in sent:
            assert select.select([ours], [], [], 120)[0], sent
            sent += os.read(ours, 2**16)

    (ours, theirs), sent = pty.openpty(), b""
    termios.tcsetwinsize(theirs, (24, 80))
    environment = {name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "PATH"))}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([sys.executable, "-c", PROGRAM], env=environment | {"TERM": term}, **streams) as program:
        try:
            read_until(b"\x1b[?2004h")
            assert b"\x1b[c" not in sent
            os.write(ours, b"i")
            read_until(b"\x1b[c")
            os.write(ours, b"\x1b[6;16;8t" + answer)
            read_until(image)
            assert (sent.count(b"\x1b[c"), sent.count(b"\x1b[16t"), sent.count(b"a=q")) == (1, 1, 0)
        finally:
            program.kill()
            os.close(ours)
            os.close(theirs)
