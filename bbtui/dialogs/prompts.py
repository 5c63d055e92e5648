"""Each request of an attempt, as it was sent."""

from collections.abc import Sequence
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from bbcore import UsageError
from bbtui.dialogs.text_input import InputDialog
from bbtui.formatting import debug_text, text
from bbtui.widgets.clipboard import save_text
from bbtui.widgets.key_bar import KeyBar
from bbtui.widgets.row_table import Column, RowTable
from bbtui.widgets.text_view import TextView
from bbtui.widgets.title_bar import TitleBar
from bbtui.widgets.transcript import capped, section

Prompt = dict[str, Any]
_COLUMNS = (Column("Request", 44, grows=1), Column("Messages", 8, right=True), Column("Ends with", 20, grows=2))
_MESSAGE_CHARS = 100_000


def _cells(prompt: Prompt) -> tuple[object, ...]:
    last = "".join(str(message["content"]) for message in prompt["messages"][-1:])
    return debug_text.prompt_title(prompt), len(prompt["messages"]), last


class PromptsDialog(Screen[Prompt]):
    """It ends with the prompt to fork at, or with None."""

    CSS_PATH = "prompts.tcss"
    HELP = "Each request in full. A message of more than 100,000 characters shows its ends; `bbtui prompts` has all."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "app.focus_next", "List or text"),
        Binding("slash", "search", "Search"),
        Binding("f", "fork", "Fork here", tooltip="Replay the turns before this one, and have it written again."),
        Binding("ctrl+s", "save", "Save", tooltip="This prompt, to a file."),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self, prompts: Sequence[Prompt]) -> None:
        super().__init__()
        self._prompts = prompts
        self._table: RowTable[Prompt] = RowTable(_COLUMNS, _cells, empty="Nothing has been sent yet.", id="requests")
        self._text = TextView(id="prompt")

    def compose(self) -> ComposeResult:
        yield TitleBar("prompts")
        yield self._table
        yield self._text
        yield KeyBar()

    def on_mount(self) -> None:
        self._table.show(self._prompts)
        self._table.move_to(max((n for n, prompt in enumerate(self._prompts) if prompt["turn"]), default=0))

    @on(RowTable.Highlighted)
    def _show(self) -> None:
        parts = debug_text.prompt_parts(self._table.current) if self._table.current else ()
        self._text.show([section(heading, text.plain(capped(body, _MESSAGE_CHARS))) for heading, body in parts])
        self.refresh_bindings()

    @on(RowTable.Selected)
    def _read(self) -> None:
        self._text.focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "fork" or bool(self._table.current and self._table.current["turn"])

    def action_fork(self) -> None:
        self.dismiss(self._table.current)

    def action_search(self) -> None:
        def find(words: str) -> None:
            self._text.highlight(words)
            if words and not self._text.action_next_match():
                raise UsageError("It is not in this prompt.")
            self._text.focus()

        self.app.push_screen(InputDialog("Search", {"Text": ""}, find))

    def action_save(self) -> None:
        def save(path: str) -> None:
            whole = debug_text.prompt_in_full(self._table.current) if self._table.current else ""
            self.notify(text.clean(save_text(path, whole)), markup=False)

        self.app.push_screen(InputDialog("Save", {"File": "prompt.txt"}, save))
