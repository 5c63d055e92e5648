"""A recording as every format reader gives it: channels that each keep their own rate and unit."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bbcore.recordings.channels import channel_type, site
from bbcore.recordings.clocks import Moment

Array = NDArray[np.float64]

MICROVOLTS = "µV"
UNKNOWN_UNIT = "unknown"

_TO_MICROVOLTS = {"uv": 1.0, "microvolt": 1.0, "mv": 1e3, "millivolt": 1e3, "v": 1e6, "volt": 1e6, "nv": 1e-3}
_NO_NANOVOLTS = "NV"  # UCDDB may have it, for values that are not nanovolts
_KINDS = {
    "spo2": r"S[AP]O2|OSAT|OXYGEN",
    "marker": r"^(STATUS|STI ?\d|STIM|TRIG|MARKER|EVENT|LABEL)",
    "eog": r"^(LOC|ROC|[HV]EO|E[12]-[AM][12]|(LEFT|RIGHT) ?EYE)\b",
    "emg": r"CHIN|SUBMENT",
    "resp": r"RESP|FLOW|NASAL|THOR|CHEST|ABD|RIBCAGE",
    "pupil": r"PUPIL",
    "gaze": r"GAZE",
    "hbo": r"\bHBO\b",
    "hbr": r"\bHBR\b",
}
_EAR = re.compile(r"[AM][12]")
_EXTENDED_SITE = re.compile(r"CB[12]|NZ|(AFF|AFP|FFC|FFT|FCC|FTT|CCP|TTP|CPP|TPP|PPO|POO|OI)(Z|\d+H?)")


@dataclass(frozen=True, eq=False)
class Channel:
    name: str
    kind: str
    unit: str
    sfreq: float
    size: int
    read: Callable[[], Array]
    """Called on first use, so that a whole night's unused channels cost no memory."""
    highpass: float | None = None
    lowpass: float | None = None
    distance_cm: float | None = None
    """From source to detector, for fNIRS."""
    bad: bool = False
    """As its file, or a BIDS table, marks it."""
    stated_unit: str = ""
    """The unit of the stored values, if the file gives one."""
    unit_confirmed: bool = False
    """The user has given the unit that the file states, so an odd amplitude is no sign of a wrong one."""
    revised: bool = False
    """See `suite.revisions`."""
    own_kind: str = ""
    """The type that its file gives, where a BIDS table gives another."""

    @cached_property
    def data(self) -> Array:
        return self.read()

    def with_data(self, data: Array, **changes: Any) -> "Channel":
        return replace(self, size=len(data), read=lambda: data, **changes)


class Annotation(NamedTuple):
    onset: float
    duration: float
    label: str


class Break(NamedTuple):
    """Where samples were lost. It has no length where a file joins two stretches and does not say what lay between."""

    start: float
    end: float


@dataclass(frozen=True, eq=False)
class Traces:
    channels: list[Channel]
    annotations: list[Annotation] = field(default_factory=list)
    start: float = 0.0
    """The time of the first sample. A cropped signal keeps its file's clock."""
    facts: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    breaks: list[Break] = field(default_factory=list)
    began: Moment | None = None
    cut_short: str = ""
    """What is missing, if the file ends early."""
    events_revised: bool = False

    @property
    def names(self) -> list[str]:
        return [channel.name for channel in self.channels]

    @property
    def duration(self) -> float:
        return max((channel.size / channel.sfreq for channel in self.channels), default=0.0)

    @property
    def end(self) -> float:
        return self.start + self.duration

    @property
    def stretches(self) -> list[tuple[float, float]]:
        return stretches_between(self.breaks, self.duration)

    def of_trials(self, count: int) -> "Traces":
        """For samples that are `count` trials of one length, joined end to end."""
        length = self.duration / count
        return replace(
            self,
            annotations=sorted([*self.annotations, *(Annotation(n * length, length, "trial") for n in range(count))]),
            breaks=[Break(n * length, n * length) for n in range(1, count)],
            notes=[*self.notes, f"It is epoched: its {count} trials of {length:g} s were read end to end."],
        )

    def with_channels(self, channels: list[Channel]) -> "Traces":
        return Traces(channels, self.annotations, self.start)


def stretches_between(breaks: list[Break], duration: float) -> list[tuple[float, float]]:
    starts, ends = [0.0, *(one.end for one in breaks)], [*(one.start for one in breaks), duration]
    return [(start, end) for start, end in zip(starts, ends, strict=True) if end > start]


@dataclass(frozen=True)
class Hints:
    """What a bare array or table does not say about itself."""

    sfreq: float | None = None
    units: list[str] | None = None
    names: list[str] | None = None
    variable: str | None = None
    channel_axis: int | None = None
    channel_table: Path | None = None
    """A BIDS `_channels.tsv`."""


def kind_of(label: str) -> str:
    kind, name = channel_type(label), site(label)
    if kind != "other":
        return kind
    if found := next((kind for kind, pattern in _KINDS.items() if re.search(pattern, label.upper())), None):
        return found
    ears = [_EAR.fullmatch(part) for part in name.split("-")]
    if all(ears):
        # One ear against the other holds no scalp activity.
        return "eeg" if len(ears) == 1 else "other"
    return "eeg" if label.upper().startswith(("EEG", "EXG CHANNEL")) or _EXTENDED_SITE.fullmatch(name) else "other"


def microvolts_per(unit: str) -> float | None:
    """None for a unit that is no voltage."""
    spelt = re.sub("Â?µ|μ|\u039c|Î¼", "u", unit.strip()).lower()
    return None if unit.strip() == _NO_NANOVOLTS else _TO_MICROVOLTS.get(spelt.removesuffix("s"))


def lazy_channel(name: str, unit: str, sfreq: float, size: int, read: Callable[[], Any], kind: str = "") -> Channel:
    """A channel from samples in `unit`. Voltages become microvolts; oxygen and markers are never scaled."""
    kind, stated = kind or kind_of(name), unit.strip()
    unit = {"spo2": "%", "marker": "code"}.get(kind, stated or UNKNOWN_UNIT)
    factor = microvolts_per(unit)

    def scaled() -> Array:
        return np.asarray(read(), dtype=np.float64) * (factor or 1.0)

    unit = MICROVOLTS if factor else unit
    return Channel(name, kind, unit, float(sfreq), size, scaled, stated_unit=stated, revised=stated == _NO_NANOVOLTS)


def stored_values(channel: Channel) -> Array:
    """As they were before they became microvolts."""
    return channel.read() / ((channel.unit == MICROVOLTS and microvolts_per(channel.stated_unit)) or 1)


def make_channel(name: str, unit: str, sfreq: float, samples: Any, kind: str = "") -> Channel:
    return lazy_channel(name, unit, sfreq, len(samples), lambda: samples, kind)
