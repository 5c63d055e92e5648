"""Driving the console through Textual's pilot."""

import asyncio
import contextlib
import time

from bbcore.store.folder import RunFolder
from bbtui.app import ConsoleApp


def console(run=None, size=(80, 24)):
    return ConsoleApp(run and RunFolder(run.path)).run_test(size=size, notifications=True)


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def see(pilot, *words, without=(), seconds=120):
    """Reading the screen draws all of it, so it is read again when the app has drawn, or else twice a second."""
    deadline, drawn = time.monotonic() + seconds, asyncio.Event()
    pilot.app.post_display_hook = drawn.set
    while True:
        drawn.clear()
        shown = screen_text(pilot.app)
        if all(word in shown for word in words) and not any(word in shown for word in without):
            return shown
        assert time.monotonic() < deadline, f"{words} without {without} in:\n{shown}"
        await asyncio.sleep(0.05)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(drawn.wait(), 0.45)


def paste(pilot, text, into=None):
    """Key by key, the pilot takes a tenth of a second for each letter."""
    (pilot.app.screen.query_one(into) if into else pilot.app.focused).value = text


async def answer(pilot, *texts):
    for text in texts:
        paste(pilot, text)
        await pilot.press("enter")
