"""Where tools read and write."""

from pathlib import Path

from bbcore.base.errors import UsageError
from bbcore.base.files import user_path

INPUT, OUTPUT = Path("input"), Path("file_check")


def input_file(name: str) -> Path:
    path = user_path(name)
    for candidate in (path, INPUT / path):
        if candidate.is_file():
            return candidate
    present = sorted(str(file) for file in INPUT.rglob("*") if file.is_file())
    raise UsageError(f"No file {name!r}." + (f" The inputs are: {', '.join(present[:40])}." if present else ""))


def output_file(name: str, suffixes: tuple[str, ...]) -> Path:
    if not name.lower().endswith(suffixes):
        raise UsageError(f"path must end in {' or '.join(suffixes)}, not {name!r}.")
    path = OUTPUT / name if "/" not in name else user_path(name)
    if path.resolve().is_relative_to(INPUT.resolve()):
        raise UsageError(f"{INPUT}/ is read-only. Write under {OUTPUT}/.")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
