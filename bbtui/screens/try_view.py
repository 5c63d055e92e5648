"""What the attempt screen and the comparison show of a try."""

from collections.abc import Iterator
from functools import cached_property

from rich.filesize import decimal
from rich.text import Text

from bbcore.api.facades.basics import DEFAULT_PROMPT
from bbcore.api.facades.runs import known_tokens, size_of
from bbcore.api.facades.triage import (
    UNCLEAR,
    CheckResult,
    File,
    Instance,
    ScanResult,
    artifact_of,
    cause_of,
    files_of,
    reference_of,
    stored_methods,
)
from bbcore.transcript.events import Event, Shown, Started
from bbcore.transcript.naming import Name
from bbcore.transcript.provenance import Trail, place_in_report
from bbtui.formatting import scan_text, text
from bbtui.state.run_view import RunView
from bbtui.widgets.check_views import check_view
from bbtui.widgets.fact_lines import fact
from bbtui.widgets.transcript import capped, section, transcript_blocks

_REPORT_CHARS = 300_000


class TryView:
    """Each part is read when it is first shown, so that stepping through attempts stays quick."""

    def __init__(self, view: RunView, attempt: str, number: int) -> None:
        self.view, self.attempt, self.number = view, attempt, number
        self.folder = view.folder.try_folder(attempt, number)
        self.stamp = self.stamp_now()
        result, ended = self.folder.result(), view.journal.attempts.get(attempt)
        self.record = result.record if result else ended.record if ended and ended.record.number == number else None
        self._transcripts: dict[int, dict[int, Text]] = {}
        self.checks = result.checks if result else []

    def stamp_now(self) -> tuple[object, ...]:
        ended = self.view.journal.attempts.get(self.attempt)
        return size_of(self.folder.transcript_path), size_of(self.folder.result_path), ended and ended.record.scoring

    @cached_property
    def events(self) -> list[Event]:
        return self.view.folder.transcripts(self.attempt, self.number)

    @cached_property
    def report(self) -> str | None:
        submission = self.folder.submission()
        return submission.report if submission else None

    @cached_property
    def shown_report(self) -> str:
        return text.clean(capped(self.report or "", _REPORT_CHARS))

    @cached_property
    def trail(self) -> Trail:
        return Trail(self.report or "", lambda: self.events)

    @cached_property
    def instance(self) -> Instance | None:
        return self.view.folder.instance(self.record.instance) if self.record else None

    @cached_property
    def files(self) -> list[File]:
        return files_of(self.folder, self.folder.submission(), self.instance)

    @cached_property
    def _methods(self) -> dict[str, str]:
        return text.known_methods(stored_methods(self.instance.key) if self.instance else None)

    @property
    def scan_results(self) -> list[ScanResult]:
        return self.view.review.scans.about(self.record) if self.record else []

    def place_of(self, result: ScanResult) -> int | None:
        """Among the events of all tries. A scan counts those of the try in which the model worked."""
        work = self.view.folder.work(self.attempt, self.number)
        if result.event is None or not work:
            return None
        cited = work[min(result.event, len(work) - 1)]
        return max((place for place, event in enumerate(self.events) if event == cited), default=None)

    @cached_property
    def figures(self) -> list[File]:
        """The model's. It reads no instance, so that stepping through attempts stays quick."""
        return [file for file in files_of(self.folder, None, None) if file.is_image]

    def figure_from(self, place: int) -> File:
        """The first that a cell showed from this event on, or else the last figure."""
        earlier = sum(isinstance(event, Shown) and bool(event.file) for event in self.events[:place])
        shown = [file for file in self.figures if file.role == "shown"]
        return shown[earlier] if earlier < len(shown) else self.figures[-1]

    def passage(self, check: CheckResult) -> tuple[int, int] | None:
        if check.field is None:
            return None
        return place_in_report(
            self.shown_report, check.passage and text.clean(check.passage), check.parsed, self.name_of(check)
        )

    def name_of(self, check: CheckResult) -> Name:
        return Name(check.field or check.id, [other.field for other in self.checks if other.field])

    def summary(self) -> Text:
        record, review = self.record, self.view.review
        if record is None:
            return Text("This try has not ended.")
        ended = self.view.journal.attempts.get(self.attempt)
        number = known_tokens(ended.usage if ended else record.usage)
        tokens = "tokens unknown" if number is None else text.count(number, "token")
        facts = [record.model, record.paradigm, text.data(record), record.difficulty, tokens]
        if record.best_known is not None:  # the task's ceiling is a mean, which says little of one instance
            facts.insert(0, f"best known {text.score(record.best_known)}")
        elif record.ceiling < 100:
            facts.append(f"ceiling {record.ceiling:g}")
        facts += [f"effort {record.effort}"] if record.effort != "off" else []
        facts += [f"prompt {record.prompt}"] if record.prompt != DEFAULT_PROMPT else []
        facts += [f"reasoning was {record.effort_sent}, not off"] if record.effort_sent else []
        facts += [f"try {record.number}"] if record.number > 1 else []
        summary = Text.assemble(text.outcome(record), "  ")
        if (reviewed := review.score(record)) is not None:
            summary.append(f"reviewed {text.score(reviewed)}  ", "bold")
        if label := review.label(self.attempt):
            summary.append(text.plain(f" {label} ", "bold reverse")).append("  ")
        summary.append(text.plain(" · ".join(facts)))
        if self.view.folder.manifest.cases and self.instance and self.instance.origin:
            summary.append("\n").append(text.plain(self.instance.origin, "dim"))
        if record.detail:
            summary.append("\n").append(text.plain(f"{cause_of(record)}  ", "bold")).append(text.plain(record.detail))
        return summary

    def check_blocks(self, check: CheckResult, width: int) -> Iterator[Text]:
        review = self.view.review
        for result in review.scans.shown(self.record) if self.record else ():
            keys = " e: its passage." + " Y: accept." * (result.question is None and result.answer != UNCLEAR)
            yield fact("Scan", scan_text.briefly(result) + keys, width)
        if override := review.overrides.get((self.attempt, self.number), {}).get(check.id):
            yield fact("Override", text.entry(override), width, "bold")
        if not check.options and self.instance:  # a run of the first release has them in its instances only
            options = {known.id: known.options for known in self.instance.key.checks}
            check = check.model_copy(update={"options": options.get(check.id, {})})
        yield from check_view(check, width)
        for name, words in self._methods.items() if check.scale else ():
            yield fact(name, words, width)
        if check.unit == "artifact" or check.scale:
            yield from self._file_blocks(check, width)
        for note in review.notes.get(self.attempt, []):
            if note.check in (None, check.id):
                yield fact("Note", f"{note.text} ({note.author})", width)

    def _file_blocks(self, check: CheckResult, width: int) -> Iterator[Text]:
        if file := artifact_of(check, self.folder, self.files):
            yield fact("File", f"{file.name}, {file_size(file)}. Enter previews it.", width)
        if (file := reference_of(check, self.instance, self.files)) and (check.scale or file.drawn_for):
            yield fact("Truth" if check.scale else "Solution", f"{file.name}, {file_size(file)}. r previews it.", width)

    def report_blocks(self) -> list[Text]:
        """The passages that fields were taken from are underlined."""
        if self.report is None:
            return [Text("There is no report. The transcript shows how far it came.", "dim")]
        shown = Text(self.shown_report)
        for span in filter(None, (self.passage(check) for check in self.checks if check.passage)):
            shown.stylize("underline", *span)
        return [shown]

    def transcript_blocks(self, width: int) -> dict[int, Text]:
        if width not in self._transcripts:
            self._transcripts[width] = transcript_blocks(self.events, width)
        return self._transcripts[width] or {0: Text("Nothing has happened yet.", "dim")}

    def brief_blocks(self) -> list[Text]:
        brief = next((event for event in reversed(self.events) if isinstance(event, Started)), None)
        parts = {
            "Instruction": capped(brief.text, _REPORT_CHARS) if brief else "not on record",
            "Input files": "\n".join(brief.inputs if brief else ()) or "none",
            "The attempt's id": self.attempt,
            "This try's folder, with its artifacts": self.folder.path,
        }
        if self._methods and self.instance and (solution := self.instance.key.solution):
            parts |= {f"{name}, which the model is not shown": words for name, words in self._methods.items()}
            parts["The best known method's code"] = solution.cells[0]
        return [section(heading, text.plain(body)) for heading, body in parts.items()]

    def note_blocks(self) -> list[Text]:
        lines = [
            text.plain(text.entry_in_history(entry, self.attempt, self.number))
            for entry in self.view.review.history(self.attempt)
        ]
        lines += [text.plain(f"\n{scan_text.in_full(result)}") for result in self.scan_results]
        hint = Text("No notes yet. l labels the attempt, c adds a note, and o overrides a check.", "dim")
        return [self.summary().append("\n"), *(lines or [hint])]


def file_size(file: File) -> str:
    return file.absent or ("drawn on demand" if file.drawn_for else decimal(size_of(file.path)))
