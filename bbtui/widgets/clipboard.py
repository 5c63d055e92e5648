"""Copying text to the clipboard of the user's own machine, or to a file where that fails."""

from textual.app import App

from bbcore import UsageError
from bbcore.api.facades.basics import user_path, valid_text

_CLIPBOARD_BYTES = 74_000
"""Many terminals drop a longer OSC 52 sequence without a word."""


def copy_text(app: App[object], content: str) -> str:
    """Gives what to tell the user."""
    content = valid_text(content)
    if len(content.encode()) > _CLIPBOARD_BYTES:
        return "That is too long for a terminal's clipboard. ctrl+s saves it to a file."
    app.copy_to_clipboard(content)
    return "Copied. If your terminal does not allow that, ctrl+s saves a file."


def save_text(name: str, content: str) -> str:
    """Gives what to tell the user. No file is written over."""
    try:
        with user_path(name).open("x", encoding="utf-8") as file:
            file.write(valid_text(content))
    except OSError as error:
        raise UsageError(f"Cannot write {name}: {error.strerror}.") from error
    return f"Saved to {name}"
