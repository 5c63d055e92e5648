"""The measures of the graded modes. They run in a trusted sandbox only.

The truth is a CSV table. Its first column names the rows, unless it lists events. A column `trivial NAME` holds an
answer that takes no work, such as the input unchanged. A row that is not answered gets the trivial answer, so the
measure of no answer at all is the zero of the scale.
"""

import math
from collections.abc import Callable
from functools import partial, singledispatch
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score, mean_squared_error, roc_auc_score

from bbcore.base.files import shorten
from bbcore.checks import graded
from bbcore.checks.answer_tables import Answers, as_digit, read_answers, unanswered
from bbcore.checks.lists import Events
from bbcore.checks.verdict import Overlay
from bbcore.recordings.readers.delimited import is_number
from bbcore.recordings.traces import Array
from bbcore.values import as_label, as_number, show_briefly

TRIVIAL = "trivial "
BOUNDS = ("low", "high")
_DRAWN = 240


class Measured(NamedTuple):
    value: float
    remark: str
    overlay: Overlay


class Truth:
    def __init__(self, path: Path) -> None:
        self.table = pd.read_csv(path, dtype=str, keep_default_na=False)
        self.key = str(self.table.columns[0])
        self.keys: list[str] = self.table[self.key].tolist()
        self.names: list[str] = [name for name in self.table.columns[1:] if not name.startswith(TRIVIAL)]

    def numbers(self, name: str) -> Array:
        values: Array = self.table[name].to_numpy(float)
        return values

    def trivial(self, name: str) -> list[Array]:
        return [self.numbers(TRIVIAL + name)] if TRIVIAL + name in self.table else []

    def answers(self, path: Path | None, names: list[str] | None = None) -> Answers:
        names = names or self.names
        return read_answers(path, names, self.key, self.keys) if path else unanswered(names, len(self.keys))

    def overlay(self, kind: str, truth: Any, *answer: Any) -> Overlay:
        """Of the first column: a stretch from the middle of a series, and otherwise rows spread over the table."""
        rows = len(self.keys)
        start = max(0, (rows - _DRAWN) // 2)
        shown = slice(start, start + _DRAWN) if kind == "series" else slice(None, None, -(-rows // _DRAWN))
        sides = dict(zip(("truth", "answer", "high"), (_listed(one[shown]) for one in (truth, *answer)), strict=False))
        return Overlay(kind=kind, key=self.key, column=self.names[0], rows=rows, keys=self.keys[shown], **sides)


@singledispatch
def measure(mode: graded.GradedMode, truth: Truth, path: Path | None) -> Measured:
    """With no path, of the trivial answer. Raises `Undecodable` for the model's file."""
    raise NotImplementedError(mode.NAME)


@measure.register
def _area_under_curve(mode: graded.AreaUnderCurve, truth: Truth, path: Path | None) -> Measured:
    answers = truth.answers(path)
    given = [answers.numbers(name) for name in truth.names]
    scores = [np.nan_to_num(one, nan=0 if np.isnan(one).all() else np.nanmedian(one)) for one in given]
    labels = [truth.numbers(name) for name in truth.names]
    value = np.mean([roc_auc_score(*pair) for pair in zip(labels, scores, strict=True)])
    return Measured(float(value), _gaps(np.isnan(given)), truth.overlay("scores", labels[0], scores[0]))


@measure.register
def _kappa(mode: graded.GradedKappa, truth: Truth, path: Path | None) -> Measured:
    def spelt(cells: list[str]) -> list[str]:
        known = {cell: as_label(_whole_number(cell) or cell, mode.labels) for cell in set(cells)}
        return [known[cell] for cell in cells]

    answers = truth.answers(path)
    expected = [spelt(truth.table[name].tolist()) for name in truth.names]
    given = [spelt(answers.columns[name]) for name in truth.names]
    value = np.mean([cohen_kappa_score(*pair) for pair in zip(expected, given, strict=True)])
    foreign = sorted({label for one in given for label in one} - {label for one in expected for label in one} - {""})
    remarks = (_gaps(np.array(given) == ""), foreign and f"the truth never has {show_briefly(foreign)}")
    drawn = truth.overlay("labels", expected[0], [shorten(label, 20) for label in given[0]])
    return Measured(float(value), "; ".join(one for one in remarks if one), drawn)


@measure.register
def _event_f1(mode: graded.EventF1, truth: Truth, path: Path | None) -> Measured:
    expected, shift = np.sort(truth.numbers(truth.key)), 0.0
    if path:
        times = read_answers(path, [truth.key]).numbers(truth.key)
        times = np.sort(times[~np.isnan(times)])
        shift = _best_shift(mode, times, expected)
        times = times + shift
        hits = len(Events(within=mode.within).lay_out(times.tolist(), expected.tolist()).members.found)
        value = 2 * hits / (len(times) + len(expected))
    else:  # marks two tolerances apart find every event, and no blind answer does better
        times, hits = expected[:0], len(expected)
        value = 2 * hits / (hits + max(hits, float(np.ptp(expected)) / (2 * mode.within) + 1))
    shown = expected[: _DRAWN // 4]
    near = times if len(shown) == len(expected) else times[times <= shown[-1] + mode.within]
    drawn = Overlay(
        kind="events", column=truth.key, rows=len(expected), truth=_listed(shown), answer=_listed(near[: 4 * _DRAWN])
    )
    remark = f"{hits} of {len(expected)} events matched within {mode.within:g} s, and {len(times)} given"
    return Measured(value, remark + (f", all moved by {shift:+.3g} s" if shift else ""), drawn)


@measure.register
def _explained_variance(mode: graded.ExplainedVariance, truth: Truth, path: Path | None) -> Measured:
    answers, shares, gaps, drawn = truth.answers(path), [], [], None
    for name in truth.names:
        wanted, given = truth.numbers(name), answers.numbers(name)
        guesses = [np.full_like(wanted, wanted.mean()), *(_fitted(mode, one, wanted) for one in truth.trivial(name))]
        filled = _filled(_fitted(mode, given, wanted), guesses, partial(mean_squared_error, wanted))
        shares.append(1 - mean_squared_error(wanted, filled) / wanted.var())
        gaps.append(np.isnan(given))
        drawn = drawn or truth.overlay("series", wanted, filled)
    assert drawn
    return Measured(float(np.mean(shares)), _gaps(np.array(gaps)), drawn)


@measure.register
def _interval_score(mode: graded.IntervalScore, truth: Truth, path: Path | None) -> Measured:
    """Winkler's: the width, and a penalty for how far the truth lies outside. Lower is better."""
    wanted, tail = truth.numbers(truth.names[0]), (1 - mode.coverage) / 2

    def outside(bounds: Array) -> Array:
        distance: Array = np.maximum(bounds[0] - wanted, 0) + np.maximum(wanted - bounds[1], 0)
        return distance

    def score(bounds: Array) -> float:
        return float(np.mean(bounds[1] - bounds[0] + outside(bounds) / tail))

    answers = truth.answers(path, list(BOUNDS))
    given = np.sort([answers.numbers(name) for name in BOUNDS], axis=0)
    given[:, np.isnan(given).any(axis=0)] = np.nan
    constant = np.quantile(wanted, [tail, 1 - tail], method="inverted_cdf")[:, None] * np.ones(len(wanted))
    stated = [np.array(pair) for pair in zip(*map(truth.trivial, BOUNDS), strict=True)]
    bounds = _filled(given, [constant, *stated], score)
    held = f"{np.mean(outside(bounds) == 0):.0%} of the truth lies inside intervals meant to hold {mode.coverage:.0%}"
    remark = "; ".join(filter(None, (held, _gaps(np.isnan(given)))))
    return Measured(score(bounds), remark, truth.overlay("intervals", wanted, *bounds))


def _best_shift(mode: graded.EventF1, times: Array, expected: Array) -> float:
    """The smallest of the allowed shifts that give the most events a mark. Both are sorted."""

    def marked(shift: float) -> int:
        first, last = (np.searchsorted(times + shift, expected + side * mode.within) for side in (-1, 1))
        return int(np.sum(last > first))

    steps = math.ceil(20 * mode.max_offset / mode.within)
    return float(max(sorted(np.linspace(-mode.max_offset, mode.max_offset, 2 * steps + 1), key=abs), key=marked))


def _fitted(mode: graded.ExplainedVariance, given: Array, wanted: Array) -> Array:
    present = ~np.isnan(given)
    if mode.ignores == "nothing" or not present.any():
        return given
    centred = given - given[present].mean()
    if mode.ignores == "scale" and (power := np.sum(centred[present] ** 2)):
        centred = centred * (centred[present] @ (wanted[present] - wanted[present].mean()) / power)
    # The mean of the whole, or a few answered rows would be fitted exactly.
    fitted: Array = centred + wanted.mean()
    return fitted


def _filled(given: Array, guesses: list[Array], loss: Callable[[Array], Any]) -> Array:
    return np.where(np.isnan(given), min(guesses, key=loss), given)


def _gaps(is_missing: Any) -> str:
    count, rows = int(is_missing.any(axis=0).sum()), is_missing.shape[1]
    return f"{count} of {rows} rows are not answered" if count else ""


def _whole_number(cell: str) -> str | None:
    """A label of 1 may have been saved as 1.0 or True."""
    cell = as_digit(cell)
    number = as_number(cell) if is_number(cell) else None
    return str(int(number)) if number is not None and number.is_integer() else None


def _listed(values: Any) -> list[Any]:
    return values if isinstance(values, list) else [float(f"{value:.7g}") for value in values]
