"""The authors' metrics, as checks."""

from typing import Any

from pydantic import Field

from bbcore.base.records import ForeignRecord
from bbcore.checks.official import file_properties, unit_of, weight_of
from bbcore.suite.instance import Check

WHOLE_REPORT = "full_text"


class Metric(ForeignRecord):
    metric_id: str = "metric"
    type: str = ""
    target_key: str | None = None
    weight: float = Field(default=0, ge=0)
    params: dict[str, Any] | None = None


def as_check(metric: Metric) -> Check:
    params, unit = metric.params or {}, unit_of(metric.type)
    reference, judged = params.get("gt_value"), False
    if unit == "semantic":
        reference = params.get("judge_prompt")
        judged = isinstance(reference, str) and bool(reference.strip())
    elif unit == "artifact":
        properties = file_properties(params)
        reference = {name: entry.get("value") for name, entry in properties.items()}
        is_image = str(params.get("match_mode")).lower() == "image_file_match"
        judged = is_image and weight_of(properties.get("vlm_prompt", {})) > 0
    return Check(
        id=metric.metric_id,
        unit=unit,
        mode=metric.type,
        official=True,
        needs_judge=judged,
        weight=metric.weight,
        field=None if unit == "semantic" and metric.target_key == WHOLE_REPORT else metric.target_key or "",
        reference=reference,
        options=params,
    )
