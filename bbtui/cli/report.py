"""`bbtui report` and `diff`."""

import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import bbcore
from bbcore import UsageError
from bbcore.api.facades.basics import DEFAULT_PROMPT, lasting_objects, short_subset
from bbcore.api.facades.runs import legend, marked
from bbtui.cli.output import EXIT_LEFT_OVER, AsJson, Tracks, print_table, say
from bbtui.formatting import text

_FORMATS = "markdown, csv, json, latex, html, or figures as png or pdf. Repeatable, with --output."
_OUTPUT = "A file, whose suffix names the format, or a folder, which gets every format unless --format is given."
_SIDE = "RUN, or RUN:NAME,... with names of a model, a paradigm, an effort or a prompt."
_ATTEMPTS = "Add the attempts that pass this filter to the HTML page, such as 'score<50'. '' is all of them."
_RESTRICTED = "With --attempts, also show figures from data that may not be passed on."
_COLUMN = "A column of the table: overall, a subset, a difficulty, a unit, mpad, cost and more. Repeatable."
_RENAME = "A display name for a model, paradigm, effort, prompt, run or column. Repeatable."
_FAIL_UNDER = "Exit with 1 if a model's overall score is under this, or too few of its attempts are scored."
_FAIL_IF_WORSE = "Exit with 1 if B is more than POINTS (0 if left out) worse overall, or too few attempts are scored."
_MIN_COVERAGE = "The share of each subset's attempts that a gate needs scored, from 0 to 1. Default: 0.9."
_OPTIONAL_ANALYSES = ("paradigms", "effort", "ceilings", "twins")

MinCoverage = Annotated[float | None, typer.Option(metavar="SHARE", help=_MIN_COVERAGE)]
Formats = Annotated[list[str] | None, typer.Option("--format", "-f", help=_FORMATS)]
Output = Annotated[Path | None, typer.Option("--output", "-o", help=_OUTPUT)]
Subsets = Annotated[list[str] | None, typer.Option("--subset", help="Only this subset. Repeatable.")]


@lasting_objects()
def report(
    names: Annotated[list[str], typer.Argument(metavar="RUN...", help="Runs' names, or their folders.")],
    analysis: Annotated[
        list[str] | None,
        typer.Option(
            help="Only leaderboard, difficulty, units, paradigms, stability, effort, causes, ceilings or twins. "
            "Repeatable."
        ),
    ] = None,
    attempts: Annotated[str | None, typer.Option(metavar="FILTER", help=_ATTEMPTS)] = None,
    with_restricted: Annotated[bool, typer.Option("--with-restricted", help=_RESTRICTED)] = False,
    table: Annotated[
        bool, typer.Option("--table", help="One table for a paper. The next four flags imply it.")
    ] = False,
    columns: Annotated[list[str] | None, typer.Option("--column", metavar="NAME", help=_COLUMN)] = None,
    rename: Annotated[list[str] | None, typer.Option(metavar="OLD=NEW", help=_RENAME)] = None,
    published: Annotated[Path | None, typer.Option(metavar="CSV", help="Rows that others have published.")] = None,
    no_intervals: Annotated[bool, typer.Option("--no-intervals", help="Leave the table's intervals out.")] = False,
    fail_under: Annotated[float | None, typer.Option(metavar="SCORE", help=_FAIL_UNDER)] = None,
    min_coverage: MinCoverage = None,
    tracks: Tracks = None,
    subsets: Subsets = None,
    formats: Formats = None,
    output: Output = None,
    as_json: AsJson = False,
) -> None:
    """Print or write the paper's analyses, with 95% intervals."""
    from bbcore.api.facades.findings import formats_for

    narrowing: dict[str, Any] = {"subsets": subsets or (), "tracks": tracks or ()}
    if with_restricted and attempts is None:
        raise UsageError("--with-restricted is for --attempts.")
    if table or columns or rename or published or no_intervals:
        if analysis or (attempts, fail_under, min_coverage) != (None, None, None):
            raise UsageError("A table for a paper stands alone. Leave out --analysis, --attempts and --fail-under.")
        findings = bbcore.paper_table(
            *names,
            columns=columns or (),
            names=_display_names(rename or []),
            published=published,
            intervals=not no_intervals,
            **narrowing,
        )
    else:
        if attempts is not None and "html" not in formats_for(output, formats or []):
            raise UsageError("Only the HTML page shows attempts. Add: --output report.html")
        findings = bbcore.analyse(
            *names,
            attempts=attempts,
            with_restricted=with_restricted,
            fail_under=fail_under,
            min_coverage=min_coverage,
            **narrowing,
        )
    deliver(findings, analysis, formats, output, as_json)


