"""A hypnogram: a stage for each epoch, and what its file says of when it begins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from bbcore.base.errors import UsageError
from bbcore.recordings.clocks import DAY_SECONDS, Moment
from bbcore.recordings.stages import STAGES, UNSCORED
from bbcore.recordings.traces import Annotation, Array, Traces

Stages = NDArray[np.str_]

EPOCH_SECONDS = 30
_OFF_GRID = 0.05
_MOST_DAYS, _MOST_EPOCHS = 31, 3_000_000


@dataclass(frozen=True, eq=False)
class Hypnogram:
    stages: Stages
    epoch_seconds: float = EPOCH_SECONDS
    start: float = 0.0
    began: Moment | None = None
    """The time of day of its 0 s."""
    elapsed: float | None = None
    """Where its 0 s lies in the recording, should its times of day be elapsed times."""
    only_by_clock: bool = False
    """Nothing but the time of day says where in the recording it begins."""
    revised: bool = False
    notes: tuple[str, ...] = ()

    @property
    def onsets(self) -> NDArray[np.float64]:
        return self.start + np.arange(len(self.stages), dtype=np.float64) * self.epoch_seconds

    @property
    def end(self) -> float:
        return self.start + len(self.stages) * self.epoch_seconds

    def at(self, times: NDArray[np.float64]) -> Stages:
        """The stage at each time; unscored outside the night."""
        index = np.floor((times - self.start) / self.epoch_seconds + 1e-9).astype(int)
        inside = (index >= 0) & (index < len(self.stages))
        return np.where(inside, self.stages[np.where(inside, index, 0)], UNSCORED)

    def bouts(self) -> list[tuple[float, float, str]]:
        """The start, end and stage of each scored bout."""
        found, start = [], self.start
        for stage, epochs in groupby(self.stages.tolist()):
            found.append((start, start := start + len(list(epochs)) * self.epoch_seconds, stage))
        return [bout for bout in found if bout[2] != UNSCORED]


def asleep(stages: Stages) -> NDArray[np.bool_]:
    return np.isin(stages, STAGES[1:])


def from_spans(spans: list[Annotation], seconds: float) -> Hypnogram:
    """A span without a duration lasts one epoch."""
    if not all(np.isfinite(span.onset + span.duration) and min(span[:2]) >= 0 for span in spans):
        raise UsageError("Every stage needs an onset of 0 s or later, and a duration.")
    if max(span.onset + span.duration for span in spans) > min(_MOST_DAYS * DAY_SECONDS, _MOST_EPOCHS * seconds):
        raise UsageError(
            f"Its stages go on for more than {_MOST_DAYS} days, which is the limit. Are its times seconds?"
        )
    # Scoring may begin part of an epoch into the file.
    start = float(min(span.onset for span in spans) % seconds)
    placed = [((span.onset - start) / seconds, span.duration / seconds or 1, span.label) for span in sorted(spans)]
    if stray := next((first for first, _, _ in placed if abs(first - round(first)) > _OFF_GRID), None):
        where = f"The stage at {start + stray * seconds:g} s"
        raise UsageError(f"{where} does not begin on a grid of {seconds:g} s. Give the right epoch_seconds.")
    stages = np.full(max(1, *(round(first + count) for first, count, _ in placed)), UNSCORED, dtype="U3")
    for first, count, stage in placed:
        epochs = stages[round(first) : round(first + count)]
        if ((epochs != UNSCORED) & (epochs != stage)).any():
            raise UsageError(f"Two stages overlap at {start + first * seconds:g} s. Check onsets and durations there.")
        epochs[:] = stage
    return Hypnogram(stages, seconds, start)


def lists_changes(onsets: Array, labels: Sequence[str], seconds: float) -> bool:
    """Whether there is an entry for each change of stage, not each epoch. The last may repeat, to mark the end."""
    return bool(
        len(onsets) > 1
        and all(one != other for one, other in pairwise(labels[:-1]))
        and np.median(np.diff(onsets)) > seconds * (1 + _OFF_GRID)
    )


def from_changes(onsets: Array, stages: Sequence[str], seconds: float) -> Hypnogram:
    """Each stage lasts until the next."""
    spans = [Annotation(*span) for span in zip(onsets.tolist(), np.diff(onsets).tolist(), stages, strict=False)]
    night = from_spans([*spans, Annotation(float(onsets[-1]), 0, UNSCORED)], seconds)
    note = (
        f"It lists changes of stage, and does not say how long the last, {stages[-1]}, goes on: that is left unscored."
    )
    return replace(night, stages=night.stages[: max(1, len(night.stages) - 1)], revised=True, notes=(note,))


def on_clock_of(signal: Traces, night: Hypnogram) -> Hypnogram:
    """With the signal's first sample as 0 s. Raises `UsageError` where the two files do not say how they line up."""
    offset, note = _offset(signal, night)
    if abs(offset) < 1:  # one header may have the fraction of a second that the other lacks
        return replace(night, notes=night.notes + note)
    epochs, start = divmod(night.start + offset + 1e-6, night.epoch_seconds)
    stages = np.concatenate([np.full(max(0, int(epochs)), UNSCORED), night.stages[max(0, -int(epochs)) :]])
    note += (f"Its times begin {abs(offset):g} s {'after' if offset > 0 else 'before'} the signal.",)
    return Hypnogram(stages, night.epoch_seconds, round(start, 4), revised=True, notes=night.notes + note)


def _offset(signal: Traces, night: Hypnogram) -> tuple[float, tuple[str, ...]]:
    ours, theirs, bouts = signal.began, night.began, night.bouts()
    if not theirs or not bouts:
        return 0, ()
    first, last = bouts[0][0], bouts[-1][1]

    def overlaps(offset: float) -> bool:
        return min(last + offset, signal.duration) > max(first + offset, 0)

    def lies_within(offset: float) -> bool:
        return first + offset >= -night.epoch_seconds and last + offset <= signal.duration + night.epoch_seconds

    options = [night.elapsed] if night.elapsed is not None and lies_within(night.elapsed) else []
    if not ours or ours.is_utc != theirs.is_utc:
        if options:
            return options[0], ()
        if night.only_by_clock and abs(night.end - signal.duration) > 2 * night.epoch_seconds:
            raise UsageError(
                f"It begins at {theirs}, and the signal states no start on that clock and is not as long. "
                "Give it onsets in seconds from the signal's start."
            )
        return 0, (
            f"It begins at {theirs} and the signal states no start on that clock; they are taken to begin together.",
        )
    offset = theirs.seconds - ours.seconds
    if ours.day and theirs.day and abs(offset) >= 1:  # anonymising may have moved one date and not the other
        offset += (theirs.day - ours.day).days * DAY_SECONDS
    else:
        days = (offset + turn * DAY_SECONDS for turn in (0, 1, -1))
        offset = max(days, key=lambda one: min(last + one, signal.duration) - max(first + one, 0))
    if not overlaps(offset):
        if options:
            return options[0], ()
        raise UsageError(
            f"It begins at {theirs} and the signal at {ours}, so they do not overlap. Fix the one that is wrong."
        )
    if options and abs(options[0] - offset) >= 1:
        if lies_within(offset):
            raise UsageError(
                "Its times fit the signal as times of day and as elapsed times. Call the column clock or elapsed."
            )
        return options[0], ()
    if night.only_by_clock and any(one.start == one.end for one in signal.breaks):
        raise UsageError(
            "It goes by the time of day, and the signal has pauses of unknown length. Give it onsets in seconds."
        )
    return offset, ()
