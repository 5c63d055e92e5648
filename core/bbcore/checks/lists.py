"""The modes of the set and sequence units."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, zip_longest
from typing import Any, NamedTuple

from pydantic import Field, PositiveFloat
from rapidfuzz.distance import Levenshtein

from bbcore.checks.mode import FieldForm, Labels, ValueMode
from bbcore.checks.single_values import is_within
from bbcore.checks.verdict import Measure, Verdict
from bbcore.checks.views import (
    Alignment,
    Members,
    Pair,
    SideBySide,
    Timeline,
    View,
    by_position,
    is_hypnogram,
    members_of,
)
from bbcore.values import as_label, as_list, as_number, show, show_briefly

Items = list[object]


class Comparison(NamedTuple):
    share: float
    """From 0 to 1, before `full_marks_at` scales it."""
    reason: str
    measure: Measure


class ListMode(ValueMode):
    choices: list[str] = []
    labels: Labels = "text"
    full_marks_at: float = Field(default=1, gt=0, le=1)

    @property
    def form(self) -> FieldForm:
        return FieldForm(type="labels", choices=self.choices, labels=self.labels, ordered=self.UNIT == "sequence")

    def compare(self, items: Items, reference: Items) -> Comparison:
        raise NotImplementedError

    def lay_out(self, items: Items, reference: Items) -> View:
        raise NotImplementedError

    def score(self, parsed: Any, reference: Any) -> Verdict:
        if (items := as_list(parsed)) is None:
            return Verdict(0.0, f"{show_briefly(parsed)} is not a list")
        share, reason, measure = self.compare(items, as_list(reference) or [])
        if self.full_marks_at < 1:
            reason += f"; full marks from {self.full_marks_at:g}"
        return Verdict(min(1.0, share / self.full_marks_at), reason, measure=measure)

    def same_answer(self, parsed: Any, other: Any) -> bool:
        return as_list(other) is not None and super().same_answer(parsed, other)

    def view(self, parsed: Any, reference: Any) -> View:
        items, expected = as_list(parsed), as_list(reference)
        return SideBySide() if items is None or expected is None else self.lay_out(items, expected)

    def keys(self, items: Sequence[object]) -> list[str]:
        return [as_label(item, self.labels) for item in items]


class SetF1(ListMode):
    NAME, UNIT = "f1", "set"

    def compare(self, items: Items, reference: Items) -> Comparison:
        members = self.lay_out(items, reference)
        hits, expected = len(members.found), len(members.found) + len(members.missing)
        f1 = _f1(hits, hits + len(members.extra), expected)
        return Comparison(f1, f"{hits} of {expected} found{_differences(members)}; F1 {f1:.2f}", Measure("F1", f1))

    def lay_out(self, items: Items, reference: Items) -> Members:
        return members_of(*(dict(zip(self.keys(side), side, strict=True)) for side in (items, reference)))


class Positions(ListMode):
    NAME, UNIT = "positions", "sequence"

    symbol: str = ""
    within: PositiveFloat = 0.5
    """For events: how many seconds apart two may be and still match. For values: how far each may be off."""

    def agree(self, items: Items, reference: Items) -> list[bool]:
        return [a == b for a, b in zip(self.keys(items), self.keys(reference), strict=False)]

    def compare(self, items: Items, reference: Items) -> Comparison:
        agree, length = self.agree(items, reference), max(len(items), len(reference))
        reason = f"{sum(agree)} of {length} positions agree"
        if not all(agree):
            first = agree.index(False)
            reason += f"; position {first + 1} is {show_briefly(items[first])}, not {show(reference[first])}"
        if len(items) != len(reference):
            reason += f"; {len(items)} given for {len(reference)}"
        share = sum(agree) / length if length else 1.0
        return Comparison(share, reason, Measure("agreement", share))

    def lay_out(self, items: Items, reference: Items) -> View:
        return self._aligned(by_position(items, reference, self.agree(items, reference)), reference)

    def _aligned(self, pairs: list[Pair], reference: Items) -> Alignment:
        return Alignment(pairs, is_hypnogram(reference, are_stages=self.labels == "stages"))


class Kappa(Positions):
    """Cohen's kappa, floored at 0, so that one label throughout earns nothing. Absent and extra items disagree."""

    NAME = "kappa"

    def compare(self, items: Items, reference: Items) -> Comparison:
        pairs = list(zip_longest(self.keys(items), self.keys(reference)))
        agreement, reason, _ = super().compare(items, reference)
        if all(a == b for a, b in pairs):
            return Comparison(agreement, reason, Measure("kappa", 1.0))
        stated, expected = (Counter(side) for side in zip(*pairs, strict=True))
        chance = sum(stated[label] * count for label, count in expected.items()) / len(pairs) ** 2
        kappa = (agreement - chance) / (1 - chance)
        return Comparison(max(0.0, kappa), f"{reason}; kappa {kappa:.2f}", Measure("kappa", kappa))


