"""How the tests are shared among xdist's workers: a file stays with one, and the slowest start first."""

import pytest

# Importing antropy compiles its functions, which takes ten seconds, so one worker runs every file that needs it.
_WITH_ANTROPY = ("test_signal_tools.py", "test_sleep_tools.py", "test_tool_scripts.py")
# Like the folder `models`, these import litellm in the worker, which takes five seconds.
_WITH_LITELLM = ("test_gateway.py", "test_scan.py")
_SLOWEST_FIRST = (
    "suite/test_tasks_check.py",
    "suite/test_challenge_tasks.py",
    "suite/test_suite.py",
    "console/test_console.py",
    "sandbox/test_sandbox.py",
    "cli/test_cli.py",
    "antropy",
    "models",
    "recordings/test_own_data.py",
    "runner/",
    "paradigms/test_brainagent.py",
    "scoring/test_spellings.py",
    "console/",
    "debugger/",
    "sandbox/",
)


def arrange(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_group(item)))
    items.sort(key=lambda item: _rank(_group(item)))


def _group(item):
    folder, name = item.path.parent.name, item.path.name
    if folder == "models" or name in _WITH_LITELLM:
        return "models"
    return "antropy" if folder == "toolbox" and name in _WITH_ANTROPY else f"{folder}/{name}"


def _rank(group):
    return next((rank for rank, start in enumerate(_SLOWEST_FIRST) if group.startswith(start)), len(_SLOWEST_FIRST))
