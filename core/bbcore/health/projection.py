"""The work that a run has left, and the rate at which it gets through it."""

from collections import Counter
from collections.abc import Mapping, Sequence

from bbcore.base.lazy_numpy import np
from bbcore.health.tally import ArmTally, ModelTally, Work
from bbcore.store.formats import Activity
from bbcore.store.throughput import WINDOW_SECONDS

_FEWEST_TO_TELL = 3
_OVERRUN = 1.25
"""What a try that has already taken more than any other is expected to come to."""


def work_left(tally: ArmTally, waiting: Mapping[str, float], flying: Sequence[tuple[str, Activity]]) -> Work | None:
    """`waiting` has the tries that are yet to start, by task, and `flying` those in flight with their tasks.

    Tasks take turns, so a run ends on those with the most instances. Each task therefore has its own mean.
    """
    if not (to_come := len(flying) + sum(waiting.values())):
        return Work(0, 0, 0)
    if tally.latest.shape[1] < min(_FEWEST_TO_TELL, to_come):
        return None
    so_far = [(task, Work.so_far(one)) for task, one in flying]
    return Work(*(_left(tally, waiting, so_far, place) for place in range(len(Work._fields))))


def _left(tally: ArmTally, waiting: Mapping[str, float], flying: Sequence[tuple[str, Work]], place: int) -> float:
    sums = {task: work[place] for task, (_, work) in tally.tasks.items()}
    numbers = Counter({task: n for task, (n, _) in tally.tasks.items()})
    left, latest = 0.0, tally.latest[place]
    for task, work in flying:
        # Short tries end first, so the means would be too low without those in flight.
        as_long = latest[latest >= work[place]]
        whole = float(as_long.mean()) if len(as_long) else work[place] * _OVERRUN
        left += whole - work[place]
        sums[task] = sums.get(task, 0) + whole
        numbers[task] += 1
    overall = sum(sums.values()) / numbers.total()
    # The overall mean counts as one try of each task.
    return left + sum(n * (sums.get(task, 0) + overall) / (numbers[task] + 1) for task, n in waiting.items())


def steps_a_second(tally: ModelTally, flying: Sequence[Activity], since: float, now: float) -> float:
    """One model's rate. A try's steps are spread evenly over its time, so that one in flight counts too."""
    is_new = tally.ends > since
    starts = np.append(tally.starts[is_new], [one.started for one in flying])
    ends = np.append(tally.ends[is_new], [now] * len(flying))
    steps = np.append(tally.steps[is_new], [Work.so_far(one).steps for one in flying])
    halfway = (max(since, starts.min(initial=now)) + now) / 2
    # The first tries also wait for imports, and a provider's limit takes a while to be reached.
    start = min(halfway, max(ends.min(initial=now), now - WINDOW_SECONDS))
    shares = np.clip((ends - start) / np.maximum(ends - starts, 1e-3), 0, 1)
    return float((steps * shares).sum() / (now - start)) if now > start else 0
