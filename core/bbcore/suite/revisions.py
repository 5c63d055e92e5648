"""Giving an instance a new id where a fix to a reader has changed it, and only there.

An id comes from a file's checksum, not from what was read in it. So a reader marks as `revised` each channel, list
of events or hypnogram that it reads otherwise than version 1 did, and an instance that depends on one is told apart.
"""

from collections.abc import Collection
from dataclasses import replace

from bbcore.recordings.datasets.surveying import lacks_signal
from bbcore.recordings.readers.amplitudes import VOLTAGES
from bbcore.recordings.sources import Source
from bbcore.recordings.traces import MICROVOLTS, Channel

READERS_VERSION = 2
_UNUSED = ("marker", "other")


def disturbed(source: Source, usable: Collection[str]) -> Source | None:
    """With the channels and types that version 1 had, and all that is revised changed. None if nothing is revised.

    What comes out the same from this does not depend on any revision.
    """
    rates = {one.sfreq for one in source.channels if one.kind == "eeg" and one.name in usable}
    channels = [one for one in source.channels if one.name in usable or _was_usable(one, rates)]
    if not source.revised and not any(one.revised or one.own_kind or one.name not in usable for one in channels):
        return None
    channels = [replace(_doubled(one) if one.revised else one, kind=one.own_kind or one.kind) for one in channels]
    return replace(
        source,
        channels=[one for one in channels if one.kind not in _UNUSED],
        events=[] if "events" in source.revised else source.events,
        scorings=[] if "scorings" in source.revised else source.scorings,
    )


def _was_usable(channel: Channel, eeg_rates: Collection[float]) -> bool:
    kind = channel.own_kind or channel.kind
    if kind in _UNUSED or (kind == "eeg" and channel.sfreq not in eeg_rates):
        return False
    has_unit = channel.unit == MICROVOLTS or kind not in VOLTAGES
    return channel.revised or (has_unit and not lacks_signal(channel, channel.read()))


def _doubled(channel: Channel) -> Channel:
    return replace(channel, read=lambda: 2 * channel.read() + 1)


def revision(source: Source) -> list[object]:
    """What goes into the id. It has the channels, since a BIDS table can change them while the file stays the same."""
    return [READERS_VERSION, [(one.name, one.kind, one.stated_unit) for one in source.channels]]
