"""Where the debugger's user types: a hint, Python, or a step to edit."""

from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import TextArea


class DebugInput(TextArea):
    """As a prompt, `enter` sends unless a Python block is open, and the arrows recall earlier entries."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "submit", "Send"),
        Binding("ctrl+j", "new_line", "New line"),
    ]

    @dataclass
    class Submitted(Message):
        text: str

    def __init__(self) -> None:
        super().__init__(compact=True, highlight_cursor_line=False)
        self.cursor_blink = False  # each blink is traffic over SSH
        self.is_python = False
        self._history: list[str] | None = None
        self._back = 0

    def begin(self, text: str = "", history: list[str] | None = None, *, is_python: bool = False) -> None:
        """With a `history` it is a prompt, and otherwise an editor."""
        self._history, self._back, self.is_python = history, 0, is_python
        self.show_line_numbers = history is None
        self.load_text(text)
        self.move_cursor((0, 0) if history is None else self.document.end)

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter" and self._history is not None:
            self.action_new_line() if self._block_is_open else self.action_submit()
        elif event.key == "tab" and self.is_python:
            self.insert("    ")
        elif event.key == "up" and self._history and self.cursor_at_first_line:
            self._recall(self._history, 1)
        elif event.key == "down" and self._history and self._back and self.cursor_at_last_line:
            self._recall(self._history, -1)
        else:
            return
        event.stop()
        event.prevent_default()

    @property
    def _block_is_open(self) -> bool:
        last = self.text.rpartition("\n")[2]
        return self.is_python and bool(last.strip()) and (last.rstrip().endswith(":") or last.startswith(" "))

    def _recall(self, history: list[str], step: int) -> None:
        self._back = min(self._back + step, len(history))
        self.load_text(history[-self._back] if self._back else "")
        self.move_cursor(self.document.end)

    def action_new_line(self) -> None:
        line = self.document[self.cursor_location[0]]
        depth = len(line) - len(line.lstrip(" ")) + 4 * line.rstrip().endswith(":")
        self.insert("\n" + " " * depth * self.is_python)

    def action_submit(self) -> None:
        self.post_message(self.Submitted(self.text))
