"""The rows of a diff, laid out as tables."""

from collections.abc import Sequence

from bbcore.analysis.contestants import Contestant, Record
from bbcore.analysis.estimates import OVERALL, SCORES
from bbcore.analysis.marks import legend, marked, marks_of
from bbcore.analysis.report_tables import STAR, counted_in
from bbcore.analysis.tables import Behind, Cell, Column, Line, Table, gap_cell, score_cell
from bbcore.suite.vocabulary import short_subset
from bbcore.wording import count

Pair = tuple[Contestant, Contestant]
_NAMES = ("run", "model", "paradigm", "effort")
_COUNTS = ("shared", "better", "worse")


def names_of(pair: Pair) -> Record:
    return {f"{side}_{key}": one.names[key] for side, one in zip("ab", pair, strict=True) for key in _NAMES}


class PairLayout:
    """Each public method is named as its analysis."""

    def __init__(self, pairs: Sequence[Pair], top: int) -> None:
        self._pairs = {tuple(names_of(pair).values()): pair for pair in pairs}
        self._top = top
        # What all pairs have in common is in the note.
        self._keys = [key for key in _NAMES if len({_label(names_of(pair), key) for pair in pairs}) > 1]

    def difference(self, rows: Sequence[Record]) -> Table:
        def line(row: Record) -> Line:
            behind = counted_in(row["subset"], *self._pair(row))
            unshared = (
                f"{count(row['tasks'], 'task')}; left out: {row['a_only']:,} only in A, {row['b_only']:,} only in B"
            )
            cells = self._cells(row, behind, unshared)
            cells.insert(1, Cell(row["verdict"], behind=behind))
            return Line([*self._labels(row), short_subset(row["subset"])], cells)

        first, *rest = _columns(plotted=True, counts=True)
        a, b = (" · ".join(rows[0][f"{side}_{key}"] for key in _NAMES if key not in self._keys) for side in "ab")
        note = (
            f"A is {a}; B is {b}. Only instances with a score on both sides count, and Shared, Better and Worse are "
            f"numbers of them. 95% intervals over tasks are in brackets. {STAR} Only then is B called better or worse."
        )
        sides = {one: None for pair in self._pairs.values() for one in pair if marks_of(one.caveats)}
        for one in sides:
            note += f" {marked(' · '.join(one.names[key] for key in _NAMES), one.caveats)}."
        note = f"{note} {legend(one.caveats for one in sides)}".strip()
        places = {pair: place for place, pair in enumerate(self._pairs.values())}
        lines = [line(row) for row in sorted(rows, key=lambda row: (places[self._pair(row)], row["subset"] != OVERALL))]
        columns = [first, Column("B is"), *rest]
        return Table(
            "difference", "Difference", note, self._headings("Subset"), columns, lines, axis="B minus A, in points"
        )

    def tasks(self, rows: Sequence[Record]) -> Table:
        return self._changes("task", rows, counts=True)

    def instances(self, rows: Sequence[Record]) -> Table:
        return self._changes("instance", rows, counts=False)

    def _changes(self, key: str, rows: Sequence[Record], *, counts: bool) -> Table:
        def line(row: Record, section: str) -> Line:
            behind = Behind(self._pair(row), lambda _, r: r.score is not None and getattr(r, key) == row[key])
            return Line([*self._labels(row), row[key]], self._cells(row, behind), section)

        lines = []
        for name, sign in (("Worse", -1), ("Better", 1)):
            changed = sorted((row for row in rows if row["difference"] * sign > 0), key=lambda r: -abs(r["difference"]))
            listed = changed[: self._top]
            section = f"{name}: {f'top {len(listed):,} of ' * (listed != changed)}{len(changed):,}"
            lines += [line(row, section) for row in listed]
        note = f"Better and worse are said of B. A single {key} can change by chance, so read these as places to look."
        title, headings = f"{key.capitalize()}s that changed", self._headings(key.capitalize())
        return Table(f"{key}s", title, note, headings, _columns(plotted=False, counts=counts), lines, "None changed.")

    def _cells(self, row: Record, behind: Behind, detail: str = "") -> list[Cell]:
        scores = [score_cell(row, f"{side}_score", behind, ci=f"{side}_ci") for side in "ab"]
        counts = [Cell(f"{row[key]:,}", row[key], behind=behind) for key in _COUNTS if key in row]
        return [gap_cell(row, "difference", behind, detail), *scores, *counts]

    def _pair(self, row: Record) -> Pair:
        return self._pairs[tuple(row[f"{side}_{key}"] for side in "ab" for key in _NAMES)]

    def _headings(self, last: str) -> list[str]:
        return [*map(str.capitalize, self._keys), last]

    def _labels(self, row: Record) -> list[str]:
        return [_label(row, key) for key in self._keys]


def _label(row: Record, key: str) -> str:
    return " → ".join(dict.fromkeys((row[f"a_{key}"], row[f"b_{key}"])))


def _columns(*, plotted: bool, counts: bool) -> list[Column]:
    scores = Column("B − A", plotted), Column("A", scale=SCORES), Column("B", scale=SCORES)
    return [*scores, *(Column(key.capitalize()) for key in _COUNTS if counts)]
