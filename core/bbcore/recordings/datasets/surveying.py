"""Finding out what of a recording tasks can use."""

from collections import Counter
from dataclasses import replace

import numpy as np

from bbcore.recordings.datasets.survey import Survey, SurveyedChannel
from bbcore.recordings.readers.amplitudes import VOLTAGES, unit_doubt
from bbcore.recordings.sources import Source
from bbcore.recordings.traces import Array, Channel, kind_of
from bbcore.recordings.writing import label_for

MOST_MISSING = 0.01
_UNUSED = ("marker", "other")
_WITH_GAPS = ("gaze", "pupil")
_MOST_EVENT_LABELS = 200


def survey_of(source: Source) -> Survey:
    return Survey(
        seconds=source.seconds,
        channels=[SurveyedChannel(label=one.name, kind=one.kind, sfreq=one.sfreq) for one in source.channels],
        events=dict(Counter(event.label for event in source.events).most_common(_MOST_EVENT_LABELS)),
        scorings=len(source.scorings),
    )


def usable_part(source: Source) -> Source:
    """Without the channels that no task may have. EEG keeps its commonest rate."""
    channels = [one for one in source.channels if one.kind not in _UNUSED and not why_left_out(one, one.read())]
    rates = Counter(channel.sfreq for channel in channels if channel.kind == "eeg")
    return replace(source, channels=[c for c in channels if c.kind != "eeg" or c.sfreq == rates.most_common(1)[0][0]])


def why_left_out(channel: Channel, samples: Array) -> str | None:
    """What is wrong with a channel of a type that tasks use."""
    if channel.bad:
        return "marked as bad" if np.isfinite(samples).any() else "there are no samples"
    if channel.kind in _UNUSED:
        return None
    if channel.kind in VOLTAGES and (named := kind_of(label_for(channel))) != channel.kind:
        return f"the type is {channel.kind} and the name says {named}, which a model would go by"
    return lacks_signal(channel, samples) or (unit_doubt(channel, samples) if channel.kind in VOLTAGES else None)


def lacks_signal(channel: Channel, samples: Array) -> str | None:
    present = samples[np.isfinite(samples)]
    if not len(present):
        return "there are no samples"
    if channel.kind not in _WITH_GAPS and len(present) < (1 - MOST_MISSING) * len(samples):
        return f"over {MOST_MISSING:.0%} of the samples are missing"
    return None if len(present) > 1 and np.ptp(present) else "the signal is flat"
