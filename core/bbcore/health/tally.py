"""What a run's journal adds up to, for each arm and each model."""

from collections import Counter
from collections.abc import Callable
from dataclasses import astuple, dataclass
from statistics import fmean
from typing import NamedTuple

from bbcore.base.endings import ENDINGS
from bbcore.base.lazy_numpy import np
from bbcore.models.client import Usage, total
from bbcore.store.arms import Arm
from bbcore.store.attempts import Attempts
from bbcore.store.columns import Column, Numbers, Places, zipped
from bbcore.store.formats import Activity, TryRecord
from bbcore.store.journal import Journal
from bbcore.store.requests import Requests
from bbcore.store.tries import AMOUNTS, ROLES, usage_from

_LATEST = 100
_MOST_TRANSCRIPTS = 1000
ReadRequests = Callable[[TryRecord], tuple[Requests, float]]


class Work(NamedTuple):
    """What a try takes, over all roles."""

    cost: float
    tokens: float
    steps: float
    """One for each reply of its model, and one for the checks."""

    @classmethod
    def so_far(cls, flying: Activity) -> "Work":
        """The step that it is at counts half."""
        usage = total(flying.usage)
        return cls(usage.cost or 0, usage.tokens, flying.requests.replies + 0.5)


@dataclass(frozen=True)
class ArmTally:
    target: Usage
    """Over all tries, as are the next four."""
    usage: Usage
    requests: Requests
    reply_seconds: float
    is_counted: bool
    """Every try has a count of its requests."""
    ended: Counter[str]
    """Attempts, by task, as are `errors`."""
    errors: Counter[str]
    scores: dict[str, float]
    """By track."""
    tasks: dict[str, tuple[int, Work]]
    """The number of each task's tries that went the whole way, and the sum of their work."""
    latest: Numbers
    """The work of the last of those tries, a row for each field."""


@dataclass(frozen=True)
class ModelTally:
    """Each has an entry for each try."""

    starts: Numbers
    ends: Numbers
    steps: Numbers
    requests: Column[Requests | None]
    endings: Column[str]

    def since(self, time: float) -> tuple[Requests, Counter[str]]:
        """The requests of the tries that have ended since then, and the endings of those with an outcome."""
        rows = np.flatnonzero(self.ends > time)
        endings = {name: n for name, n in self.endings.take(rows).counts().items() if _has_outcome(name)}
        return _sum_of(self.requests.take(rows)), Counter(endings)


class Tally:
    """`read_requests` is for the records that have no count of them, unless they are too many to wait for."""

    def __init__(self, journal: Journal, read_requests: ReadRequests | None = None) -> None:
        self._tries, self._attempts = journal.tries, journal.attempts.values()
        columns, usage = self._tries.columns, self._tries.usage
        self._requests, self._reply_seconds = columns["requests"], columns["reply_seconds"].numbers.copy()
        without = np.flatnonzero(self._requests.test(lambda one: one is None))
        if read_requests and 0 < len(without) <= _MOST_TRANSCRIPTS:
            requests, seconds = zip(*(read_requests(self._tries[row]) for row in without.tolist()), strict=True)
            self._requests, self._reply_seconds[without] = self._requests.with_items(without, requests), seconds
        cost, read, written = (usage[:, AMOUNTS.index(name)].sum(axis=0) for name in ("cost", "input", "output"))
        steps = self._requests.map(lambda one: (one.replies if one else 0) + 1).numbers
        self._work = np.array([np.nan_to_num(cost), read + written, steps])
        # A rescore, or a further try that checks an earlier report, calls no target.
        is_made = columns["recheck"].numbers == 0
        has_target = (columns["number"].numbers == 1) | (usage[ROLES.index("target"), AMOUNTS.index("records")] > 0)
        self._is_whole = is_made & has_target & columns["outcome"].test(lambda one: one in ("scored", "failed"))
        self._is_made = is_made
        self._arm_rows = zipped(*map(columns.__getitem__, Arm._fields)).groups()
        self._arm_attempts = self._attempts.columns(*Arm._fields).groups()

    def of_model(self, model: str) -> ModelTally:
        columns = self._tries.columns
        rows = np.flatnonzero(columns["model"].test(model.__eq__) & self._is_made)
        starts, requests = columns["started"].numbers[rows], self._requests.take(rows)
        ends = starts + columns["seconds"].numbers[rows]
        return ModelTally(starts, ends, self._work[-1, rows], requests, columns["ending"].take(rows))

    def of_arm(self, arm: Arm) -> ArmTally:
        rows, attempts = (
            self._arm_rows.get(arm, np.zeros(0, np.intp)),
            self._attempts.take(self._arm_attempts.get(arm, np.zeros(0, np.intp))),
        )
        whole, requests = rows[self._is_whole[rows]], self._requests.take(rows)
        usage = usage_from(self._tries.usage[:, :, rows].sum(axis=2))
        return ArmTally(
            target=usage.get("target", Usage()),
            usage=total(usage),
            requests=_sum_of(requests),
            reply_seconds=float(self._reply_seconds[rows].sum()),
            is_counted=bool(requests.test(bool).all()),
            ended=Counter(attempts.column("task").counts()),
            errors=Counter(attempts.where(attempts.having("outcome", "error")).column("task").counts()),
            scores=_scores(attempts),
            tasks=self._by_task(whole),
            latest=self._work[:, whole[-_LATEST:]],
        )

    def _by_task(self, rows: Places) -> dict[str, tuple[int, Work]]:
        tasks = self._tries.columns["task"].take(rows).distinct()
        sums = zip(*(np.bincount(tasks.codes, amounts).tolist() for amounts in self._work[:, rows]), strict=True)
        counts = np.bincount(tasks.codes).tolist()
        return {task: (n, Work(*work)) for task, n, work in zip(tasks.values, counts, sums, strict=True)}


def _scores(attempts: Attempts) -> dict[str, float]:
    """A report's overall score, without its interval."""
    masses = attempts.numbers("weight") * attempts.numbers("max_points")
    counts = ~np.isnan(scores := attempts.numbers("score")) & (masses > 0)
    masses, scores, means = masses[counts], scores[counts], dict[str, list[float]]()
    for (track, _), rows in attempts.where(counts).columns("track", "subset").groups().items():
        means.setdefault(track, []).append(float(np.average(scores[rows], weights=masses[rows])))
    return {track: round(fmean(of_subsets), 9) for track, of_subsets in means.items()}


def _sum_of(requests: Column[Requests | None]) -> Requests:
    each = ([n * amount for amount in astuple(one)] for one, n in requests.counts().items() if one)
    return Requests(*map(sum, zip(*each, strict=True)))


def _has_outcome(ending: str) -> bool:
    return ending not in ENDINGS or ENDINGS[ending].outcome is not None
