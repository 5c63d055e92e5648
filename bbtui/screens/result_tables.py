"""The tables of attempts and of groups: their columns, what each row shows, and the lines below them."""

from rich.text import Text

from bbcore import UsageError
from bbcore.api.facades.basics import short_subset, shorten
from bbcore.api.facades.runs import Attempt, TryRecord, known_tokens
from bbcore.api.facades.triage import FAILING_BELOW, UNCLEAR, Group, cause_of, first_match, unlabelled_failures
from bbtui.dialogs.picker import Choice
from bbtui.formatting import scan_text, text
from bbtui.state.run_view import RunView
from bbtui.widgets.row_table import Column, RowTable

NOTHING = "nothing"
_ONE_LINE = 76
_SHARED = [Choice(name[0], name) for name in ("task", "cause", "model", "label", "paradigm", "dataset", "instance")]
SORTS = [
    Choice("s", "score"),
    Choice("r", "reviewed", "the score with its overrides"),
    *_SHARED,
    Choice("T", "tokens"),
    Choice("C", "cost"),
    Choice("S", "seconds"),
    Choice("n", "turns"),
    Choice("f", "failed_cells", "and failed tool calls"),
    Choice("-", NOTHING, "in the order in which they ended"),
]
GROUPINGS = [
    *_SHARED,
    Choice("a", "track"),
    Choice("s", "subset"),
    Choice("D", "difficulty"),
    Choice("T", "trap"),
    Choice("k", "check", "each that lost points"),
    Choice("u", "unit", "of each check that lost points"),
    Choice("e", "exception", "each that a cell or a tool raised"),
    Choice("g", "suggested", "the cause that a model gave"),
    Choice("w", "answer", "a model's, to the last question"),
    Choice("-", NOTHING, "a row for each attempt"),
]


def results_table(view: RunView) -> RowTable[Attempt]:
    arms = view.folder.manifest.arms
    model = max(6, min(max(len(text.arm_name(arm, arms)) for arm in arms), 26))
    graded = bool(view.folder.manifest.challenge_by_subset)
    columns = (
        Column("Score", 7, key="score"),
        *[Column("Best", 5, needs=min(71 + model, 105), key="best_known")] * graded,
        *[Column("Track", 9, needs=145, key="track")] * graded,
        Column("Reviewed", 9, needs=120, key="reviewed"),
        Column("Task", 15, grows=3, key="task"),
        Column("Instance", 10, needs=150, key="instance"),
        Column("Subset", 14, needs=170, key="subset"),
        Column("Model", model, grows=2, key="model"),
        Column("Data", 10, needs=95, key="dataset"),
        Column("Cause", 19, key="cause"),
        Column("Label", 15, grows=3, key="label"),
        Column("Tokens", 8, right=True, needs=130, key="tokens"),
    )

    def cells(attempt: Attempt) -> tuple[object, ...]:
        record, review = attempt.record, view.review
        reviewed = review.score(record)
        label, suggestion = review.label(record.attempt), review.scans.suggestion(record)
        signs = "*" * (reviewed is not None) + "✎" * (record.attempt in review.notes)
        return (
            text.outcome(record),
            *[text.score(record.best_known), record.track] * graded,
            "" if reviewed is None else text.marked_score(reviewed, record.best_known),
            record.task,
            record.instance.removeprefix(f"{record.task}-"),
            short_subset(record.subset),
            text.arm_name(record.arm, arms),
            text.data(record),
            cause_of(record),
            f"{signs} {label}"
            if label or not suggestion
            else text.plain(f"{signs} {suggestion.answer}?", "dim italic"),
            text.tokens(known_tokens(attempt.usage)),
        )

    return RowTable(columns, cells, empty="Reading the journal…", id="results")


def groups_table(view: RunView) -> RowTable[Group]:
    graded = bool(view.folder.manifest.challenge_by_subset)
    columns = (
        Column("", 20, grows=1),
        *[Column("Track", 9)] * graded,
        Column("Mean", 7),
        *[Column("Best", 5)] * graded,
        Column("Models low", 11),
        Column("Attempts", 8, right=True, needs=100 + 10 * graded),
        Column("Failures", 8, right=True),
        Column("Labelled", 8, right=True),
        Column("Commonest cause", 18, grows=1, needs=95 * graded),
    )

    def cells(group: Group) -> tuple[object, ...]:
        models, labels = len(group.by_model), view.review.labels
        failing = Text(f"ALL {models}", "bold red") if group.failing == models > 0 else f"{group.failing} of {models}"
        labelled = group.failures - unlabelled_failures(group.attempts, view.review).sum() if labels else 0
        mean = (
            text.marked(None, text.NOTHING) if group.mean is None else text.marked_score(group.mean, group.best_known)
        )
        scores = (group.track, mean, text.score(group.best_known)) if graded else (mean,)
        counts = (f"{number:,}" for number in (group.size, group.failures, labelled))
        return group.name or "(none)", *scores, failing, *counts, group.commonest_cause

    return RowTable(columns, cells, id="groups")


def about(attempt: Attempt | None, view: RunView, *, searched: bool = False) -> Text:
    """What a narrow table has no columns for, and the evidence for the cause."""
    if attempt is None:
        return Text()
    record, review = attempt.record, view.review
    facts = [record.instance, text.data(record), record.model, record.paradigm]
    if record.best_known is not None and record.cause not in ("below_best_known", "first_try_level"):  # theirs says so
        facts.insert(0, text.against_known(record.best_known, record.first_try))
    if (reviewed := review.score(record)) is not None:
        facts.insert(0, f"reviewed {text.score(reviewed)}")
    lines = [text.plain(" · ".join(facts), "dim"), text.plain(record.detail or "Enter opens the attempt.")]
    if results := review.scans.shown(record):
        key = "Y accepts. " if results[0].question is None and results[0].answer != UNCLEAR else ""
        style = "bold" if results[0].verified else "bold yellow"
        lines[0] = text.plain(
            shorten(key + scan_text.briefly(results[0]), _ONE_LINE * (1 if searched else 2) - 12), style
        )
    elif record.cause == "unexplained" and record.attempt not in review.notes:
        lines.append(Text("m has a model read the transcripts for a cause.", "dim"))
    if searched:
        lines[: not results] = [_what_was_found(record, view)]  # in place of the facts, so that the evidence fits
    return Text("\n").join(lines + [text.plain(f"✎ {note.text}") for note in review.notes.get(record.attempt, [])[-1:]])


def _what_was_found(record: TryRecord, view: RunView) -> Text:
    try:
        match = first_match(view.folder, record, view.sought) if view.sought else None
        if match is None:
            return text.plain(text.work_counts(*view.review.index.counts(record)), "bold")
    except (OSError, UsageError):
        return Text("Its transcript cannot be read.", "bold red")
    line = text.plain(shorten(f"{match.source}: {match.text}", _ONE_LINE))
    for sought in view.sought:
        line.highlight_regex(sought.pattern, "bold yellow")
    return line


def about_group(group: Group) -> Text:
    means = sorted(group.by_model.items(), key=lambda pair: -pair[1])
    heading = f"Enter opens the group, and a label is for all its failures. Under {FAILING_BELOW} is low."
    if group.track == "challenge":
        heading = f"Enter opens it; a label is for all its failures. Under {FAILING_BELOW}% of Best is low."
    return Text.assemble((heading, "dim"), "\n", text.plain(" · ".join(f"{m} {text.score(s)}" for m, s in means)))
