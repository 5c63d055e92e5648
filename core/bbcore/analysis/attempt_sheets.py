"""Attempts as a page shows them: checks, report, figures and transcript, all as plain text and pixels."""

import asyncio
import base64
import io
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

from PIL import Image

from bbcore.analysis.arms import ArmResults
from bbcore.base import wording
from bbcore.base.errors import UsageError
from bbcore.checks.verdict import CheckResult
from bbcore.runner.sharing import closed_datasets, keys_to_mask, masked
from bbcore.sandbox.output import gap_marker
from bbcore.store.attempts import Attempts
from bbcore.store.folder import RunFolder
from bbcore.store.formats import TryRecord
from bbcore.transcript.events import Asked, Cell, Event, Finished, Output, Replied, Reported, Started
from bbcore.transcript.turns import with_turns
from bbcore.triage import filters
from bbcore.triage.previews import Previewer
from bbcore.triage.review import Review
from bbcore.triage.try_files import File, files_of
from bbcore.values import show

MOST_ATTEMPTS = 500
_MOST_FIGURES = 12
_VALUE_CHARS, _STEP_CHARS, _REPORT_CHARS = 1000, 20_000, 200_000


class CheckLine(NamedTuple):
    id: str
    unit: str
    points: str
    is_short: bool
    parsed: str
    reference: str
    reason: str


@dataclass
class Artifact:
    name: str
    png: str = ""
    """In base64, encoded by us from the pixels that a sandbox decoded."""
    remark: str = ""


@dataclass
class Sheet:
    run: str
    record: TryRecord
    score: str
    remarks: list[tuple[str, str]]
    instruction: str
    checks: list[CheckLine]
    report: str | None
    steps: list[tuple[str, str]]
    artifacts: list[Artifact] = field(default_factory=list)


def sheets_of(arms: Sequence[ArmResults], where: str, *, with_restricted: bool) -> tuple[list[Sheet], list[str]]:
    """Of the attempts that pass the filter. Also gives warnings for the sender."""
    reviews = {one.folder: Review(one.folder) for one in arms if one.folder}
    chosen = {
        folder: filters.arrange(Attempts.joined([a.attempts for a in arms if a.folder is folder]), where, None, review)
        for folder, review in reviews.items()
    }
    if not (size := sum(map(len, chosen.values()))):
        raise UsageError(f"No attempt passes the filter {where!r}.")
    if size > MOST_ATTEMPTS:
        raise UsageError(f"{size:,} attempts pass the filter, and a page holds {MOST_ATTEMPTS}. Narrow it.")
    sheets, figures, closed = [], [], set[str]()
    for folder, attempts in chosen.items():
        reader = _Reader(folder, reviews[folder])
        closed |= (own := closed_datasets(folder, (attempt.record.dataset for attempt in attempts)))
        for record in sorted((a.record for a in attempts), key=lambda r: (r.task, r.instance, r.arm, r.repeat)):
            sheets.append(sheet := reader.sheet(record))
            for artifact, file in reader.artifacts(record, is_withheld=record.dataset in own and not with_restricted):
                sheet.artifacts.append(artifact)
                figures += [(artifact, file)] if file else []
    if figures:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own loop is already running
            thread.submit(asyncio.run, _draw(figures)).result()
    warning = (
        f"The attempts show what was printed and found of {', '.join(sorted(closed))}, which may not be passed on. "
        + ("Their figures are included." if with_restricted else "Their figures need --with-restricted.")
    )
    return sheets, [warning] * bool(closed)


