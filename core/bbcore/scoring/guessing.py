"""What a model could score on a task without doing it right: by a constant answer, or by a trap."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from bbcore.checks.mode import ValueMode
from bbcore.suite.instance import Check, Instance, Trap
from bbcore.suite.twins import TWINS, USABILITY, Twin

_MOST_GUESSES = 50


def best_constant_score(instances: Sequence[Instance]) -> float:
    """From 0 to 100, with the best guess for each check by itself. Judged checks and images are counted as won."""
    if instances[0].twin:
        return max(_taking_all_for(twin, instances) for twin in TWINS)
    return sum(checks[0].weight * _best_share(checks) for checks in _by_check(instances))


def _taking_all_for(guess: Twin, instances: Sequence[Instance]) -> float:
    """On the other twin, that verdict forfeits all but the checks that both have."""
    points = 0.0
    for twin in TWINS:
        own = [instance for instance in instances if instance.twin == twin]
        for checks in _by_check(own):
            if twin == guess or not (checks[0].twin or checks[0].id == USABILITY):
                points += len(own) * checks[0].weight * _best_share(checks)
    return points / len(instances)


def _by_check(instances: Sequence[Instance]) -> Iterator[Sequence[Check]]:
    return zip(*(instance.key.checks for instance in instances), strict=True)


def loses_on_a_value(instance: Instance, trap: Trap) -> bool:
    """Whether the trap's answer fails a check that needs no file and no judge."""
    checks = (check for check in instance.key.checks if check.compares_a_value)
    return any((check.compare(trap.answer.get(check.field or "")).score or 0) < 1 for check in checks)


def best_constant_answer(checks: Sequence[Check]) -> tuple[float, object]:
    """For checks that compare a value: the mean score of the best single answer, from 0 to 1, and that answer.

    It tries the commonest references and, of numbers, the deciles, so that it is quick on many checks.
    """
    references = {str(check.reference): check.reference for check in checks}
    counts = Counter(sorted(str(check.reference) for check in checks))
    numbers = sorted(check.reference for check in checks if isinstance(check.reference, int | float))
    guesses: list[object] = [references[text] for text, _ in counts.most_common(3)]
    guesses += dict.fromkeys(numbers[len(numbers) * tenth // 10] for tenth in range(1, 10) if numbers)
    rules = [(rule, check.reference) for check in checks if isinstance(rule := check.rule, ValueMode)]
    shares = [fmean(rule.score(guess, reference).score or 0 for rule, reference in rules) for guess in guesses]
    return max(shares), guesses[shares.index(max(shares))]


def _best_share(checks: Sequence[Check]) -> float:
    first = checks[0]
    if first.rule.FREE_SHARE is not None:
        return first.rule.FREE_SHARE
    guesses = [check.reference for check in checks[:_MOST_GUESSES]]
    if first.unit == "set":  # listing everything
        guesses.append([item for guess in guesses if isinstance(guess, list) for item in guess])
    return max(fmean(check.compare(guess).score or 0 for check in checks) for guess in guesses)