def _display_names(given: list[str]) -> dict[str, str]:
    parts = [one.partition("=") for one in given]
    if bad := ["".join(part) for part in parts if not all(map(str.strip, part))]:
        raise UsageError(f"--rename takes OLD=NEW, as in --rename 'openai/gpt-5=GPT-5', not {bad[0]!r}.")
    return {old.strip(): new.strip() for old, _, new in parts}


class DiffCommand(TyperCommand):
    """Typer has no flag whose value may be left out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        followed = zip(args, [*args[1:], ""], strict=False)
        given = [f"{one}=0" if one == "--fail-if-worse" and not _is_points(after) else one for one, after in followed]
        return super().parse_args(ctx, given)


def _is_points(word: str) -> bool:
    """Also `2,5` and `5%`, which are then refused as such, and not taken for a run."""
    return bool(re.fullmatch(r"[-+]?\d*[.,]?\d+%?", word))


@lasting_objects()
def diff(
    a: Annotated[str, typer.Argument(metavar="A", help=_SIDE)],
    b: Annotated[str, typer.Argument(metavar="B", help="The same. Differences are B minus A.")],
    top: Annotated[int, typer.Option(min=1, help="How many changes each way the tables list.")] = 10,
    analysis: Annotated[
        list[str] | None, typer.Option(help="Only difference, tasks, instances or settle. Repeatable.")
    ] = None,
    fail_if_worse: Annotated[float | None, typer.Option(metavar="[POINTS]", help=_FAIL_IF_WORSE)] = None,
    min_coverage: MinCoverage = None,
    tracks: Tracks = None,
    subsets: Subsets = None,
    formats: Formats = None,
    output: Output = None,
    as_json: AsJson = False,
) -> None:
    """Compare two runs, models, paradigms, efforts or prompts on the instances that they share."""
    findings = bbcore.diff(
        a,
        b,
        subsets=subsets or (),
        tracks=tracks or (),
        top=top,
        fail_if_worse=fail_if_worse,
        min_coverage=min_coverage,
    )
    deliver(findings, analysis, formats, output, as_json)


def deliver(
    findings: "bbcore.Findings",
    analyses: list[str] | None,
    formats: list[str] | None,
    output: Path | None,
    as_json: bool,
) -> None:
    formats = formats or []
    if not output and len({*formats, *["json"] * as_json}) > 1:
        raise UsageError("Only one format can be printed. Name a folder for several, as in: --output report")
    findings = findings.only(*analyses) if analyses else findings
    for warning in findings.warnings:
        say(f"Warning: {warning}")
    for path in findings.save(output, *formats) if output else ():
        say(f"Wrote {path}")
    if as_json or (formats and not output):
        # A document is UTF-8 whatever the terminal's encoding, since it is most often sent to a file.
        sys.stdout.buffer.write(findings.render("json" if as_json else formats[0]).encode())
    elif not output:
        from bbtui.cli.findings_text import print_findings

        print_findings(findings, only_with_rows=() if analyses else _OPTIONAL_ANALYSES)
    if gate := findings.gate:
        sys.stdout.flush()  # so that the verdict is last in a log of both streams
        for reason in gate["reasons"]:
            say(f"Gate {'passed' if gate['passed'] else 'failed'}: {reason}")
        if not gate["passed"]:
            raise typer.Exit(EXIT_LEFT_OVER)


def print_report(rows: list[dict[str, Any]]) -> None:
    """The scores at the end of a run, with a table for each track."""
    tracks = list(dict.fromkeys(row["track"] for row in rows))
    for number, track in enumerate(tracks):
        if tracks != ["guided"]:
            print("\n" * bool(number) + f"{track.upper()} TRACK")
        _print_scores([row for row in rows if row["track"] == track], is_graded=track == "challenge")
    print(f"{text.score_legend(tracks)}\n{legend(rows)}".strip())


def _print_scores(rows: list[dict[str, Any]], *, is_graded: bool) -> None:
    known = {"best_known": ">best", "first_try": ">first"} if is_graded else {}
    keys = ["model", "paradigm", *["effort"] * any(row["effort"] != "off" for row in rows)]
    keys += ["prompt"] * any(row["prompt"] != DEFAULT_PROMPT for row in rows)
    cells = [
        [
            marked(row["model"], row),
            *(row[key] for key in keys[1:]),
            short_subset(row["subset"]),
            text.score(row["score"]),
            text.interval(row["ci"]),
            *(text.score(row[key]) for key in known),
            text.share(row["coverage"]),
            text.score(row["paper_score"]),
            text.share(row["simulated"]),
        ]
        for row in rows
    ]
    print_table([*keys, "subset", ">score", ">95% CI", *known.values(), ">cover", ">err=0", ">sim"], cells)
