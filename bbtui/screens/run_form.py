"""The fields of a new run, and the spec that they come to."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Label

from bbcore import RunSpec, UsageError
from bbcore.api.facades.basics import DIFFICULTY_WEIGHTS, SUBSETS, TRACKS, short_subset, subset_id, user_path
from bbcore.api.facades.official import known_folders
from bbcore.api.facades.planning import CODEACT, EFFORTS, OFF, completed, paradigm_titles, userfiles
from bbcore.api.facades.suite import load_cards, load_tasks, recordings_at_hand
from bbtui.dialogs.checklist import ChecklistDialog
from bbtui.dialogs.picker import Choice, PickerDialog
from bbtui.formatting import text
from bbtui.widgets.model_table import ModelTable
from bbtui.widgets.toggles import Toggles

_TOGGLES = {
    "paradigms": "Paradigms",
    "efforts": "Reasoning",
    "tracks": "Tracks",
    "subsets": "Subsets",
    "difficulties": "Difficulty",
}
_FIELDS = {
    "other_models": ("Others", "more models: litellm ids, with commas between them"),
    "tasks": ("Tasks", "all; enter lists them"),
    "datasets": ("Datasets", "all open; enter lists them"),
    "limit": ("Instances", "all; or most"),
    "per_task": ("Per task", "all; or most"),
    "repeats": ("Repeats", "1"),
    "seed": ("Seed", "0"),
    "parser": ("Parser", "configured, or sole model"),
    "judge": ("Judge", "the parser; or none"),
    "concurrency": ("Concurrency", "8 by default"),
    "budget": ("Budget, $", "no limit"),
    "api_base": ("Endpoint", "each model's own"),
    "api_key_env": ("Its key", "none; or a variable's name"),
    "cases": ("Table", "none; or your own questions, as a CSV or XLSX file"),
    "official": ("Official", "ours; or the cases' folder"),
    "limits": ("Limits", "configured; or turns=30, …"),
    "name": ("Name", "date and time"),
    "tags": ("Tags", "none"),
    "note": ("Note", "none"),
    "where": ("Where", "all; or a filter of the earlier run's attempts, such as: failure"),
}
_ALL: dict[str, list[str]] = {
    "tracks": list(TRACKS),
    "subsets": list(SUBSETS),
    "difficulties": list(DIFFICULTY_WEIGHTS),
}
_ROWS = (
    ("tasks", "datasets"),
    ("limit", "per_task", "repeats"),
    ("parser", "judge"),
    ("seed", "concurrency", "budget"),
    ("api_base", "api_key_env"),
    ("cases",),
    ("official", "limits"),
    ("name", "tags", "note"),
    ("where",),
)
_OF_THE_EARLIER_RUN = ("tasks", "datasets", "repeats", "seed", "parser", "judge", "cases", "official", "limits")


def _tasks() -> dict[str, str]:
    return {
        task.id: f"{task.spec.track}, {short_subset(task.subset)}, {task.spec.difficulty}: {task.spec.title}"
        for task in load_tasks()
    }


def _datasets() -> dict[str, str]:
    return {name: card.title for name, card in load_cards().items() if recordings_at_hand(name, card)}


_LISTS: dict[str, Callable[[], dict[str, str]]] = {"tasks": _tasks, "datasets": _datasets}


class RunForm(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next", "Next field", show=False),
        Binding("up", "app.focus_previous", "Field before", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.models = ModelTable()
        self._without_field: dict[str, object] = {}
        """What a loaded spec holds beside the fields."""

    def compose(self) -> ComposeResult:
        yield self.models
        yield self._row("other_models")
        choices = {
            "paradigms": (paradigm_titles(), [CODEACT]),
            "efforts": ({effort: effort for effort in EFFORTS}, [OFF]),
            "tracks": ({str(track): str(track) for track in TRACKS}, TRACKS),
            "subsets": ({subset: short_subset(subset) for subset in SUBSETS}, SUBSETS),
            "difficulties": ({level: level for level in DIFFICULTY_WEIGHTS}, DIFFICULTY_WEIGHTS),
        }
        for name, label in _TOGGLES.items():
            yield Horizontal(Label(label), Toggles(*choices[name], id=name), classes="field")
        protocol = Toggles({"official": "the authors' own prompts and paths"}, [], id="protocol")
        for names in _ROWS:
            yield self._row(*names)
            if "official" in names:
                yield Horizontal(Label("Protocol"), protocol, classes="field", id="protocol-row")

    def on_mount(self) -> None:
        self._show_like(None)
        if folders := known_folders():
            offer = f"enter for {folders[0].name}" if len(folders) == 1 else "enter lists yours"
            self.query_one("#official", Input).placeholder = text.clean(f"ours; {offer}")

    @on(Input.Changed, "#official")
    def _show_protocol(self, event: Input.Changed) -> None:
        self.query_one("#protocol-row").display = bool(event.value.strip())

    def _row(self, *names: str) -> Horizontal:
        pairs = [
            (Label(_FIELDS[name][0]), Input(placeholder=_FIELDS[name][1], compact=True, id=name)) for name in names
        ]
        return Horizontal(*(widget for pair in pairs for widget in pair), classes="field")

    def fill(self, spec: RunSpec) -> None:
        """Raises `UsageError`, and then changes nothing."""
        whole, given = completed(spec), spec.model_dump(mode="json", exclude_unset=True)
        ticks: dict[str, list[str]] = {name: getattr(whole, name) or _ALL.get(name, []) for name in _TOGGLES}
        # A table's own subsets have no box to tick.
        ticks["subsets"] = list(SUBSETS) if whole.cases else [subset_id(name) for name in ticks["subsets"]]
        ticks["protocol"] = ["official"] * (whole.protocol == "official")
        offered = {choice.name for choice in self.models.rows}
        given["other_models"] = [name for name in whole.models if name not in offered]
        given["limits"] = [f"{key}={value}" for key, value in given.get("limits", {}).items()]
        self.models.choose(offered.intersection(whole.models))
        for name, chosen in ticks.items():
            self.query_one(f"#{name}", Toggles).choose(chosen)
        for name in _FIELDS:
            value = given.get(name)
            shown = ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
            self.query_one(f"#{name}", Input).value = shown
        self._without_field = {key: given[key] for key in given.keys() - {*_FIELDS, *ticks, "models"}}
        self._without_field |= {"subsets": whole.subsets} if whole.cases and whole.subsets else {}
        self._show_like(spec.like)

    @property
    def settings_without_field(self) -> list[str]:
        return sorted(self._without_field)

    def _show_like(self, run: str | None) -> None:
        self.query_one("#where").query_ancestor(Horizontal).display = bool(run)
        for name in _OF_THE_EARLIER_RUN:
            hint = text.clean(f"as in {Path(run).name}") if run else _FIELDS[name][1]
            self.query_one(f"#{name}", Input).placeholder = hint

    def _limits(self) -> dict[str, str]:
        pairs = [entry.partition("=") for entry in self.names_in("limits")]
        if not all(key and value for key, _, value in pairs):
            raise UsageError("Limits: write each as NAME=VALUE, as in turns=30, cell_timeout=60.")
        return {key: value for key, _, value in pairs}

    def names_in(self, field: str) -> list[str]:
        return self.query_one(f"#{field}", Input).value.replace(",", " ").split()

    def spec(self) -> RunSpec:
        """Raises `UsageError`, which names the field as the form does."""
        values: dict[str, object] = {name: self.query_one(f"#{name}", Input).value.strip() for name in _FIELDS}
        values |= {name: self.names_in(name) for name in (*_LISTS, "tags")} | {"limits": self._limits()}
        values |= {"other_models": "", "models": [*self.models.chosen, *self.names_in("other_models")]}
        values["budget"] = str(values["budget"]).removeprefix("$")
        values |= {name: user_path(str(values[name])).absolute() for name in ("cases", "official") if values[name]}
        values["protocol"] = "".join(self.query_one("#protocol", Toggles).chosen)
        if not (values["official"] or self._without_field.get("like")):
            values["protocol"] = ""
        for name, label in _TOGGLES.items():
            chosen = self.query_one(f"#{name}", Toggles).chosen
            if not chosen:
                raise UsageError(f"{label}: tick at least one.")
            values[name] = [] if chosen == _ALL.get(name) else chosen
        try:
            given = {name: value for name, value in values.items() if value}
            return userfiles.validate(RunSpec, self._without_field | given, "")
        except UsageError as error:
            name = str(error).partition(":")[0]
            if name in ("api_base", "api_key_env", "seed"):
                raise UsageError(f"{_FIELDS[name][0]}:{str(error).partition(':')[2]}") from error
            if name not in ("limit", "per_task", "repeats", "concurrency", "budget"):
                raise
            kind = "number" if name == "budget" else "whole number"
            raise UsageError(f"{_FIELDS[name][0]}: give a {kind} above 0, or leave it empty.") from error

    @on(Input.Submitted)
    def _entered(self, event: Input.Submitted) -> None:
        if event.input.id in _LISTS:
            self._list(event.input, event.input.id)
        elif event.input.id == "official" and not event.value and (folders := known_folders()):
            self._offer(event.input, folders[:9])
        else:
            self.screen.focus_next()

    def _offer(self, field: Input, folders: list[Path]) -> None:
        by_name = {folder.name: folder for folder in folders}
        by_name = by_name if len(by_name) == len(folders) else {str(folder): folder for folder in folders}

        def fill(name: str | None) -> None:
            field.value = str(by_name[name]) if name else ""

        if len(folders) == 1:
            fill(folders[0].name)
        else:
            choices = [Choice(str(key), name, str(by_name[name])) for key, name in enumerate(by_name, 1)]
            self.app.push_screen(PickerDialog("The folders that were set up", choices), fill)

    @work(thread=True, exclusive=True)
    def _list(self, field: Input, name: str) -> None:
        def fill(chosen: list[str] | None) -> None:
            field.value = ", ".join(chosen or ())

        def offer(choices: dict[str, str]) -> None:
            self.app.push_screen(ChecklistDialog(name, choices, self.names_in(name)), fill)

        try:
            choices = _LISTS[name]()
        except UsageError as error:
            self.notify(text.clean(error), severity="error", markup=False)
        else:
            self.app.call_from_thread(offer, choices)