class Values(Positions):
    """Numbers in order, each of which may be off by `within`."""

    NAME = "values"

    @property
    def form(self) -> FieldForm:
        return FieldForm(type="numbers", unit=self.symbol, ordered=True)

    def agree(self, items: Items, reference: Items) -> list[bool]:
        pairs = zip(map(as_number, items), map(as_number, reference), strict=False)
        return [a is not None and b is not None and is_within(abs(a - b), self.within) for a, b in pairs]

    def compare(self, items: Items, reference: Items) -> Comparison:
        found = super().compare(items, reference)
        return found._replace(reason=f"{found.reason}; tolerance {self.within:g}")


class Edits(Positions):
    NAME = "edits"

    def compare(self, items: Items, reference: Items) -> Comparison:
        edits = Levenshtein.distance(self.keys(items), self.keys(reference))
        reason = f"{edits} edits turn the {len(items)} given into the {len(reference)} expected"
        return Comparison(1 - edits / max(len(items), len(reference), 1), reason, Measure("edits", edits))

    def lay_out(self, items: Items, reference: Items) -> View:
        pairs = [
            Pair(wanted, given, step.tag == "equal")
            for step in Levenshtein.opcodes(self.keys(reference), self.keys(items))
            for wanted, given in zip_longest(
                reference[step.src_start : step.src_end], items[step.dest_start : step.dest_end]
            )
        ]
        return self._aligned(pairs, reference)


class Ranks(Positions):
    """Kendall's tau, floored at 0, so that a shuffled list earns about nothing. An absent item spoils its pairs."""

    NAME = "ranks"

    def compare(self, items: Items, reference: Items) -> Comparison:
        stated, expected = self.keys(items), self.keys(reference)
        if len(expected) < 2:
            return super().compare(items, reference)
        ranks = {label: stated.index(label) for label in expected if label in stated[: len(expected)]}
        pairs = list(combinations(expected, 2))
        in_order = [ranks[first] < ranks[second] for first, second in pairs if first in ranks and second in ranks]
        missing = [item for item, label in zip(reference, expected, strict=True) if label not in ranks]
        tau = (2 * sum(in_order) - len(in_order)) / len(pairs)
        counted = f"{sum(in_order)} of {len(pairs)} pairs are in order{_differences(Members([], missing, []))}"
        return Comparison(max(0.0, tau), f"{counted}; rank agreement {max(0.0, tau):.2f}", Measure("tau", tau))


class Events(Positions):
    """F1 of times that are matched one to one."""

    NAME = "events"

    @property
    def form(self) -> FieldForm:
        return FieldForm(type="numbers", unit="s")

    def compare(self, items: Items, reference: Items) -> Comparison:
        members = self.lay_out(items, reference).members
        hits = len(reference) - len(members.missing)
        f1 = _f1(hits, len(items), len(reference))
        matched = f"{hits} of {len(reference)} events matched within {self.within:g} s"
        return Comparison(f1, f"{matched}{_differences(members)}; F1 {f1:.2f}", Measure("F1", f1))

    def lay_out(self, items: Items, reference: Items) -> Timeline:
        times, index = _times(items), 0
        laid = Timeline(Members([], [], []), [])
        # With both sides sorted, taking the earliest match each time gives the most matches.
        for wanted in _times(reference):
            while index < len(times) and not is_within(wanted - times[index], self.within):
                laid.members.extra.append(times[index])
                index += 1
            if index < len(times) and is_within(times[index] - wanted, self.within):
                laid.members.found.append(wanted)
                laid.matched.append(times[index])
                index += 1
            else:
                laid.members.missing.append(wanted)
        laid.members.extra.extend(times[index:])
        return laid


def _times(items: Items) -> list[float]:
    return sorted(time for time in map(as_number, items) if time is not None)


def _f1(hits: int, stated: int, expected: int) -> float:
    return 2 * hits / (stated + expected) if stated + expected else 1.0


def _differences(members: Members) -> str:
    sides = (("missing", members.missing), ("extra", members.extra))
    return "".join(f"; {name} {show_briefly(items)}" for name, items in sides if items)
