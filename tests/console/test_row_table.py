from rich.text import Text
from textual.app import App

from bbtui.widgets.row_table import Column, RowTable
from consoles import see


async def test_it_scrolls_to_its_last_row_as_rows_come_and_go():
    def cells(row):
        return f"row {row}", Text.assemble(("脳波脳波", "red"), "x"), row

    table = RowTable([Column("Name", 10), Column("Cut", 6), Column("N", 5, right=True)], cells, id="rows")
    table.styles.height = 10
    async with App().run_test() as pilot:
        await pilot.app.mount(table)
        for length in (100, 1000, 30, 3, 50):
            table.show(range(length))
            await pilot.pause()
            table.action_jump(-1)
            await see(pilot, f"›row {length - 1:<6} 脳波 … {length - 1:5}", f"row {max(0, length - 9)} ")
            assert table.show_vertical_scrollbar == (length > 9)
            assert length < 9 or table.vertical_scrollbar.window_virtual_size == length + 1
