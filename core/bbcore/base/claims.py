"""Which runs need which built files. The data folder keeps this, since runs of any BBTUI_HOME may share it."""

import fcntl
import json
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bbcore.base import locations
from bbcore.base.errors import UsageError
from bbcore.base.files import digest, write_atomically
from bbcore.base.records import Record

_CHECKSUM = re.compile(rb'"sha256":\s*"([0-9a-f]{64})"')


class Claim(Record):
    run: str | None = None
    """The run's folder. None stands for whatever runs were made before claims were kept."""
    created: float | None = None
    """It tells the run from a later one in the same place."""
    files: list[str]
    """Their checksums."""


def claims_folder() -> Path:
    return locations.data() / "instances" / "claims"


def earlier_claim() -> Path:
    return claims_folder() / "earlier.json"


def built_folders() -> list[Path]:
    """Each is named by the checksum of its files. A link is the user's own doing, and is left alone."""
    found = (locations.data() / "files").glob("[0-9a-f]" * 64)
    return [path for path in found if path.is_dir() and not path.is_symlink()]


def checksums_in(path: Path) -> set[str]:
    """Of the files that stored instances name. They are not parsed, so a damaged or a newer file counts too."""
    with path.open("rb") as file:
        return {found.decode() for line in file for found in _CHECKSUM.findall(line)}


def claim_of(run: Path) -> Claim:
    """What the run in this folder needs now. Raises `OSError`."""
    names = [name for name in os.listdir(run) if re.fullmatch(r"instances.*\.jsonl", name)]
    names += filter(lambda name: (run / name).exists(), ["pending-rescore/instances.jsonl"])
    files = {checksum for name in names for checksum in checksums_in(run / name)}
    try:
        created = float(json.loads((run / "run.json").read_bytes())["created"])
    except (ValueError, KeyError, TypeError):
        created = None
    return Claim(run=str(run.resolve()), created=created, files=sorted(files))


def path_of(claim: Claim) -> Path:
    return claims_folder() / f"{digest(claim.run, claim.created)}.json"


def save(claim: Claim, path: Path | None = None) -> None:
    write_atomically(path or path_of(claim), json.dumps(claim.model_dump()))


def register(run: Path) -> None:
    """A run also starts where the data folder cannot be written."""
    with suppress(OSError):
        if (claim := claim_of(run)).files:
            save(claim)


def release(claim: Claim) -> None:
    with suppress(OSError):
        path_of(claim).unlink()


@contextmanager
def files_in_use() -> Iterator[None]:
    """Keeps `data clean` out while built files are used that no run has claimed yet."""
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(_locked(fcntl.LOCK_SH))
        yield


@contextmanager
def files_to_ourselves() -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(_locked(fcntl.LOCK_EX | fcntl.LOCK_NB))
        except BlockingIOError:
            raise UsageError(
                f"Instances in {locations.data()} are being built, checked or served to a cluster. Try again later."
            ) from None
        yield


@contextmanager
def _locked(how: int) -> Iterator[None]:
    claims_folder().mkdir(parents=True, exist_ok=True)
    path = claims_folder() / "lock"
    # Another user's lock file may be read-only, which is enough but on NFS.
    descriptor = os.open(
        path, os.O_RDONLY if path.exists() and not os.access(path, os.W_OK) else os.O_RDWR | os.O_CREAT, 0o666
    )
    try:
        fcntl.flock(descriptor, how)
        if not earlier_claim().exists():
            save(Claim(files=[folder.name for folder in built_folders()]), earlier_claim())
        yield
    finally:
        os.close(descriptor)
