"""Finding the files that describe a BIDS recording. Listing datasets needs this, so it imports little."""

import re
from contextlib import suppress
from pathlib import Path

_RECORDING = re.compile(r"(.+)_(?:eeg|ieeg|nirs)\.\w+")
_SIDECAR = re.compile(
    r"(^|_)(channels|electrodes|optodes|scans|sessions|participants|beh)\.tsv$"
    r"|(^|_)(eeg|ieeg|nirs|meg|events|channels|electrodes|coordsystem|scans|participants|dataset_description)\.json$"
)


def is_sidecar(path: Path) -> bool:
    return bool(_SIDECAR.search(path.name)) and (path.suffix == ".tsv" or _holds_an_object(path))


def _holds_an_object(path: Path) -> bool:
    """A JSON hypnogram is a list, and may be called anything."""
    with suppress(OSError), path.open("rb") as file:
        return b"{" in file.read(64)
    return False


def is_event_table(path: Path) -> bool:
    return path.name.endswith("_events.tsv")


def sidecar(recording: Path, suffix: str) -> Path | None:
    """Its `channels` or `events` table: the one of its own name, or one that it inherits."""
    if not (named := _RECORDING.fullmatch(recording.name)):
        return None
    if (beside := recording.with_name(f"{named[1]}_{suffix}.tsv")).is_file():
        return beside
    if not recording.name.startswith("sub-") or not any(
        part.startswith("sub-") for part in recording.absolute().parent.parts
    ):
        return None
    import mne_bids

    try:
        place = mne_bids.get_bids_path_from_fname(recording.absolute(), check=False, verbose="error")
        found = place.find_matching_sidecar(suffix, ".tsv", on_error="ignore")
    except (KeyError, ValueError):  # the name has parts that BIDS does not know
        return None
    return Path(found) if found else None
