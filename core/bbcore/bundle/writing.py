"""Writing a bundle, with no key and no input recording."""

import hashlib
import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from bbcore.base.errors import UsageError
from bbcore.base.files import file_digest, replacing, valid_text
from bbcore.base.wording import count
from bbcore.bundle.contents import LISTING, RUN, Artifact, Listing, belongs
from bbcore.recordings.datasets.cards import load_cards
from bbcore.runner import control
from bbcore.runner.sharing import closed_datasets, keys_to_mask
from bbcore.sandbox.artifacts import FOLDER
from bbcore.store.arms import attempt_id
from bbcore.store.folder import FIGURES, RunFolder
from bbcore.store.pending import PendingRescore
from bbcore.suite.instance import ORIGIN

_ORIGIN = re.compile(rb'"%b":"(?:[^"\\]|\\.)*"' % ORIGIN.encode())


def write_bundle(folder: RunFolder, target: Path, *, with_restricted: bool = False) -> tuple[Listing, list[str]]:
    """Gives what it holds, and notices."""
    manifest = folder.manifest
    if manifest.debug or manifest.imported_from:
        kind = "is a debug attempt" if manifest.debug else "was imported from a result file"
        raise UsageError(f"Run {folder.name!r} {kind}, which a bundle cannot hold.")
    control.require_idle(folder)
    if PendingRescore(folder).exists():
        raise UsageError(f"Run {folder.name!r} has an unfinished rescore. Finish it, or pass --discard to rescore.")
    if target.exists():
        raise UsageError(f"{target} exists. Remove it, or choose another --output.")
    files = dict(_files_in(folder.path))
    datasets, cards = {one.dataset for one in folder.instances()}, load_cards()
    closed = closed_datasets(folder, datasets)
    restricted = list(_restricted(folder, files, closed, with_restricted))
    left_out = {one.path for one in restricted if not one.included}
    keys, checksums, masked = [*map(os.fsencode, keys_to_mask(folder))], dict[str, str](), list[str]()
    with replacing(target) as partial, zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in sorted(files.keys() - left_out):
            whole = files[name].read_bytes()
            content = whole = _ORIGIN.sub(b"", whole) if name.startswith("instances") else whole
            for key in keys:  # with as many bytes, since the run's state has the journal's size
                content = content.replace(key, b"*" * len(key))
            masked += [name] * (content != whole)
            archive.writestr(RUN + name, content)
            checksums[name] = hashlib.sha256(content).hexdigest()
        licences = {name: f"{cards[name].licence}. {cards[name].credit}" for name in sorted(datasets - closed)}
        listing = Listing(run=folder.name, files=checksums, restricted=restricted, licences=licences)
        archive.writestr(LISTING, listing.model_dump_json(indent=2))
    notices = list(about_restricted(restricted))
    if any(not (one.included or one.is_input) for one in restricted):
        notices.append(f"{LISTING} in the archive names them. --with-restricted puts them in.")
    if closed:
        notices.append(f"Transcripts and references may quote values from the data of: {', '.join(sorted(closed))}.")
    if masked:
        notices.append(f"A key stood in {count(len(masked), 'file')}, such as {masked[0]}, and is masked there.")
    if manifest.task_folders:
        notices.append("Your own tasks are not in the bundle. To repeat them, its reader needs their folder too.")
    if manifest.cases:
        notices.append("The bundle has your table's questions and answers, and neither its files nor their names.")
    return listing, notices


def about_restricted(restricted: list[Artifact]) -> Iterator[str]:
    for (dataset, is_input, included), n in Counter((a.dataset, a.is_input, a.included) for a in restricted).items():
        why = f"copied from inputs of {dataset}" if is_input else f"made from {dataset}, which may not be passed on"
        yield f"{'Included' if included else 'Left out'}: {count(n, 'artifact')} {why}."


def _files_in(root: Path) -> Iterator[tuple[str, Path]]:
    for folder, _, names in os.walk(root):
        for path in (Path(folder, name) for name in names):
            if path.is_file() and not path.is_symlink() and belongs(name := path.relative_to(root).as_posix()):
                yield valid_text(name), path


def _restricted(folder: RunFolder, files: dict[str, Path], closed: set[str], wanted: bool) -> Iterator[Artifact]:
    """A figure or a table can hold a signal as well as a recording can, so no artifact is taken to be free of it."""
    instances = folder.instances()
    by_attempt = {attempt_id(one.id, *slot): one for one in instances for slot in folder.manifest.slots()}
    inputs = {file.sha256 for one in instances for file in one.brief.inputs}
    for name, path in files.items():
        if (parts := name.split("/"))[3:4] in ([FOLDER], [FIGURES]):
            dataset = by_attempt[parts[1]].dataset if parts[1] in by_attempt else "an unknown dataset"
            if file_digest(path) in inputs:
                yield Artifact(path=name, dataset=dataset, is_input=True)
            elif dataset in closed or parts[1] not in by_attempt:
                yield Artifact(path=name, dataset=dataset, included=wanted)
