"""Stepping between attempts: to the next or the previous, to the next unlabelled failure, or back after an undo."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bbcore.api.facades.basics import np
from bbcore.api.facades.runs import Attempts, Mask
from bbcore.api.facades.triage import unlabelled_failures
from bbtui.state.run_view import RunView


def next_place(start: int, fits: Mask, *, backwards: bool = False) -> int | None:
    """The first place after `start` that fits, going round to `start` itself."""
    if not len(places := fits.nonzero()[0]):
        return None
    following = places.searchsorted(start) - 1 if backwards else places.searchsorted(start, "right")
    return int(places[following % len(places)])


def destinations(attempts: Attempts, view: RunView, back_to: str | None) -> Mask:
    """Those that a label leads on to, or an undo back to."""
    return attempts.among([back_to]) if back_to else unlabelled_failures(attempts, view.review)


class TableTries(Sequence[tuple[str, int]]):
    """A table's rows as tries, without going through a hundred thousand of them first."""

    def __init__(self, attempts: Attempts) -> None:
        self.attempts = attempts

    def __len__(self) -> int:
        return len(self.attempts)

    def __getitem__(self, place: Any) -> Any:
        record = self.attempts[place].record
        return record.attempt, record.number


@dataclass
class Steps:
    """A position among `tries`, each an attempt's id and a try's number."""

    tries: Sequence[tuple[str, int]]
    position: int

    def __str__(self) -> str:
        return f"{self.position + 1:,} of {len(self.tries):,}"

    @property
    def current(self) -> tuple[str, int]:
        return self.tries[self.position]

    def move(self, step: int) -> bool:
        """False, and no move, past either end."""
        if within := 0 <= self.position + step < len(self.tries):
            self.position += step
        return within

    def destination(self, view: RunView, back_to: str | None) -> int | None:
        if isinstance(self.tries, TableTries):
            fits = destinations(self.tries.attempts, view, back_to)
        else:  # a few, which need not have ended
            ended = view.attempts.where(view.attempts.among(name for name, _ in self.tries))
            wanted = [back_to] if back_to else ended.where(destinations(ended, view, None)).column("attempt").tolist()
            fits = np.array([name in wanted for name, _ in self.tries])
        return next_place(self.position, fits, backwards=bool(back_to))
