"""One run: live, its results, its scores and its errors."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Collection
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Static

import bbcore
from bbcore import UsageError
from bbcore.api.facades.runs import RunFolder, State
from bbtui.actions.navigation import OpenAnalysis
from bbtui.dialogs.confirm import ConfirmDialog
from bbtui.formatting import text
from bbtui.screens.base import BaseScreen
from bbtui.screens.errors import ErrorsPane
from bbtui.screens.live import LivePane
from bbtui.screens.results import ResultsPane
from bbtui.screens.run_tables import Scores, scores_table
from bbtui.state.run_view import RunView
from bbtui.widgets.key_bar import KeyBar
from bbtui.widgets.run_header import RunHeader
from bbtui.widgets.tab_line import TabLine
from bbtui.widgets.tabs import tab_bindings
from bbtui.widgets.title_bar import TitleBar

_TABS = ("live", "results", "scores", "errors")
_LIVE_POLL_SECONDS, _IDLE_POLL_SECONDS = 0.5, 1
_SCORES_SECONDS = 2
_SCORES_SHARE = 0.05
"""The share of the time that working out a large run's scores may take."""


class RunScreen(BaseScreen[None]):
    """With `query`, a filter, or `only`, a set of attempts' ids, it opens on those results."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *tab_bindings(_TABS),
        Binding("p", "pause", "Pause", tooltip="Start no attempt, and hold those in flight."),
        Binding("r", "resume", "Resume"),
        Binding("s", "stop", "Stop", tooltip="Let the attempts in flight end. Press again to cut them off."),
        Binding("t", "retry", "Retry errors"),
        Binding("f", "only_failures", "Failures", tooltip="Show only attempts that lost points, or all again."),
        Binding("a", "analyse", "Analysis", tooltip="The paper's analyses, with plots."),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self, folder: RunFolder, query: str = "", only: Collection[str] | None = None) -> None:
        super().__init__()
        self._folder, self._view = folder, RunView(folder)
        watching = folder.is_live() and not query and only is None
        self._tabs = TabLine(_TABS, "live" if watching else "results")
        self._live, self._results = LivePane(self._view, self._confirm), ResultsPane(self._view, query, only)
        self._scores, self._errors = scores_table(folder.manifest), ErrorsPane(self._view)
        legend = Static(Text(text.score_legend(folder.manifest.instances_by_track)), classes="line muted")
        scores = Vertical(self._scores, Static(id="standing", classes="line"), legend)
        self._panes = dict(zip(_TABS, (self._live, self._results, scores, self._errors), strict=True))
        self._keys_for: tuple[object, ...] = ()
        self._stop_was_sent = False
        self._scores_for: tuple[object, ...] = ()
        self._scores_due = 0.0
        self._wake = asyncio.Event()

    def compose(self) -> ComposeResult:
        yield TitleBar(self._folder.name)
        yield RunHeader(self._view)
        yield self._tabs
        yield from self._panes.values()
        yield KeyBar()

    def on_mount(self) -> None:
        self._show_tab()
        self.call_after_refresh(self._poll)

    def on_screen_resume(self) -> None:
        self._wake.set()

    @work
    async def _poll(self) -> None:
        while True:
            self._wake.clear()
            if self.is_current:
                try:
                    await self._view.refresh()
                except (UsageError, OSError) as error:
                    self.show_error(error)
                if self._view.state:
                    await self._draw(self._view.state)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_LIVE_POLL_SECONDS if self._view.is_live else _IDLE_POLL_SECONDS):
                    await self._wake.wait()

    async def _draw(self, state: State) -> None:
        """Only the tab that can be seen."""
        tab = self._tabs.active
        if (keys_for := (state.status, bool(state.message), bool(self._errors_left))) != self._keys_for:
            self._stop_was_sent &= self._view.is_live
            self._keys_for = keys_for
            status = Text(state.status, f"bold {text.STATUS_STYLES.get(state.status, '')}")
            self.query_one(TitleBar).show(self._folder.name, status=status)
            self.refresh_bindings()
        just_finished = state.status == "finished" and tab == "live"
        message = state.message or ("Finished. Press 2 for the results, or 3 for the scores." if just_finished else "")
        header = self.query_one(RunHeader)
        if self._view.health is None:  # the first measure of a large run takes a moment
            header.show(state, message)
        if tab == "results":
            await self._results.update_view()
        elif tab == "errors":
            self._errors.update_view()
        if tab == "live" or state.status != "finished" or self._view.health:
            await self._view.measure()
            header.show(state, message)
        if tab == "live":
            await self._live.update_view(state)
        if tab == "scores":
            self._update_scores()

    def _update_scores(self) -> None:
        entries = self._view.review.entries
        scores_for = (self._view.journal_version, len(entries), entries[-1:])
        if scores_for != self._scores_for and time.monotonic() >= self._scores_due and self._view.attempts:
            self._scores_for, self._scores_due = scores_for, float("inf")
            self._show_scores()

    @work(group="scores")
    async def _show_scores(self) -> None:
        started = time.process_time()
        scores = await asyncio.to_thread(self._compute_scores)
        self._scores.show(scores)
        line = self.query_one("#standing", Static)
        line.update(text.plain(standing := await asyncio.to_thread(self._standing)))
        line.display = bool(standing)
        wait = max(_SCORES_SECONDS, (time.process_time() - started) / _SCORES_SHARE)
        self._scores_due = time.monotonic() + (wait if self._view.is_live else 0)

    def _standing(self) -> str:
        from bbcore.api.facades.official import in_words, standing_of

        lines = in_words(standing_of(self._folder.manifest, self._view.attempts), differences=False)
        return " ".join([*lines, "For the differences from the authors' harness, press a and then n."]) if lines else ""

    def _compute_scores(self) -> list[Scores]:
        from bbcore.api.facades.findings import score_rows

        manifest, attempts, review = self._folder.manifest, self._view.attempts, self._view.review
        rows = score_rows(manifest, attempts)
        reviewed = score_rows(manifest, review.reviewed(attempts)) if review.overrides else rows
        return [Scores(a, None if a.score == b.score else b.score) for a, b in zip(rows, reviewed, strict=True)]

    @property
    def _run(self) -> "bbcore.Run":
        """Its first use imports the runner, so it is left to the thread of a command."""
        return bbcore.Run(self._folder)

    @property
    def _errors_left(self) -> int:
        return self._view.outcomes["error"] + self._view.lost_retries

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        state = self._view.state
        status = state.status if state else None
        return {
            "pause": status == "running",
            "resume": status in ("paused", "stopped", "interrupted")
            or (status == "finished" and bool(state and state.message)),
            "stop": self._view.is_live,
            "retry": bool(self._errors_left),
        }.get(action, True)

    def action_tab(self, number: int) -> None:
        self._tabs.active = _TABS[number - 1]
        self._tabs.refresh()
        self._show_tab()
        self._wake.set()

    def _show_tab(self) -> None:
        for name, pane in self._panes.items():
            pane.display = name == self._tabs.active
        inside = self._panes[self._tabs.active].walk_children(Widget)
        self.set_focus(next(widget for widget in inside if widget.can_focus and widget.display))

    def action_only_failures(self) -> None:
        self.action_tab(2)
        self._results.toggle_failures()

    def action_analyse(self) -> None:
        self.app.post_message(OpenAnalysis(self._folder.path))

    def action_pause(self) -> None:
        self._command(lambda: self._run.pause())

    def action_resume(self) -> None:
        self._stop_was_sent = False
        self._command(lambda: self._run.resume())

    def action_retry(self) -> None:
        errors = text.count(self._errors_left, "error")
        self._confirm(f"Try {errors} again? This spends tokens.", lambda: self._run.retry())

    def action_stop(self) -> None:
        now = self._stop_was_sent

        def stop() -> None:
            self._stop_was_sent = True
            self._run.stop(now=now)

        gently = "Stop once the attempts in flight have ended? The run can be resumed."
        self._confirm("Cut off the attempts in flight? A resume runs them again." if now else gently, stop)

    def _confirm(self, question: str, command: Callable[[], None]) -> None:
        def answered(agreed: bool | None) -> None:
            if agreed:
                self._command(command)

        self.app.push_screen(ConfirmDialog(question), answered)

    @work(group="commands")
    async def _command(self, command: Callable[[], None]) -> None:
        try:
            await asyncio.to_thread(command)
        except (UsageError, OSError) as error:
            self.show_error(error)
        self._wake.set()
