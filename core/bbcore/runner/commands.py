"""The runner's side of `commands.jsonl`."""

from typing import Any

from bbcore.store.folder import RunFolder
from bbcore.store.lines import LineReader

Line = dict[str, Any]


class Commands:
    def __init__(self, folder: RunFolder) -> None:
        self._reader = LineReader(folder.commands_path)
        self.taken = 0
        """How many have been read from the file."""
        self.waiting: list[Line] = []

    def take(self) -> list[Line]:
        new = list(self._reader.new_objects())
        self.taken += len(new)
        lines, self.waiting = self.waiting + new, []
        return lines

    def put_back(self, lines: list[Line]) -> None:
        self.waiting += lines
