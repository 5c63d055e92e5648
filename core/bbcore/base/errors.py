"""The error that bad input raises, and help with wording it."""

import difflib
from collections.abc import Collection, Iterable, Sequence

from bbcore.base.files import shorten

_LONGEST_NAME = 200


class UsageError(Exception):
    """Bad input. The message is one line that names the cause and the fix."""

    problems: Sequence[str] = ()
    """Where there are many things to fix, a line for each."""


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` most likely stands for."""
    if len(name) > _LONGEST_NAME:  # comparing takes time by the product of the lengths
        return None
    by_folded = {option.casefold(): option for option in known if len(option) <= _LONGEST_NAME}
    wanted = name.casefold()
    close = difflib.get_close_matches(wanted, by_folded, n=1, cutoff=0.6)
    close = close or [option for option in by_folded if wanted and wanted in option]
    return by_folded[close[0]] if close else None


def unknown(kind: str, name: str, known: Iterable[str], see: str = "") -> UsageError:
    """An error for a name that is not among `known`. `see` says where to look when nothing is near."""
    options = list(known)
    if suggestion := nearest(name, options):
        fix = f"Did you mean {suggestion!r}?"
    else:
        fix = see or f"Choose from: {shorten(', '.join(options), 2000)}."
    shown = name if len(name) <= _LONGEST_NAME else shorten(name, 60)
    return UsageError(f"Unknown {kind} {shown!r}. {fix}")


def require_known(kind: str, names: Iterable[str], known: Collection[str], see: str = "") -> None:
    for name in names:
        if name not in known:
            raise unknown(kind, name, known, see)
