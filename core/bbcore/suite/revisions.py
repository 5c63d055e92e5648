"""Giving an instance a new id where a fix to a reader has changed it, and only there.

An id comes from a file's checksum, not from what was read in it. So a reader marks as `revised` each channel, list
of events or hypnogram that it reads otherwise than version 1 did, and an instance that depends on one is told apart.
"""

from collections.abc import Collection
from dataclasses import replace

from bbcore.recordings.sources import Source
from bbcore.recordings.surveying import lacks_signal
from bbcore.recordings.traces import MICROVOLTS, Channel

READERS_VERSION = 2


def with_losses_marked(source: Source, usable: Collection[str]) -> Source:
    """A task draws from all the channels of a type, so one that is now left out changes what it gets of the others."""
    kinds = {one.kind for one in source.channels if one.name not in usable and _is_newly_left_out(one, source, usable)}
    return replace(
        source, channels=[replace(one, revised=True) if one.kind in kinds else one for one in source.channels]
    )


def _is_newly_left_out(channel: Channel, source: Source, usable: Collection[str]) -> bool:
    if channel.kind in ("marker", "other"):
        return False
    if channel.revised:
        return True
    rates = {one.sfreq for one in source.channels if one.kind == "eeg" and one.name in usable}
    if channel.kind == "eeg" and channel.sfreq not in rates:
        return False
    return (channel.unit == MICROVOLTS or channel.bad) and not lacks_signal(channel, channel.read())


def is_revised(source: Source) -> bool:
    return bool(source.revised) or any(channel.revised for channel in source.channels)


def disturbed(source: Source) -> Source:
    """With all that is revised changed. What comes out the same from this does not depend on any of it."""
    return replace(
        source,
        channels=[_doubled(one) if one.revised else one for one in source.channels],
        events=[] if "events" in source.revised else source.events,
        scorings=[] if "scorings" in source.revised else source.scorings,
    )


def _doubled(channel: Channel) -> Channel:
    return replace(channel, read=lambda: 2 * channel.read() + 1)


def revision(source: Source) -> list[object]:
    """What goes into the id. It has the channels, since a BIDS table can change them while the file stays the same."""
    return [READERS_VERSION, [(one.name, one.kind, one.stated_unit) for one in source.channels if one.revised]]
