"""One table for a paper: chosen columns of a report, display names, the best in bold, and published rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bbcore.analysis.arms import UNITS, ArmResults, Record, by_track, narrowed
from bbcore.analysis.caveats import legend, marked
from bbcore.analysis.estimates import OVERALL
from bbcore.analysis.findings import Findings
from bbcore.analysis.published import PublishedRow, read_published
from bbcore.analysis.ranking import rank
from bbcore.analysis.report import load_runs, report_of, subset_ids, track_ids
from bbcore.analysis.report_data import Part
from bbcore.analysis.report_tables import STAR, WITH_ERRORS, heading, in_order
from bbcore.analysis.tables import Cell, Column, Line, Table
from bbcore.base import wording
from bbcore.base.errors import UsageError, require_known, unknown
from bbcore.base.files import user_path
from bbcore.base.prompt_variants import DEFAULT
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS, SUBSETS, short_subset

_KEYS = {WITH_ERRORS: "paper_score", "Cover": "coverage", "Sim": "simulated"}
_ALIASES = {words.casefold(): key for words, key in _KEYS.items()} | {name: short_subset(name) for name in SUBSETS}
_LOWER_IS_BETTER = ("mpad", "tokens", "cost", "time")
_NO_BEST = ("coverage", "simulated", "errors", "cached", "against_best", "best_known", "first_try")
_USUAL = (*map(short_subset, SUBSETS), *DIFFICULTY_WEIGHTS, *UNITS)
_LABELS = ("run", "model", "paradigm", "prompt", "effort")
_UNSAID = {"prompt": DEFAULT, "effort": "off"}
_MEANINGS = {
    "shared": "{}: the score on the instances that all ranked rows have.",
    "paper_score": "{}: with errors and skipped checks as 0.",
    "coverage": "{}: share of planned attempts in the score.",
    "simulated": "{}: share on simulated data.",
    "mpad": "{}: mean absolute difference between two instances of a task; lower is more stable.",
    "against_best": STAR,
}
_SUITES = {"bbtui": "bbtui's own suite, not the BrainBench paper's", "official": "the official cases"}
_SUITES["table"] = "a table of own questions, not the BrainBench paper's"


def paper_table(
    *runs: str | Path,
    columns: Sequence[str] = (),
    names: Mapping[str, str] | None = None,
    published: str | Path | None = None,
    intervals: bool = True,
    subsets: Sequence[str] = (),
    tracks: Sequence[str] = (),
) -> Findings:
    """Findings with the one analysis `table`. `names` gives display names to rows and columns."""
    folders, all_arms = load_runs(runs)
    chosen = subset_ids(subsets, folders), track_ids(tracks)
    report, arms = report_of(folders, all_arms, *chosen), narrowed(all_arms, *chosen)
    if len(by_track(arms)) > 1:
        raise UsageError("A table is of one track. Add --track guided or --track challenge.")
    if not any(one.scored for one in arms):
        raise UsageError(" ".join(["No attempt has a score, so there is no table.", *report.warnings]))
    layout = _Layout(report, arms, [columns] if isinstance(columns, str) else columns, names or {}, published)
    part = Part({"table": layout.rows}, lambda *_: layout.table(intervals=intervals))
    return Findings(report.title, report.runs, report.warnings, {arms[0].track: part})


def _key(words: str) -> str:
    return _ALIASES.get(words.casefold(), words.casefold().replace(" ", "_"))


class _Layout:
    def __init__(
        self,
        report: Findings,
        arms: Sequence[ArmResults],
        columns: Sequence[str],
        names: Mapping[str, str],
        published: str | Path | None,
    ) -> None:
        self._report, self._ranking, self._board = report, rank(arms), report.table("leaderboard")
        self._arms = self._ranking.order
        self._overall = [row for row in report.rows("leaderboard") if row["subset"] == OVERALL]
        self._headings: dict[str, str] = {}
        self._cells: dict[ArmResults, dict[str, Cell]] = {one: {} for one in self._arms}
        for table in (self._board, report.table("difficulty"), report.table("units")):
            self._take(table, [column.heading for column in table.columns])
        self._take(report.table("stability"), ["MPAD"])
        self._columns = list(dict.fromkeys(map(_key, columns))) or self._default_columns()
        require_known("column", self._columns, self._headings, f"Choose from: {', '.join(self._headings)}.")
        self._published = read_published(user_path(published), self._published_column) if published else []
        if empty := [row for row in self._published if row.figures.keys().isdisjoint(self._columns)]:
            shown = ", ".join(self._columns)
            raise UsageError(f"{published}: {empty[0].names['model']} has no figure in the table's columns: {shown}.")
        self._labels = [key for key in _LABELS if key == "model" or len(self._values(key)) > 1]
        known = [*(value for key in _LABELS for value in self._values(key)), *self._columns]
        self._names = {_key(old) if old not in known and _key(old) in known else old: new for old, new in names.items()}
        require_known("name to replace", self._names, known)

    def _take(self, table: Table, headings: Sequence[str]) -> None:
        """The table's first columns, under these headings."""
        self._headings |= {_key(words): words for words in headings}
        for line in table.lines:
            if line.arm_results:
                self._cells[line.arm_results] |= dict(zip(map(_key, headings), line.cells, strict=False))

    def _default_columns(self) -> list[str]:
        subsets = [_key(heading(name)) for name in in_order(name for one in self._arms for name in one.planned)]
        lacks = any(row["coverage"] < 1 for row in self._overall)
        return [*subsets * (len(subsets) > 1), OVERALL, *["shared"] * self._ranking.leaves_out, *["coverage"] * lacks]

    def _published_column(self, name: str) -> str:
        if (key := _key(name)) not in (known := [*self._headings, *_USUAL]):
            raise unknown("column", name, known)
        return key

    def _values(self, label: str) -> list[str]:
        theirs = (row.names.get(label) for row in self._published)
        return list(dict.fromkeys([*(one.names[label] for one in self._arms), *filter(None, theirs)]))

    def _shown(self, name: str) -> str:
        return self._names.get(name, name)

    def _heading(self, key: str) -> str:
        return self._names.get(key, self._headings[key])

    def rows(self) -> Iterator[Record]:
        for one in self._arms:
            row = one.names | {"name": self._shown(one.arm.model), "published": False, "source": None}
            for key in self._columns:
                cell = self._cells[one].get(key, Cell())
                row |= {key: cell.value, f"{key}_ci": cell.ci and list(cell.ci)}
            yield row
        for names, figures in self._published:
            row = {key: name or None for key, name in names.items()}
            row |= {"name": self._shown(names["model"]), "published": True}
            yield row | {key: float(figures[key]) if key in figures else None for key in self._columns}

    def table(self, *, intervals: bool) -> Table:
        sections = {line.arm_results: line.section for line in self._board.lines}
        best = {key: self._best(key) for key in self._columns}
        lines = []
        for one in self._arms:
            labels = {key: self._shown(one.names[key]) for key in self._labels}
            labels["model"] = marked(labels["model"], one.caveats)
            cells = [replace(self._cells[one].get(key, Cell()), bold=one in best[key]) for key in self._columns]
            lines.append(Line(list(labels.values()), cells, sections[one]))
        lines += [*self._known_methods(), *map(self._published_line, self._published)]
        if not intervals:
            lines = [replace(line, cells=[replace(cell, interval="") for cell in line.cells]) for line in lines]
        has_intervals = any(cell.interval for line in lines for cell in line.cells)
        note = " ".join(filter(None, self._sentences(has_intervals=has_intervals, has_bold=any(best.values()))))
        columns = [Column(self._heading(key)) for key in self._columns]
        labels_shown = [key.capitalize() for key in self._labels]
        return Table("results", "Results", note, labels_shown, columns, lines, is_one_float=True)

    def _best(self, key: str) -> list[ArmResults]:
        """Among the ranked rows, with all that read the same."""
        cells = {one: self._cells[one].get(key, Cell()) for one in self._ranking.ranks}
        cells = {one: cell for one, cell in cells.items() if cell.value is not None}
        if key in _NO_BEST or len(cells) < 2:
            return []
        best = (min if key in _LOWER_IS_BETTER else max)(cells.values(), key=lambda cell: cell.value or 0)
        return [one for one, cell in cells.items() if cell.text == best.text]

    def _known_methods(self) -> Iterator[Line]:
        for line in self._board.lines:
            if not line.arm_results:
                cells = {
                    _key(column.heading): cell for column, cell in zip(self._board.columns, line.cells, strict=True)
                }
                labels = [line.name * (key == "model") for key in self._labels]
                yield Line(labels, [cells.get(key, Cell("")) for key in self._columns], line.section)

    def _published_line(self, row: PublishedRow) -> Line:
        labels = [self._shown(row.names.get(key, "")) + "†" * (key == "model") for key in self._labels]
        figures = (row.figures.get(key) for key in self._columns)
        section = "Published" + f": {row.names['source']}" * bool(row.names["source"])
        return Line(labels, [Cell(text, float(text)) if text else Cell() for text in figures], section)

    def _sentences(self, *, has_intervals: bool, has_bold: bool) -> Iterator[str]:
        suites = dict.fromkeys(_SUITES.get(run["suite"], "imported results") for run in self._report.runs)
        same = {key: self._values(key)[0] for key in _LABELS[2:] if key not in self._labels}
        settings = "".join(f", {key} {self._shown(name)}" for key, name in same.items() if name != _UNSAID.get(key))
        subsets = in_order(name for one in self._arms for name in one.planned)
        only = f" ({', '.join(SUBSETS.get(name, name) for name in subsets)})" * (len(subsets) < len(SUBSETS))
        yield f"Scores from 0 to 100 on {' and '.join(suites)}{only}{settings}."
        if (least := min(row["coverage"] for row in self._overall)) < 1:
            yield f"They leave out errors and unfinished attempts; the least coverage is {wording.share(least)}."
        yield "They leave out checks that had no judge." * any(row["skipped_checks"] for row in self._overall)
        yield "Rows have not all scored the same instances." * self._ranking.leaves_out
        if simulated := max(row["simulated"] or 0 for row in self._overall):
            yield f"Up to {wording.share(simulated)} of a row's attempts are on simulated data."
        yield "95% intervals over tasks are in brackets." * has_intervals
        yield "Bold: the best of the ranked rows, whether or not its lead is significant." * has_bold
        for key in self._columns:
            yield _MEANINGS.get(key, "").format(self._heading(key))
        yield legend(one.caveats for one in self._arms)
        yield "†: published elsewhere and not measured here; tasks and settings may differ." * bool(self._published)
