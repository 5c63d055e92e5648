"""Making sense of a folder: which files may be recordings, and which belong together."""

import functools
import re
from collections.abc import Iterable
from pathlib import Path

from bbcore.base.userfiles import read_text
from bbcore.recordings.readers.brainvision import brainvision_parts
from bbcore.recordings.readers.formats import format_of
from bbcore.recordings.readers.sidecars import is_sidecar

_BIDS_ASIDE = ("derivatives", "sourcedata", "code", "stimuli")
_BIDS_DATA = re.compile(r"_(eeg|ieeg|nirs|events)\.(?!json$)\w+$")
_PAPERWORK = re.compile(r"readme|licen[cs]e|sha\d+sums|md5sums|records\b|changes\b|participants\b", re.IGNORECASE)
_ROLE = re.compile(r"[-_. ]?(psg|eeg|raw|events|hypno(gram)?|nsrr|profusion|(sleep)?[-_]?(scoring|stages?))$")
_SLEEP_EDF = re.compile(r"(?<=^s[ct][47]\d{3}[a-z])\w$")


def visible_files(place: Path) -> list[Path]:
    """Without hidden files, paperwork, and the sidecars and derivatives of any BIDS tree."""
    if place.is_file():
        return [place]
    paths = [path for path in sorted(place.rglob("*")) if path.is_file() and not _is_hidden(path.relative_to(place))]
    roots = [path.parent for path in paths if path.name == "dataset_description.json"]
    roots += [folder for folder in place.parents[:3] if (folder / "dataset_description.json").is_file()]

    def is_data(path: Path) -> bool:
        root = next((root for root in roots if path.is_relative_to(root)), None)
        if root is None or (place != root and place.is_relative_to(root) and _is_aside(place, root)):
            return not _PAPERWORK.match(path.name) and not is_sidecar(path)
        return not _is_aside(path, root) and bool(_BIDS_DATA.search(path.name))

    return list(filter(is_data, paths))


def _is_hidden(relative: Path) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in relative.parts)


def _is_aside(path: Path, root: Path) -> bool:
    return path.relative_to(root).parts[0] in _BIDS_ASIDE


def may_hold_data(path: Path) -> bool:
    try:
        return path.suffix.lower() in (".json", ".xml", ".edf", ".bdf", ".rec") or format_of(path) is not None
    except OSError:
        return True  # so that it is named as unreadable


def companions(path: Path) -> list[Path]:
    """The other files that its reader opens."""
    names, suffix = [], path.suffix.lower()
    if suffix == ".hea":
        names = [line.split()[0] for line in read_text(path).splitlines() if line.strip()[:1] not in ("", "#")][1:]
    elif suffix == ".vhdr":
        names = re.findall(r"^(?:Data|Marker)File=(.+?)\s*$", read_text(path), re.MULTILINE)
        names += [f"{path.stem}.eeg", f"{path.stem}.vmrk", *(part.name for part in brainvision_parts(path) if part)]
    elif suffix == ".set":
        names = [f"{path.stem}.fdt"]
    elif suffix == ".cnt" and format_of(path) == "ANT":
        names = [f"{path.stem}.{ending}" for ending in ("evt", "seg", "trg")]
    elif suffix == ".fif":  # MNE splits a recording at 2 GB
        while (path.parent / (name := f"{path.stem}-{len(names) + 1}.fif")).is_file():
            names.append(name)
    return [path.parent / name for name in dict.fromkeys(names) if (path.parent / name).is_file()]


def partner(path: Path, others: Iterable[Path]) -> Path | None:
    """The one whose name differs only in its role, as `night1-nsrr.xml` from `night1.edf`. The same folder wins."""
    alike = [other for other in others if _recording_name(other) == _recording_name(path)]
    beside = [other for other in alike if other.parent == path.parent]
    # A name that is only a role, such as `psg.edf`, leaves it to the folder to say whose it is.
    return beside[0] if beside else alike[0] if len(alike) == 1 and _recording_name(path) else None


def namesakes(path: Path) -> list[Path]:
    """The files beside it whose names differ only in their role."""
    beside = sorted(one for one in path.parent.iterdir() if one.name != path.name and not _is_hidden(Path(one.name)))
    return [
        one for one in beside if _recording_name(one) == _recording_name(path) and one.is_file() and not is_sidecar(one)
    ]


@functools.cache
def _recording_name(path: Path) -> str:
    # In Sleep-EDF the last letter is the scorer's. Profusion saves the stages of `x.edf` as `x.edf.XML`.
    return _SLEEP_EDF.sub("", _ROLE.sub("", path.stem.lower().removesuffix(".edf")))
