"""The bottom of each screen: the keys that work now."""

from collections.abc import Sized
from itertools import accumulate

from rich.text import Text
from textual import events
from textual.binding import ActiveBinding, Binding
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input

_LAST = ("escape", "question_mark", "f1")
_MOVEMENTS = ("scroll_", "page_", "move(", "page(", "jump(", "cursor_", "delete_", "home", "end", "select_")


def keys_of(screen: Screen[object]) -> list[list[ActiveBinding]]:
    """The keys of each action that works now, those of the focused widget first. Mere movement is left out."""
    by_action: dict[tuple[object, str], list[ActiveBinding]] = {}
    for active in screen.active_bindings.values():
        binding = active.binding
        is_movement = binding.action.startswith(_MOVEMENTS) and not binding.show
        if active.enabled and binding.description and not (binding.system or is_movement):
            by_action.setdefault((active.node, binding.action), []).append(active)
    return [sorted(keys, key=lambda active: not active.binding.show) for keys in by_action.values()]


class KeyBar(Widget):
    """Textual's Footer cuts off what does not fit. This takes as many lines as the keys need."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._keys: list[Binding] | None = None
        """None when they may have changed."""
        self._drawn: list[Binding] = []
        self._height = 0

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._keys_changed, immediate=True)

    def _keys_changed(self, _: object) -> None:
        self._keys = None
        if self.screen.is_active:  # a screen that comes back sends the signal again
            self.call_later(self._update)
            self.call_after_refresh(self._look_again)

    def _look_again(self) -> None:
        """The keys may change just after their signal, as when a table gets its first row."""
        self._keys = None
        self._update()

    def _update(self) -> None:
        """A new height is asked for before the next paint, or the whole screen would be drawn twice."""
        if self._shown() != self._drawn and self.size:
            self.refresh(layout=self._height_for(self._lines(self.size.width)) != self._height)

    def _shown(self) -> list[Binding]:
        if self._keys is None:
            bindings = (keys[0].binding for keys in keys_of(self.screen) if keys[0].binding.show)
            self._keys = sorted(bindings, key=lambda one: one.key in _LAST)
        return self._keys

    def _lines(self, width: int) -> list[dict[str, Text]]:
        """Each with its keys and their labels. They move closer where that saves a line."""
        style = f"bold {self.app.theme_variables['footer-key-foreground']}"
        labels = {
            one.key: Text.assemble(" ", (self.app.get_key_display(one), style), f" {one.description}")
            for one in self._shown()
        }
        return min((_filled(labels, width, gap) for gap in (" ", "")), key=len)

    def _height_for(self, lines: Sized) -> int:
        """Few keys work in a text field, and the rest of the screen should not move for that."""
        return max(len(lines), self._height if isinstance(self.screen.focused, Input) else 0)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._height = self._height_for(self._lines(width))
        return self._height

    def render(self) -> Text:
        lines = [Text().join(line.values()) for line in self._lines(self.size.width)]
        self._drawn = self._shown()
        if self._height_for(lines) != self._height:
            self.call_later(self.refresh, layout=True)
        for line in lines:
            line.rstrip()
        return Text("\n", no_wrap=True).join(lines)

    def on_click(self, event: events.Click) -> None:
        for line in self._lines(self.size.width)[event.y : event.y + 1]:
            edges = accumulate(label.cell_len for label in line.values())
            if key := next((key for key, edge in zip(line, edges, strict=True) if event.x < edge), None):
                self.app.simulate_key(key)


def _filled(labels: dict[str, Text], width: int, gap: str) -> list[dict[str, Text]]:
    lines: list[dict[str, Text]] = [{}]
    used = 0
    for key, label in labels.items():
        if used and used + label.cell_len > width:
            lines.append({})
            used = 0
        lines[-1][key] = label + gap
        used += lines[-1][key].cell_len
    return lines
