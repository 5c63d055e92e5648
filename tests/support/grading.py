"""Grading one field of a report, from a listed parser's replies to its check and its cause."""

import json
from pathlib import Path

from bbcore.models.client import Reply
from bbcore.scoring.artifacts import Artifacts
from bbcore.scoring.causes import find_cause
from bbcore.scoring.checking import Checker
from bbcore.scoring.parser import parse_with_model
from bbcore.suite.brief import Field
from bbcore.suite.instance import AnswerKey, Instance
from bbcore.transcript.provenance import Trail


class Replies:
    """A model that gives these replies one after another, and then the last one for ever."""

    def __init__(self, *replies):
        self.replies, self.requests = list(replies), []

    async def __call__(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return reply if isinstance(reply, Reply) else Reply(reply if isinstance(reply, str) else json.dumps(reply))


def said(passage, value, **unit):
    return {"passage": passage, "value": value, **unit}


async def graded(rule, report, *entries):
    """The check's result, the cause, and the parser with its requests."""
    kind = {"tolerance": "number", "label": "label", "events": "numbers", "values": "numbers"}.get(rule.mode, "labels")
    field = Field(id="it", type=kind, description="what is more active", choices=rule.options.get("choices", []))
    instance = Instance.model_construct(fields=[field], key=AnswerKey(checks=[rule]))
    ask, artifacts = Replies(*({"it": entry} for entry in entries)), Artifacts(Path("nowhere"), {})
    fields = await parse_with_model(ask, report, instance.parser_fields)
    result = await Checker(report, fields, artifacts, None, None).check(rule)
    return result, find_cause(instance.key, [result], Trail(report, list)), ask
