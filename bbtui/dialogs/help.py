"""What `?` shows: the help of what has the focus, and every key that works there."""

import inspect
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen, Screen

from bbtui.widgets.key_bar import KeyBar, keys_of
from bbtui.widgets.text_view import TextView, wrapped
from bbtui.widgets.title_bar import TitleBar

_KEY_COLUMN = 12
_EVERYWHERE = "\nThe arrows, j, k, g, G, the page keys and the mouse move in tables and texts."


class HelpDialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,f1,q", "dismiss", "Close")]

    def __init__(self, about: Screen[object]) -> None:
        super().__init__()
        nodes = about.focused.ancestors_with_self if about.focused else [about]
        self._blocks = [Text(inspect.cleandoc(node.HELP) + "\n") for node in nodes if node.HELP]
        room = about.size.width - _KEY_COLUMN - 3
        for keys in keys_of(about):
            binding = keys[0].binding
            names = " ".join(about.app.get_key_display(one.binding) for one in keys)
            words = ". ".join(filter(None, (binding.description, binding.tooltip)))
            lines = ("\n" + " " * _KEY_COLUMN).join(words[start:end] for start, end in wrapped(words, room))
            self._blocks.append(Text.assemble((f"{names} ".ljust(_KEY_COLUMN), "bold"), lines))
        self._blocks.append(Text(_EVERYWHERE, "dim"))

    def compose(self) -> ComposeResult:
        yield TitleBar("help")
        yield TextView(*self._blocks)
        yield KeyBar()
