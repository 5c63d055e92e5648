"""A dialog that asks for a line or two of text."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Label, Static

from bbcore import UsageError
from bbtui.formatting.text import plain


class InputDialog(ModalScreen[None]):
    """`submit` gets a value for each field. If it raises `UsageError`, the dialog says so and keeps what was typed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, title: str, fields: Mapping[str, str], submit: Callable[..., object], hint: str = "") -> None:
        super().__init__()
        self._title, self._fields, self._submit, self._hint = title, fields, submit, hint

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(plain(self._title, "bold"))
            if self._hint:
                yield Static(plain(self._hint), classes="muted")
            for label, value in self._fields.items():
                with Horizontal(classes="field"):
                    yield Label(label)
                    yield Input(value, compact=True)
            yield Static("enter: confirm    esc: cancel", id="answer")

    @on(Input.Submitted)
    def _submit_or_advance(self, event: Input.Submitted) -> None:
        inputs = list(self.query(Input))
        if event.input is not inputs[-1]:
            self.focus_next()
            return
        try:
            self._submit(*(one.value.strip() for one in inputs))
        except UsageError as error:
            self.query_one("#answer", Static).update(plain(f"✗ {error}", "bold red"))
        else:
            self.dismiss()
