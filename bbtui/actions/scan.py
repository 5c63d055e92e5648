"""Starting a scan from the console. It is the command in a process of its own, so it outlasts the console."""

import asyncio
import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from typing import Any

from textual import work
from textual.widget import Widget

from bbcore import UsageError
from bbtui.dialogs.confirm import ConfirmDialog
from bbtui.dialogs.text_input import InputDialog
from bbtui.formatting import scan_text, text
from bbtui.state.run_view import RunView

_POLL_SECONDS = 0.2


class ScanActions(Widget):
    view: RunView

    def offer_scan(self, where: str) -> None:
        def plan(model: str, question: str) -> None:
            if not model:
                raise UsageError("Name a model: a litellm id, or an alias of bbtui.yaml.")
            asked = [f"--ask={question}"] if question else []
            self._scan([f"--model={model}", f"--filter={where}", *asked, "--json", "--", str(self.view.folder.path)])

        manifest = self.view.folder.manifest
        usual = next((name for name in (manifest.judge, manifest.parser) if name in manifest.stored_models), "")
        hint = "It reads the transcripts that pass the filter. With no question, it gives each failure's cause. "
        fields = {"Model": usual or "", "Question": ""}
        self.app.push_screen(InputDialog("Ask a model", fields, plan, hint + "You see the cost first."))

    @work(group="scan")
    async def _scan(self, arguments: Sequence[str]) -> None:
        try:
            self._tell("Working out the cost…")
            planned = await run_scan(["--dry-run", *arguments])
            if not planned["to_read"]:
                self._tell(scan_text.plan(planned))
            elif await self.app.push_screen_wait(ConfirmDialog(f"{scan_text.plan(planned)} Go on?")):
                self._tell("The scan has begun. Its answers show as they come.")
                done = await run_scan(["--yes", *arguments])
                self._tell(scan_text.outcome(done), seconds=20 if done["errors"] or done["left"] else 5)
        except UsageError as error:
            self.notify(text.clean(error), severity="error", markup=False, timeout=15)

    def _tell(self, message: str, seconds: float = 3) -> None:
        self.notify(text.clean(message), markup=False, timeout=seconds)


async def run_scan(arguments: Sequence[str]) -> dict[str, Any]:
    """Its output goes to files, since a pipe would break when the console closes."""
    command = [sys.executable, "-P", "-m", "bbtui", "triage", "scan", *arguments]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, start_new_session=True
        )
        while child.poll() is None:
            await asyncio.sleep(_POLL_SECONDS)
        output.seek(0)
        errors.seek(0)
        try:
            return dict(json.load(output))
        except ValueError:
            said = errors.read().decode(errors="replace").strip().rpartition("\n")[2].removeprefix("bbtui: ")
            raise UsageError(said or f"The scan ended with exit code {child.returncode}.") from None
