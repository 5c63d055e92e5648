"""Noticing that a model is going round in circles."""

from dataclasses import dataclass


@dataclass
class Streak:
    """Counts how often in a row the same thing happened. An empty value ends the streak."""

    last: str = ""
    length: int = 0

    def add(self, value: str) -> int:
        self.length = (self.length + 1 if value == self.last else 1) if value else 0
        self.last = value
        return self.length
