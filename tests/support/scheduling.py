"""How the tests are shared among xdist's workers: a file stays with one, and the order keeps both cores busy."""

import pytest

# Each of these keeps two cores busy. One worker takes them in turn, which fills the time that the others spend waiting.
_BUILDS = ("test_challenge_tasks.py", "test_suite.py", "test_tasks_check.py")
# Importing antropy compiles its functions, which takes ten seconds, so one worker runs every file that needs it.
_WITH_ANTROPY = ("test_signal_tools.py", "test_sleep_tools.py", "test_tool_scripts.py")
# Like the folder `models`, these import litellm in the worker, which takes five seconds.
_WITH_LITELLM = ("test_gateway.py", "test_scan.py")
_WAITING = ("sandbox/", "runner/", "paradigms/", "official/", "health/", "debugger/", "console/", "cli/")
_LONG = ("models", "antropy", "recordings/", "store/", "scoring/test_spellings.py")
_ORDER = ("builds", *_WAITING, *_LONG)


def arrange(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_group(item)))
    items.sort(key=lambda item: _rank(_group(item)))


def _group(item):
    folder, name = item.path.parent.name, item.path.name
    if folder == "suite" and name in _BUILDS:
        return "builds"
    if folder == "models" or name in _WITH_LITELLM:
        return "models"
    return "antropy" if folder == "toolbox" and name in _WITH_ANTROPY else f"{folder}/{name}"


def _rank(group):
    return next((rank for rank, start in enumerate(_ORDER) if group.startswith(start)), len(_ORDER))
