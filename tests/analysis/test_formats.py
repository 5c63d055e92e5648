"""Written reports, and the commands that write them."""

import base64
import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from PIL import Image

import bbcore
from analysis_helpers import Page, ended, given_run
from helpers import bbtui

NAME = r"=1+1|<script>x</script> $\bad_1$ *[a](b)* 5%& 脑电"
HOSTILE = f"{NAME}\x1b[2J\n"


@pytest.fixture
def findings():
    arms = [(paradigm, effort) for paradigm in ("codeact", "brainagent") for effort in ("off", "high")]
    records = [
        ended(name, score + 10 * place, model=HOSTILE, paradigm=paradigm, effort=effort, cause="@trap<b>")
        for place, (paradigm, effort) in enumerate(arms)
        for name, score in {"a1": 0, "a2": 20, "b1": 30, "b2": 70}.items()
    ]
    given_run("run", records, parser="<i>\n\\parser")
    return bbcore.analyse("run")


def test_the_page_holds_its_figures_and_names_stay_text(findings):
    page = Page(findings.render("html"))
    assert not {tag for tag, _ in page.tags} & {"script", "link", "i"}
    assert {NAME, "@trap<b>", "60.0"} <= {text.strip() for text in page.texts}
    assert all(attrs["href"].startswith("#") for tag, attrs in page.tags if tag == "a")
    images = [attrs["src"].removeprefix("data:image/svg+xml;base64,") for tag, attrs in page.tags if tag == "img"]
    assert len(images) == 7
    for image in images:
        assert NAME in "".join(ElementTree.fromstring(base64.b64decode(image)).itertext())


def test_markdown_renders_to_the_same_text(findings):
    page = Page(MarkdownIt("gfm-like").render(findings.render("md")))
    assert not {tag for tag, _ in page.tags} & {"script", "a", "em", "i", "b"}
    assert sum(tag == "table" for tag, _ in page.tags) == 7
    assert {NAME, "@trap<b>"} <= set(page.texts)


def test_latex_has_no_command_from_a_name_and_its_rows_fit_their_tables(findings):
    source = findings.render("latex")
    assert r"=1+1\textbar{}\textless{}script" in source and r"\$\textbackslash{}bad\_1\$ {*}{[}a{]}" in source
    assert r"5\%\& " in source and not re.search(r"\\(bad|parser)", source)
    for columns, body in re.findall(r"begin\{tabular\}\{(\w+)\}(.*?)\\end", source, re.DOTALL):
        assert {row.count(" & ") + 1 for row in body.splitlines() if row.endswith(r"\\")} == {len(columns)}


def test_csv_json_and_the_frame_hold_the_same_numbers_and_no_formula(findings):
    rows = list(csv.DictReader(io.StringIO(findings.render("csv"))))
    assert {row["model"] for row in rows} == {f"'{NAME}"} and rows[-1]["cause"] == "'@trap<b>"
    assert {row["against_best"] for row in rows} == {"", "-10.0", "-20.0", "-30.0"}
    data, frame = json.loads(findings.render("json")), findings.frame("leaderboard")
    assert [row["ci"] for row in data["rows"]] == frame[["ci_low", "ci_high"]].to_numpy().tolist()
    assert [float(row["score"]) for row in rows if row["analysis"] == "leaderboard"] == frame["score"].tolist()
    assert set(frame["model"]) == {HOSTILE} and len(findings.frame()) == len(rows)


def test_figures_are_files(findings, tmp_path):
    png, pdf = findings.only("effort").save(tmp_path / "new" / "folder", "PNG", "pdf")
    with Image.open(png) as image:
        assert png.name == "effort.png" and len(image.getcolors(1 << 24)) > 50
    assert pdf.read_bytes().startswith(b"%PDF")
    both = findings.only("causes", "difficulty").save(tmp_path / "my.png")
    assert [path.name for path in both] == ["my-causes.png", "my-difficulty.png"]


def test_bad_requests_name_their_cause(findings, tmp_path):
    (tmp_path / "file").touch()
    for call, message in [
        (lambda: findings.render("htlm"), "Did you mean 'html'"),
        (lambda: findings.render("png"), "Name a folder"),
        (lambda: findings.only("unit"), "Did you mean 'units'"),
        (lambda: findings.save(tmp_path / "a.csv", "latex"), "names one csv file"),
        (lambda: findings.save(tmp_path / "file" / "a.csv"), "Cannot write"),
        (lambda: bbcore.analyse("run", subsets=["slepe"]), "Did you mean 'sleep'"),
    ]:
        with pytest.raises(bbcore.UsageError, match=message):
            call()


def test_the_commands_print_and_write(findings, tmp_path):
    printed = bbtui("report", "run").stdout
    assert all((table.title.upper() in printed) == bool(table.lines) for table in findings.tables())
    assert NAME in printed and "\x1b" not in printed
    given_run("other", [ended("a1", 100, model=HOSTILE)])
    done = bbtui("diff", "run:codeact,off", "other", "--json", "-o", tmp_path / "diff.md")
    assert json.loads(done.stdout)["rows"][-1]["difference"] == 100
    assert "Warning: The parsers differ" in done.stderr and "+100.0" in (tmp_path / "diff.md").read_text("utf-8")
