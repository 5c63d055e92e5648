"""The keys that label, note and undo. The results table and the attempt screen share them."""

from collections.abc import Sequence

from textual.binding import Binding, BindingType
from textual.widget import Widget

from bbcore.api.facades.runs import Attempts, Entry
from bbcore.api.facades.triage import LABELS, accepting, failures, label_entry, note_entry
from bbtui.dialogs.picker import Choice, PickerDialog
from bbtui.dialogs.text_input import InputDialog
from bbtui.formatting import text
from bbtui.state.run_view import RunView

_KEYS = dict(zip("UMCTSZVPAFINWBO", LABELS, strict=True))
_OTHER, _NONE = "another…", "no label"
LABEL_BINDINGS: list[BindingType] = [
    Binding("y", "agree", "Accept", tooltip="Take the cause as the label, and go to the next unlabelled failure."),
    Binding("l", "pick_label", "Label", tooltip="Choose a label or type one, and go to the next unlabelled failure."),
    Binding(
        "Y", "accept", "Accept suggestion", show=False, tooltip="Take the cause that a model suggested as the label."
    ),
    Binding("full_stop", "repeat_label", "Same label again", show=False),
    *(Binding(key, f"label('{name}')", f"Label {name}", show=False) for key, name in _KEYS.items()),
    Binding("c", "note", "Note"),
    Binding("u", "undo", "Undo", tooltip="Take back the last label, note or override made in this console."),
]


def failures_among(attempts: Attempts) -> Attempts:
    """Labelling a group leaves out those with full marks, unless it has no others."""
    return attempts.where(failures(attempts)) or attempts


class LabelActions(Widget):
    view: RunView

    @property
    def is_on_a_group(self) -> bool:
        return False

    def subjects(self) -> Attempts:
        """What a label is for: the attempt or the group under the cursor."""
        raise NotImplementedError

    def show_change(self, message: str, *, advance: bool = False, back_to: str | None = None) -> None:
        """Draw again, and perhaps go to the next unlabelled failure, or back to an attempt."""
        raise NotImplementedError

    def action_label(self, label: str) -> None:
        self.give_label(self.subjects(), label)

    def action_repeat_label(self) -> None:
        if self.view.last_label:
            self.action_label(self.view.last_label)
        else:
            self.action_pick_label()

    def action_agree(self) -> None:
        attempts = self.subjects()
        by_cause = attempts.column("cause").groups()
        if causes := [cause for cause in by_cause if cause and cause != "unexplained"]:
            self._add_labels([label_entry(attempts.take(by_cause[cause]).try_ids(), cause) for cause in causes])
        else:
            self.action_pick_label()

    def action_accept(self) -> None:
        records = (attempt.record for attempt in self.subjects())
        if entries := accepting(records, self.view.review, one_by_one=not self.is_on_a_group):
            self._add_labels(entries)
        else:
            left = "no verified suggestion for an unlabelled failure" if self.is_on_a_group else "no suggested cause"
            self.show_change(f"There is {left}. m in the results asks a model.")

    def action_pick_label(self) -> None:
        self.pick_label(self.subjects())

    def pick_label(self, attempts: Attempts) -> None:
        title = f"Label {text.count(len(attempts), 'attempt')}"
        own = [entry.text for entry in reversed(self.view.review.entries) if entry.kind == "label" and entry.text]
        own = [name for name in dict.fromkeys(own) if name not in LABELS][:5]
        choices = [Choice(key, name, LABELS[name]) for key, name in _KEYS.items()]
        choices += [Choice(str(number), name) for number, name in enumerate(own, 1)]
        choices += [Choice("l", _OTHER, "type a label of your own"), Choice("-", _NONE, "take the label away")]

        def chosen(name: str | None) -> None:
            if name == _OTHER:
                self.app.push_screen(InputDialog(title, {"Label": ""}, lambda own: self.give_label(attempts, own)))
            elif name:
                self.give_label(attempts, "" if name == _NONE else name)

        if attempts:
            self.app.push_screen(PickerDialog.kept(self.app, title, choices), chosen)

    def give_label(self, attempts: Attempts, label: str) -> None:
        if attempts:
            self._add_labels([label_entry(attempts.try_ids(), label)])

    def _add_labels(self, entries: Sequence[Entry]) -> None:
        self.view.add(entries)
        self.view.last_label = entries[-1].text
        self.show_change(f"{_summary(entries)}. u undoes.", advance=bool(entries[-1].text))

    def action_note(self, check: str | None = None) -> None:
        attempts = self.subjects()

        def add(words: str) -> None:
            self.view.add([note_entry(self.view.folder, attempts[0].record, words, check)])
            self.show_change("Noted. u undoes.")

        if attempts:
            self.app.push_screen(InputDialog(f"A note on {check or attempts[0].record.instance}", {"Note": ""}, add))

    def action_undo(self) -> None:
        if entries := self.view.undo():
            self.show_change(f"Undone: {_summary(entries)}.", back_to=next(iter(entries[0].tries)))
        else:
            self.show_change("Nothing to undo in this console.")


def _summary(entries: Sequence[Entry]) -> str:
    if entries[0].kind != "label":
        return f"the {entries[0].kind}"
    attempts = text.count(sum(len(entry.tries) for entry in entries), "attempt")
    names = ", ".join(entry.text for entry in entries)
    return f"{attempts} labelled {names}" if names else f"{attempts} unlabelled"
