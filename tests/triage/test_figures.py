"""The figures that cells show, the reference's figure, and saving them."""

import base64
import os
import zipfile
from pathlib import Path

import pytest
from PIL import Image

import bbcore
from bbcore.runner.figures import FigureKeeper
from bbcore.sandbox.session import CellResult
from bbcore.store.folder import TryFolder
from bbcore.triage.try_files import save_copy
from consoles import console, see
from helpers import finish, start_scripted, transcript
from scripted import copying_parser, in_order

CELLS = (
    """import matplotlib.pyplot as plt
plt.figure(figsize=(2, 1), facecolor="red"); plt.figtext(0, 0, "脑"); plt.show(); plt.show()
plt.clf(); plt.gcf().set_facecolor("blue"); plt.figtext(0, 0, "b"); plt.show()
plt.figure(figsize=(2, 1)); plt.figtext(0, 0, r"$\\nonsense$"); plt.show(); plt.close("all")""",
    """figure = plt.figure(figsize=(2, 1), facecolor="lime", layout="tight"); axes = figure.gca()
axes.xaxis.set_major_formatter(lambda x, _: "x"); before = axes.get_position().bounds; figure.show()""",
    """print(axes.get_position().bounds == before); figure.savefig("file_check/hypnogram.png")""",
)


async def test_shown_figures_are_kept_unnoticed_and_the_references_stands_beside_the_models(server, home, tmp_path):
    replies = [
        *(f"<execute>{cell}</execute>" for cell in CELLS),
        "<solution>figure: file_check/hypnogram.png</solution>",
    ]
    server.scripts |= {"target": in_order(*replies), "parser": copying_parser}
    run = start_scripted(server, tasks=["hypnogram_figure"], judge="none")
    (attempt,) = finish(run)
    events = transcript(run, attempt)
    # Drawing them would have warned of the glyph, failed on the formula and moved the axes.
    assert [(one["status"], one["text"]) for one in events if one["kind"] == "output"] == [
        ("ok", ""),
        ("ok", ""),
        ("ok", "True\n"),
    ]
    assert "figures/" not in str(server.sent_to("target"))
    shown = [one["file"] or one["text"][:18] for one in events if one["kind"] == "shown_figure"]
    assert shown == ["figures/1.png", "figures/2.png", "Not kept: 1 figure", "figures/3.png"]
    paths = [Path(one["path"]) for one in run.files(attempt["id"][:6]) if one["role"] == "shown"]
    corners = [Image.open(path).convert("RGB").getpixel((0, 0)) for path in paths]
    assert corners == [(255, 0, 0), (0, 0, 255), (0, 255, 0)]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bbcore.bundle.writing.closed_datasets", lambda _, datasets: set(datasets))
        assert not [name for name in zipfile.ZipFile(run.bundle(tmp_path)["path"]).namelist() if name.endswith(".png")]

    async with console(run) as pilot:
        await see(pilot, "1 attempt")
        await pilot.press("enter", "3", "z")
        await see(pilot, "shown › figures/1.png", "An image of")
        await pilot.press("b")
        await see(pilot, "The model's file_check/hypnogram.png", "The reference's hypnogram.png")
        await see(pilot, without=["drawing it", "✗"])
        await pilot.press("b", "b")
        await see(pilot, "reference › hypnogram.png", "An image of 900×300 pixels")
        await pilot.press("s")
        await see(pilot, "Saved, and its path copied")
        assert Path(pilot.app.clipboard) == home / "saved" / f"{attempt['id'][:8]}-reference-hypnogram.png"
        assert Image.open(pilot.app.clipboard).convert("RGB").size == (900, 300)

    os.environ["BBTUI_DATA"] = str(tmp_path / "empty")
    saved = {one["name"]: one for one in bbcore.open_run(run.name).files(attempt["id"], tmp_path / "out")}
    assert "not on this machine" in saved["hypnogram.png"]["absent"] and len(list((tmp_path / "out").iterdir())) == 4


def test_the_caps_hold_whatever_a_cell_sends(tmp_path):
    def kept(*contents):
        encoded = [base64.b64encode(one).decode() if isinstance(one, bytes) else one for one in contents]
        return [
            one.file or one.text[:19] for one in keeper.keep(CellResult("ok", "", 0, 0, "", len(contents), encoded))
        ]

    keeper = FigureKeeper(TryFolder(tmp_path / "try"))
    assert kept("no base64 é", bytes(2**20 + 1), b"a", b"a") == ["figures/1.png", "Not kept: 2 figures"]
    for cell in range(5):
        last = kept(*(bytes([cell, n]) for n in range(8)))
    assert last == ["Not kept: 8 figures"] and len(list(tmp_path.glob("try/figures/*"))) == 20


def test_a_copy_has_a_plain_name_and_replaces_nothing(tmp_path):
    (source := tmp_path / "source").write_text("one")
    first = save_copy(source, tmp_path / "out", "a $(b)\n'c'.png")
    assert first.name == "a___b___c_.png" and save_copy(source, tmp_path / "out", first.name) == first
    source.write_text("two")
    assert save_copy(source, tmp_path / "out", first.name).name == "a___b___c_-2.png" and first.read_text() == "one"
