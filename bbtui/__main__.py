"""The `bbtui` command."""

import gc
import os
import sys
from collections.abc import Callable


def main() -> None:
    gc.disable()  # imports make no garbage, and looking for it is a seventh of their time
    command = _command(sys.argv[1:])
    gc.freeze()
    gc.enable()
    command()


def _command(arguments: list[str]) -> Callable[[], None]:
    """The console starts without loading the other commands, which would double the time to its first paint."""
    if (asked := os.environ.get("_BBTUI_COMPLETE")) in ("complete_bash", "complete_zsh", "complete_fish"):
        from bbtui.cli.completion import complete

        sys.exit(complete(asked.removeprefix("complete_")))
    if arguments[:1] in ([], ["watch"]) and len(arguments) in (0, 2) and sys.stdin.isatty() and sys.stdout.isatty():
        from bbcore import UsageError
        from bbcore.api.facades.runs import find_run
        from bbtui.app import run_console

        try:
            folder = find_run(arguments[1]) if arguments else None
        except (UsageError, OSError):
            pass  # the command line words the error
        else:
            if folder:
                import bbtui.screens.run  # noqa: F401
            return lambda: sys.exit(run_console(folder))
    from bbtui.cli import main as command_line

    return command_line.main


if __name__ == "__main__":
    main()
