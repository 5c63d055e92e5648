"""What tasks make their inputs from: a recording's channels, events and scorings, on one clock that starts at 0."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from bbcore.recordings.channels import plain_name, resolve
from bbcore.recordings.nights import EPOCH_SECONDS, Stages
from bbcore.recordings.traces import Annotation, Array, Channel


class Unfit(Exception):
    """Says why a recording, or a draw on it, cannot make an instance."""


@dataclass(frozen=True, eq=False)
class Source:
    """Channels are read on first use, so a whole night costs only the memory of what is taken from it."""

    channels: list[Channel] = field(default_factory=list)
    events: list[Annotation] = field(default_factory=list)
    """Stimuli, the dataset's labels and what the simulator planted. A model gets only those that a task hands on."""
    scorings: list[Stages] = field(default_factory=list)
    """For each scorer, a stage for every 30 s."""
    facts: dict[str, Any] = field(default_factory=dict)
    """What the file says of itself, such as a screen's size, and values that the simulator planted."""
    revised: frozenset[str] = frozenset()
    """Which of `events` and `scorings`; see `suite.revisions`."""

    @property
    def seconds(self) -> int:
        """How many whole seconds every channel lasts."""
        if self.channels:
            return int(min(channel.size / channel.sfreq for channel in self.channels) + 1e-6)
        if self.scorings:
            return len(self.scorings[0]) * EPOCH_SECONDS
        return int(max((event.onset + event.duration for event in self.events), default=0))

    def __getitem__(self, name: str) -> Channel:
        return self.channels[resolve(name, [channel.name for channel in self.channels])]

    def names(self, kind: str) -> list[str]:
        """As an instruction should write them: `Fp1` for `EEG Fp1-REF`."""
        return [plain_name(channel.name) for channel in self.channels if channel.kind == kind]

    def onsets(self, *labels: str) -> Array:
        return np.array(sorted(event.onset for event in self.events if event.label in labels))

    def pick(self, names: Sequence[str]) -> Self:
        return replace(self, channels=[self[name] for name in names])

    def of_types(self, kinds: Iterable[str]) -> Self:
        wanted = set(kinds)
        return replace(self, channels=[channel for channel in self.channels if channel.kind in wanted])

    def with_data(self, name: str, data: Array) -> Self:
        """With other samples on one channel, as when a task plants a fault."""
        changed = self[name]
        return replace(self, channels=[one.with_data(data) if one is changed else one for one in self.channels])

    def between(self, start: float, end: float) -> Self:
        """With `start` as the new 0. It keeps the events that begin inside, and scorings if it starts on an epoch."""
        first, partial_epoch = divmod(start, EPOCH_SECONDS)
        epochs = slice(int(first), int(end // EPOCH_SECONDS))
        return replace(
            self,
            channels=[_between(channel, start, end) for channel in self.channels],
            events=[event._replace(onset=event.onset - start) for event in self.events if start <= event.onset < end],
            scorings=[] if partial_epoch else [stages[epochs] for stages in self.scorings],
        )


def _between(channel: Channel, start: float, end: float) -> Channel:
    first, stop = round(start * channel.sfreq), min(channel.size, round(end * channel.sfreq))
    # A copy, so that the rest of the night is freed.
    return replace(channel, size=max(0, stop - first), read=lambda: channel.read()[first:stop].copy())
