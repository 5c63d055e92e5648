"""The live view of a run: how each model is doing, the attempts in flight, the running scores and the log."""

import asyncio
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical

import bbcore
from bbcore import UsageError
from bbcore.api.facades.runs import Attempts, State
from bbtui.dialogs.text_input import InputDialog
from bbtui.screens import run_tables
from bbtui.screens.attempt import AttemptScreen
from bbtui.state.run_view import RunView
from bbtui.widgets.live_log import LiveLog
from bbtui.widgets.row_table import RowTable

if TYPE_CHECKING:
    from bbcore.api.facades.findings import RunningScores

Confirm = Callable[[str, Callable[[], None]], None]
_WIDE = 170
_TALL = 28
"""The rows that the screen needs for the scores by subset."""
_SCORES_SHARE = 0.1
"""The share of the time that working out a large run's scores may take."""


class LivePane(Vertical):
    HELP = """
        For each model, Err counts attempts that ended in an error, Retry requests that were sent again,
        and 429s rate limits. Reply is the mean wait for a reply, and Cache the cached share of its input.
        The time left is that of the slowest model. Quitting leaves the run going.
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x", "cancel", "Cancel", tooltip="Cut off this attempt. It ends as an error, which t retries."),
        Binding("c", "adjust", "Limits", tooltip="Change the concurrency and the budget."),
        Binding("e", "problems", "Problems", tooltip="Keep only waits, errors and failed cells in the log, or all."),
        Binding("z", "fold", "Fold", tooltip="Show more of each cell, output and report, or one line again."),
        Binding("slash", "search", "Search", tooltip="Keep only the log's lines that hold some words."),
        Binding("o", "only", "Only it", tooltip="Narrow the log to this attempt, or widen it again."),
        Binding("escape", "widen", "Whole log"),
    ]

    def __init__(self, view: RunView, confirm: Confirm) -> None:
        super().__init__()
        self._view, self._confirm = view, confirm
        self._in_flight = run_tables.in_flight_table(view.folder.manifest)
        self._health = run_tables.health_table(view.folder.manifest)
        self._scores = run_tables.running_scores_table(view.folder.manifest)
        self._log = LiveLog(view.folder.events_path)
        self._scores_for, self._scores_due = 0, 0.0

    def compose(self) -> ComposeResult:
        with Container(id="overview"):
            yield self._in_flight
            yield self._scores
        yield self._log
        yield self._health  # docked on top, and last here so that the focus starts on the attempts in flight

    def on_resize(self) -> None:
        is_wide = self.size.width >= _WIDE
        self.set_class(is_wide, "wide")
        manifest = self._view.folder.manifest
        rows = min(len(manifest.arms), max(3, self.size.height // 4 - 1)) * len(manifest.instances_by_track) + 1
        self._scores.styles.height = "1fr" if is_wide else rows
        self._scores.display = is_wide or self.screen.size.height >= _TALL + len(manifest.arms)
        self._health.styles.height = min(len(manifest.arms), max(3, self.size.height // 3)) + 1

    async def update_view(self, state: State) -> None:
        if (health := self._view.health) and health.rows != self._health.rows:
            self._health.show(health.rows)
        activities = self._view.journal.in_flight(state)
        if bool(activities) != bool(self._in_flight.rows):
            self.refresh_bindings()
        if activities or self._in_flight.rows:
            self._in_flight.rename(0, f"In flight: {len(activities)}")
            self._in_flight.show(activities, key=lambda activity: activity.attempt)
        await self._update_scores()
        await self._log.catch_up()

    async def _update_scores(self) -> None:
        """From the same attempts as the health rows, unless a large run makes that too slow for every turn."""
        view = self._view
        is_due = time.monotonic() >= self._scores_due or not view.is_live
        if self._scores.display and view.attempts and view.journal_version != self._scores_for and is_due:
            self._scores_for = view.journal_version
            self._scores.show(await asyncio.to_thread(self._compute_scores, view.attempts))

    def _compute_scores(self, attempts: Attempts) -> list["RunningScores"]:
        from bbcore.api.facades.findings import running_scores

        started = time.thread_time()
        scores = running_scores(self._view.folder.manifest, attempts)
        self._scores_due = time.monotonic() + (time.thread_time() - started) / _SCORES_SHARE
        return scores

    @on(RowTable.Selected, "#in-flight")
    def _open(self, event: RowTable.Selected) -> None:
        tries = [(activity.attempt, activity.number) for activity in self._in_flight.rows]
        self.app.push_screen(AttemptScreen(self._view.folder, tries, event.table.cursor, self._view))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        feed, chosen = self._log.feed, self._in_flight.current is not None
        return {
            "cancel": chosen,
            "only": chosen or bool(feed.attempt),
            "widen": bool(feed.attempt or feed.words or feed.problems),
        }.get(action, True)

    def _narrow(self, attempt: str, words: str, problems: bool | None = None) -> None:
        self._log.narrow(attempt, words, problems=self._log.feed.problems if problems is None else problems)
        self.refresh_bindings()

    def action_search(self) -> None:
        feed = self._log.feed
        search = InputDialog("Search the log", {"Text": feed.words}, lambda words: self._narrow(feed.attempt, words))
        self.app.push_screen(search)

    def action_only(self) -> None:
        chosen, feed = self._in_flight.current, self._log.feed
        self._narrow(chosen.attempt if chosen and chosen.attempt != feed.attempt else "", feed.words)

    def action_widen(self) -> None:
        self._narrow("", "", problems=False)

    def action_problems(self) -> None:
        feed = self._log.feed
        self._narrow(feed.attempt, feed.words, problems=not feed.problems)

    def action_fold(self) -> None:
        self._log.folded = not self._log.folded
        self._narrow(self._log.feed.attempt, self._log.feed.words)

    def action_cancel(self) -> None:
        if chosen := self._in_flight.current:
            question = f"Cut off {chosen.model} on {chosen.instance}? It ends as an error, which can be retried."
            self._confirm(question, lambda: bbcore.Run(self._view.folder).cancel(chosen.attempt))

    def action_adjust(self) -> None:
        allowance = self._view.folder.allowance()
        from bbcore.api.facades.planning import control  # it brings the runner, which opening a run need not wait for

        names = {"concurrency": "Concurrency", "budget": "Budget in $", "token_budget": "Token budget"}
        fields = {label: f"{value:.12g}" if (value := getattr(allowance, key)) else "" for key, label in names.items()}

        def change(*typed: str) -> None:
            try:
                numbers = [float(one.removeprefix("$")) if one else None for one in typed]
            except ValueError:
                raise UsageError("Give plain numbers, such as 16 or 12.5.") from None
            control.adjust(self._view.folder, **dict(zip(names, numbers, strict=True)))

        self.app.push_screen(InputDialog("For the rest of the run", fields, change, "An empty budget is no limit."))
