"""A challenge task's two known methods, in words."""

from typing import TYPE_CHECKING

from bbcore.suite.instance import AnswerKey
from bbcore.suite.source import method_in
from bbcore.suite.vocabulary import FIRST_TRY

if TYPE_CHECKING:
    from bbcore.suite.task import Task


def known_methods(task: "Task") -> dict[str, str] | None:
    """The docstrings of its solution and its first try, each on one line. None for a guided task."""
    if task.spec.track != "challenge":
        return None
    return _on_one_line(task.source.method, task.source.traps[FIRST_TRY])


def stored_methods(key: AnswerKey) -> dict[str, str] | None:
    """The same of the code that a run holds, which may be older than today's task."""
    if key.best_known is None or not key.solution:
        return None
    first_try = next((trap.description for trap in key.traps if trap.name == FIRST_TRY), "")
    return _on_one_line(method_in(key.solution.cells[0]), first_try)


def _on_one_line(best_known: str, first_try: str) -> dict[str, str]:
    return {"best_known": " ".join(best_known.split()), "first_try": " ".join(first_try.split())}
