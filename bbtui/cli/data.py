"""`bbtui data`."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.filesize import decimal as size
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

import bbcore
from bbcore import UsageError
from bbcore.api.facades.suite import ReadingOptions, parse_stage_map
from bbtui.cli.flags import validate_flags
from bbtui.cli.output import (
    EXIT_LEFT_OVER,
    AsJson,
    complain,
    errors,
    print_json,
    print_table,
    progress_bar,
    say,
    say_notices,
)
from bbtui.formatting import text

_LISTED = 5
_LARGE_BYTES = 500e6
_CREDIT = "{id} ({licence}): {credit}"

app = typer.Typer(help="The datasets that tasks run on.")


@app.command("list")
def list_datasets(as_json: AsJson = False) -> None:
    """List the datasets, and how much of each is here."""
    found = bbcore.data.list()
    if as_json:
        print_json(found)
        return
    rows = [
        (d["id"], d["tier"], d["people"], f"{d['present']}/{d['recordings']}", size(d["bytes"]), d["title"])
        for d in found
    ]
    print_table(("dataset", "tier", ">people", ">here", ">size", "title"), rows)
    print("`--json` adds each one's licence, credit and source.")


@app.command("fetch")
def fetch_datasets(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Datasets, or starter, open or nights.")],
    mirror: Annotated[str | None, typer.Option(metavar="URL_OR_FOLDER", help="Fetch from here instead.")] = None,
    people: Annotated[int | None, typer.Option(metavar="N", help="Take this many people of each dataset.")] = None,
) -> None:
    """Fetch datasets and verify their checksums. Intact files are kept, and a broken transfer resumes."""
    for one in bbcore.data.list():
        if one["id"] in names and one["bytes"] > _LARGE_BYTES and one["tier"] != "own" and people is None:
            say(f"All {one['people']} people of {one['id']} take about {size(one['bytes'])}. --people N takes fewer.")
    columns = TextColumn("{task.description}"), BarColumn(), DownloadColumn()
    try:
        with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as progress:
            bar = progress.add_task("", total=None, visible=False)

            def show(now: bbcore.data.FetchProgress) -> None:
                title = f"Fetching file {now.file} of {now.files}"
                progress.update(bar, description=title, completed=now.received, total=now.total, visible=True)

            fetched = bbcore.data.fetch(*names, mirror=mirror, people=people, on_progress=show)
    except bbcore.data.FetchError as error:
        if error.result:
            _report_fetch(error.result)
        for line in str(error).splitlines():
            complain(line)
        raise typer.Exit(EXIT_LEFT_OVER) from error
    _report_fetch(fetched)


def _report_fetch(fetched: dict[str, Any]) -> None:
    say(f"Fetched {text.count(fetched['files'], 'file')}. All are verified, in {fetched['folder']}")
    for dataset in fetched["datasets"]:
        if dataset["people_here"]:
            say("{id}, {people_here} of {people} people ({licence}): {credit}".format_map(dataset))
    if lacking := fetched["not_in_mirror"]:
        say(f"The mirror lacks {text.count(len(lacking), 'further file')}, or their checksums, such as {lacking[0]}")


Rate = Annotated[float | None, typer.Option(help="The sampling rate, for a table or an array.")]
Unit = Annotated[str | None, typer.Option(help="The unit, such as uV; or one for each channel, with commas.")]
ChannelNames = Annotated[str | None, typer.Option(help="The channels' names, with commas.")]
Variable = Annotated[str | None, typer.Option(help="Which array of an NPZ or MAT file.")]
Axis = Annotated[int | None, typer.Option(help="Which axis of an array is the channels.")]
StageMap = Annotated[str | None, typer.Option(help="What integer stages mean, as 0=W,1=N1,2=N2,3=N3,4=REM.")]
StageColumn = Annotated[str | None, typer.Option(help="Which column holds the stages.")]
Epoch = Annotated[float | None, typer.Option(help="The length of a scored epoch. Default: 30.")]
EventNames = Annotated[str | None, typer.Option(help="What events mean, as 1=standard,2=target.")]


@app.command()
def inspect(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording or a hypnogram.")],
    sfreq: Rate = None,
    unit: Unit = None,
    names: ChannelNames = None,
    variable: Variable = None,
    channel_axis: Axis = None,
    stage_map: StageMap = None,
    column: StageColumn = None,
    epoch_seconds: Epoch = None,
    event_names: EventNames = None,
    as_json: AsJson = False,
) -> None:
    """Show what is understood of a file, with the hypnogram and the BIDS tables that go with it."""
    found = bbcore.data.inspect(file, **_reading_options(context))
    if as_json:
        print_json(found)
        return
    if found["kind"] == "hypnogram":
        print_table(("stage", ">minutes"), [*found["stage_minutes"].items(), ("unscored", found["unscored_minutes"])])
    else:
        print_table(("channel", "type", "unit", ">Hz", ">SD", "bad"), list(map(_channel_row, found["channels"])))
        print(f"{found['format']}, {found['duration_s']:g} s, {text.count(found['annotations'], 'annotation')}.")
        if found["events"]:
            print(text.clean("Events: " + ", ".join(f"{label} ×{count}" for label, count in found["events"].items())))
        if stages := found["stages"]:
            print(text.clean(f"Scored by {found['hypnogram']}, from {stages[0][0]:g} to {stages[-1][1]:g} s."))
    say_notices(found["notes"])


def _channel_row(one: dict[str, Any]) -> tuple[str, ...]:
    sd = "" if one["sd"] is None else f"{one['sd']:.4g}"
    return one["name"], one["type"], one["unit"], f"{one['sfreq']:g}", sd, "bad" * one["bad"]


@app.command()
def add(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A file, a folder or a BIDS tree.")],
    name: Annotated[str, typer.Option(help="The dataset's name.")],
    condition: Annotated[str | None, typer.Option(help="What the people were doing, such as rest or sleep.")] = None,
    sfreq: Rate = None,
    unit: Unit = None,
    names: ChannelNames = None,
    variable: Variable = None,
    channel_axis: Axis = None,
    stage_map: StageMap = None,
    column: StageColumn = None,
    epoch_seconds: Epoch = None,
    event_names: EventNames = None,
    all_tasks: Annotated[bool, typer.Option("--all-tasks", help="List each task, and why it does not apply.")] = False,
) -> None:
    """Add your own recordings, which stay where they are, and see which tasks apply to them."""
    with progress_bar("Reading the files, and trying the tasks") as on_progress:
        added = bbcore.data.add(path, name, condition=condition, on_progress=on_progress, **_reading_options(context))
    _report_files(added)
    say(f"Added {text.count(len(added['recordings']), 'recording')} as {name}. Use them with: --dataset {name}")
    reasons = added["tasks"]
    if all_tasks:
        print_table(("task", "applies"), [(task, f"no: {why}" if why else "yes") for task, why in reasons.items()])
    else:
        _summarise_tasks(reasons)


def _report_files(added: dict[str, Any]) -> None:
    files_by_note = defaultdict(list)
    for file, notes in added["notes"].items():
        for note in notes:
            files_by_note[note].append(Path(file).name)
    for note, names in files_by_note.items():
        say(f"Note on {', '.join(names)}: {note}")
    for line in added["skipped"].values():
        say(f"Skipped {line}")
    if others := added["other_files"]:
        say(f"Passed over {text.count(len(others), 'file')} in no known format, such as {Path(others[0]).name}.")
    for dataset in added["recognised"]:
        say(f"Recognised {text.count(dataset['recordings'], 'recording')} of {_CREDIT.format_map(dataset)}")
    scored = [entry for entry in added["recordings"] if entry["hypnogram"]]
    for entry in scored[:_LISTED]:
        say(f"{Path(entry['file']).name} is scored by {Path(entry['hypnogram']).name}.")
    if scored[_LISTED:]:
        say(f"{len(scored) - _LISTED} more have a hypnogram.")


def _summarise_tasks(reasons: dict[str, str | None]) -> None:
    applying = [task for task, why in reasons.items() if not why]
    print(f"{len(applying)} of {len(reasons)} tasks apply" + (f": {', '.join(applying)}." if applying else "."))
    if commonest := Counter(filter(None, reasons.values())).most_common(_LISTED):
        print("The commonest reasons why the others do not (--all-tasks lists each):")
        for why, count in commonest:
            print(text.clean(f"  {text.count(count, 'task')}: {why}"))


@app.command()
def remove(name: Annotated[str, typer.Argument(help="A dataset that you added.")]) -> None:
    """Forget a dataset that you added. Its files are not touched."""
    bbcore.data.remove(name)


@app.command()
def clean(
    homes: Annotated[
        list[Path] | None,
        typer.Option("--home", metavar="DIR", help="Keep what the runs of this BBTUI_HOME need too. Repeatable."),
    ] = None,
    forget_missing: Annotated[
        bool, typer.Option("--forget-missing", help="Also free what is held for runs that cannot be found.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be freed, and remove nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Free the built instances that no run needs. Datasets are not touched."""
    done = bbcore.data.clean(homes=homes or (), forget_missing=forget_missing, dry_run=dry_run)
    if as_json:
        print_json(done)
        return
    print(
        f"{'Would free' if dry_run else 'Freed'} {size(done['bytes'])} in {text.count(done['files'], 'file')}. "
        f"Kept {size(done['needed_bytes'])} for {text.count(done['runs'], 'run')}."
    )
    if done["held_bytes"]:
        say(f"Another {size(done['held_bytes'])} is held for runs that cannot be found:")
        for run in done["missing_runs"][:_LISTED]:
            say(f"  {run}")
        if more := done["missing_runs"][_LISTED:]:
            say(f"  and {len(more):,} more, which --json lists")
        if done["earlier_files"]:
            say("  any that an earlier bbtui made in another BBTUI_HOME")
        say("If they are gone, add --forget-missing, with --home DIR for each that is elsewhere.")


def _reading_options(context: typer.Context) -> dict[str, Any]:
    given = {key: value for key in ReadingOptions.model_fields if (value := context.params.get(key)) is not None}
    for key in given.keys() & {"unit", "names", "stage_map", "event_names"}:
        given[key] = [item.strip() for item in given[key].split(",")]
    if "stage_map" in given:
        given["stage_map"] = parse_stage_map(given["stage_map"])
    if "event_names" in given:
        if not all("=" in entry for entry in given["event_names"]):
            raise UsageError("--event-names: write each entry as code=name, as in 2=target.")
        pairs = (entry.rpartition("=") for entry in given["event_names"])
        given["event_names"] = {code.strip(): name.strip() for code, _, name in pairs}
    return validate_flags(ReadingOptions, given).model_dump(exclude_unset=True)
