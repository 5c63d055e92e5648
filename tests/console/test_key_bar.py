from string import ascii_lowercase

from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Input

from bbtui.widgets.key_bar import KeyBar
from consoles import console, see


class ManyKeys(Screen):
    BINDINGS = [Binding(key, f"press('{key}')", f"Does {key * 5}") for key in ascii_lowercase]  # noqa: RUF012
    offered, pressed = "ab", None

    def compose(self):
        yield KeyBar()

    def check_action(self, action, parameters):
        return action != "press" or parameters[0] in self.offered

    def action_press(self, key):
        self.pressed = key


async def test_every_key_is_shown_whole_however_many_there_are_and_can_be_clicked():
    async with console() as pilot:
        await pilot.app.push_screen(screen := ManyKeys())
        await see(pilot, " a Does aaaaa  b Does bbbbb ")
        screen.refresh_bindings()
        screen.offered = ascii_lowercase  # after the signal, as when a table gets its first row
        labels = [f"{key} Does {key * 5}" for key in ascii_lowercase]
        await see(pilot, *labels, "? Help")
        await pilot.resize_terminal(50, 24)
        lines = (await see(pilot, *labels, "? Help")).splitlines()
        await pilot.click(offset=next((line.index("w Does"), y) for y, line in enumerate(lines) if "w Does" in line))
        await pilot.pause()
        assert screen.pressed == "w"


class WithField(ManyKeys):
    AUTO_FOCUS, offered = "", ascii_lowercase

    def compose(self):
        yield from (Input(), KeyBar())


async def test_it_keeps_its_height_while_text_is_typed():
    async with console() as pilot:
        await pilot.app.push_screen(screen := WithField())
        await see(pilot, "z Does")
        height = screen.query_one(KeyBar).size.height
        screen.query_one(Input).focus()
        await see(pilot, without=["z Does"])
        await pilot.pause()
        assert screen.query_one(KeyBar).size.height == height > 1
