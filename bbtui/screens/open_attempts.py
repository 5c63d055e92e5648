"""Going from a table of attempts to the attempt's screen, and back to the row that was reached."""

from collections.abc import Callable

from bbcore.api.facades.runs import Attempt, Attempts
from bbtui.screens.attempt import AttemptScreen
from bbtui.state.run_view import RunView
from bbtui.state.steps import TableTries, next_place
from bbtui.widgets.row_table import RowTable


def open_attempts(table: RowTable[Attempt], view: RunView, on_return: Callable[[], None] | None = None) -> None:
    """Step through a table's attempts. Its cursor then goes to the one that was reached."""
    tries = TableTries(Attempts.of(table.rows))

    def back(reached: int | None) -> None:
        wanted = tries[reached or 0][0]
        place = next_place(-1, Attempts.of(table.rows).among([wanted]))
        table.move_to(table.cursor if place is None else place)
        if on_return:
            on_return()

    # Building a screen takes as long as drawing it, so a run keeps one until it closes.
    if isinstance(screen := view.attempt_screen, AttemptScreen):
        screen.start_again(tries, table.cursor)
    else:
        screen = view.attempt_screen = AttemptScreen(view.folder, tries, table.cursor, view)
        table.app.install_screen(screen, f"attempts {id(view)}")
    table.app.push_screen(screen, back)
