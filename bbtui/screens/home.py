"""The home screen: the list of runs. The other screens are imported on demand, to keep the first paint quick."""

import asyncio
import time
from typing import Any, ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from bbcore import UsageError, list_runs
from bbcore.api.facades.runs import RunFolder, find_run
from bbtui.actions.navigation import OpenAnalysis
from bbtui.formatting import housekeeping_text, text
from bbtui.screens.base import BaseScreen
from bbtui.widgets.key_bar import KeyBar
from bbtui.widgets.row_table import Column, RowTable
from bbtui.widgets.title_bar import TitleBar

_COLUMNS = (
    Column("Run", 16, grows=1),
    Column("Status", 11),
    Column("Ended", 11, right=True),
    Column("Errors", 6, right=True),
    Column("Tokens", 11, right=True),
    Column("Size", 8, right=True),
    Column("Started", 16, needs=100),
    Column("Models", 12, grows=3),
)
_LISTING_SHARE = 0.1
"""The share of the time that listing may take. A large run whose errors are being retried is read whole."""


def screen_of(folder: RunFolder) -> Screen[None]:
    if folder.manifest.debug:
        from bbcore.api.facades.debugging import Session
        from bbtui.screens.debug import DebugScreen

        return DebugScreen(Session(folder))
    from bbtui.screens.run import RunScreen

    return RunScreen(folder)


class HomeScreen(BaseScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "new_run", "New run"),
        Binding("c", "clone", "Clone", tooltip="A new run with the instances and settings of this one."),
        Binding("a", "analyse", "Analysis", tooltip="The paper's analyses, with plots."),
        Binding("t", "suite", "Tasks and data"),
        Binding("o", "official", "Official", tooltip="Set up the paper's own benchmark."),
        Binding("r", "rename", "Rename", tooltip="Give the run another name."),
        Binding("d,delete", "remove", "Remove", tooltip="Delete the run for good. It asks first."),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._table: RowTable[dict[str, Any]] = RowTable(_COLUMNS, text.run_cells, empty="Reading the runs…", id="runs")
        self._due = 0.0

    def compose(self) -> ComposeResult:
        yield TitleBar("runs")
        yield self._table
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_interval(2, self.on_screen_resume)

    def on_screen_resume(self) -> None:
        if self.is_active and time.monotonic() >= self._due:
            self._due = float("inf")
            self._load()

    @work(thread=True)
    def _load(self) -> None:
        started = time.thread_time()
        runs = list_runs(sizes=bool(self._table.rows))
        if any(run["bytes"] is None for run in runs):  # a large run takes seconds to measure
            self.app.call_from_thread(self._show, runs)
            runs = list_runs()
        self._due = time.monotonic() + (time.thread_time() - started) / _LISTING_SHARE
        self.app.call_from_thread(self._show, runs)

    def _show(self, runs: list[dict[str, Any]]) -> None:
        if runs != self._table.rows:
            self._table.empty = "No runs yet. Press n to start one; the baselines need no API key."
            self._table.show(runs, key=lambda run: run["run"])

    @on(RowTable.Selected)
    def _open(self, event: RowTable.Selected) -> None:
        try:
            self.app.push_screen(screen_of(find_run(event.row["run"])))
        except UsageError as error:
            self.show_error(error)

    def action_new_run(self) -> None:
        from bbtui.screens.new_run import NewRunScreen

        self.app.push_screen(NewRunScreen())

    def action_clone(self) -> None:
        from bbcore import RunSpec
        from bbcore.api.facades.planning import completed
        from bbtui.screens.new_run import NewRunScreen

        if run := self._table.current:
            try:
                completed(RunSpec(like=run["run"]))
            except UsageError as error:
                self.show_error(error)
            else:
                self.app.push_screen(NewRunScreen(like=run["run"]))

    def action_analyse(self) -> None:
        if run := self._table.current:
            self.app.post_message(OpenAnalysis(run["run"]))

    def action_rename(self) -> None:
        from bbcore import rename_run
        from bbtui.dialogs.text_input import InputDialog

        def rename(name: str) -> None:
            if name != old:
                self._changed(housekeeping_text.renamed(rename_run(old, name)))

        if run := self._table.current:
            old = run["run"]
            hint = "Its forks and repeats get the new name too."
            self.app.push_screen(InputDialog(f"Rename {old}", {"Name": old}, rename, hint))

    def action_remove(self) -> None:
        if run := self._table.current:
            self._remove(run["run"])

    @work(group="remove")
    async def _remove(self, name: str) -> None:
        from bbcore import remove_run
        from bbcore.api.facades.housekeeping import plan_removal
        from bbtui.dialogs.confirm import ConfirmDialog

        try:
            details = housekeeping_text.before_removal(await asyncio.to_thread(plan_removal, name))
            if await self.app.push_screen_wait(ConfirmDialog(f"Remove {name}?", details)):
                self._changed(housekeeping_text.removed(await asyncio.to_thread(remove_run, name)))
        except UsageError as error:
            self.show_error(error)

    def _changed(self, message: str) -> None:
        self.notify(text.clean(message), markup=False)
        self._load()

    def action_suite(self) -> None:
        from bbtui.screens.suite import SuiteScreen

        self.app.push_screen(SuiteScreen())

    def action_official(self) -> None:
        from bbtui.screens.official import OfficialScreen

        self.app.push_screen(OfficialScreen())