class _Reader:
    """Of one run."""

    def __init__(self, folder: RunFolder, review: Review) -> None:
        self._folder, self._review, self._keys = folder, review, keys_to_mask(folder)

    def sheet(self, record: TryRecord) -> Sheet:
        kept = self._folder.try_folder(record.attempt, record.number)
        result, submission, events = kept.result(), kept.submission(), kept.transcript()
        if (work := self._folder.work(record.attempt, record.number)) != events:  # this try only checked its report
            events = work + events
        score = wording.score(record.score)
        if (reviewed := self._review.score(record)) is not None:
            score += f", reviewed {wording.score(reviewed)}"
        return Sheet(
            self._folder.name,
            record,
            score,
            [(name, self._text(text, _STEP_CHARS)) for name, text in self._remarks(record) if text],
            self._text(next((event.text for event in events if isinstance(event, Started)), ""), _REPORT_CHARS),
            [self._check(check) for check in (result.checks if result else ())],
            self._text(submission.report, _REPORT_CHARS) if submission else None,
            [(heading, self._text(text, _STEP_CHARS)) for heading, text in _steps(events)],
        )

    def artifacts(self, record: TryRecord, *, is_withheld: bool) -> Iterator[tuple[Artifact, File | None]]:
        """Each with its file, if that is to be drawn."""
        kept, drawn = self._folder.try_folder(record.attempt, record.number), 0
        for file in files_of(kept, kept.submission(), None):
            name = self._text(file.name, _VALUE_CHARS)
            if file.absent or not file.is_image:
                yield Artifact(name, remark=file.absent or "not shown here"), None
            elif is_withheld:
                yield Artifact(name, remark=f"left out, since {record.dataset} may not be passed on"), None
            elif (drawn := drawn + 1) > _MOST_FIGURES:
                yield Artifact(name, remark=f"only {_MOST_FIGURES} figures are shown"), None
            else:
                yield Artifact(name), file

    def _remarks(self, record: TryRecord) -> Iterator[tuple[str, str]]:
        if record.best_known is not None:
            known = wording.score(record.best_known), wording.score(record.first_try)
            yield "Known methods", "best known {}, first try {}".format(*known)
        yield "Evidence" if record.cause else "Detail", record.detail
        yield "Label", self._review.label(record.attempt)
        for note in self._review.notes.get(record.attempt, ()):
            yield "Note", f"{note.check}: " * bool(note.check) + f"{note.text} ({note.author})"
        for one in self._review.overrides_of(record).values():
            yield "Override", f"{one.check} = {one.score:g}: {one.text} ({one.author})"

    def _check(self, check: CheckResult) -> CheckLine:
        earned = wording.NOTHING if check.score is None else f"{check.score * check.weight:.3g}"
        points = [f"{'Yes' if point.yes else 'No'}: {point.ask} {point.reason}" for point in check.points]
        reason = "\n".join([check.reason, *points, *[f"The report says: {check.passage}"] * bool(check.passage)])
        parsed, reference = (
            wording.NOTHING if value is None else self._text(show(value), _VALUE_CHARS)
            for value in (check.parsed if check.field else None, check.reference)
        )
        is_short = check.score is not None and check.score < 1
        reason = self._text(reason, _STEP_CHARS)
        return CheckLine(check.id, check.unit, f"{earned}/{check.weight:.3g}", is_short, parsed, reference, reason)

    def _text(self, text: str, most: int) -> str:
        """With keys masked, and only the two ends of a long one."""
        text = str(masked(wording.clean(text), self._keys))
        return text if len(text) <= most else text[: most // 2] + gap_marker(len(text) - most) + text[-most // 2 :]


def _steps(events: Sequence[Event]) -> Iterator[tuple[str, str]]:
    for turn, event in with_turns(events):
        by = f" · {event.agent}" * bool(event.agent)
        if isinstance(event, Replied):
            name = f"Turn {turn}" if event.is_turn else "Not a turn" if event.role == "target" else event.role.title()
            if event.reasoning:
                yield f"{name}{by} · reasoning, which is neither run nor scored", event.reasoning
            if event.text or event.fault:
                yield name + by, event.text or event.fault
        elif isinstance(event, Output):
            yield f"Output{by} · {event.status}", event.text or event.error or "(none)"
        elif not isinstance(event, Asked | Started | Reported | Finished):
            yield ("Code" if isinstance(event, Cell) else event.kind.replace("_", " ").capitalize()) + by, event.text


async def _draw(figures: Sequence[tuple[Artifact, File]]) -> None:
    previewer = Previewer()
    try:
        for artifact, file in figures:
            try:
                found = await previewer.preview(file, [])
            except UsageError as error:
                artifact.remark = str(error)
            else:
                Image.frombytes("RGB", found["size"], base64.b64decode(found["rgb"])).save(png := io.BytesIO(), "PNG")
                artifact.png = base64.b64encode(png.getvalue()).decode()
    finally:
        await previewer.close()
