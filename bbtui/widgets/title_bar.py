"""The top line of each screen, which says where the user is."""

from rich.text import Text
from textual.widgets import Static

from bbtui.formatting.text import plain


class TitleBar(Static):
    def __init__(self, *places: str) -> None:
        super().__init__(_title(places, None))

    def show(self, *places: str, status: Text | None = None) -> None:
        self.update(_title(places, status), layout=False)


def _title(places: tuple[str, ...], status: Text | None) -> Text:
    title = Text(" › ").join([Text("bbtui", "bold"), *map(plain, places)])
    return Text.assemble(title, "  ", status) if status else title
