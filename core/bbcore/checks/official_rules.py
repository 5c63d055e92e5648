"""The authors' four rules for values, quirks included, so that scores can be compared with theirs."""

import math
from collections.abc import Callable
from typing import Any

from bbcore.checks.verdict import UNSTATED, Measure, Verdict
from bbcore.values import show, show_briefly

Params = dict[str, Any]


def check_value(metric_type: str, params: Params, parsed: object) -> Verdict:
    """An unknown type, or a rule that its parameters break, gives 0."""
    if metric_type not in _RULES:
        return Verdict(0.0, f"The metric's type, {metric_type!r}, is unknown")
    try:
        verdict = _RULES[metric_type](parsed, params)
    except (ArithmeticError, TypeError, ValueError) as error:
        return Verdict(0.0, f"The metric's parameters break its rule: {error}")
    return verdict._replace(score=max(0.0, min(1.0, verdict.score or 0.0)))


def number(value: Any) -> float | None:
    try:
        converted = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return converted if math.isfinite(converted) else None


def _label(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.12G}"
    return str(value).strip().upper()


def tokens(value: object) -> list[str] | None:
    if isinstance(value, str):
        pieces = value.strip().strip("[]()").split(",")
        value = [piece.strip().strip("'\"") for piece in pieces if piece.strip()]
    return [_label(item).replace(" ", "") for item in value] if isinstance(value, list) else None


def _integer(value: Any, default: int) -> int:
    try:
        return int(value)
    except (TypeError, ValueError):
        return default


def _brief(value: object) -> str:
    return "null" if value is None else show_briefly(value)


def _numeric(parsed: object, params: Params) -> Verdict:
    stated, reference, tolerance = map(number, (parsed, params.get("gt_value"), params.get("tolerance", 0)))
    if stated is None:
        return UNSTATED if parsed is None else Verdict(0.0, f"{_brief(parsed)!r} is not a number")
    if reference is None or tolerance is None:
        return Verdict(0.0, "The metric's reference or tolerance is not a number")
    distance = abs(stated - reference)
    # Where rounding alone decides, the usual three digits would hide why.
    shown = repr(distance) if distance > tolerance and math.isclose(distance, tolerance) else f"{distance:.3g}"
    reason = f"{show(stated)} is {shown} from {show(reference)}; tolerance {tolerance:g}"
    measure = Measure("error", stated - reference) if math.isfinite(distance) else None
    return Verdict(float(distance <= tolerance), reason, measure=measure)


def _categorical(parsed: object, params: Params) -> Verdict:
    same = _label(parsed) == _label(params.get("gt_value"))
    return Verdict(float(same), f"{_brief(parsed)} {'matches' if same else 'is not'} {_brief(params.get('gt_value'))}")


def _on_lists(rule: Callable[[list[str], list[str], Params], Verdict]) -> Callable[[object, Params], Verdict]:
    def apply(parsed: object, params: Params) -> Verdict:
        stated, reference = tokens(parsed), tokens(params.get("gt_value"))
        if stated is None:
            return UNSTATED if parsed is None else Verdict(0.0, f"{_brief(parsed)} is not a list")
        return (
            Verdict(0.0, "The metric's reference is not a list")
            if reference is None
            else rule(stated, reference, params)
        )

    return apply


def _nothing_expected(stated: list[str]) -> Verdict:
    return Verdict(float(not stated), f"Nothing is expected; given: {_brief(stated)}")


def _unknown_mode(mode: str) -> Verdict:
    return Verdict(0.0, f"The metric's match_mode, {mode!r}, is unknown")


def _set(stated: list[str], reference: list[str], params: Params) -> Verdict:
    top_k = _integer(params.get("top_k"), 0)
    given, expected = set(stated[:top_k] if top_k > 0 else stated), set(reference)
    mode = str(params.get("match_mode", "exact")).lower()
    hits = len(given & expected)
    differences = (("missing", expected - given), ("extra", given - expected))
    reason = f"{hits} of {len(expected)} found" + "".join(f"; {n} {_brief(sorted(d))}" for n, d in differences if d)
    if mode == "exact":
        return Verdict(float(given == expected), f"{reason}; only the exact set counts")
    if mode != "per_hit_fraction":
        return _unknown_mode(mode)
    if not expected:
        return _nothing_expected(stated)
    per_hit = 1 / len(expected) if params.get("score_per_hit") is None else float(params["score_per_hit"])
    return Verdict(hits * per_hit, f"{reason}; each hit earns {per_hit:.3g}")


def _sequence(stated: list[str], reference: list[str], params: Params) -> Verdict:
    mode = str(params.get("match_mode", "weighted_partial_order")).lower()
    if not reference:
        return _nothing_expected(stated)
    if mode == "per_hit_fraction_order":
        hits = sum(given == wanted for given, wanted in zip(stated, reference, strict=False))
        return Verdict(hits / len(reference), f"{hits} of {len(reference)} positions agree")
    top_k = max(1, _integer(params.get("top_k"), len(reference)))
    stated, reference = (list(dict.fromkeys(side))[:top_k] for side in (stated, reference))
    if mode == "exact_order":
        verb = "matches" if stated == reference else "is not"
        return Verdict(float(stated == reference), f"Without repeats, {_brief(stated)} {verb} {_brief(reference)}")
    return _partial_order(stated, reference, params) if mode == "weighted_partial_order" else _unknown_mode(mode)


def _partial_order(stated: list[str], reference: list[str], params: Params) -> Verdict:
    places = {token: place for place, token in enumerate(stated)}
    shared = [(rank, places[token]) for rank, token in enumerate(reference) if token in places]
    found = f"{len(shared)} of {len(reference)} found"
    if len(shared) < (least := _integer(params.get("min_overlap"), 1)):
        return Verdict(0.0, f"{found}; at least {least} must be")
    slip, weights = _integer(params.get("allow_order_slip"), 0), _position_weights(params, len(reference))
    earned = sum(weights[rank] * max(0.0, 1 - abs(rank - place) / (slip + 1)) for rank, place in shared)
    position = earned / max(sum(weights), 1e-20)
    return Verdict(len(shared) / len(reference) * position, f"{found}, times {position:.3g} for their order")


def _position_weights(params: Params, count: int) -> list[float]:
    given = params.get("position_weights")
    try:
        weights = [float(weight) for weight in given[:count]] if isinstance(given, list) else []
    except (TypeError, ValueError):
        weights = []
    return weights if len(weights) == count else [1 / (rank + 1) for rank in range(count)]


_RULES: dict[str, Callable[[object, Params], Verdict]] = {
    "numeric_check": _numeric,
    "categorical_check": _categorical,
    "set_match_check": _on_lists(_set),
    "sequence_match_check": _on_lists(_sequence),
}
