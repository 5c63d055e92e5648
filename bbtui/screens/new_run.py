"""The form that starts a run: what it comes to and costs, testing a model, saving a spec, and the start."""

import asyncio
from pathlib import Path
from typing import ClassVar

import yaml
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static
from textual.worker import get_current_worker

from bbcore import RunSpec, UsageError, estimate_cost, model_choices, read_spec, try_model
from bbcore.api.facades.planning import (
    OFF,
    IncompleteCases,
    ParserNeeded,
    arms_of,
    completed,
    configuration,
    control,
    estimate_instances,
    files_in_use,
    plan_run,
    save_parser,
    userfiles,
)
from bbcore.api.facades.runs import RunFolder
from bbtui.dialogs.confirm import ConfirmDialog
from bbtui.dialogs.text_input import InputDialog
from bbtui.formatting import text
from bbtui.screens.base import BaseScreen
from bbtui.screens.run import RunScreen
from bbtui.screens.run_form import RunForm
from bbtui.widgets.clipboard import save_text
from bbtui.widgets.key_bar import KeyBar
from bbtui.widgets.title_bar import TitleBar
from bbtui.widgets.toggles import Toggles

_SETTLE_SECONDS = 0.2
_COUNTING = "Counting the instances and the cost…"
_SELECTING = {
    "tracks",
    "subsets",
    "tasks",
    "datasets",
    "difficulties",
    "limit",
    "per_task",
    "seed",
    "like",
    "where",
    "instances",
    "task_folders",
    "official",
    "cases",
    "models",
    "parser",
    "judge",
}


class _Cancelled(Exception):
    """The form closed while its instances were being built."""


def _in_full(error: Exception) -> str:
    """The error with two of its problems. Of official cases, the last name a missing file and say how to get it."""
    if isinstance(error, IncompleteCases):
        return "\n".join(error.problems[-2:])
    return "\n".join([str(error), *(error.problems[:2] if isinstance(error, UsageError) else ())])


def _saved(parser: str) -> str:
    """Gives what to tell the user. The run starts either way."""
    try:
        save_parser(parser)
    except UsageError as error:
        return str(error)
    return f"{parser} is now the parser in bbtui.yaml."


