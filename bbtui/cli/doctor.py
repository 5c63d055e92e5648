"""`bbtui doctor`."""

from typing import Annotated

import typer

from bbcore.checkup import checkup
from bbtui.cli.output import EXIT_LEFT_OVER, AsJson, print_json
from bbtui.cli.run import Python
from bbtui.formatting.text import clean


def doctor(
    python: Python = None,
    sandbox: Annotated[
        str | None, typer.Option(help="The back end to try. Default: the one that a run would use.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Try the sandbox's guarantees on decoys, and check API keys and data."""
    topics = checkup(python, sandbox)
    problems = sum(not finding.holds for findings in topics.values() for finding in findings)
    if as_json:
        print_json([{"topic": topic, **one._asdict()} for topic, findings in topics.items() for one in findings])
    else:
        for topic, findings in topics.items():
            print(topic)
            for claim, holds, detail in findings:
                print(clean(f"  ok    {claim}" if holds else f"  FAIL  {claim}: {detail}"))
        print(f"{problems} to fix." if problems else "No problems found.")
    if problems:
        raise typer.Exit(EXIT_LEFT_OVER)
