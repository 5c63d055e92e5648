"""Starting the process that tells the user's command about a run. Nothing in a run's folder has a say in that."""

import os
import re
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bbcore.base import locations
from bbcore.base.errors import UsageError
from bbcore.base.notify_settings import NO_COMMAND, VARIABLE, NotifySettings
from bbcore.models.config import environment_without_dotenv, load_config, own_environment
from bbcore.store.folder import RunFolder

_MODULE = "bbcore.health.watcher"
_HARMLESS = re.compile(
    r"PATH|HOME|USER|LOGNAME|SHELL|LANG|LC_\w+|TZ|TMPDIR|DISPLAY|WAYLAND_DISPLAY|DBUS_SESSION_BUS_ADDRESS|XDG_\w+"
    r"|TMUX|PYTHONPATH|PYTHONHOME|LD_LIBRARY_PATH|SSL_CERT_(FILE|DIR)|(?i:(https?|all|no)_proxy)"
)


@dataclass(frozen=True)
class Notifier:
    settings: NotifySettings
    environment: dict[str, str]
    directory: Path

    def watch(self, folder: RunFolder, runner: int, journal_bytes: int) -> None:
        """In a session of its own, so that it outlives the terminal and can tell of a runner that was killed."""
        try:
            self._spawn(folder, runner, journal_bytes)
        except OSError as error:  # the run has started, and goes on
            with suppress(OSError), folder.log_path.open("a") as log:
                print(f"The notify command will not be run: {error}", file=log)

    def _spawn(self, folder: RunFolder, runner: int, journal_bytes: int) -> None:
        # The command may hold a secret, so it is no argument of a process that lasts for hours.
        with tempfile.TemporaryFile() as settings, folder.log_path.open("ab") as log:
            settings.write(self.settings.model_dump_json().encode())
            settings.seek(0)
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", _MODULE, str(folder.path), str(runner), str(journal_bytes)],
                stdin=settings,
                stdout=log,
                stderr=log,
                env=self.environment,
                cwd=self.directory,
                start_new_session=True,
            )
        threading.Thread(target=process.wait, daemon=True).start()


def notifier() -> Notifier | None:
    """None if the user has no command. Raises `UsageError` if its settings are wrong."""
    home, given = locations.home(), environment_without_dotenv()
    # By default BBTUI_HOME is the current folder, which may be that of a run from somebody else.
    in_a_run = any(map(_is_a_run, (home, *home.parents)))
    settings = NotifySettings() if in_a_run else load_config().notify
    own = given if in_a_run else own_environment()
    if typed := own.get(VARIABLE):
        settings = settings.model_copy(update={"command": typed})
    if settings.command.strip() in ("", NO_COMMAND):
        return None
    if missing := [name for name in settings.env if not own.get(name)]:
        raise UsageError(f"notify.env in bbtui.yaml names {missing[0]}, which is not set. Put it in .env.")
    environment = {name: value for name, value in given.items() if _HARMLESS.fullmatch(name)}
    environment |= {name: own[name] for name in settings.env}
    environment |= {"BBTUI_HOME": str(home), "BBTUI_DATA": str(locations.data())}
    return Notifier(settings, environment, Path.cwd() if typed else home)


def _is_a_run(place: Path) -> bool:
    return all(os.path.isfile(place / name) for name in ("run.json", "instances.jsonl"))
