"""Draw the manual's screenshots from a demo run: python docs/screenshots.py"""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import bbcore
from bbcore.runner.plan import demo_spec
from bbcore.store.folder import RunFolder, find_run
from bbtui.app import ConsoleApp

IMAGES = Path(__file__).parent / "images"


def save(app: ConsoleApp, name: str) -> None:
    """Without web fonts, which a README may not load, and with its spaces kept in every viewer."""
    svg = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)
    (IMAGES / name).write_text(svg.replace("<svg ", '<svg xml:space="preserve" ', 1), "utf-8")


async def draw(run: bbcore.Run) -> None:
    folder = RunFolder(run.path)
    app = ConsoleApp(folder)
    async with app.run_test(size=(100, 32)) as pilot:
        while len(folder.journal().attempts) < 40:
            await pilot.pause(0.1)
        save(app, "live.svg")
        await asyncio.to_thread(run.wait)
        await pilot.resize_terminal(100, 24)
        await pilot.press("2", "slash", *"-model:reference", "enter", "v", "t")
        await pilot.pause(2)
        save(app, "triage.svg")
        await pilot.press("escape", "slash", *"task:sleep_architecture cause:trap", "enter", "enter")
        await pilot.pause(1)
        save(app, "attempt.svg")


async def draw_analysis(folder: RunFolder) -> None:
    app = ConsoleApp(folder)
    async with app.run_test(size=(100, 28)) as pilot:
        await pilot.press("a")
        while "Overall" not in app.export_screenshot():
            await pilot.pause(0.5)
        await pilot.press("down")
        await pilot.pause(0.5)
        save(app, "analysis.svg")


async def draw_debugger() -> None:
    session = await asyncio.to_thread(bbcore.debugger.start, "band_power", bbcore.RunSpec(models=["baseline/careless"]))
    for order in (session.run, session.run, lambda: session.python("kit.read_signals(kit.RECORDING).sfreq")):
        await asyncio.to_thread(order)
    app = ConsoleApp(session.folder)
    async with app.run_test(size=(100, 26)) as pilot:
        await pilot.pause(2)
        save(app, "debug.svg")
    session.end()
    await asyncio.to_thread(session.wait)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["BBTUI_HOME"] = home
        asyncio.run(draw(bbcore.start_run(demo_spec())))
        made_up = [sys.executable, IMAGES.parents[1] / "benchmarks/made_up_run.py", f"{home}/runs/made-up"]
        subprocess.run([*made_up, "--models", "3", "--attempts", "3000"], check=True)
        asyncio.run(draw_analysis(find_run("made-up")))
        asyncio.run(draw_debugger())
