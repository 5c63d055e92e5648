"""With nothing asked for, no model judges its rivals, and no recording goes where the user did not send it."""

import json

import numpy as np
import pytest

import bbcore
from bbcore.models import config
from bbcore.recordings.datasets.adding import add_dataset
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.runner.plan import plan_run
from bbcore.runner.selection import select_recordings
from bbcore.store.folder import RunFolder
from consoles import answer, console, paste, see
from helpers import bbtui, finish, write_case
from scripted import echo, in_order

ANSWER = '<solution>{"value": 42}</solution>'


def test_several_models_need_a_parser_which_also_judges(server, home, tmp_path):
    write_case(tmp_path)
    spec = bbcore.RunSpec(models=["openai/a", "openai/b", "baseline/silent"], api_base=server.url, official=tmp_path)
    with pytest.raises(bbcore.UsageError, match="--parser"):
        plan_run(spec)
    assert bbcore.estimate_cost(spec, 1).tokens
    assert plan_run(spec.model_copy(update={"models": spec.models[1:]})).manifest.judge == "openai/b"
    (home / "bbtui.yaml").write_text("parser: openai/b")
    assert plan_run(spec).manifest.judge == "openai/b"


async def test_the_form_asks_for_the_parser_once_and_saves_it(server, home, tmp_path):
    write_case(tmp_path)
    server.scripts |= {"a": in_order(ANSWER), "b": in_order(ANSWER), "parser": echo}
    aliases = "".join(
        f"  {name}: {{model: openai/{name}, api_base: '{server.url}'}}\n" for name in ("a", "b", "parser")
    )
    (home / "bbtui.yaml").write_text(f"# Our lab\nmodels:\n{aliases}")
    async with console() as pilot:
        await pilot.press("n", "space", "down", "space")
        paste(pilot, str(tmp_path), "#official")
        await see(pilot, "2 models")
        await pilot.press("ctrl+r")
        await see(pilot, "Which model is the parser?", seconds=30)
        await answer(pilot, "parser")
        await see(pilot, "finished", "2/2")
    assert (home / "bbtui.yaml").read_text() == f'# Our lab\nparser: "parser"\nmodels:\n{aliases}'


@pytest.mark.parametrize(
    "text",
    ["", "# Nothing yet", "parser:\nconcurrency: 2\n", '{"concurrency": 2}', "{}", "---\n  concurrency: 2 # few"],
)
def test_the_parser_is_saved_into_any_layout(home, text):
    (home / "bbtui.yaml").write_text(text)
    before = config.load_config()
    config.save_parser("lab: #1")
    assert config.load_config() == before.model_copy(update={"parser": "lab: #1"})


@pytest.fixture
def clinic(tmp_path, monkeypatch):
    monkeypatch.setenv("BBTUI_DATA", str(tmp_path / "data"))
    np.save(tmp_path / "patient.npy", np.random.default_rng(0).normal(0, 20, (1, 12_000)))
    options = ReadingOptions(sfreq=100, unit=["uV"], names=["Cz"], channel_axis=0)
    add_dataset(tmp_path / "patient.npy", "clinic", options)


def test_own_recordings_reach_a_model_only_where_they_are_named(server, clinic):
    def datasets(**settings):
        plan = plan_run(bbcore.RunSpec(tasks="hjorth_parameters", limit=2, api_base=server.url, **settings))
        return {one.dataset for one in plan.instances}, " ".join(plan.notices)

    for settings in ({"models": "openai/target"}, {"models": "baseline/reference", "judge": "openai/judge"}):
        used, notices = datasets(**settings)
        assert ("clinic" in used, "(clinic) are left out" in notices) == (False, True)
    assert datasets(models="openai/target", datasets="clinic")[0] == {"clinic"}

    # They join the baselines, and do not get from there to a model either.
    run = bbcore.start_run(bbcore.RunSpec(models="baseline/silent", tasks="hjorth_parameters", limit=2))
    (own,) = (one for one in finish(run) if one["dataset"] == "clinic")
    real = {"api_base": server.url}
    for call in (
        lambda: run.rescore(parser="openai/parser", **real),
        lambda: bbcore.debugger.fork(run.name, own["id"], model="openai/target", **real),
        lambda: bbcore.debugger.start(own["instance"], bbcore.RunSpec(models="openai/target", **real)),
    ):
        with pytest.raises(bbcore.UsageError, match="--dataset clinic"):
            call()
    assert not server.requests
    assert bbtui("adjust", run.name, "--dataset", "clinic").returncode == 0
    run.rescore(parser="openai/parser", **real)
    finish(run)
    assert len(server.sent_to("parser")) >= 2

    # A run of the first release, into which they came unasked, does not go on with them.
    manifest = json.loads((run.path / "run.json").read_text())
    del manifest["unnamed_datasets"]
    (run.path / "run.json").write_text(json.dumps(manifest))
    (run.path / "allowance.json").unlink()
    assert RunFolder(run.path).manifest.models
    with pytest.raises(bbcore.UsageError, match="--dataset clinic"):
        run.retry(attempts=[own["id"]])


def test_copies_of_our_open_recordings_still_join(recordings, clinic):
    add_dataset(recordings / "eeglab/sample_data/eeglab_data.set", "copy", ReadingOptions())
    joined = {one.dataset for one in select_recordings(bbcore.RunSpec(models="openai/target"))}
    assert joined & {"copy", "clinic"} == {"copy"}
