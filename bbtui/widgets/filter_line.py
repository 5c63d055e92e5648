"""The line that a filter is typed in."""

import re

from textual.geometry import Size
from textual.message import Message
from textual.reactive import Reactive
from textual.suggester import Suggester
from textual.timer import Timer
from textual.widgets import Input

from bbcore.api.facades.triage import FLAGS, LABELS, NUMBERS, TEXTS, VOCABULARIES

_SETTLE_SECONDS = 0.15
_KNOWN = {**VOCABULARIES, "cause": [*list(LABELS)[:-3], "unexplained"], "label": LABELS}
_TERMS = [
    *(f"{key}<" for key in NUMBERS),
    *(f"{key}:" for key in ("text", *TEXTS)),
    *FLAGS,
    *(f"{key}:{value}" for key, values in _KNOWN.items() for value in values),
]


class _Terms(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        last = re.split(r"(?:^|\s)[-!]?", value)[-1]
        return next((value + term[len(last) :] for term in _TERMS if last and term.startswith(last)), None)


class FilterLine(Input):
    virtual_size = Reactive(Size(0, 0))  # its size does not follow its text, so typing needs no new layout

    class Settled(Message):
        """The user has stopped typing for a moment."""

    def __init__(self, value: str) -> None:
        hint = "/ filters, as in: model:x score<50 cause:trap text:ImportError unlabelled"
        super().__init__(value, hint, suggester=_Terms(case_sensitive=True), select_on_focus=False, compact=True)
        self.can_focus = False  # so that its tab hands the keyboard to the table
        self._timer: Timer | None = None

    def begin(self) -> None:
        self.can_focus = True
        self.screen.set_focus(self)
        self.cursor_position = len(self.value)

    def on_click(self) -> None:
        self.begin()

    def on_blur(self) -> None:
        self.can_focus = False

    def on_input_changed(self) -> None:
        if self._timer:
            self._timer.stop()
        if self.has_focus:
            self._timer = self.set_timer(_SETTLE_SECONDS, lambda: self.post_message(self.Settled()))
