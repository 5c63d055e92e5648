"""A scan in words."""

from collections.abc import Mapping
from typing import Any

from bbcore.api.facades.triage import Agreement, ScanResult
from bbtui.formatting import text


def plan(planned: Mapping[str, Any]) -> str:
    estimate, earlier = planned["estimate"], planned["already_read"]
    if not planned["to_read"]:
        nothing = f"No {'attempt' if planned['question'] else 'failure'} passes the filter."
        return f"{planned['model']} has read all {earlier:,} already." if earlier else nothing
    price = "at an unknown price" if estimate["dollars"] is None else f"or {text.cost(estimate['dollars'])}"
    words = f"{planned['model']} will read {text.count(planned['to_read'], 'transcript')}"
    words += f": about {estimate['tokens']:,} tokens, {price}."
    return words + (f" It has read {earlier:,} already." if earlier else "")


def outcome(done: Mapping[str, Any]) -> str:
    unverified = f", {done['unverified']:,} unverified" if done["unverified"] else ""
    words = f"Read {text.count(done['read'], 'transcript')}{unverified}: "
    words += f"{done['tokens']:,} tokens, cost {text.cost(done['cost'])}."
    if errors := done["errors"]:
        words += f" {len(errors):,} got no answer, such as {errors[0]['id'][:8]}: {errors[0]['error'].rstrip('.')}."
    if done["left"]:
        words += f" {done['left']:,} left. {done['stopped_by'].rstrip('.')}."
    return words + (" The same scan again goes on from here." if errors or done["left"] else "")


def briefly(result: ScanResult) -> str:
    """What matters most comes first, since the line may be cut."""
    heading = "Model suggests" if result.question is None else "Model answers"
    words = f"{heading} {result.answer}{'' if result.verified else ' (UNVERIFIED)'}: {result.reason}"
    return " ".join(text.clean(words).split())


def in_full(result: ScanResult) -> str:
    if result.verified:
        passage = f"In {result.found_in}: “{result.passage}”"
    else:
        cited = f"this is not in the transcript, or too short to tell: “{result.passage}”"
        passage = f"UNVERIFIED: {cited if result.passage else 'it cited no passage.'}"
    seen = " It saw a shortened transcript." if result.shortened else ""
    heading = f"{text.moment(result.time)} model-labelled by {result.model}.{seen}"
    return f"{heading}\n{result.question or 'Suggested cause:'} {result.answer}. {result.reason}\n{passage}"


def agreement(counts: Agreement) -> str:
    return (
        f"agreed with {counts.agreed:,}/{counts.labelled:,} suggested ({text.share(counts.agreed / counts.labelled)})"
    )
