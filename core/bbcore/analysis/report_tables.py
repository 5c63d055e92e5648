"""The rows of each analysis, laid out as a table."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from bbcore.analysis.analyses import cause_of, causes_in
from bbcore.analysis.arms import UNITS, ArmResults, Record
from bbcore.analysis.caveats import legend, marked
from bbcore.analysis.ceilings import METHOD_NAMES, ceilings_table, known_methods_in
from bbcore.analysis.estimates import OVERALL, SCORES, estimate
from bbcore.analysis.ranking import rank, restricted_to
from bbcore.analysis.sign_flips import LEAST_TASKS
from bbcore.analysis.tables import (
    Cell,
    Column,
    Line,
    Selection,
    Table,
    difference_cell,
    points_cell,
    score_cell,
    spread_cell,
)
from bbcore.analysis.twins import MISTAKES, makes
from bbcore.base import wording
from bbcore.base.prompt_variants import DEFAULT
from bbcore.base.wording import count
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS, NEAR_BEST_KNOWN, SUBSETS, short_subset

WITH_ERRORS = "Err=0"
"""The heading of `paper_score`."""
_UNRANKED = "Unranked"
STAR = (
    "A star marks a p of 0.05 or less in a paired test over tasks, corrected for the number of comparisons; "
    f"it takes {LEAST_TASKS} tasks that differ."
)
_BRACKETS = "95% intervals over tasks are in brackets; a single task gives none."
_TAKEN = {
    *DIFFICULTY_WEIGHTS,
    *UNITS,
    *("shared", "cover", "coverage", "sim", "simulated", "errors", "tokens", "cached", "cost", "time", "mpad"),
    *("run", "model", "paradigm", "effort", "prompt", "track", "baseline", "retried", "partial", "repeats"),
    *("name", "published", "source", "analysis", "ci"),
}
"""Headings and keys that stand beside those of the subsets."""


class ReportTables:
    """Each analysis has a method of its name. The arms are of one track, and in the leaderboard's order."""

    def __init__(self, arms: Sequence[ArmResults]) -> None:
        self.ranking = rank(arms)
        self._ranked = self.ranking.order
        self._by_names = {(one.run, *one.arm): one for one in arms}
        self._subsets = [OVERALL, *in_order(subset for one in arms for subset in one.planned)]
        self._graded = any(one.track == "challenge" for one in arms)
        several_runs = len({one.run for one in arms}) > 1
        efforts = any(one.arm.effort != "off" for one in arms)
        prompts = any(one.arm.prompt != DEFAULT for one in arms)
        self._keys = ["run"] * several_runs + ["model", "paradigm"] + ["prompt"] * prompts + ["effort"] * efforts

    def table(self, analysis: str, rows: Sequence[Record]) -> Table:
        table: Table = getattr(self, analysis)(rows)
        return replace(table, note=f"{table.note} {legend(rows)}".strip())

    def leaderboard(self, rows: Sequence[Record]) -> Table:
        def cells(one: ArmResults, found: dict[str, Record]) -> list[Cell]:
            row, everything = found[OVERALL], Selection([one], lambda *_: True)
            overall, *subsets = (_subset_score(one, found[name]) if name in found else Cell() for name in self._subsets)
            pair = counted_in(OVERALL, *dict.fromkeys((self._ranked[0], one)))
            on_shared = Selection(
                [one], lambda _, record: record.score is not None and record.instance in ranking.shared
            )
            shared = score_cell(row, "shared_score", on_shared, count(len(ranking.shared), "instance"), "shared_ci")
            return [
                *[shared] * ranking.leaves_out,
                overall,
                *(score_cell(row, name, counted_in(OVERALL, one), ci="") for name in beside),
                _share(row["coverage"], everything),
                _share(row["simulated"], Selection([one], lambda _, record: record.simulated)),
                *subsets,
                difference_cell(row, "against_best", pair, "Paired, on shared instances", "against_best_ci"),
                _plain(row["paper_score"], wording.score, everything),
                _plain(row["errors"], _whole, Selection([one], lambda _, record: record.outcome == "error")),
                _plain(row["tokens"], _whole, everything),
                *[_share(row["cached_share"], everything)] * cached,
                Cell(wording.cost(row["cost"]), row["cost"], selection=everything),
                _plain(row["seconds"], wording.duration, everything),
            ]

        ranking, known = self.ranking, self._known_methods()
        # One pair of lines cannot stand for rows that have scored different instances.
        differ = any(
            row["counted"] and wording.score(row[name]) != known[name][row["subset"]].text
            for row in rows
            for name in known
        )
        beside = METHOD_NAMES if differ else {}
        overall, *subsets = (Column(heading(subset), True, SCORES) for subset in self._subsets)
        cached = any(row["cached_share"] for row in rows)
        rest = map(Column, ("Against best", WITH_ERRORS, "Errors", "Tokens", *["Cached"] * cached, "Cost", "Time"))
        methods = (Column(words.capitalize(), scale=SCORES) for words in beside.values())
        columns = [overall, *methods, Column("Cover", scale=SCORES), Column("Sim", scale=SCORES), *subsets, *rest]
        columns[:0] = [Column("Shared", True, SCORES)] * ranking.leaves_out
        note = (
            f"{self._about_ranks()}{_BRACKETS} Scores leave out errors and skipped checks; "
            f"{WITH_ERRORS} counts both as 0. "
            f"Cover: share of planned attempts in the score. Sim: share on simulated data. "
            + "Cached: share of input tokens read from the provider's cache. " * cached
            + STAR
        )
        lines = self._lines(rows, "subset", cells)
        for name, by_subset in known.items():
            placed = {heading(subset): cell for subset, cell in by_subset.items()} | {"Shared": by_subset[OVERALL]}
            labels = [METHOD_NAMES[name] if key == "model" else "" for key in self._keys]
            lines.append(Line(labels, [placed.get(column.heading, Cell("")) for column in columns], "Known methods"))
        note += " The known methods are on the same instances, and weighted alike." * (bool(known) and not differ)
        note += (
            " The known methods' lines are on the instances that rank the rows, and their columns on each row's own."
            * differ
        )
        return Table("leaderboard", "Leaderboard", note, self._labels, columns, lines)

    def _known_methods(self) -> dict[str, dict[str, Cell]]:
        """By method and subset, on the instances that the ranks rest on, or else on those of the first row."""
        first = next((one for one in self._ranked if one.scored), None)
        found: dict[str, dict[str, Cell]] = {}
        for name, sample in first.known_methods.items() if first else ():
            sample = restricted_to(self.ranking.shared or frozenset(sample.instances), sample)
            estimates = {subset: estimate(sample.within(subset)) for subset in self._subsets}
            found[name] = {
                subset: score_cell(one._asdict(), "value", None, count(one.tasks, "task"))
                for subset, one in estimates.items()
            }
        return found

    def ceilings(self, rows: Sequence[Record]) -> Table:
        keys = [key for key in self._keys if key == "model" or len({one.names[key] for one in self._ranked}) > 1]
        headings = {one: " · ".join(self._names(one, keys)) for one in self._ranked}
        return ceilings_table([(self._arm_of(row), row) for row in rows], headings)

    def difficulty(self, rows: Sequence[Record]) -> Table:
        def cell(one: ArmResults, row: Record) -> Cell:
            selection = Selection([one], lambda _, r: r.score is not None and one.difficulty_of(r) == row["difficulty"])
            return score_cell(row, "score", selection, _size(row))

        levels = list(dict.fromkeys(row["difficulty"] for row in sorted(rows, key=lambda row: row["weight"])))
        columns = [Column(level.capitalize(), True, SCORES) for level in levels]
        lines = self._lines(rows, "difficulty", _across(levels, cell))
        note = f"The mean score of each level's attempts. {_BRACKETS}"
        return Table("difficulty", "By difficulty", note, self._labels, columns, lines)

    def units(self, rows: Sequence[Record]) -> Table:
        units = _present(UNITS, rows)
        cells = _across(units, lambda one, row: score_cell(row, "score", _with_unit(row["unit"], one), _size(row)))
        columns = [Column(unit.capitalize(), True, SCORES) for unit in units]
        note = f"The share of each unit's points that was earned. {_BRACKETS}"
        return Table("units", "By unit", note, self._labels, columns, self._lines(rows, "unit", cells))

    def paradigms(self, rows: Sequence[Record]) -> Table:
        def cell(one: ArmResults, row: Record) -> Cell:
            codeact = self._arm_of(row | {"run": row["against_run"], "paradigm": "codeact"})
            selection = (counted_in if row["unit"] == OVERALL else _with_unit)(row["unit"], codeact, one)
            return difference_cell(row, "difference", selection, count(row["tasks"], "shared task"))

        units, keys = _present((OVERALL, *UNITS), rows), [key for key in self._keys if key != "paradigm"]
        return Table(
            "paradigms",
            "BrainAgent minus CodeAct",
            f"Points, paired on the instances that both have. {_BRACKETS} {STAR}",
            [key.capitalize() for key in keys],
            [Column(unit.capitalize(), True) for unit in units],
            self._lines(rows, "unit", _across(units, cell), keys),
            "No model ran under both paradigms. Use -p codeact -p brainagent, or add the other run.",
            axis="BrainAgent minus CodeAct, in points",
        )

    def stability(self, rows: Sequence[Record]) -> Table:
        def cell(one: ArmResults, row: Record) -> Cell:
            detail = f"{count(row['tasks'], 'task')} with two or more instances"
            return spread_cell(row, "mpad", counted_in(row["subset"], one), detail)

        def cells(one: ArmResults, found: dict[str, Record]) -> list[Cell]:
            repeats = spread_cell(found[OVERALL], "repeat_spread", counted_in(OVERALL, one), ci="repeat_spread_ci")
            return _across(self._subsets, cell)(one, found) + [repeats] * repeated

        repeated = any(row["repeat_spread"] is not None for row in rows)
        return Table(
            "stability",
            "Stability",
            "MPAD: the mean absolute difference of scores (0 to 1) between two instances of a task. "
            "Lower is more stable. " + "Repeats: the same between two repeats of an instance. " * repeated + _BRACKETS,
            self._labels,
            [Column(name, True) for name in (*map(heading, self._subsets), *["Repeats"] * repeated)],
            self._lines(rows, "subset", cells) if repeated or any(row["tasks"] for row in rows) else [],
            "No task has two scored instances.",
            axis="Mean absolute difference; lower is more stable",
        )

    def effort(self, rows: Sequence[Record]) -> Table:
        def line(row: Record) -> Line:
            one, base = (
                self._arm_of(row),
                self._arm_of(row | {"run": row["against_run"], "effort": row["against_effort"]}),
            )
            selection, pair = counted_in(OVERALL, one), counted_in(OVERALL, *dict.fromkeys((base, one)))
            cells = [
                score_cell(row, "score", selection, count(row["tasks"], "task")),
                Cell(wording.cost(row["cost_per_attempt"]), row["cost_per_attempt"], selection=selection),
                _share(row["coverage"], selection),
                difference_cell(row, "gain", pair, f"Against {base.arm.effort}, on shared instances", "gain_ci"),
                _plain(row["tokens_per_attempt"], _whole, selection),
                _plain(row["reasoning_per_attempt"], _whole, selection),
                _plain(row["seconds_per_attempt"], wording.duration, selection),
            ]
            # The figure joins the lines of one name, so a mark of any of a model's efforts goes on all of them.
            efforts = [other for other in rows if (other["model"], other["paradigm"]) == one.arm[:2]]
            name = marked(one.arm.model, {key: max(other[key] for other in efforts) for key in one.caveats})
            return Line([name if key == "model" else row[key] for key in self._keys], cells)

        rest = map(Column, ("Gain", "Tokens", "Reasoning", "Time"))
        return Table(
            "effort",
            "Reasoning effort",
            "Cost and tokens are the model's own, for one attempt. Gain: the paired difference from the lowest effort. "
            f"{_BRACKETS} {STAR}",
            self._labels,
            [Column("Score", True, SCORES), Column("Cost", True), Column("Cover", scale=SCORES), *rest],
            [line(row) for row in rows],
            "No model ran at several efforts. Repeat --effort, as in --effort off --effort high.",
            "lines",
        )

    def causes(self, rows: Sequence[Record]) -> Table:
        def cell(one: ArmResults, row: Record) -> Cell:
            cause = row["cause"]
            labelled = _ids_with(cause, one.reviewed) if one.reviewed else set()
            selection = Selection([one], lambda _, record: cause_of(record) == cause or record.attempt in labelled)
            return points_cell(row, "points_lost", selection, count(row["attempts"], "attempt"))

        lost: Counter[str] = Counter()
        for row in rows:
            lost[row["cause"]] += row["points_lost"] or 0
        causes = [cause for cause, _ in lost.most_common()]
        base = (
            f"They are counted from the best known method, and an attempt within {NEAR_BEST_KNOWN} of it loses none. "
        )
        return Table(
            "causes",
            "Causes of lost points",
            "Points of the overall score, by the cause of the attempt that lost them. "
            f"{base * self._graded}{_BRACKETS}",
            self._labels,
            [Column(cause, True) for cause in causes],
            self._lines(rows, "cause", _across(causes, cell)),
            "No points were lost.",
            "bars",
            "Points lost",
        )

    def twins(self, rows: Sequence[Record]) -> Table:
        def cell(one: ArmResults, row: Record) -> Cell:
            selection = Selection([one], partial(makes, MISTAKES[row["mistake"]]))
            return score_cell(row, "percent", selection, f"{row['attempts']} of {count(row['counted'], 'attempt')}")

        return Table(
            "twins",
            "Wrong verdicts on twins",
            "In percent; lower is better. A false claim stands by a result from the faulty twin, and a false decline "
            f"calls the sound twin unusable. {_BRACKETS}",
            self._labels,
            [Column(mistake.heading, True, SCORES) for mistake in MISTAKES.values()],
            self._lines(rows, "mistake", _across(list(MISTAKES), cell)),
            "No scored task has twins.",
            axis="Percent of attempts",
        )

    @property
    def _labels(self) -> list[str]:
        return [key.capitalize() for key in self._keys]

    def _arm_of(self, row: Record) -> ArmResults:
        return self._by_names[row["run"], row["model"], row["paradigm"], row["effort"], row["prompt"]]

    def _lines(self, rows: Sequence[Record], column: str, cells: "_Cells", keys: Sequence[str] = ()) -> list[Line]:
        """A line for each arm that has rows. `cells` gets them by their value of `column`."""
        found: dict[ArmResults, dict[str, Record]] = {one: {} for one in self._ranked}
        for row in rows:
            found[self._arm_of(row)][row[column]] = row
        return [
            Line(self._names(one, keys or self._keys), cells(one, own), self._section(one))
            for one, own in found.items()
            if own
        ]

    def _about_ranks(self) -> str:
        instances = count(len(self.ranking.shared), "instance")
        shared = f"Rows are ranked by Shared, their score on the {instances} in common. "
        unranked = "An unranked row has scored too few of the others' instances to be compared with them. "
        return shared * self.ranking.leaves_out + unranked * (_UNRANKED in map(self._section, self._ranked))

    def _names(self, one: ArmResults, keys: Sequence[str]) -> list[str]:
        return [marked(one.arm.model, one.caveats) if key == "model" else one.names[key] for key in keys]

    def _section(self, one: ArmResults) -> str:
        is_unranked = self.ranking.ranks and one not in self.ranking.ranks
        return "Baselines" if one.baseline else _UNRANKED if is_unranked else ""


