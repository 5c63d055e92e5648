"""`bbtui data`."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.filesize import decimal as size
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from bbcore import locations
from bbcore.errors import UsageError
from bbcore.files import user_path
from bbcore.recordings.cards import Card, load_cards, shipped_cards
from bbcore.recordings.fetch import FetchError, chosen_cards, fetch, plan_downloads
from bbcore.recordings.holdings import recordings_at_hand
from bbcore.recordings.reading_options import ReadingOptions
from bbcore.runner.selection import why_tasks_do_not_apply
from bbtui.cli.flags import validate_flags
from bbtui.cli.output import EXIT_LEFT_OVER, AsJson, complain, errors, print_json, print_table, progress_bar, say
from bbtui.formatting import text

if TYPE_CHECKING:
    from bbcore.recordings.adding import Added

_LISTED = 5

app = typer.Typer(help="The datasets that tasks run on.")


@app.command("list")
def list_datasets(as_json: AsJson = False) -> None:
    """List the datasets, and how much of each is here."""
    found = [_describe(name, card) for name, card in load_cards().items()]
    if as_json:
        print_json(found)
        return
    rows = [(d["id"], d["tier"], f"{d['present']}/{d['recordings']}", size(d["bytes"]), d["title"]) for d in found]
    print_table(("dataset", "tier", ">here", ">size", "title"), rows)
    print("`--json` adds each one's licence, credit and source.")


@app.command("fetch")
def fetch_datasets(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Datasets, or starter, open or nights.")],
    mirror: Annotated[str | None, typer.Option(metavar="URL_OR_FOLDER", help="Fetch from here instead.")] = None,
) -> None:
    """Fetch datasets and verify their checksums. Intact files are kept, and a broken transfer goes on."""
    try:
        downloads = plan_downloads(names, mirror)
        with Progress(TextColumn("{task.description}"), BarColumn(), DownloadColumn(), console=errors) as progress:
            total = sum(file.bytes for file in downloads) if all(file.bytes for file in downloads) else None
            bar = progress.add_task("", total=total, visible=bool(downloads))
            for number, download in enumerate(downloads, 1):
                progress.update(bar, description=f"Fetching file {number} of {len(downloads)}")
                fetch(download, lambda received: progress.advance(bar, received))
    except FetchError as error:
        complain(str(error))
        raise typer.Exit(EXIT_LEFT_OVER) from error
    say(f"Fetched {text.count(len(downloads), 'file')}. All are verified, in {locations.data() / 'datasets'}")
    for name, (card, _) in chosen_cards(names, mirror).items():
        say(f"{name} ({card.licence}): {card.credit}")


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
    from bbcore.recordings.inspection import inspect_file

    found = inspect_file(user_path(file), _reading_options(context))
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
    for note in found["notes"]:
        say(f"Note: {note}")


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
    from bbcore.recordings.adding import add_dataset, remove_dataset

    with progress_bar("Reading files") as on_progress:
        added = add_dataset(path, name, _reading_options(context), condition, on_progress)
    try:
        _report_files(added)
        with progress_bar("Trying the tasks") as on_progress:
            reasons = why_tasks_do_not_apply(name, on_progress)
    except BaseException:
        remove_dataset(name)
        say("Nothing was added.")
        raise
    say(f"Added {text.count(len(added.recordings), 'recording')} as {name}. Use them with: --dataset {name}")
    if all_tasks:
        print_table(("task", "applies"), [(task, f"no: {why}" if why else "yes") for task, why in reasons.items()])
    else:
        _summarise_tasks(reasons)


def _report_files(added: "Added") -> None:
    files_by_note = defaultdict(list)
    for path, notes in added.notes.items():
        for note in notes:
            files_by_note[note].append(path.name)
    for note, names in files_by_note.items():
        say(f"Note on {', '.join(names)}: {note}")
    for line in added.skipped.values():
        say(f"Skipped {line}")
    if others := added.other_files:
        say(f"Passed over {text.count(len(others), 'file')} in no known format, such as {others[0].name}.")
    for dataset, count in added.recognised.items():
        card = shipped_cards()[dataset]
        say(f"Recognised {text.count(count, 'recording')} of {dataset} ({card.licence}): {card.credit}")
    scored = [entry for entry in added.recordings if entry.kind == "signal" and entry.scorings]
    for entry in scored[:_LISTED]:
        say(f"{Path(entry.file).name} is scored by {Path(entry.scorings[0].file).name}.")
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
    from bbcore.recordings.adding import remove_dataset

    remove_dataset(name)


def _reading_options(context: typer.Context) -> ReadingOptions:
    from bbcore.recordings.stage_codes import parse_stage_map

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
    return validate_flags(ReadingOptions, given)


def _describe(name: str, card: Card) -> dict[str, Any]:
    present = len(recordings_at_hand(name, card))
    return {
        "id": name,
        **card.model_dump(include={"title", "tier", "licence", "credit", "source", "notes", "tested_on"}),
        "simulated": card.simulation is not None,
        "recordings": len(card.recordings) or present,
        "present": present,
        "bytes": card.bytes,
    }
