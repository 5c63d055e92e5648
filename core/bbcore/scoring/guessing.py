"""What a model could score on a task without doing it right: by a constant answer, or by a trap."""

from collections.abc import Sequence
from statistics import fmean

from bbcore.suite.instance import Check, Instance, Trap

_MOST_GUESSES = 50


def best_constant_score(instances: Sequence[Instance]) -> float:
    """From 0 to 100, with the best guess for each check by itself. Judged checks and images are counted as won."""
    by_check = zip(*(instance.key.checks for instance in instances), strict=True)
    return sum(checks[0].weight * _best_share(checks) for checks in by_check)


def loses_on_a_value(instance: Instance, trap: Trap) -> bool:
    """Whether the trap's answer fails a check that needs no file and no judge."""
    checks = (check for check in instance.key.checks if check.compares_a_value)
    return any((check.compare(trap.answer.get(check.field or "")).score or 0) < 1 for check in checks)


def _best_share(checks: Sequence[Check]) -> float:
    first = checks[0]
    if first.rule.FREE_SHARE is not None:
        return first.rule.FREE_SHARE
    guesses = [check.reference for check in checks[:_MOST_GUESSES]]
    if first.unit == "set":  # listing everything
        guesses.append([item for guess in guesses if isinstance(guess, list) for item in guess])
    return max(fmean(check.compare(guess).score or 0 for check in checks) for guess in guesses)