_Cells = Callable[[ArmResults, dict[str, Record]], list[Cell]]


def _across(names: Sequence[str], cell: Callable[[ArmResults, Record], Cell]) -> _Cells:
    return lambda one, found: [cell(one, found[name]) if name in found else Cell() for name in names]


def in_order(subsets: Iterable[str]) -> list[str]:
    present = dict.fromkeys(subsets)
    return [subset for subset in SUBSETS | present if subset in present]


def heading(subset: str) -> str:
    """A table of own questions can give a subset any name, and a table for a paper finds its columns by heading."""
    return short_subset(subset).capitalize() + " subset" * (subset in _TAKEN)


def counted_in(subset: str, *arms: ArmResults) -> Selection:
    return Selection(arms, lambda _, record: record.score is not None and subset in (OVERALL, record.subset))


def _with_unit(unit: str, *arms: ArmResults) -> Selection:
    place = UNITS.index(unit)
    return Selection(arms, lambda one, record: record.score is not None and one.units_of(record)[0, place] > 0)


def _present(units: Sequence[str], rows: Sequence[Record]) -> list[str]:
    return [unit for unit in units if any(row["unit"] == unit for row in rows)]


def _subset_score(one: ArmResults, row: Record) -> Cell:
    shares = f"cover {wording.share(row['coverage'])}, simulated {wording.share(row['simulated'])}"
    return score_cell(
        row,
        "score",
        counted_in(row["subset"], one),
        "; ".join(filter(None, (known_methods_in(row), _size(row), shares))),
    )


def _size(row: Record) -> str:
    return f"{count(row['counted'], 'attempt')} at {count(row['tasks'], 'task')}"


def _whole(value: float) -> str:
    return f"{value:,.0f}"


def _plain(value: float | None, write: Callable[[float], str], selection: Selection) -> Cell:
    return Cell(selection=selection) if value is None else Cell(write(value), value, selection=selection)


def _share(value: float | None, selection: Selection) -> Cell:
    return Cell(wording.share(value), value and 100 * value, selection=selection)


def _ids_with(cause: str, one: ArmResults) -> set[str]:
    return set(one.scored.where(causes_in(one).test(lambda found: found == cause)).column("attempt").tolist())
