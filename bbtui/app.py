"""The console. It only reads runs' folders, sends commands and saves notes, so closing it never harms a run."""

import asyncio
import os
import signal
import sys
import time
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events, on, work
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.message_pump import MessagePump
from textual.screen import Screen

from bbcore.api.facades.basics import clean
from bbcore.api.facades.runs import RunFolder
from bbtui.actions.navigation import OpenAnalysis, OpenDebugger
from bbtui.dialogs.help import HelpDialog
from bbtui.screens.home import HomeScreen, screen_of
from bbtui.state.write_queue import flush_writes
from bbtui.widgets.key_bar import keys_of
from bbtui.widgets.terminal_images import Graphics, allow_true_colour

if TYPE_CHECKING:
    from bbcore import Findings
    from bbcore.api.facades.triage import Previewer


_TIMEOUT_SECONDS = 5
_POLL_SECONDS = 0.01


class InOrderApp(App[None]):
    """Keys that arrive together, as they do over a slow link, each take effect before the next is forwarded.

    Textual sends a whole burst to the widget that had the focus before it. The text typed after `/` would then act
    as commands, and some of those label attempts.
    """

    def __init__(self) -> None:
        super().__init__()
        self._typed: asyncio.Queue[events.Key | events.Paste] = asyncio.Queue()

    def on_load(self) -> None:
        self._forward_keys()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self._typed.put_nowait(event)
        else:
            await super().on_event(event)

    @work(group="keys")
    async def _forward_keys(self) -> None:
        while True:
            await super().on_event(await self._typed.get())
            deadline, settled = time.monotonic() + _TIMEOUT_SECONDS, 0
            # Once for the key to reach its action, and once for what that posts. A new screen starts the count again.
            while settled < 2 and self.screen_stack:
                screen = self.screen
                for node in (screen.focused or screen).ancestors_with_self:
                    await _caught_up(node, deadline)
                settled = settled + 1 if self.screen_stack[-1:] == [screen] else 0


async def _caught_up(node: MessagePump, deadline: float) -> None:
    """Until it has handled what was posted to it so far, or has closed."""
    reached: asyncio.Future[None] = asyncio.get_running_loop().create_future()
    node.call_later(_finish, reached)
    while not reached.done() and node.is_attached and time.monotonic() < deadline:
        await asyncio.wait([reached], timeout=_POLL_SECONDS)


def _finish(future: asyncio.Future[None]) -> None:
    """Textual inspects each callback's signature, which for a built-in method means parsing it."""
    future.set_result(None)


class ConsoleApp(InOrderApp):
    TITLE = "bbtui"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "quit", "Quit", tooltip="Leave the console. Runs continue."),
        Binding("question_mark,f1", "help", "Help"),
    ]

    def __init__(self, run: RunFolder | None = None, audit: "Findings | None" = None) -> None:
        super().__init__()
        self._first_run, self._audit = run, audit
        self.previewer: Previewer | None = None
        """Started by the first preview, and kept for the others."""
        self.graphics: Graphics | None = None
        """What the terminal can draw, once an image has been previewed."""
        self.animation_level = "none"  # each frame is traffic over SSH

    def on_mount(self) -> None:
        self.push_screen(HomeScreen())
        if self._first_run:
            self.push_screen(screen_of(self._first_run))
        if audit := self._audit:
            from bbtui.screens.findings import FindingsScreen

            self.push_screen(FindingsScreen("audit", audit.analyses, lambda: audit))
        if not self.is_headless:
            asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, _exit_at_once)
            self.set_interval(0.5, _exit_if_terminal_is_gone)

    async def on_unmount(self) -> None:
        if self.previewer:
            await self.previewer.close()

    @on(OpenAnalysis)
    def _open_analysis(self, message: OpenAnalysis) -> None:
        from bbtui.screens.analysis import AnalysisScreen

        self.push_screen(AnalysisScreen(message.run))

    @on(OpenDebugger)
    def _open_debugger(self, message: OpenDebugger) -> None:
        from bbtui.screens.debug import DebugScreen

        self.push_screen(DebugScreen(message.session))

    def action_help(self) -> None:
        self.push_screen(HelpDialog(self.screen))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """The palette offers whatever a key does on that screen."""
        for keys in keys_of(screen):
            node, binding = keys[0].node, keys[0].binding
            if not binding.action.startswith(("command_palette", "app.focus", "screen.copy")):
                about = f"Key: {self.get_key_display(binding)}  {binding.tooltip}"
                yield SystemCommand(binding.description, about, partial(self.run_action, binding.action, node))
        yield SystemCommand("Theme", "Change the colours", self.action_change_theme)


def run_console(folder: RunFolder | None, audit: "Findings | None" = None) -> int:
    """Gives the exit code."""
    allow_true_colour()
    app = ConsoleApp(folder, audit)
    app.run()
    if folder and folder.is_live():
        print(clean(f"The run continues in the background. Come back with: bbtui watch {folder.name}"), file=sys.stderr)
    return app.return_code or 0


def _exit_if_terminal_is_gone() -> None:
    """Where no SIGHUP comes, Textual would read a dead terminal at full speed for ever."""
    if sys.__stdin__ and not os.isatty(sys.__stdin__.fileno()):
        _exit_at_once()


def _exit_at_once() -> None:
    flush_writes(seconds=1)
    os._exit(1)  # there is no terminal left to restore
