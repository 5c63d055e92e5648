"""Scoring parsed fields against metrics, outside any run."""

from pathlib import Path
from typing import Any

from bbcore.base import userfiles
from bbcore.base.errors import UsageError
from bbcore.checks.official import unit_of
from bbcore.checks.official_rules import check_value
from bbcore.checks.verdict import Verdict


def verify_file(path: Path) -> list[Verdict]:
    """A verdict for each line of `metric` and `parsed`. Blank lines are passed over."""
    lines = enumerate(userfiles.read_text(path, userfiles.DATA_MB).split("\n"), 1)
    return [_verify(*_read_line(line, f"{path}, line {number}")) for number, line in lines if line.strip()]


def _read_line(line: str, place: str) -> tuple[dict[str, Any], dict[str, Any]]:
    if len(line) > userfiles.CASE_MB * 2**20:
        raise UsageError(f"{place}: it is longer than {userfiles.CASE_MB} MB, which is the limit.")
    try:
        entry = userfiles.parse_json(line, place)
    except ValueError as error:
        raise UsageError(f"{place}: this is not JSON. Write one object on each line.") from error
    if not (isinstance(entry, dict) and isinstance(entry.get("metric"), dict) and "parsed" in entry):
        raise UsageError(f'{place}: give an object with the keys "metric" and "parsed".')
    return entry["metric"], entry["parsed"] if isinstance(entry["parsed"], dict) else {}


def _verify(metric: dict[str, Any], parsed: dict[str, Any]) -> Verdict:
    kind, params = str(metric.get("type")), metric.get("params")
    if unit_of(kind) in ("semantic", "artifact"):
        return Verdict(None, f"A {kind} needs a judge or a file, so only a run can score it")
    return check_value(kind, params if isinstance(params, dict) else {}, parsed.get(str(metric.get("target_key"))))
