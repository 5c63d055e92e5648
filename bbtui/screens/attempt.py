"""One attempt: each check's parsed value beside its reference, the report, the transcript, its files and its notes."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from bbcore import UsageError
from bbcore.api.facades.runs import Attempt, Attempts, RunFolder
from bbcore.api.facades.triage import (
    CheckResult,
    File,
    artifact_of,
    check_falls_short,
    override_entry,
    read_score,
    reference_of,
)
from bbtui.actions.debug import ATTEMPT_BINDINGS, DEBUG_BINDING, DebugActions
from bbtui.actions.labels import LABEL_BINDINGS, LabelActions
from bbtui.dialogs.text_input import InputDialog
from bbtui.formatting import scan_text, text
from bbtui.screens.base import BaseScreen
from bbtui.screens.compare import CompareScreen
from bbtui.screens.try_view import TryView, file_size
from bbtui.state.run_view import RunView
from bbtui.state.steps import Steps
from bbtui.widgets.check_views import value
from bbtui.widgets.clipboard import copy_text, save_text
from bbtui.widgets.key_bar import KeyBar
from bbtui.widgets.row_table import Column, RowTable
from bbtui.widgets.tab_line import TabLine
from bbtui.widgets.tabs import tab_bindings
from bbtui.widgets.text_view import Place, TextView, clipped
from bbtui.widgets.title_bar import TitleBar

_TABS = ("checks", "report", "transcript", "brief", "files", "notes")
_CHECK_COLUMNS = (
    Column("Points", 10),
    Column("Check", 17, grows=1),
    Column("Unit", 11),
    Column("Parsed", 16, grows=3),
    Column("Reference", 16, grows=3),
    Column("Reason", 30, grows=7, needs=130),
)
_FILE_COLUMNS = (Column("Role", 9), Column("File", 30, grows=1), Column("Size", 24, grows=1))
_MARGIN = 3  # a pane's padding and scroll bar


class AttemptScreen(BaseScreen[int], LabelActions, DebugActions):
    """Steps through `tries`, each an attempt's id and a try's number. It ends with the position that it reached."""

    AUTO_FOCUS = ""
    HELP = """
        ✓ is full marks, ~ some and ✗ none. A graded check has ✓ from 5 points under the best known method on.
        Best known and First try are the task's own two methods, scored on this instance. The brief describes them.
        A cell's seconds leave out its waits for a core.
        A * follows the points of a check that has an override.
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *tab_bindings(_TABS),
        Binding("n", "step(1)", "Next"),
        Binding("b", "step(-1)", "Previous", show=False),
        Binding("p", "passage", "Passage", tooltip="Go to where the report states this check's value."),
        Binding("w", "printed", "Printed", tooltip="Go to the cell that first printed it. Again: the right value."),
        *LABEL_BINDINGS[:2],
        DEBUG_BINDING,
        Binding("o", "override", "Override", tooltip="Give this check another score, with a reason."),
        Binding("s", "compare", "Side by side", tooltip="With the other attempts at the same instance."),
        Binding("i", "plot_input", "Input", tooltip="Plot the input signal and its spectrum."),
        Binding("z", "figure", "Figure", tooltip="Open its figure. In the transcript, the next that a cell showed."),
        Binding(
            "r",
            "reference",
            "Reference file",
            show=False,
            tooltip="Preview the truth that this check's file is held against.",
        ),
        *LABEL_BINDINGS[2:],
        Binding(
            "e", "cited", "Passage of a scan", show=False, tooltip="Go to the passage that a scanning model cited."
        ),
        Binding("K", "note_check", "Note on this check", show=False),
        Binding("slash", "search", "Search"),
        *ATTEMPT_BINDINGS,
        Binding("ctrl+y", "copy", "Copy", show=False, tooltip="This tab's text, to your own machine's clipboard."),
        Binding("ctrl+s", "save", "Save to a file", show=False),
        Binding("escape", "leave", "Back"),
    ]

    def __init__(
        self, folder: RunFolder, tries: Sequence[tuple[str, int]], position: int, view: RunView | None = None
    ) -> None:
        super().__init__()
        self._folder, self._steps = folder, Steps(tries, position)
        self.view = view or RunView(folder)
        self._try = TryView(self.view, *self._steps.current)
        self._checks: RowTable[CheckResult] = RowTable(_CHECK_COLUMNS, self._cells, empty="Not checked.", id="checks")
        self._files: RowTable[File] = RowTable(_FILE_COLUMNS, _file_cells, empty="It has no files.", id="files")
        self._text = TextView()
        self._tabs = TabLine(_TABS, "checks" if self._try.checks else "transcript")
        self._scrolled: dict[str, int] = {}
        self._drawn_for, self._has_figures = 0, False
        self._events_shown: list[int] = []
        self._traced: tuple[TryView, str] | None = None

    def compose(self) -> ComposeResult:
        yield TitleBar(self._folder.name)
        yield Static(id="summary", classes="line")
        yield from (self._tabs, self._checks, self._files, self._text)
        yield Static(id="said", classes="line")
        yield KeyBar()

    def on_mount(self) -> None:
        self._show_tab()
        self._draw()
        self.set_interval(1, self._poll)

    def start_again(self, tries: Sequence[tuple[str, int]], position: int) -> None:
        self._steps = Steps(tries, position)
        self._try = TryView(self.view, *self._steps.current)
        self._tabs.active = "checks" if self._try.checks else "transcript"
        self._say("")
        self._show_tab()
        self._draw()

    def on_unmount(self) -> None:
        self._steps.tries = ()  # they may be all of a large run

    def on_resize(self) -> None:
        if self._drawn_for != self._width:
            self._draw(keep_place=True)

    @work(group="keep up")
    async def _poll(self) -> None:
        """An attempt in flight goes on, and other people label."""
        if not self.is_current:
            return
        before = self.view.notes_version, self.view.state is None
        try:
            await self.view.refresh()
        except UsageError as error:
            self.show_error(error)
        if self._try.stamp != self._try.stamp_now():
            self._try = TryView(self.view, *self._steps.current)
        elif before == (self.view.notes_version, False):
            return
        self._draw(keep_place=True)

    @property
    def _tab(self) -> str:
        return self._tabs.active

    @property
    def _width(self) -> int:
        return self.app.size.width - _MARGIN

    def _cells(self, check: CheckResult) -> tuple[object, ...]:
        points = text.points(check)
        points.append("*" * (check.id in self.view.review.overrides.get((self._try.attempt, self._try.number), ())))
        parsed = "the report" if check.field is None and check.parsed else value(check.parsed)
        return points, check.id, check.unit, text.measure(check) or parsed, value(check.reference), check.reason

    def _draw(self, *, keep_place: bool = False) -> None:
        shown = self._try
        place = Text(str(self._steps), "dim")
        name = shown.record.instance if shown.record else shown.attempt
        self.query_one(TitleBar).show(self._folder.name, name, status=place)
        self.query_one("#summary", Static).update(clipped(shown.summary(), self._width + 1, 3), layout=False)
        self._checks.show(shown.checks)
        if not keep_place:
            self._checks.move_to(next((n for n, check in enumerate(shown.checks) if check_falls_short(check)), 0))
            self._scrolled.clear()
        self._fill(keep_place=keep_place)
        if self._has_figures != bool(shown.figures):
            self._has_figures = not self._has_figures
            self.refresh_bindings()

    def _show_tab(self) -> None:
        self._checks.display, self._files.display = self._tab == "checks", self._tab == "files"
        self._text.display = self._tab != "files"
        self.set_focus(next(widget for widget in (self._checks, self._files, self._text) if widget.display))
        self._tabs.refresh()

    def _fill(self, *, keep_place: bool = False) -> None:
        shown, tab, self._drawn_for = self._try, self._tab, self._width
        if tab == "files":
            self._files.show(shown.files)
            return
        if tab == "transcript":
            by_event = shown.transcript_blocks(self._width)
            self._events_shown, blocks = list(by_event), list(by_event.values())
        elif tab == "checks":
            blocks = list(shown.check_blocks(check, self._width)) if (check := self._checks.current) else []
        else:
            blocks = {"report": shown.report_blocks, "brief": shown.brief_blocks, "notes": shown.note_blocks}[tab]()
        self._text.show(blocks, keep_place=keep_place)

    @on(RowTable.Highlighted, "#checks")
    def _explain(self) -> None:
        if self._tab == "checks":
            self._fill()

    @on(RowTable.Selected)
    def _open(self, event: RowTable.Selected) -> None:
        if event.table is self._files:
            self._preview(event.row)
        elif file := artifact_of(event.row, self._try.folder, self._try.files):
            self._preview(file)
        else:
            self.action_passage()

    def _preview(self, file: File) -> None:
        from bbtui.screens.preview import PreviewScreen  # it loads numpy and the plotting library

        self.app.push_screen(PreviewScreen(file, self._try.files, self._try.attempt))

    def _say(self, message: str) -> None:
        said = self.query_one("#said", Static)
        said.update(text.plain(message, "bold"), layout=False)
        said.display = said.display or bool(message)  # its row is the checks' until there is something to say

    def action_tab(self, number: int) -> None:
        if _TABS[number - 1] != self._tab:
            self._scrolled[self._tab], self._tabs.active = self._text.scroll_offset.y, _TABS[number - 1]
            self._show_tab()
            self._fill()
            self._text.go_to_row(self._scrolled.get(self._tab, 0))

    def action_step(self, step: int) -> None:
        self._say("" if self._steps.move(step) else "There are no more.")
        self._load()

    def _load(self) -> None:
        self._try = TryView(self.view, *self._steps.current)
        self._draw()

    def action_passage(self) -> None:
        if check := self._checks.current:
            span = self._try.passage(check)
            self._say(f"{check.id}: {value(check.parsed)}" if span else f"No passage was found for {check.id}.")
            self.action_tab(2)
            self._text.reveal(Place(0, *span or (0, 0)))

    def action_printed(self) -> None:
        if not (check := self._checks.current):
            return
        sides = {"parsed": check.parsed, "right": check.reference}
        name = self._try.name_of(check)
        lines = {side: self._try.trail.first_printed(one, name) for side, one in sides.items()}
        again = self._traced == (self._try, check.id)
        side = "right" if lines["right"] and (again or not lines["parsed"]) else "parsed"
        self._traced = None if side == "right" else (self._try, check.id)
        if not (line := lines[side]):
            self._say(f"Neither the parsed nor the right value of {check.id} is in any output.")
            return
        other = "right" if side == "parsed" else "parsed"
        rest = f"w: the {other} value." if lines[other] else f"The {other} value is in no output."
        caveat = " (other name)" if line.calls(sides[side], name) is False else ""
        self._say(f"The {side} value was first printed by {line.source}{caveat}. {rest}")
        self._reveal(line.event, line.text)

    def action_cited(self) -> None:
        shown = self.view.review.scans.shown(self._try.record) if self._try.record else []
        if not shown:
            self._say("No scan has read this try. m in the results starts one.")
        elif (place := self._try.place_of(shown[0])) is None:
            self._say("Unverified: it cited no passage that is in the transcript.")
            self.action_tab(6)
        elif shown[0].found_in == "instruction":
            self.action_tab(4)
            self._say(f"It cites the instruction: {shown[0].passage}")
        else:
            self._say(scan_text.briefly(shown[0]))
            self._reveal(place, shown[0].passage)

    def _reveal(self, event: int, passage: str) -> None:
        self.action_tab(3)
        block = min(bisect_left(self._events_shown, event), len(self._events_shown) - 1)
        found = re.search(r"\s+".join(map(re.escape, text.clean(passage).split())), self._text.blocks[block].plain)
        self._text.reveal(Place(block, *found.span()) if found else Place(block, 0, 0))

    def action_plot_input(self) -> None:
        if file := next((file for file in self._try.files if file.role == "input"), None):
            self._preview(file)
        else:
            self._say("This attempt has no input file on record.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "figure" or self._has_figures

    def action_figure(self) -> None:
        in_view = self._events_shown[self._text.top_block :] if self._tab == "transcript" else []
        self._preview(self._try.figure_from(in_view[0]) if in_view else self._try.figures[0])

    def action_reference(self) -> None:
        check = self._checks.current
        if file := check and reference_of(check, self._try.instance, self._try.files):
            self._preview(file)
        else:
            self._say("This check has no reference file on record.")

    def action_compare(self) -> None:
        ours = self._try.record
        same = self.view.attempts.where(self.view.attempts.having("instance", ours and ours.instance))
        if others := [one.record for one in same if one.record.attempt != self._try.attempt]:
            self.app.push_screen(CompareScreen(self._try, others))
        else:
            self._say("No other attempt at this instance has ended.")

    def action_override(self) -> None:
        record, check = self._try.record, self._checks.current
        if not (record and check):
            return

        def add(score: str, reason: str) -> None:
            self.view.add([override_entry(self._folder, record, check.id, read_score(score), reason)])
            self.show_change("The reviewed score stands beside the machine's. u undoes.")

        fields = {"Score": "0" if text.earned(check) == 1 else "1", "Reason": ""}
        hint = "A score is from 0 to 1. `none` takes an override back."
        self.app.push_screen(InputDialog(f"Override {check.id}", fields, add, hint))

    def action_note_check(self) -> None:
        self.action_note(self._checks.current.id if self._checks.current else None)

    def action_search(self) -> None:
        def find(words: str) -> None:
            if self._tab in ("checks", "files"):
                self.action_tab(3)
            self._text.highlight(words)
            if words and not self._text.action_next_match():
                raise UsageError(f"It is not in the {self._tab}.")

        self.app.push_screen(InputDialog("Search", {"Text": self._sought_here()}, find))

    def _sought_here(self) -> str:
        """What the results' filter found in this attempt."""
        found = (one.text for one in self.view.sought for event in self._try.events if one.pattern.search(event.text))
        return next(found, "")

    def _text_in_view(self) -> str:
        if self._tab == "files":
            return "\n".join(str(file.path) for file in self._files.rows if not file.drawn_for)
        return (self._try.report or "") if self._tab == "report" else self._text.plain

    def action_copy(self) -> None:
        self._say(copy_text(self.app, self._text_in_view()))

    def action_save(self) -> None:
        def save(path: str) -> None:
            self._say(save_text(path, self._text_in_view()))

        self.app.push_screen(InputDialog("Save", {"File": f"{self._try.attempt[:8]}-{self._tab}.txt"}, save))

    def action_leave(self) -> None:
        self.dismiss(self._steps.position)

    def attempt_in_view(self) -> tuple[RunFolder, str]:
        return self._folder, self._try.attempt

    def subjects(self) -> Attempts:
        return Attempts.of([Attempt(self._try.record, {})] if self._try.record else [])

    def show_change(self, message: str, *, advance: bool = False, back_to: str | None = None) -> None:
        place = self._steps.destination(self.view, back_to) if advance or back_to else None
        if place is None or place == self._steps.position:
            self._draw(keep_place=True)
        else:
            self._steps.position = place
            self._load()
        self._say(message + (" No unlabelled failure is left." if advance and place is None else ""))


def _file_cells(file: File) -> tuple[object, ...]:
    return file.role, file.name, file_size(file)