class NewRunScreen(BaseScreen[None]):
    HELP = """
        An empty field keeps its default. A key goes in .env, and a model of your own in bbtui.yaml.
        The cost is a guess from your earlier runs, or else from assumed token counts. A budget is what bounds it.
    """
    AUTO_FOCUS = "#models"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+r", "start", "Start"),
        Binding("ctrl+t", "test", "Test", tooltip="Send the model one short request, which costs a few tokens."),
        Binding("ctrl+s", "save", "Save", tooltip="As a spec file for bbtui run."),
        Binding("ctrl+o", "load", "Load", tooltip="Fill the form from a spec file."),
        Binding("tab", "app.focus_next", "Next"),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self, official: Path | None = None, like: str | None = None) -> None:
        super().__init__()
        self._official, self._like = official, like
        self._form = RunForm()
        self._counted: tuple[RunSpec, int, bool] | None = None
        self._starting = False

    def compose(self) -> ComposeResult:
        yield TitleBar("new run")
        yield self._form
        yield Static(_COUNTING, id="size", classes="line")
        yield Static(id="problem", classes="line")
        yield KeyBar()

    def on_mount(self) -> None:
        self._form.query_one("#official", Input).value = str(self._official or "")
        try:
            self._form.models.offer(model_choices())
            if self._like:
                self._form.fill(RunSpec(like=self._like))
        except UsageError as error:
            self._form.models.offer([])
            self._say("#problem", f"✗ {error}")
        self._recount()

    @on(Toggles.Changed)
    @on(Input.Changed)
    def _changed(self) -> None:
        self._say("#problem", "")
        self._say("#size", _COUNTING)  # the figures of the fields as they were must not stand meanwhile
        self._recount()

    @work(exclusive=True, group="count")
    async def _recount(self) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        try:
            spec = self._form.spec()
            self._say("#size", await asyncio.to_thread(self._size_of, spec))
            if spec.official:  # the .env beside official cases may name more models
                self._form.models.offer(model_choices())
        except (UsageError, OSError) as error:
            self._say("#size", f"✗ {_in_full(error)}")

    def _size_of(self, spec: RunSpec) -> str:
        selection, counted = (
            RunSpec(**spec.model_dump(include=_SELECTING, exclude_unset=True), skip_incomplete=True),
            self._counted,
        )
        if not counted or counted[0] != selection:
            counted = self._counted = selection, *estimate_instances(selection)
            configuration(spec.official)
        _, instances, exact = counted
        spec = completed(spec)
        most = "" if exact else "At most "
        if not arms_of(spec):
            return f"{most}{text.count(instances, 'instance')}. Space ticks a model."
        estimate = estimate_cost(spec, instances)
        cost = [f"{text.amount(estimate.tokens)} tokens"] + ([f"${estimate.dollars:,.2f}"] if estimate.dollars else [])
        unpriced = f" No price is known for {', '.join(estimate.unpriced)}." if estimate.unpriced else ""
        basis = text.ESTIMATE_BASES[estimate.basis]
        spent = f"Roughly {' and '.join(cost)}, {basis}.{unpriced}" if estimate.tokens else "It spends no tokens."
        return f"{most}{text.size_of_plan(instances, arms_of(spec), spec.repeats)}.\n{spent}"

    def _say(self, selector: str, message: str) -> None:
        for line in self.query(selector).results(Static):
            line.update(text.plain(message))

    @work(group="test")
    async def action_test(self) -> None:
        """The model under the cursor, or those that are being typed."""
        models = self._form.models
        typed = self._form.names_in("other_models") if self.focused and self.focused.id == "other_models" else []
        for name in typed or ([models.current.name] if models.current else []):
            self._say("#problem", f"Testing {name}…")
            try:
                endpoint, variable = ("".join(self._form.names_in(key)) or None for key in ("api_base", "api_key_env"))
                userfiles.validate(RunSpec, {"api_base": endpoint, "api_key_env": variable}, "")
                trial = await asyncio.to_thread(try_model, name, OFF, endpoint, variable)
            except UsageError as error:
                self._say("#problem", f"✗ {error}")
                return
            models.tested[name] = trial.ok
            models.refresh()
            self._say("#problem", f"{'✓' if trial.ok else '✗'} {name}, {trial.seconds:.1f} s: {trial.detail}")
            if not trial.ok:
                return

    def action_save(self) -> None:
        def save(path: str) -> None:
            spec = self._form.spec()  # beside `like`, a default replaces the earlier run's setting
            settings = spec.model_dump(mode="json", exclude_unset=True, exclude_defaults=not spec.like)
            save_text(path, yaml.safe_dump(settings, sort_keys=False, allow_unicode=True))
            self._say("#problem", f"Saved. Start it with: bbtui run {path}")

        name = "".join(self._form.names_in("name")) or "spec"
        self.app.push_screen(InputDialog("Save as a spec", {"File": f"{name}.yaml"}, save))

    def action_load(self) -> None:
        def load(path: str) -> None:
            self._form.fill(read_spec(path))
            if others := self._form.settings_without_field:
                self.notify(f"These come from the file too: {', '.join(others)}.", markup=False)

        self.app.push_screen(InputDialog("Load a spec", {"File": ""}, load))

    def action_start(self) -> None:
        try:
            self._begin(self._form.spec())
        except UsageError as error:
            self._say("#problem", f"✗ {error}")

    def _begin(self, spec: RunSpec, *, saves_parser: bool = False) -> None:
        if not self._starting:
            self._starting = True
            self._say("#problem", "Checking…")
            self._start(spec, saves_parser)

    @work(thread=True, group="start")
    @files_in_use()
    def _start(self, spec: RunSpec, saves_parser: bool) -> None:
        try:
            plan = plan_run(spec, self._on_progress)
            # Leaving the form meanwhile takes the request back.
            if not get_current_worker().is_cancelled:
                notices = plan.notices + ([_saved(plan.manifest.parser)] if saves_parser else [])
                self.app.call_from_thread(self._started, control.start(plan), notices)
        except _Cancelled:
            pass
        except ParserNeeded:
            self._starting = False
            self.app.call_from_thread(self._ask_for_parser, spec)
        except (UsageError, OSError) as error:
            self._starting = False
            self.app.call_from_thread(self._say, "#problem", f"✗ {_in_full(error)}")
            if isinstance(error, IncompleteCases) and error.complete:
                self.app.call_from_thread(self._offer_the_rest, spec, error)

    def _ask_for_parser(self, spec: RunSpec) -> None:
        # A name that only this run's endpoint serves would be no parser for the next run.
        saves = not spec.api_base

        def chosen(name: str) -> None:
            if not name:
                raise UsageError("Give a litellm id or an alias.")
            self._begin(spec.model_copy(update={"parser": name}), saves_parser=saves)

        hint = "One model reads and judges the reports of all. One that is not among them is fairest."
        hint += " Your choice is saved in bbtui.yaml." * saves
        self._say("#problem", "")
        self.app.push_screen(InputDialog("Which model is the parser?", {"Parser": ""}, chosen, hint))

    def _on_progress(self, done: int, total: int) -> None:
        if get_current_worker().is_cancelled:
            raise _Cancelled
        if done % 5 == 0:
            self.app.call_from_thread(self._say, "#problem", f"Preparing instances: {done} of about {total}…")

    def _offer_the_rest(self, spec: RunSpec, error: IncompleteCases) -> None:
        question = f"Continue with the {text.count(error.complete, 'complete case')}?"
        rest = spec.model_copy(update={"skip_incomplete": True})
        dialog = ConfirmDialog(question, "\n".join(error.problems))
        self.app.push_screen(dialog, lambda agreed: self._begin(rest) if agreed else None)

    def _started(self, folder: RunFolder, notices: list[str]) -> None:
        for notice in notices[-3:]:  # those before are the problems that the user has just seen
            self.app.notify(text.clean(notice), markup=False)
        while self.app.screen is not self:  # a dialog was opened meanwhile
            self.app.pop_screen()
        self.app.switch_screen(RunScreen(folder))
