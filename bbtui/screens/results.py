"""The results of a run: filtered, sorted, grouped and labelled."""

import asyncio
import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from bbcore import UsageError
from bbcore.api.facades.basics import user_path
from bbcore.api.facades.runs import Attempt, Attempts, RunFolder
from bbcore.api.facades.triage import (
    Group,
    agreement,
    exporting,
    failures,
    filters,
    group_attempts,
    groups_with,
    unlabelled_failures,
    without_keys,
)
from bbtui.actions.debug import DEBUG_BINDING, DebugActions
from bbtui.actions.labels import LABEL_BINDINGS, LabelActions, failures_among
from bbtui.actions.scan import ScanActions
from bbtui.dialogs.picker import PickerDialog
from bbtui.dialogs.text_input import InputDialog
from bbtui.formatting import scan_text, text
from bbtui.screens import result_tables
from bbtui.screens.open_attempts import open_attempts
from bbtui.state.run_view import RunView
from bbtui.state.searching import Superseded
from bbtui.state.steps import destinations, next_place
from bbtui.widgets.filter_line import FilterLine
from bbtui.widgets.fixed_text import FixedText
from bbtui.widgets.row_table import RowTable
from bbtui.widgets.text_view import clipped

_ARRANGING_SHARE = 0.1
"""The share of the time that keeping up with a large live run may take from the keys."""
_PROGRESS_SECONDS, _LONGEST_WAIT_SECONDS = 0.3, 10
_SEARCHING = "Reading the transcripts…"


@dataclass(frozen=True)
class _Layout:
    where: str = ""
    sort: str | None = None
    group: str | None = None

    @property
    def reads_transcripts(self) -> bool:
        return filters.reads_transcripts(self.where, self.group or self.sort)


class _Rows(NamedTuple):
    attempts: Attempts
    groups: list[Group]

    @classmethod
    def none(cls) -> "_Rows":
        return cls(Attempts.of([]), [])


