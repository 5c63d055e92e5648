"""The keys that lead from an attempt into the debugger, its prompts and its export.

Each imports what it needs. The debugger brings the whole runner, and opening a run should not wait for that.
"""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from textual.binding import Binding
from textual.widget import Widget

import bbcore
from bbcore import UsageError
from bbcore.api.facades.runs import RunFolder
from bbtui.actions.navigation import OpenDebugger
from bbtui.dialogs.prompts import PromptsDialog
from bbtui.dialogs.text_input import InputDialog
from bbtui.formatting import text

T = TypeVar("T")
DEBUG_BINDING = Binding("d", "debug", "Debug", tooltip="Step through this attempt again, with no model call.")
ATTEMPT_BINDINGS = (
    Binding("f", "fork", "Fork", tooltip="Replay the turns before one, and continue from there with any model."),
    Binding("v", "prompts", "Prompts", tooltip="Exactly what was sent to the model, the parser and the judge."),
    Binding("x", "export_code", "Export", tooltip="As a script or a notebook that runs by itself."),
)


class DebugActions(Widget):
    """Mixed into whatever shows an attempt."""

    def attempt_in_view(self) -> tuple[RunFolder, str] | None:
        raise NotImplementedError

    def open_debugger(self, session: "bbcore.debugger.Session") -> None:
        self.app.post_message(OpenDebugger(session))

    def action_debug(self) -> None:
        self._fork()

    def action_fork(self) -> None:
        from bbcore.api.facades.debugging import find_attempt

        self._with_attempt(find_attempt, lambda found: self.ask_for_fork(len(found.turns) or 1, found.job.arm.model))

    def ask_for_fork(self, last: int, model: str) -> None:
        from bbcore.api.facades.planning import userfiles

        def fork(turn: str, model: str, repeats: str, budget: str) -> None:
            if not turn.isdecimal():
                raise UsageError("Give the turn as a number.")
            spec = userfiles.validate(
                bbcore.RunSpec, {"repeats": repeats or 1, "budget": budget.removeprefix("$") or None}, ""
            )
            self._fork(turn=int(turn), model=model or None, repeats=spec.repeats, budget=spec.budget)

        hint = "The turns before this one are replayed, and the model writes it again."
        fields = {"Turn": str(last), "Model": model, "Repeats": "1", "Budget, $": ""}
        self.app.push_screen(InputDialog("Fork", fields, fork, hint))

    def action_prompts(self) -> None:
        self._with_attempt(bbcore.debugger.prompts, self.show_prompts)

    def show_prompts(self, prompts: list[dict[str, Any]]) -> None:
        def chosen(prompt: dict[str, Any] | None) -> None:
            if prompt:
                self.ask_for_fork(prompt["turn"], prompt["model"])

        self.app.push_screen(PromptsDialog(prompts), chosen)

    def action_export_code(self) -> None:
        from bbcore.api.facades.debugging import default_name, find_attempt

        def export(path: str) -> None:
            self._with_attempt(
                bbcore.debugger.export, lambda written: self.show_message(f"Wrote {written.resolve()}"), path=path
            )

        def ask(name: str) -> None:
            hint = "NAME.py or NAME.ipynb. No sandbox confines it, so read it before you run it."
            self.app.push_screen(InputDialog("Export", {"File": name}, export, hint))

        self._with_attempt(find_attempt, lambda found: ask(default_name(found)))

    def _fork(self, **choices: Any) -> None:
        self._with_attempt(bbcore.debugger.fork, self.open_debugger, **choices)

    def show_message(self, message: object, *, is_error: bool = False) -> None:
        self.app.notify(
            "✗ " * is_error + text.clean(message), severity="error" if is_error else "information", markup=False
        )

    def _with_attempt(self, work: Callable[..., T], then: Callable[[T], object], **options: object) -> None:
        """In a thread, and one at a time, so that a second press does not start a second attempt."""
        shown = self.attempt_in_view()
        if not shown or any(worker.group == "debugging" and not worker.is_finished for worker in self.workers):
            return

        async def carry_out() -> None:
            try:
                then(await asyncio.to_thread(work, shown[0].path, shown[1], **options))
            except (UsageError, OSError) as error:
                self.show_message(error, is_error=True)

        self.run_worker(carry_out(), group="debugging")
