"""Turning a bundle into a run. Somebody else wrote it, so nothing in it may name a key, a program or a file here."""

import hashlib
import re
import shutil
import zipfile
import zlib
from pathlib import Path

from bbcore.base import locations
from bbcore.base.errors import UsageError
from bbcore.base.files import shorten
from bbcore.bundle.contents import BUNDLE_FORMAT, LISTING, RUN, Listing, belongs, stays_inside
from bbcore.bundle.writing import about_restricted
from bbcore.runner.restoring import how_to_get, without_recordings
from bbcore.store.folder import RunFolder, composed, new_run_folder, require_free_name, write_run
from bbcore.store.formats import Manifest
from bbcore.store.notes import Notes
from bbcore.suite.instance import Instance

_LISTING_BYTES = 2**30
_NOT_A_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, NotImplementedError, RuntimeError)


def open_bundle(path: Path, name: str | None) -> tuple[RunFolder, list[str]]:
    """The new run, and notices. A bundle that is refused leaves nothing behind."""
    try:
        with zipfile.ZipFile(path) as archive:
            listing = _listing(archive, path)
            name = composed(name or listing.run)
            require_free_name(name)
            manifest = Manifest.model_validate_json(archive.read(f"{RUN}run.json"))
            with new_run_folder(name, manifest) as partial:
                _unpack(archive, listing, partial.path)
                instances = _make_safe(RunFolder(partial.path), path.name, locations.runs() / name / "official")
    except _NOT_A_ZIP as error:
        cause = shorten(str(error), 160)
        raise UsageError(f"{path} is damaged, or no bundle ({cause}). Ask for it again.") from error
    notices = list(about_restricted(listing.restricted))
    for model, settings in manifest.models.items():
        if settings.api_base or settings.api_key_env:
            notices.append(
                f"{model} was asked at {settings.api_base or 'its provider'}. A bundle chooses no key of yours: "
                "give it an alias of that name in bbtui.yaml, or pass --api-base and --api-key-env."
            )
    if manifest.official_root:
        notices.append("To repeat it, give your own folder of the official cases with --official.")
    elif manifest.cases:
        notices.append("To repeat it, you need its table and recordings. Give the table with --cases.")
    elif advice := how_to_get(without_recordings(instances, manifest.seed)):
        notices.append(f"To repeat it, you need its recordings. {advice}")
    return RunFolder(locations.runs() / name), notices


def _listing(archive: zipfile.ZipFile, path: Path) -> Listing:
    members = archive.infolist()
    for member in members:
        name = member.filename
        if name != LISTING and not (name.startswith(RUN) and belongs(name.removeprefix(RUN))):
            raise UsageError(f"{path} is refused: {shorten(name, 80)!r} is no path within a run's folder.")
    locations.runs().mkdir(parents=True, exist_ok=True)
    if (size := sum(member.file_size for member in members)) > shutil.disk_usage(locations.runs()).free:
        raise UsageError(f"{path} holds {size / 2**20:,.0f} MB, for which {locations.runs()} has no room.")
    if max(archive.getinfo(name).file_size for name in (LISTING, f"{RUN}run.json")) > _LISTING_BYTES:
        raise ValueError("its description is too large")
    listing = Listing.model_validate_json(archive.read(LISTING))
    if listing.format > BUNDLE_FORMAT:
        raise UsageError(f"{path} has format {listing.format}, from a newer bbtui. Upgrade to open it.")
    if sorted(member.filename for member in members) != sorted([LISTING, *(RUN + name for name in listing.files)]):
        raise ValueError(f"its files are not those that {LISTING} lists")
    return listing


def _unpack(archive: zipfile.ZipFile, listing: Listing, folder: Path) -> None:
    """Each member becomes a plain file, whatever the archive says that it is."""
    (folder / "run.json").unlink()
    for name, expected in listing.files.items():
        checksum = hashlib.sha256()
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            file = (folder / name).open("xb")
        except (FileExistsError, NotADirectoryError) as error:
            raise ValueError(f"two of its files have the path {name}") from error
        with file, archive.open(RUN + name) as member:
            while block := member.read(2**20):
                checksum.update(block)
                file.write(block)
        if checksum.hexdigest() != expected:
            raise ValueError(f"{name} has another checksum")


def _make_safe(folder: RunFolder, bundle: str, nowhere: Path) -> list[Instance]:
    manifest = folder.manifest
    if manifest.debug or manifest.imported_from:
        raise ValueError("it holds no ordinary run")
    try:
        instances = [_without_places(one, nowhere) for one in folder.instances()]
        Notes(folder.path).read()
    except UsageError as error:
        raise ValueError("its instances or notes cannot be read") from error
    changes: dict[str, object] = {
        "from_bundle": bundle,
        "stored_models": {name: one | {"api_key_env": None} for name, one in manifest.stored_models.items()},
        "stored_agents": {},
        "task_folders": [],
        "agent_folders": [],
        "python": None,
        "image": None,
        "official_root": manifest.official_root and str(nowhere),
        "cases": manifest.cases and str(nowhere / Path(manifest.cases).name),
    }
    write_run(folder.path, manifest.model_copy(update=changes), instances)
    return instances


def _without_places(instance: Instance, nowhere: Path) -> Instance:
    references = [check.reference_file for check in instance.key.checks if check.reference_file]
    for file in (*instance.brief.inputs, *references):
        if not (stays_inside(file.name) and re.fullmatch("([0-9a-f]{64})?", file.sha256)):
            raise ValueError(f"a file of {instance.id} has a path that leads outside")
    inputs = [
        file.model_copy(update={"location": str(nowhere / file.name)}) if file.location else file
        for file in instance.brief.inputs
    ]
    return instance.model_copy(update={"brief": instance.brief.model_copy(update={"inputs": inputs})})
