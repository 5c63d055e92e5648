"""Two runs, models, paradigms or efforts, compared on the instances that they share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from bbcore.analysis.arms import ArmResults, Record, allowing_for_baselines, by_track, load, measured, narrowed
from bbcore.analysis.caveats import legend, marked, marks_of
from bbcore.analysis.estimates import OVERALL, SCORES, Estimate, Sample, estimate, mean, shared
from bbcore.analysis.findings import Findings
from bbcore.analysis.gate import difference_gate, require_limits
from bbcore.analysis.paired import UNCLEAR, Paired, verdicts_in_two_families
from bbcore.analysis.report import describe, distinct, narrowed_to, subset_ids, track_ids, warnings_about
from bbcore.analysis.report_data import Part
from bbcore.analysis.report_tables import STAR, counted_in, in_order
from bbcore.analysis.settling import SETTLE_COLUMNS, SETTLE_NOTE, settle_cells, to_settle
from bbcore.analysis.sign_flips import LEVEL
from bbcore.analysis.tables import Cell, Column, Line, Selection, Table, difference_cell, p_text, score_cell
from bbcore.base.errors import UsageError, unknown
from bbcore.base.prompt_variants import DEFAULT
from bbcore.base.wording import count
from bbcore.store.arms import Arm
from bbcore.store.folder import RunFolder, find_run
from bbcore.suite.vocabulary import short_subset

Pair = tuple[ArmResults, ArmResults]
_NAMES = ("run", "model", "paradigm", "effort", "prompt")
_COUNTS = ("shared", "better", "worse")
_DIGITS = 6
_Paired = dict[Pair, tuple[Sample, Sample]]


def diff(
    a: str | Path,
    b: str | Path,
    *,
    subsets: Sequence[str] = (),
    tracks: Sequence[str] = (),
    top: int = 10,
    fail_if_worse: float | None = None,
    min_coverage: float | None = None,
) -> Findings:
    """B minus A. Each is `RUN`, or `RUN:NAME,…` with names of a model, a paradigm, an effort or a prompt.

    The tables list the `top` changes each way, and the rows hold them all. With `fail_if_worse`, the findings' `gate`
    says whether B is at most so many points worse.
    """
    require_limits("--fail-if-worse", fail_if_worse, min_coverage)
    (first, wanted_a), (second, wanted_b) = _side(str(a)), _side(str(b))
    subsets, tracks = subset_ids(subsets, (first, second)), track_ids(tracks)
    loaded = {
        folder.path: (folder, narrowed(load(folder, forks=True), subsets, tracks))
        for folder in distinct((first, second))
    }
    side_a, side_b = _choose(*loaded[first.path], wanted_a, tracks), _choose(*loaded[second.path], wanted_b, tracks)
    gate = (
        None
        if fail_if_worse is None
        else difference_gate(_matched(side_a, side_b), side_a, side_b, fail_if_worse, min_coverage)
    )
    return compare(f"{a} → {b}{narrowed_to(subsets, tracks)}", side_a, side_b, top, gate)


def compare(
    title: str, side_a: Sequence[ArmResults], side_b: Sequence[ArmResults], top: int, gate: Record | None = None
) -> Findings:
    all_arms = [*side_a, *side_b]
    folders = list(dict.fromkeys(one.folder for one in all_arms if one.folder))
    warnings = list(warnings_about(folders, all_arms))
    paired = {(a, b): both for a, b in _matched(side_a, side_b) if all(both := shared(a.scores, b.scores))}
    if not (paired or gate):
        raise UsageError(" ".join([f"{title}: no instance has a score on both sides.", *warnings]))
    if alone := [one for one in all_arms if not any(one in pair for pair in paired)]:
        names = (" ".join(one.arm.words) + f" ({one.track} track)" * (len(by_track(all_arms)) > 1) for one in alone)
        warnings.append(f"Left out, with no counterpart on the other side: {'; '.join(names)}.")
    parts = {
        track: _part({pair: both for pair, both in paired.items() if pair[0].track == track}, top)
        for track in by_track([a for a, _ in paired] or side_b)
    }
    return Findings(
        title, [describe(folder, list(dict.fromkeys(all_arms))) for folder in folders], warnings, parts, gate=gate
    )


def _part(paired: _Paired, top: int) -> Part:
    layout = _DiffTables(list(paired), top)
    analyses = {name: partial(analysis, paired) for name, analysis in DIFF_ANALYSES.items()}
    return Part(analyses, lambda name, rows: getattr(layout, name)(rows))


def _side(given: str) -> tuple[RunFolder, list[str]]:
    """A model's name can hold a colon, and so can a folder's, so the run is the longest start that is a folder."""
    parts = given.split(":")
    cut = next((end for end in range(len(parts), 1, -1) if Path(":".join(parts[:end])).is_dir()), 1)
    return find_run(":".join(parts[:cut])), [name.strip() for name in ":".join(parts[cut:]).split(",") if name.strip()]


def _choose(
    folder: RunFolder, arms: Sequence[ArmResults], wanted: Sequence[str], tracks: Sequence[str]
) -> Sequence[ArmResults]:
    if not arms:
        raise UsageError(" ".join(warnings_about([folder], [], tracks)))
    for name in wanted:
        if not (kept := [one for one in arms if name in one.arm]):
            known = dict.fromkeys(part for one in arms for part in one.arm)
            raise unknown(f"model, paradigm, effort or prompt of {folder.name}:", name, known)
        arms = kept
    return arms


def _matched(side_a: Sequence[ArmResults], side_b: Sequence[ArmResults]) -> list[Pair]:
    """Where the sides have a model, paradigm, effort or prompt in common, a pair agrees in it."""
    common = [
        place
        for place in range(len(Arm._fields))
        if {one.arm[place] for one in side_a} & {one.arm[place] for one in side_b}
    ]
    pairs = ((a, b) for a in side_a for b in side_b if a.track == b.track)
    return [(a, b) for a, b in pairs if all(a.arm[place] == b.arm[place] for place in common)]


def _tested(paired: _Paired) -> dict[tuple[Pair, str], tuple[Paired, Record]]:
    """By pair and subset: the differences, and the verdict on them."""
    gaps = {
        (pair, subset): Paired.of(a.within(subset), b.within(subset))
        for pair, (a, b) in paired.items()
        for subset in (*in_order(a.tasks[task][0] for task in set(a.task.tolist())), OVERALL)
    }
    found = verdicts_in_two_families(list(gaps.values()), [subset == OVERALL for _, subset in gaps])
    return {key: (gaps[key], verdict) for key, verdict in zip(gaps, found, strict=True)}


def _differences(paired: _Paired) -> Iterator[Record]:
    for (pair, subset), (_gaps, verdict) in _tested(paired).items():
        a, b = (sample.within(subset) for sample in paired[pair])
        row = _names_of(pair) | {"subset": subset}
        row |= {
            f"{side}_{key}": value for side, one in zip("ab", pair, strict=True) for key, value in one.caveats.items()
        }
        for side, one, sample in zip("ab", pair, (a, b), strict=True):
            score, ci, *_ = allowing_for_baselines(estimate(sample), one)
            unshared = len(one.scores.within(subset).by_instance()) - len(sample)
            row |= {f"{side}_score": score, f"{side}_ci": ci, f"{side}_only": unshared}
        yield row | measured("difference", partial(_paired_difference, subset), *pair) | verdict | _changes(a, b)


def _paired_difference(subset: str, a: ArmResults, b: ArmResults) -> Estimate:
    return Paired.of(a.scores.within(subset), b.scores.within(subset)).estimate()


def _settle(paired: _Paired) -> Iterator[Record]:
    tested = _tested(paired)
    families = Counter(subset == OVERALL for _, subset in tested)
    for (pair, subset), (gaps, verdict) in tested.items():
        if verdict["verdict"] == UNCLEAR:
            yield _names_of(pair) | {"subset": subset} | to_settle(gaps, pair, LEVEL / families[subset == OVERALL])


def _tasks(paired: _Paired) -> Iterator[Record]:
    for pair, both in paired.items():
        for code, (subset, task) in sorted(enumerate(both[0].tasks), key=lambda entry: entry[1]):
            a, b = (sample.where(sample.task == code) for sample in both)
            if (changes := _changes(a, b))["same"] < len(a):
                scores = _scores(mean(a.value) or 0, mean(b.value) or 0)
                yield _names_of(pair) | {"subset": subset, "task": task} | scores | changes


def _instances(paired: _Paired) -> Iterator[Record]:
    for pair, (a, b) in paired.items():
        names, rows = _names_of(pair), zip(a.task, a.instance, a.value.tolist(), b.value.tolist(), strict=True)
        for (subset, task), instance, *both in sorted((a.tasks[t], a.instances[i], x, y) for t, i, x, y in rows):
            if (scores := _scores(*both))["difference"]:
                yield names | {"subset": subset, "task": task, "instance": instance} | scores


def _scores(a: float, b: float) -> Record:
    return {"a_score": a, "b_score": b, "difference": round(b - a, _DIGITS) + 0.0}


def _changes(a: Sample, b: Sample) -> Record:
    """Counts of instances."""
    signs = Counter(np.sign(np.round(b.value - a.value, _DIGITS)).tolist())
    return {"shared": len(a), "better": signs[1], "worse": signs[-1], "same": signs[0]}


DIFF_ANALYSES = {"difference": _differences, "tasks": _tasks, "instances": _instances, "settle": _settle}


def _names_of(pair: Pair) -> Record:
    return {f"{side}_{key}": one.names[key] for side, one in zip("ab", pair, strict=True) for key in _NAMES}


class _DiffTables:
    """Each public method is named as its analysis."""

    def __init__(self, pairs: Sequence[Pair], top: int) -> None:
        self._pairs = {tuple(_names_of(pair).values()): pair for pair in pairs}
        self._top = top
        # What all pairs have in common is in the note.
        self._keys = [key for key in _NAMES if len({_label(_names_of(pair), key) for pair in pairs}) > 1]

    def difference(self, rows: Sequence[Record]) -> Table:
        def line(row: Record) -> Line:
            selection = counted_in(row["subset"], *self._pair(row))
            unshared = (
                f"{count(row['tasks'], 'task')}; left out: {row['a_only']:,} only in A, {row['b_only']:,} only in B"
            )
            cells = self._cells(row, selection, unshared)
            p = Cell(p_text(row["p_adjusted"]), row["p_adjusted"], selection=selection)
            cells[1:1] = Cell(row["verdict"], selection=selection), p
            return Line([*self._labels(row), short_subset(row["subset"])], cells)

        if not rows:
            return Table("difference", "Difference", "", [], [], [], "No instance has a score on both sides.")
        first, *rest = _columns(plotted=True, counts=True)
        varies_prompt = any(one.arm.prompt != DEFAULT for pair in self._pairs.values() for one in pair)
        named = [key for key in _NAMES if key != "prompt" or varies_prompt]
        a, b = (" · ".join(rows[0][f"{side}_{key}"] for key in named if key not in self._keys) for side in "ab")
        note = (
            f"A is {a}; B is {b}. Only instances with a score on both sides count, and Shared, Better and Worse are "
            f"numbers of them. 95% intervals over tasks are in brackets. {STAR} Only then is B called better or worse."
        )
        sides = {one: None for pair in self._pairs.values() for one in pair if marks_of(one.caveats)}
        for one in sides:
            note += f" {marked(' · '.join(one.names[key] for key in named), one.caveats)}."
        note = f"{note} {legend(one.caveats for one in sides)}".strip()
        lines = [line(row) for row in self._overall_first(rows)]
        columns = [first, Column("B is"), Column("p"), *rest]
        return Table(
            "difference", "Difference", note, self._headings("Subset"), columns, lines, axis="B minus A, in points"
        )

    def settle(self, rows: Sequence[Record]) -> Table:
        def line(row: Record) -> Line:
            selection = counted_in(row["subset"], *self._pair(row))
            cells = [difference_cell(row, "difference", selection), *settle_cells(row, selection)]
            return Line([*self._labels(row), short_subset(row["subset"])], cells)

        columns, lines = [Column("B − A"), *SETTLE_COLUMNS], [line(row) for row in self._overall_first(rows)]
        title = "What would settle it"
        return Table("settle", title, SETTLE_NOTE, self._headings("Subset"), columns, lines, "No result is unclear.")

    def _overall_first(self, rows: Sequence[Record]) -> list[Record]:
        places = {pair: place for place, pair in enumerate(self._pairs.values())}
        return sorted(rows, key=lambda row: (places[self._pair(row)], row["subset"] != OVERALL))

    def tasks(self, rows: Sequence[Record]) -> Table:
        return self._changes("task", rows, counts=True)

    def instances(self, rows: Sequence[Record]) -> Table:
        return self._changes("instance", rows, counts=False)

    def _changes(self, key: str, rows: Sequence[Record], *, counts: bool) -> Table:
        def line(row: Record, section: str) -> Line:
            selection = Selection(self._pair(row), lambda _, r: r.score is not None and getattr(r, key) == row[key])
            return Line([*self._labels(row), row[key]], self._cells(row, selection), section)

        lines = []
        for name, sign in (("Worse", -1), ("Better", 1)):
            changed = sorted((row for row in rows if row["difference"] * sign > 0), key=lambda r: -abs(r["difference"]))
            listed = changed[: self._top]
            section = f"{name}: {f'top {len(listed):,} of ' * (listed != changed)}{len(changed):,}"
            lines += [line(row, section) for row in listed]
        note = f"Better and worse are said of B. A single {key} can change by chance, so read these as places to look."
        title, headings = f"{key.capitalize()}s that changed", self._headings(key.capitalize())
        return Table(f"{key}s", title, note, headings, _columns(plotted=False, counts=counts), lines, "None changed.")

    def _cells(self, row: Record, selection: Selection, detail: str = "") -> list[Cell]:
        scores = [score_cell(row, f"{side}_score", selection, ci=f"{side}_ci") for side in "ab"]
        counts = [Cell(f"{row[key]:,}", row[key], selection=selection) for key in _COUNTS if key in row]
        return [difference_cell(row, "difference", selection, detail), *scores, *counts]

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
