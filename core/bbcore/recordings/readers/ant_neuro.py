"""Reading ANT Neuro's CNT with antio. MNE's reader also asks it for the patient, and it crashes if there is none."""

from pathlib import Path

from bbcore.base.errors import UsageError
from bbcore.recordings.clocks import Moment
from bbcore.recordings.traces import Annotation, Break, Traces, kind_of, make_channel


def read_ant(path: Path) -> Traces:
    from antio import parser, read_cnt

    with path.open("rb") as file:
        head, size = file.read(12), path.stat().st_size
    if (stated := int.from_bytes(head[4:8] if head.startswith(b"RIFF") else head[4:12], "little")) > size:
        raise UsageError(f"It is cut short: it holds {size:,} of {stated:,} bytes. Copy it again.")
    cnt = read_cnt(path)
    names, units, *_ = parser.read_info(cnt, encoding="latin-1")
    sfreq = cnt.get_sample_frequency()
    channels = [
        make_channel(name, unit, sfreq, samples, _kind(name))
        for name, unit, samples in zip(names, units, parser.read_data(cnt), strict=True)
    ]
    onsets, lengths, labels, _, disconnections = parser.read_triggers(cnt)
    events = [Annotation(at / sfreq, n / sfreq, label) for at, n, label in zip(onsets, lengths, labels, strict=True)]
    lost = zip(disconnections["start"], disconnections["stop"], strict=False)
    breaks = [Break(start / sfreq, max(start, stop) / sfreq) for start, stop in lost]
    # A file that does not know when it began says 1970.
    began = Moment.of(when, is_utc=True) if (when := cnt.get_start_time()).year > 1970 else None
    return Traces(channels, sorted(events), breaks=breaks, began=began)


def _kind(name: str) -> str:
    """The cap's electrodes may have any name. The bipolar inputs are called BIP1 and so on."""
    return "eeg" if (named := kind_of(name)) == "other" and not name.upper().startswith(("BIP", "AUX")) else named
