"""The `bbtui` command."""

import gc
import os
import sys
from collections.abc import Callable

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def main() -> None:
    gc.disable()  # imports make no garbage, and looking for it is a seventh of their time
    # Textual's answer to a key is two or three paints, and at its default of 60 each would wait up to 17 ms.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    command = _command(sys.argv[1:])
    gc.freeze()
    gc.set_threshold(10_000)  # one paint makes thousands of short-lived objects, and Python's default is 700
    gc.enable()
    command()


def _keep_freed_memory() -> None:
    """glibc returns each of a large run's arrays to the system, and paging in the next takes longer than its sums."""
    if sys.platform == "linux":
        import ctypes

        if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
            set_option(_M_MMAP_THRESHOLD, 16 * 2**20)
            set_option(_M_TRIM_THRESHOLD, 32 * 2**20)


def _command(arguments: list[str]) -> Callable[[], None]:
    """The console starts without loading the other commands, which would double the time to its first paint."""
    if (asked := os.environ.get("_BBTUI_COMPLETE")) in ("complete_bash", "complete_zsh", "complete_fish"):
        from bbtui.cli.completion import complete

        sys.exit(complete(asked.removeprefix("complete_")))
    _keep_freed_memory()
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
    if arguments[:1] in (["report"], ["diff"]):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on their small products, more threads only spin
    from bbtui.cli.commands import app_for, execute

    app = app_for(arguments)
    return lambda: execute(app)


if __name__ == "__main__":
    main()
