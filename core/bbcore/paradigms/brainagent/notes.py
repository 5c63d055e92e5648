"""The notes that agents can look up."""

import functools
import re
from pathlib import Path

from bbcore.base import userfiles

_SHOWN = 3
_FILLERS = frozenset(["a", "an", "and", "by", "for", "how", "in", "is", "of", "on", "or", "the", "to", "what", "with"])


@functools.cache
def _notes() -> dict[str, str]:
    return userfiles.read_yaml(Path(__file__).with_suffix(".yaml"))


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in set(re.findall(r"[a-z0-9]+", text.casefold())) - _FILLERS}


def look_up(topic: str) -> str:
    """The notes that share most words with the topic. A word of the title counts most."""
    wanted, notes = _words(topic), _notes()
    fit = {title: 5 * len(wanted & _words(title)) + len(wanted & _words(text)) for title, text in notes.items()}
    best = sorted(notes, key=lambda title: -fit[title])[:_SHOWN]
    found = [f"{title}: {notes[title].strip()}" for title in best if fit[title] > fit[best[0]] / 2]
    return "\n\n".join(found) or f"There is no note on that. The notes are: {'; '.join(notes)}."
