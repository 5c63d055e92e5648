"""`bbtui show` and `files`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from bbcore import open_run
from bbcore.api.facades.basics import DEFAULT_PROMPT, shorten
from bbcore.api.facades.health import Health, health_of
from bbcore.api.facades.runs import Attempt, Manifest, RunFolder, TryRecord, find_run
from bbcore.api.facades.triage import CheckResult, JudgedPoint, Review, filters, first_match, with_id
from bbcore.api.facades.triage import show as show_value
from bbtui.cli.output import AsJson, Filter, RunName, print_json, print_table
from bbtui.formatting import health_text, scan_text, text


def show(
    name: RunName,
    attempt: Annotated[
        str | None, typer.Argument(help="An attempt's id, its start or an instance, to see the checks.")
    ] = None,
    where: Filter = None,
    sort: Annotated[str | None, typer.Option(metavar="KEY", help="Such as score, or -tokens for most first.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show a run's attempts, or one attempt's checks."""
    folder, where = find_run(name), where or ""
    review = Review(folder)
    if attempt:
        found = with_id(folder.journal().attempts.values(), attempt, name)
        where += f" id={','.join(one.record.attempt for one in found)}"
    if as_json:
        print_json(open_run(name).show(where, sort))
    elif attempt:
        records = {one.record.attempt: one.record for one in found}
        for one in open_run(name).show(where, sort)["attempts"]:
            print_checks(one)
            if (instance := folder.manifest.cases and folder.instance(one["instance"])) and instance.origin:
                print(text.clean(f"From your table: {instance.origin}"))
            for entry in review.history(one["id"]):
                print(text.clean(text.entry_in_history(entry, one["id"], one["try"])))
            for result in review.scans.about(records[one["id"]]):
                print(text.clean(scan_text.in_full(result)))
    else:
        progress = folder.progress()
        journal, state = progress.journal, progress.state
        attempts = filters.arrange(journal.attempts.values(), where, sort, review)
        _print_attempts(attempts, review, _found_in(folder, review, where, sort))
        for flying in journal.in_flight(state):
            print(text.clean(f"In flight: {flying.attempt[:8]}  {flying.instance}  {flying.model}  {flying.doing}"))
        counts = f"{len(journal.attempts)} of {folder.manifest.planned} ended"
        counts += f", and {len(attempts)} pass the filter" if where else ""
        print(text.clean(f"Run {folder.name} is {state.status}: {counts}. {state.message}".strip()))
        print(text.spending(journal.usage_so_far(state)))
        if state.status != "finished":
            _print_health(health_of(folder, progress), folder.manifest)


def _found_in(folder: RunFolder, review: Review, where: str, sort: str | None) -> Callable[[TryRecord], str] | None:
    """What a filter or an order that reads transcripts found in an attempt."""
    sought = filters.sought_by(where)

    def found(record: TryRecord) -> str:
        match = first_match(folder, record, sought) if sought else None
        return f"{match.source}: {match.text}" if match else text.work_counts(*review.index.counts(record))

    return found if filters.reads_transcripts(where, sort) else None


def _print_health(health: Health, manifest: Manifest) -> None:
    headings = health_text.headings(manifest)
    print()
    print_table(
        ("model", *(f">{one.lower()}" for one in headings)), (health_text.cells(row, manifest) for row in health.rows)
    )
    outlook = " · ".join(filter(None, (health_text.end(health), health_text.projected_cost(health))))
    for line in filter(None, (outlook, *health.warnings)):
        print(text.clean(line))


def files(
    name: RunName,
    attempt: Annotated[str, typer.Argument(help="An attempt's id, or its start.")],
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FOLDER", help="Save all but the inputs there.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List or save an attempt's artifacts, the figures that it showed, and its references, with their figure."""
    found = open_run(name).files(attempt, output)
    if as_json:
        print_json(found)
    else:
        print_table(
            ("role", "file", "path"), [(one["role"], one["name"], one["path"] or one["absent"]) for one in found]
        )


def _print_attempts(attempts: Sequence[Attempt], review: Review, found: Callable[[TryRecord], str] | None) -> None:
    settings = ["paradigm", *["prompt"] * any(one.record.prompt != DEFAULT_PROMPT for one in attempts)]
    headings: tuple[str, ...] = ("attempt", "instance", "model", *settings, "data", "score", "cause")
    headings += ("label", ">reviewed") if review.entries else ()
    rows = [
        (
            *(r.attempt[:8], r.instance, r.model, *(getattr(r, key) for key in settings)),
            *(text.data(r), text.outcome(r), text.cause(r)),
            *(review.label(r.attempt), text.score(review.score(r))),
        )[: len(headings)]
        + ((found(r),) if found else ())
        for r in (one.record for one in attempts)
    ]
    print_table((*headings, "found") if found else headings, rows)


def print_checks(attempt: dict[str, Any]) -> None:
    data = "simulated" if attempt["simulated"] else attempt["dataset"]
    heading = f"{attempt['instance']} on {data}, {attempt['model']}:"
    if not attempt["outcome"]:
        print(text.clean(f"{heading} cut off, with no score"))
        return
    print(text.clean(f"{heading} {attempt['outcome']}"), end=" ")
    reviewed = "" if attempt["reviewed_score"] is None else f", reviewed {text.score(attempt['reviewed_score'])}"
    why = ": ".join(filter(None, (attempt["cause"], attempt["detail"])))
    known = (
        ""
        if attempt.get("best_known") is None
        else f" ({text.against_known(attempt['best_known'], attempt['first_try'])})"
    )
    print(text.clean(f"{text.score(attempt['score'])}{reviewed}{known}\n{why}").strip())
    if lost := attempt.get("lost_retry"):
        print(
            text.clean(
                f"This is try {attempt['try']}. Try {lost['try']} got no score: {lost['detail'] or lost['ending']}"
            )
        )
    rows = [
        (
            text.points(CheckResult.model_validate(check)),
            check["id"],
            *(shorten(show_value(check[side]), 60) for side in ("parsed", "reference")),
            check["reason"],
        )
        for check in attempt["checks"]
    ]
    print_table(("points", "check", "parsed", "reference", "reason"), rows)
    for check in attempt["checks"]:
        if points := [JudgedPoint.model_validate(point) for point in check["points"]]:
            print()
            print_table(
                ("share", f"point of {check['id']}", "judge", "passage"),
                [(text.point_mark(one), one.ask, text.point_answer(one), one.passage or "") for one in points],
            )
