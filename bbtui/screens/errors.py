"""A run's errors, grouped by kind."""

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from bbcore.api.facades.runs import ENDINGS, Attempt
from bbcore.api.facades.triage import Group, group_attempts
from bbtui.formatting import text
from bbtui.screens.open_attempts import open_attempts
from bbtui.state.run_view import RunView
from bbtui.widgets.row_table import Column, RowTable
from bbtui.widgets.text_view import clipped

_KIND_COLUMNS = (Column("Kind", 17), Column("Count", 6, right=True), Column("Meaning", 34, 1), Column("Models", 14, 1))
_ERROR_COLUMNS = (Column("Task", 18, grows=1), Column("Model", 18, grows=1), Column("Detail", 30, grows=5))


def _kind_cells(kind: Group) -> tuple[object, ...]:
    models = ", ".join(kind.attempts.column("model").distinct().values)
    return kind.name, f"{kind.size:,}", ENDINGS[kind.name].meaning if kind.name in ENDINGS else "", models


def _error_cells(attempt: Attempt) -> tuple[object, ...]:
    record = attempt.record
    return record.task, record.model, record.fault_words or record.detail


class ErrorsPane(Vertical):
    HELP = "An error is not the model's doing. It is left out of the score, and t tries it again."

    def __init__(self, view: RunView) -> None:
        super().__init__()
        self._view, self._version = view, 0
        empty = "No errors. What a model itself got wrong is under 2 Results."
        self._kinds: RowTable[Group] = RowTable(_KIND_COLUMNS, _kind_cells, empty=empty, id="kinds")
        self._errors: RowTable[Attempt] = RowTable(_ERROR_COLUMNS, _error_cells, id="errors")

    def compose(self) -> ComposeResult:
        yield self._kinds
        yield self._errors
        yield Static(id="error", classes="line")

    def update_view(self) -> None:
        if self._version != self._view.journal_version:
            self._version = self._view.journal_version
            errors = self._view.attempts.where(self._view.attempts.having("outcome", "error"))
            self._kinds.show(
                group_attempts(errors, "ending", self._view.review, by_track=False), key=lambda kind: kind.name
            )

    @on(RowTable.Highlighted, "#kinds")
    def _show_kind(self, event: RowTable.Highlighted) -> None:
        self._errors.show(event.row.attempts if event.row else (), key=lambda attempt: attempt.record.attempt)

    @on(RowTable.Highlighted, "#errors")
    def _explain(self, event: RowTable.Highlighted) -> None:
        detail = text.plain(event.row.record.detail if event.row else "")
        self.query_one(Static).update(clipped(detail, self.app.size.width - 2, 3), layout=False)

    @on(RowTable.Selected)
    def _open(self) -> None:
        open_attempts(self._errors, self._view)