class ResultsPane(Vertical, LabelActions, DebugActions, ScanActions):
    HELP = """
        A challenge attempt is a failure if it is over 5 points under Best, the best known method on its instance.
        A filter is terms that must all hold, such as:
          model:x subset:sleep unit:numeric score<50 cause:unit_scale unlabelled
        Keys: model paradigm effort prompt task instance track subset dataset difficulty outcome ending cause trap \
label note id exception, unit (has such a check), and lost and check (lost points in that unit or check).
        text:ImportError searches transcripts and reports, without the prompts. text=N2 wants the whole word.
        Numbers: score reviewed ceiling best_known first_try tokens cost seconds repeat try turns failed_cells.
        Flags: failure error labelled unlabelled noted overridden retried simulated real baseline.
        After a scan: suggested:cause, answer:yes, scanned, unverified and disagreed.
        key:x holds x, key=x is x, a,b is either, -term is the opposite, and any other word is sought everywhere.
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "filter", "Filter"),
        Binding("o", "sort", "Sort", tooltip="Choosing the same again turns the order round. So does a heading."),
        Binding("v", "group", "Group"),
        *LABEL_BINDINGS,
        Binding("L", "label_all", "Label all", show=False, tooltip="Label every failure that passes the filter."),
        Binding("n", "next_unlabelled", "Next unlabelled failure", show=False),
        DEBUG_BINDING,
        Binding(
            "m", "scan", "Ask a model", show=False, tooltip="Have it read these transcripts, for causes or an answer."
        ),
        Binding("e", "export", "Export labels"),
        Binding("escape", "back", "Back", tooltip="To the groups, or to all attempts."),
    ]

    def __init__(self, view: RunView, where: str = "", only: Collection[str] | None = None) -> None:
        super().__init__()
        self.view, self._only = view, None if only is None else set(only)
        self._first = self._layout = _Layout(where)
        self._above: list[tuple[_Layout, int]] = []
        """The groups that were opened, each with its cursor."""
        self._rows = _Rows.none()
        self._versions: tuple[int, int] | None = None
        self._due = 0.0
        self._is_searching = self._is_checking = False
        self._filter = FilterLine(where)
        if self._only is not None:
            self._filter.placeholder = "Only the attempts behind the figure that you opened. / filters them."
        self._table, self._groups = result_tables.results_table(view), result_tables.groups_table(view)
        self._why, self._tally = FixedText(id="why", classes="line"), FixedText(id="tally", classes="line muted")

    def compose(self) -> ComposeResult:
        yield from (self._filter, self._table, self._groups, self._why, self._tally)

    def on_mount(self) -> None:
        self._groups.display = False

    def on_unmount(self) -> None:
        self._rows, self._table.rows, self._groups.rows = _Rows.none(), (), ()
        self.view.forget()

    @property
    def table(self) -> RowTable[Any]:
        return self._groups if self._layout.group else self._table

    async def update_view(self) -> None:
        versions, layout = (self.view.journal_version, self.view.notes_version), self._layout
        if versions != self._versions and time.monotonic() >= self._due:
            if layout.reads_transcripts:
                if not self._is_searching:
                    self._search(layout)
                return
            started = time.process_time()
            rows = await asyncio.to_thread(self._arrange, layout)
            self._due = time.monotonic() + (time.process_time() - started) / _ARRANGING_SHARE * self.view.is_live
            if layout == self._layout:
                self._versions = versions
                self._show(rows)

    @work(group="search", exclusive=True)
    async def _search(self, layout: _Layout, cursor: int | None = None) -> None:
        """The first search of a large run takes minutes, and the console stays in use meanwhile."""
        if layout != self._layout:
            return
        self._is_searching, self._versions = True, (self.view.journal_version, self.view.notes_version)
        searching, started = self.view.searching, time.process_time()
        task = searching.start(lambda: self._arrange(layout))
        while not (await asyncio.wait([task], timeout=_PROGRESS_SECONDS))[0]:
            done, total = searching.progress
            if total and layout == self._layout and not self.table.rows:
                self.table.empty = f"{_SEARCHING} {done:,} of {total:,}. esc stops."
                self.table.refresh()
        self._is_searching = False
        wait = min((time.process_time() - started) / _ARRANGING_SHARE, _LONGEST_WAIT_SECONDS)
        self._due = time.monotonic() + wait * self.view.is_live
        try:
            if layout == self._layout:
                rows = task.result()
                if searching.check_is_due and not self._is_checking:
                    self._is_checking = True
                    self._check_index()
                self._show(rows, cursor)
        except Superseded:
            self._versions = None
        except UsageError as error:
            self.table.empty = "The search failed."
            self._show_below(text.plain(f"✗ {error}", "bold red"))

    @work(group="check")
    async def _check_index(self) -> None:
        while True:
            if not await self.view.searching.check():
                self._versions, self._due = None, 0
            if not self.view.searching.index.needs_check:
                break
        self._is_checking = False
        self._say()

    def _arrange(self, layout: _Layout) -> _Rows:
        attempts, review = self.view.attempts, self.view.review
        if self._only is not None:
            attempts = attempts.where(attempts.among(self._only))
        attempts = filters.arrange(attempts, layout.where, None if layout.group else layout.sort, review)
        groups = group_attempts(attempts, layout.group, review) if layout.group else []
        return _Rows(attempts, groups)

    def _lay_out(self, layout: _Layout, cursor: int = 0) -> bool:
        """At once, so that a key which follows acts on the new rows. During a search there are none."""
        try:
            rows = _Rows.none() if layout.reads_transcripts else self._arrange(layout)
        except UsageError as error:
            self._show_below(text.plain(f"✗ {error}", "bold red"))
            return False
        if bool(layout.group) != bool(self._layout.group):
            self.screen.refresh(layout=True)  # or the table that goes would be drawn once more
        self._layout = layout
        self._table.display, self._groups.display = not layout.group, bool(layout.group)
        self._table.sorted_by = layout.sort
        self._groups.rename(0, (layout.group or "").capitalize())
        self.view.searching.cancel()
        self._is_searching = layout.reads_transcripts
        self._show(rows, cursor)
        if self._is_searching:
            self._search(layout, cursor)
        if not self._filter.has_focus:
            self._filter.value = layout.where
            self.screen.set_focus(self.table)
        self.refresh_bindings()
        return True

    def _show(self, rows: _Rows, cursor: int | None = None) -> None:
        self._rows, self.view.sought = rows, filters.sought_by(self._layout.where)
        narrowed = "No attempt passes the filter. Press / to change it, or esc to clear it."
        self.table.empty = narrowed if self.view.attempts else "No attempt has ended yet. Press 1 to watch them."
        self.table.empty = _SEARCHING if self._is_searching else self.table.empty
        before = self._table.current if cursor is None else None
        at = next_place(-1, rows.attempts.among([before.record.attempt])) if before else None
        self._table.show(rows.attempts, at=at)
        self._groups.show(rows.groups, key=(lambda group: (group.name, group.track)) if cursor is None else None)
        if cursor is not None:
            self.table.move_to(cursor)
        self._explain()
        self._say()

    def _say(self, message: str = "") -> None:
        rows = self._rows.attempts
        shown, lost_points = len(rows), int(failures(rows).sum())
        part = "" if shown == len(self.view.attempts) else f"{shown:,} of "
        labelled = lost_points - int(unlabelled_failures(rows, self.view.review).sum())
        progress = f"{labelled:,}/{lost_points:,}"
        tally = f"{part}{text.count(len(self.view.attempts), 'attempt')} · {progress} failures labelled"
        agreeing = self._agreeing()
        tally = (tally.replace(" failures labelled", " labelled") if agreeing else tally) + agreeing
        if self._is_searching:
            tally = ""
        elif self._is_checking:
            tally += " · checking the index…"
        elif self._layout.reads_transcripts and (missing := len(self.view.review.index.missing)):
            tally += f" · {missing:,} with no transcript"
        line = (
            Text.assemble(f"{progress} labelled{agreeing} · ", text.plain(message, "bold")) if message else Text(tally)
        )
        self._tally.show(line)

    def _agreeing(self) -> str:
        """Over the whole run."""
        review, ended = self.view.review, self.view.journal.attempts
        if not (scanned := review.scans.by_attempt):
            return ""
        counts = agreement((ended[name].record for name in review.labels if name in scanned and name in ended), review)
        return f" · {scan_text.agreement(counts)}" if counts.labelled else f" · {len(scanned):,} scanned"

    @on(RowTable.Highlighted)
    def _explain(self) -> None:
        row = self.table.current
        if isinstance(row, Group):
            self._show_below(result_tables.about_group(row))
        else:
            self._show_below(result_tables.about(row, self.view, searched=self._layout.reads_transcripts))

    def _show_below(self, words: Text) -> None:
        self._why.show(clipped(words, self.app.size.width - 2, 3))

    @on(FilterLine.Settled)
    def _filter_typed(self) -> None:
        if self._filter.value != self._layout.where:
            self._lay_out(replace(self._layout, where=self._filter.value))

    @on(Input.Submitted)
    def _filter_entered(self) -> None:
        if self._filter.value == self._layout.where or self._lay_out(replace(self._layout, where=self._filter.value)):
            self.screen.set_focus(self.table)
            self._explain()

    @on(RowTable.Selected)
    def _open(self, event: RowTable.Selected) -> None:
        if not self._layout.group:
            open_attempts(self._table, self.view, lambda: self.show_change(""))
            return
        self._above.append((self._layout, self._groups.cursor))
        where = f"{self._layout.where} {filters.group_term(self._layout.group, event.row.name)}".strip()
        if any(other.name == event.row.name and other is not event.row for other in self._rows.groups):
            where += f" {filters.term('track', event.row.track)}"
        self._lay_out(replace(self._layout, where=where, group=None))

    @on(RowTable.HeadingClicked, "#results")
    def _heading_clicked(self, event: RowTable.HeadingClicked) -> None:
        self._sort_by(event.key)

    def _sort_by(self, key: str | None) -> None:
        if key:
            order = None if key == result_tables.NOTHING else f"-{key}" if key == self._layout.sort else key
            self._lay_out(replace(self._layout, sort=order, group=None))

    def _group_by(self, key: str | None) -> None:
        if key:
            self._lay_out(replace(self._layout, group=None if key == result_tables.NOTHING else key))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            is_narrowed = (self._layout.where, self._layout.group) != (self._first.where, None)
            return is_narrowed or self.screen.focused is self._filter
        if action == "scan":
            return self._only is None
        return action not in ("note", "debug") or not self._layout.group

    def action_back(self) -> None:
        if self._filter.has_focus:
            self._filter.value = self._layout.where
            self.screen.set_focus(self.table)
            self._explain()
        else:
            self._lay_out(*self._above.pop() if self._above else (replace(self._first, sort=self._layout.sort), 0))

    def action_filter(self) -> None:
        self._filter.begin()

    def action_sort(self) -> None:
        self.app.push_screen(PickerDialog.kept(self.app, "Sort by", result_tables.SORTS), self._sort_by)

    def action_group(self) -> None:
        self.app.push_screen(PickerDialog.kept(self.app, "Group by", result_tables.GROUPINGS), self._group_by)

    def toggle_failures(self) -> None:
        words = self._layout.where.split(" ")
        words = [word for word in words if word != "failure"] if "failure" in words else [*words, "failure"]
        self._lay_out(replace(self._layout, where=" ".join(words).strip()))

    def action_scan(self) -> None:
        self.offer_scan(self._layout.where)

    def action_label_all(self) -> None:
        self.pick_label(failures_among(self._rows.attempts))

    def action_next_unlabelled(self) -> None:
        self.show_change("", advance=True)

    def action_export(self) -> None:
        def write(path: str) -> None:
            rows = without_keys(self.view.folder, exporting.label_rows(self.view.attempts, self.view.review))
            exporting.write_rows(rows, user_path(path), named=path != suggested)
            self.show_change(f"Wrote {text.count(len(rows), 'attempt')} to {path}")

        suggested = f"{self.view.folder.name}-labels.csv"
        hint = "Every label, note and override of the run. End the name in .csv or .json."
        self.app.push_screen(InputDialog("Export", {"File": suggested}, write, hint))

    def attempt_in_view(self) -> tuple[RunFolder, str] | None:
        row = self.table.current
        return (self.view.folder, row.record.attempt) if isinstance(row, Attempt) else None

    @property
    def is_on_a_group(self) -> bool:
        return self._layout.group is not None

    def subjects(self) -> Attempts:
        row = self.table.current
        return failures_among(row.attempts) if isinstance(row, Group) else Attempts.of([row] if row else [])

    def _destination(self, back_to: str | None) -> int | None:
        if not self._layout.group:
            fits = destinations(self._rows.attempts, self.view, back_to)
        else:
            fits = groups_with(self._rows.groups, lambda attempts: destinations(attempts, self.view, back_to))
        return next_place(self.table.cursor, fits, backwards=bool(back_to))

    def show_change(self, message: str, *, advance: bool = False, back_to: str | None = None) -> None:
        """The rows stay, even those that no longer pass the filter, so that nothing moves under the cursor."""
        table = self.table
        if self._layout.group == "label" and self._layout.reads_transcripts:
            self._search(self._layout)
        elif self._layout.group == "label":
            self._show(self._arrange(self._layout))

        if advance or back_to:
            place = self._destination(back_to)
            message += " No unlabelled failure is left." if advance and place is None else ""
            table.move_to(table.cursor if place is None else place)
        table.refresh()
        self._explain()
        self._say(message.strip())
