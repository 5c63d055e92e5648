"""The parser's rules on free-form reports.

Each file in `reports/` is model-written: a model solved a task from its brief alone, wrote the report, and quoted a
passage for each field as a parser does. `fields` and `checks` are those of the instance that it solved.
"""

import json
from pathlib import Path

import pytest
import yaml

from bbcore.models.client import Reply
from bbcore.scoring.json_replies import Unreadable
from bbcore.scoring.parser import parse_with_model
from bbcore.suite.brief import Field
from bbcore.suite.instance import Check

REPORTS = sorted(Path(__file__).with_name("reports").glob("*.yaml"))


async def parse(case, report):
    async def ask(_):
        return Reply(json.dumps(case["extraction"]))

    return await parse_with_model(ask, report, [Field(**field) for field in case["fields"]])


@pytest.mark.parametrize("path", REPORTS, ids=lambda path: path.stem)
async def test_a_right_report_keeps_every_field_and_gets_full_marks(path):
    case = yaml.safe_load(path.read_text("utf-8"))
    parsed = await parse(case, case["report"])
    assert [name for name, one in parsed.items() if one.unit or one.value is None] == []
    verdicts = [Check(**check).compare(parsed[check["field"]].value) for check in case["checks"]]
    assert verdicts and [verdict.reason for verdict in verdicts if verdict.score < 1] == []


@pytest.mark.parametrize("path", REPORTS, ids=lambda path: path.stem)
async def test_the_same_fields_are_rejected_for_a_report_with_other_digits(path):
    case = yaml.safe_load(path.read_text("utf-8"))
    with pytest.raises(Unreadable) as raised:
        await parse(case, case["report"].translate(str.maketrans("0123456789", "3456789012")))
    quoted = [name for name, entry in case["extraction"].items() if sum(map(str.isdigit, entry["passage"])) > 1]
    assert quoted and [name for name in quoted if f" {name}: its passage" not in str(raised.value)] == []
