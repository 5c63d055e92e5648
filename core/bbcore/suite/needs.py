"""What a task needs of a recording. It names no dataset, so the task runs on any that fits."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from bbcore.base.userfiles import Settings
from bbcore.recordings.channels import site
from bbcore.recordings.datasets.cards import Kind
from bbcore.recordings.datasets.survey import Survey

ChannelKind = Literal["eeg", "ecg", "eog", "emg", "resp", "spo2", "light", "gaze", "pupil"]
_KIND_NAMES = {"resp": "breathing", "spo2": "SpO2", "light": "raw fNIRS", "gaze": "gaze", "pupil": "pupil"}
_NOUNS = {"signal": "a recording", "hypnogram": "a hypnogram", "events": "a list of events"}


def _in_order(counts: tuple[int, int]) -> tuple[int, int]:
    if counts[0] > counts[1]:
        raise ValueError("give the least and then the most")
    return counts


CountRange = Annotated[tuple[NonNegativeInt, NonNegativeInt], AfterValidator(_in_order)]


class Needs(Settings):
    kind: Kind = "signal"
    conditions: list[str] = []
    """Any one of these. With none, any recording will do."""
    pair: tuple[str, str] | None = None
    """Two recordings of one person, in these conditions."""
    more_runs: CountRange = (0, 0)
    """Further recordings of the same person that meet these needs: at least, and at most."""
    other_people: CountRange = (0, 0)
    """The same for other people of the dataset, each with one recording or pair."""
    channels: dict[ChannelKind, PositiveInt] = {}
    sites: list[str] = []
    seconds: int = 0
    longest: PositiveInt | None = 720
    """A signal that lasts longer is cut to a drawn excerpt of this many seconds."""
    sfreq: float = 100
    """The lowest sampling rate that will do for the EEG."""
    rates: dict[ChannelKind, PositiveFloat] = {}
    """The same for other types. A slower channel does not count, and is not given."""
    scorings: NonNegativeInt = 0
    events: dict[str, PositiveInt] = {}

    @model_validator(mode="after")
    def _has_a_pair_or_more_runs(self) -> Self:
        if self.pair and self.more_runs[1]:
            raise ValueError("give pair or more_runs, not both")
        return self

    @property
    def in_words(self) -> str:
        if self.pair:
            return f"two recordings of one person, in the conditions {' and '.join(self.pair)}"
        noun = _NOUNS[self.kind]
        return f"{noun} in the condition {' or '.join(self.conditions)}" if self.conditions else noun

    @property
    def in_full(self) -> str:
        parts = [
            self.in_words,
            *([f"{self.more_runs[0]} more of that person"] if self.more_runs[0] else []),
            *([f"{self.other_people[0]} other people"] if self.other_people[0] else []),
            *(f"{count} {_KIND_NAMES.get(kind, kind.upper())}" for kind, count in self.channels.items()),
            *([f"the sites {', '.join(self.sites)}"] if self.sites else []),
            *([f"{self.seconds} s"] if self.seconds else []),
            *([f"{self.scorings} scoring{'s' * (self.scorings > 1)}"] if self.scorings else []),
            *(f"{count} × {label}" for label, count in self.events.items()),
        ]
        return "; ".join(parts)

    def lowest_rate(self, kind: str) -> float:
        return next((rate for name, rate in self.rates.items() if name == kind), self.sfreq if kind == "eeg" else 0)

    def shared_channels(self, surveys: Sequence[Survey], kind: str) -> list[str]:
        """The names of this type that are fast enough in all the recordings."""
        lowest = self.lowest_rate(kind)
        first, *others = (
            [one.name for one in survey.channels if one.kind == kind and one.sfreq >= lowest] for survey in surveys
        )
        shared = set(first).intersection(*others)
        return [name for name in first if name in shared]

    def shortfall(self, surveys: Sequence[Survey]) -> str | None:
        """Why the recordings do not fit, or None if they do."""
        return next(self._shortfalls(surveys), None)

    def _shortfalls(self, surveys: Sequence[Survey]) -> Iterator[str]:
        yield from (survey.unfit for survey in surveys if survey.unfit)
        for kind, count in [*self.channels.items(), *([("eeg", 1)] if self.sites else [])]:
            name = _KIND_NAMES.get(kind, kind.upper())
            if len(self.shared_channels(surveys, kind)) >= count:
                continue
            if any(one.kind == kind and one.sfreq < self.lowest_rate(kind) for s in surveys for one in s.channels):
                yield f"{name} sampled below {self.lowest_rate(kind):g} Hz"
            yield f"fewer than {count} {name} channels" if count > 1 else f"no {name} channel"
        if self.sites:
            present = {site(name) for name in self.shared_channels(surveys, "eeg")}
            if absent := [name for name in self.sites if site(name) not in present]:
                yield f"no channel {', '.join(absent)}"
        for survey in surveys:
            if survey.seconds < self.seconds:
                yield f"shorter than {self.seconds} s"
            if survey.scorings < self.scorings:
                yield f"fewer than {self.scorings} scorers" if self.scorings > 1 else "no hypnogram goes with it"
            for label, count in self.events.items():
                if survey.events.get(label, 0) < count:
                    yield f"fewer than {count} events named {label}" if count > 1 else f"no event named {label}"
