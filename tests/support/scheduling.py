"""How the tests are shared among xdist's workers: a file stays with one, and the order keeps both cores busy."""

import pytest

_BUILDS = ("suite/test_challenge_tasks.py", "suite/test_suite.py", "suite/test_tasks_check.py")
# Importing antropy takes a worker ten seconds and litellm five, so one worker runs every file that needs them.
_WITH_ANTROPY = ("toolbox/test_signal_tools.py", "toolbox/test_sleep_tools.py", "toolbox/test_tool_scripts.py")
_WITH_LITELLM = ("models/", "paradigms/test_gateway.py", "triage/test_scan.py")
_COMPUTING = (*_BUILDS, *_WITH_ANTROPY, *_WITH_LITELLM)
"""One worker takes these in turn, and so fills the time that the others spend waiting."""
_WAITING = ("sandbox/", "runner/", "paradigms/", "official/", "health/", "debugger/", "console/", "cli/")
_ORDER = (*_COMPUTING, *_WAITING, "recordings/", "store/", "scoring/", "analysis/")


def arrange(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group("computing" if _file(item).startswith(_COMPUTING) else _file(item)))
    items.sort(key=lambda item: _rank(_file(item)))


def _file(item):
    return f"{item.path.parent.name}/{item.path.name}"


def _rank(file):
    return next((rank for rank, start in enumerate(_ORDER) if file.startswith(start)), len(_ORDER))
