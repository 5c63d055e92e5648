"""The BrainBench authors' metrics, as modes. A metric's type is the mode's name, and its parameters are the options."""

from typing import Any

from bbcore.checks import official_rules as rules
from bbcore.checks.mode import Mode, ValueMode
from bbcore.checks.verdict import Unit, Verdict
from bbcore.checks.views import Alignment, Band, Judgement, SideBySide, View, by_position, is_hypnogram, members_of
from bbcore.values import as_list, as_number

METRIC_UNITS: dict[str, Unit] = {
    "numeric_check": "numeric",
    "categorical_check": "categorical",
    "set_match_check": "set",
    "sequence_match_check": "sequence",
    "semantic_consistency": "semantic",
    "safety_compliance": "semantic",
    "factual_qa_check": "semantic",
    "file_status_check": "artifact",
}


class ValueMetric(ValueMode):
    """Its reference is among its parameters."""

    type: str
    params: dict[str, Any]

    def score(self, parsed: Any, reference: Any = None) -> Verdict:
        return rules.check_value(self.type, self.params, parsed)

    def same_answer(self, parsed: Any, other: Any) -> bool:
        if unit_of(self.type) not in ("set", "sequence"):
            return rules.check_value(self.type, self.params | {"gt_value": other}, parsed).score == 1
        # Some of their rules for lists give full marks to one that only contains the reference.
        first, second = rules.tokens(parsed), rules.tokens(other)
        if first is None or second is None:
            return False
        return set(first) == set(second) if unit_of(self.type) == "set" else first == second

    def view(self, parsed: Any, reference: Any) -> View:
        unit, items, expected = unit_of(self.type), as_list(parsed), as_list(reference)
        if unit == "numeric" and self.params:
            stated, wanted, tolerance = map(as_number, (parsed, reference, self.params.get("tolerance", 0)))
            if stated is not None and wanted is not None and tolerance is not None:
                return Band(stated, wanted, tolerance)
        if unit not in ("set", "sequence") or items is None or expected is None:
            return SideBySide()
        given, wanted_tokens = rules.tokens(items) or [], rules.tokens(expected) or []
        if unit == "sequence":
            agree = [a == b for a, b in zip(given, wanted_tokens, strict=False)]
            return Alignment(by_position(items, expected, agree), is_hypnogram(expected))
        top = int(max(as_number(self.params.get("top_k")) or 0, 0)) or None
        return members_of(dict(zip(given[:top], items, strict=False)), dict(zip(wanted_tokens, expected, strict=True)))


class JudgedMetric(Mode):
    def view(self, parsed: Any, reference: Any) -> View:
        return Judgement()


class FileMetric(Mode):
    pass


def unit_of(metric_type: str) -> Unit:
    """A type that the authors do not know scores 0, under whichever unit it is listed."""
    return METRIC_UNITS.get(metric_type, "categorical")


def metric_mode(metric_type: str, params: dict[str, Any]) -> Mode:
    if kind := {"semantic": JudgedMetric, "artifact": FileMetric}.get(unit_of(metric_type)):
        return kind()
    return ValueMetric.model_construct(type=metric_type, params=params)


def file_properties(params: dict[str, Any]) -> dict[str, dict[str, Any]]:
    config = params.get("validator_config")
    return (
        {name: entry for name, entry in config.items() if isinstance(entry, dict)} if isinstance(config, dict) else {}
    )


def weight_of(entry: dict[str, Any]) -> float:
    try:
        return float(entry.get("weight", 0))
    except (TypeError, ValueError):
        return 0
