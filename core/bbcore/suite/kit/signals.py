"""Reading an instance's inputs, through the readers that everything else uses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bbcore.recordings.channels import resolve
from bbcore.recordings.readers.formats import read_recording
from bbcore.recordings.sources import Source
from bbcore.recordings.traces import Array


@dataclass(frozen=True)
class Signals:
    """Channels of one rate. `data` is channels by samples, with voltages in microvolts."""

    names: list[str]
    data: Array
    sfreq: float

    @property
    def seconds(self) -> float:
        return float(self.data.shape[1] / self.sfreq)

    def __getitem__(self, name: str) -> Array:
        channel: Array = self.data[resolve(name, self.names)]
        return channel

    def pick(self, names: Sequence[str]) -> "Signals":
        return Signals(list(names), np.array([self[name] for name in names]), self.sfreq)

    def between(self, start: float, end: float) -> "Signals":
        """From `start` up to but not including `end`, in seconds."""
        return Signals(self.names, self.data[:, round(start * self.sfreq) : round(end * self.sfreq)], self.sfreq)

    def windows(self, seconds: float) -> Array:
        """Consecutive windows by channels by samples. An incomplete last window is dropped."""
        size = round(seconds * self.sfreq)
        count = self.data.shape[1] // size
        return self.data[:, : count * size].reshape(len(self.names), count, size).swapaxes(0, 1)

    def by_name(self, values: Iterable[float]) -> dict[str, float]:
        """A value for each channel, under its name."""
        return dict(zip(self.names, values, strict=True))

    def with_data(self, data: Array) -> "Signals":
        return Signals(self.names, data, self.sfreq)


def read_source(path: str | Path) -> Source:
    """A file's channels, each at its own rate, and its events."""
    traces = read_recording(Path(path))
    return Source(traces.channels, traces.annotations, facts=traces.facts)


def read_signals(path: str | Path | Source, channels: Sequence[str] | None = None, kind: str = "eeg") -> Signals:
    """These channels at their native rate, or all of one type."""
    source = path if isinstance(path, Source) else read_source(path)
    names = source.names(kind) if channels is None else list(channels)
    chosen = (source.of_types([kind]) if channels is None else source.pick(names)).channels
    rates = {channel.sfreq for channel in chosen}
    if len(rates) != 1:
        raise ValueError(f"Read channels of one rate at a time; {names} have {sorted(rates)} Hz.")
    return Signals(names, np.array([channel.read() for channel in chosen]), rates.pop())
