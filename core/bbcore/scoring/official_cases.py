"""An official case's parser, judges and checks. The case's own prompts are used as they are."""

from pathlib import Path
from typing import Any

from bbcore.base.files import shorten
from bbcore.checks.official import file_properties, weight_of
from bbcore.checks.official_rules import number
from bbcore.checks.verdict import Verdict, judged
from bbcore.models.client import Ask, Message, Request
from bbcore.sandbox.local import LocalLauncher
from bbcore.scoring.artifacts import Artifacts, decode_in_sandbox
from bbcore.scoring.json_replies import Unreadable, ask_for_object, ask_for_verdict
from bbcore.scoring.judges import with_image
from bbcore.scoring.parser import ParsedField
from bbcore.suite.instance import Check

_PARSER_TOKENS = 512
_JOBS = "bbcore.checks.official_file_job"


async def parse_with_prompt(ask: Ask, prompt: str, report: str) -> dict[str, ParsedField]:
    request = Request(_exchange(prompt, report), max_tokens=_PARSER_TOKENS)
    return await ask_for_object(ask, request, lambda reply: {key: ParsedField(value=reply[key]) for key in reply})


async def check_metric(
    check: Check, parsed: Any, artifacts: Artifacts, decoder: LocalLauncher, judge: Ask | None
) -> Verdict:
    """A check that needs a judge comes here only with one."""
    if check.unit == "semantic":
        if not (judge and check.needs_judge):
            return Verdict(0.0, "The metric has no judge_prompt")
        text = "" if parsed is None else str(parsed)
        return await ask_for_verdict(judge, Request(_exchange(str(check.reference), text)), text, _verdict)
    if check.compares_a_value:
        return check.compare(parsed)
    path = artifacts.find_strictly(parsed)
    return Verdict(0.0, path, "no_file") if isinstance(path, str) else await _check_file(check, path, decoder, judge)


async def _check_file(check: Check, path: Path, decoder: LocalLauncher, judge: Ask | None) -> Verdict:
    properties, mode = file_properties(check.options), str(check.options.get("match_mode") or "").lower()
    name = properties.get("file_name", {}).get("value")
    if name and path.name != name:
        return Verdict(0.0, f"The file is named {path.name}, not {name}")
    if mode not in ("image_file_match", "eeg_file_match", "file_exists", ""):
        return Verdict(0.0, f"The metric's match_mode, {mode!r}, is unknown")
    if path.stat().st_size == 0:
        return Verdict(0.0, f"{path.name} is empty")
    weighted = {name: entry for name, entry in properties.items() if weight_of(entry) > 0}
    if judge and check.needs_judge:
        found = await decode_in_sandbox(decoder, f"{_JOBS}:examine_image", path)
        if "png" in found:
            message = with_image(str(properties["vlm_prompt"].get("value")), found["png"])
            return await ask_for_verdict(judge, Request([message]), "", _verdict)
    elif weighted and mode != "image_file_match":
        found = await decode_in_sandbox(decoder, f"{_JOBS}:examine_signal", path, properties=weighted)
    else:
        return Verdict(1.0, f"{path.name} exists and is not empty")
    return Verdict(found["score"], found["reason"])


def _exchange(prompt: str, text: str) -> list[Message]:
    return [{"role": "system", "content": prompt}, {"role": "user", "content": text}]


def _verdict(reply: dict[str, Any]) -> Verdict:
    """The authors give full marks for a score of 7 or for "false". Here such a reply is asked for again."""
    key = next((key for key in ("score", "status", "passed") if key in reply), None)
    if key is None:
        raise Unreadable('it must have the key "score", "status" or "passed", as the instructions say')
    given = reply[key]
    score = float(given) if isinstance(given, bool) else number(given)
    if key == "score" and (score is None or not 0 <= score <= 1):
        raise Unreadable('its "score" must be a number from 0 to 1')
    if key != "score" and (isinstance(given, str) or score not in (0, 1)):
        raise Unreadable(f'its "{key}" must be true or false, without quotes')
    said = "; ".join(f"{name}: {value}" for name, value in reply.items())
    return judged(score, shorten(said, 1000))
