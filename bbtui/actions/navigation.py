"""Requests for screens that lead back to the screen that asks. The app opens them, so no two import each other."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from textual.message import Message

if TYPE_CHECKING:
    from bbcore.api.facades.debugging import Session


@dataclass
class OpenAnalysis(Message):
    run: str | Path


@dataclass
class OpenDebugger(Message):
    session: "Session"
