"""Every mode, by the name that tasks and stored runs know it by."""

from typing import Any

from bbcore.checks import files, graded, lists, single_values
from bbcore.checks.mode import Mode
from bbcore.checks.official import metric_mode
from bbcore.checks.verdict import CheckResult
from bbcore.checks.views import Grade, View

_ALL: tuple[type[Mode], ...] = (
    single_values.Tolerance,
    single_values.Label,
    single_values.Rubric,
    lists.SetF1,
    lists.Positions,
    lists.Edits,
    lists.Ranks,
    lists.Events,
    lists.Kappa,
    lists.Values,
    files.Signal,
    files.Table,
    files.Array,
    files.Stages,
    files.Image,
    files.Figure,
    graded.AreaUnderCurve,
    graded.GradedKappa,
    graded.EventF1,
    graded.ExplainedVariance,
    graded.IntervalScore,
)
MODES = {mode.NAME: mode for mode in _ALL}
DEFAULT_MODES = {"numeric": "tolerance", "categorical": "label", "set": "f1", "semantic": "rubric"}
"""A check of another unit must name its mode."""


def stored_mode(name: str, options: dict[str, Any], *, official: bool = False) -> Mode:
    return MODES[name].from_stored(options) if name in MODES and not official else metric_mode(name, options)


def view_of(result: CheckResult) -> View:
    if result.scale:
        return Grade(result.scale, result.measure, result.overlay)
    return stored_mode(result.mode, result.options).view(result.parsed, result.reference)
