"""One resolver for channel names, which files spell in many ways."""

import functools
import re
from collections.abc import Sequence

_TYPE_PREFIX = re.compile(r"^(EEG|ECG|EKG|EOG|EMG)[ _:]+", re.IGNORECASE)
_REFERENCE_SUFFIX = re.compile(r"-(REF|LE|AVG)$", re.IGNORECASE)
_SCALP_SITE = re.compile(r"(FP|AF|FT|FC|TP|CP|PO|F|T|C|P|O|I)(Z|10|[1-9])")
_AGAINST_AN_EAR = re.compile(r"^((?:FP|[FCPO])[1-4Z])[:_]?([AM][12])$", re.IGNORECASE)
_RENAMED = {"T3": "T7", "T4": "T8", "T5": "P7", "T6": "P8", "EKG": "ECG"}


@functools.lru_cache(4096)
def plain_name(label: str) -> str:
    """The name as a researcher writes it: `FC5` for `Fc5.`, `Fp1` for `EEG Fp1-REF`, `C3-A2` for `C3A2`."""
    name = _REFERENCE_SUFFIX.sub("", _TYPE_PREFIX.sub("", label.strip().rstrip(". ")))
    name = _AGAINST_AN_EAR.sub(r"\1-\2", name)
    return name.upper().replace("FP", "Fp").replace("Z", "z") if _SCALP_SITE.fullmatch(name.upper()) else name


def site(label: str) -> str:
    """A key that all spellings of one electrode share, old names such as T3 for T7 included."""
    name = plain_name(label).upper()
    return _RENAMED.get(name, name)


def channel_type(label: str) -> str:
    """`eeg` for a scalp electrode, `ecg`, `eog`, `emg`, or `other`."""
    upper = label.upper().replace("EKG", "ECG")
    for kind in ("ECG", "EOG", "EMG"):
        if kind in upper:
            return kind.lower()
    return "eeg" if _SCALP_SITE.fullmatch(site(label).partition("-")[0]) else "other"


def resolve(name: str, labels: Sequence[str]) -> int:
    """The position of the channel called `name`."""
    exact = [index for index, label in enumerate(labels) if label == name]
    found = exact or [index for index, label in enumerate(labels) if site(label) == site(name)]
    if not found:
        raise LookupError(f"No channel {name!r}. The channels are: {', '.join(labels)}.")
    if len(found) > 1:
        raise LookupError(f"Channel {name!r} is ambiguous: it could be {' or '.join(repr(labels[i]) for i in found)}.")
    return found[0]
