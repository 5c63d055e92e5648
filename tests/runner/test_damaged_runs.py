"""A damaged journal, a changed input, a low limit of the host and a broken `.env` are named, and cost no score."""

import resource
import shutil

import pytest

import bbcore
from bbcore.base.endings import Ended
from bbcore.sandbox.backends import best_backend
from bbcore.sandbox.local import LocalLauncher
from bbcore.sandbox.profiles import code_profile
from consoles import console, see
from helpers import bbtui, finish, start_cases, until, write_case
from scripted import echo, failure, in_order, report_the_output_of

ANSWER = '<solution>{"value": 42}</solution>'
READS = """<execute>print('{"value": %d}' % int(open("input/a.txt").read() or 0))</execute>"""
DAMAGE = {
    "cut in the middle": lambda lines: [lines[0], lines[1][:50] + b"\n", *lines[2:]],
    "cut at the end": lambda lines: [*lines[:-1], lines[-1][:50]],
    "an unknown role": lambda lines: [lines[0].replace(b'"target":', b'"critic":'), *lines[1:]],
    "the last line gone": lambda lines: lines[:-1],
    "emptied": lambda lines: [],
}


def results(run):
    return sorted((one["id"], one["try"], one["score"], one["tokens"]) for one in run.show()["attempts"])


async def test_a_damaged_journal_is_named_read_from_the_tries_folders_and_repaired(server, home, tmp_path):
    server.scripts |= {"target": in_order(ANSWER, ANSWER, "No action."), "parser": echo}
    whole = start_cases(server, tmp_path, 2, concurrency=1)
    finish(whole)
    whole.rescore()
    whole.wait(120)
    whole.retry(attempts=[finish(whole)[0]["id"]])
    finish(whole)
    asked = len(server.requests)
    for number, (kind, damage) in enumerate(DAMAGE.items()):
        run = bbcore.open_run(shutil.copytree(whole.path, home / "runs" / f"copy-{number}"))
        journal = run.path / "journal.jsonl"
        journal.write_bytes(b"".join(damage(journal.read_bytes().splitlines(keepends=True))))
        assert results(run) == results(whole), kind
        listed = next(one for one in bbcore.list_runs() if one["run"] == run.name)
        for told in (run.show()["message"], listed["message"], *bbcore.analyse(run.name).warnings[:1]):
            assert "journal.jsonl" in told, kind
        if not number:
            assert "damaged at line 2" in bbtui("show", run.name).stdout
            async with console(run) as pilot:
                await see(pilot, "damaged at line 2", "2/2")
        run.resume()
        assert (run.wait(120), run.show()["message"], results(run)) == ("finished", "", results(whole)), kind
    assert len(server.requests) == asked


def test_a_run_whose_results_are_gone_is_not_finished(server, tmp_path):
    server.scripts |= {"target": in_order(ANSWER), "parser": echo}
    run = start_cases(server, tmp_path, 2, concurrency=1)
    shutil.rmtree(run.path / "attempts" / finish(run)[0]["id"])
    journal = run.path / "journal.jsonl"
    journal.write_bytes(b"#" + journal.read_bytes()[1:])
    assert (run.status, run.show()["status"], bbcore.list_runs()[0]["status"]) == ("interrupted",) * 3
    assert "missing for 1 attempt" in run.show()["message"]
    run.resume()
    assert ([one["score"] for one in finish(run)], run.show()["message"]) == ([100, 100], "")


def test_official_data_that_changed_is_an_error_until_it_is_put_back(server, tmp_path, bare_python):
    server.scripts |= {"target": in_order(failure(400, "Down")), "parser": echo}
    run = start_cases(server, tmp_path, 1, python=bare_python)
    finish(run)
    server.scripts["target"] = report_the_output_of(READS)
    for content, expected in (("", None), ("43", None), ("42", 100)):
        (tmp_path / "data/core/a.txt").write_text(content)
        run.retry()
        assert [(one["score"], "a.txt" in one["detail"]) for one in finish(run)] == [(expected, not expected)]
    assert len(server.sent_to("target")) == 3


def test_data_that_changes_under_the_model_is_an_error_and_an_empty_file_starts_nothing(server, tmp_path):
    def empty_the_file(request):
        (tmp_path / "data/core/a.txt").write_text("")
        return '<solution>{"value": 0}</solution>'

    server.scripts |= {"target": empty_the_file, "parser": echo}
    assert [one["outcome"] for one in finish(start_cases(server, tmp_path, 1))] == ["error"]
    with pytest.raises(bbcore.UsageError, match="cannot be run"):
        bbcore.start_run(bbcore.RunSpec(models="baseline/silent", official=tmp_path))


@pytest.mark.parametrize(
    ("kind", "most", "flag"),
    [(resource.RLIMIT_FSIZE, 2**20, "-f"), (resource.RLIMIT_DATA, 4 * 2**30, "-d"), (resource.RLIMIT_CPU, 300, "-t")],
)
def test_a_limit_of_the_host_below_the_runs_is_refused_by_name(tmp_path, home, kind, most, flag):
    write_case(tmp_path)
    arguments = ("run", "-m", "baseline/silent", "--official", tmp_path, "--dry-run")
    done = bbtui(*arguments, limits={kind: (most, most)})
    assert (done.returncode, f"ulimit {flag}" in done.stderr) == (2, True), done.stderr


def test_a_retry_under_a_low_limit_is_refused_and_a_soft_limit_is_lifted(server, tmp_path, bare_python):
    server.scripts |= {"target": in_order(failure(400, "Down")), "parser": echo}
    run = start_cases(server, tmp_path, 1, python=bare_python)
    finish(run)
    writes = READS.replace("print", "open('file_check/large', 'wb').write(bytes(2**22)); print")
    server.scripts["target"] = report_the_output_of(writes)
    for hard, code, score in ((2**20, 2, None), (resource.RLIM_INFINITY, 0, 100)):
        done = bbtui("retry", run.name, limits={resource.RLIMIT_FSIZE: (2**20, hard)})
        assert (done.returncode, finish(run)[0]["score"]) == (code, score), done.stderr


def test_a_broken_env_file_at_a_live_resume_is_named_and_the_keys_stay(server, home, tmp_path):
    (home / ".env").write_text("GOOD_KEY=sk-good\nLAB_KEY=sk-wrong\n")
    aliases = (
        f"{name}: {{model: openai/{name}, api_base: '{server.url}', api_key_env: {key}}}"
        for name, key in (("target", "GOOD_KEY"), ("lab", "LAB_KEY"))
    )
    (home / "bbtui.yaml").write_text(f"models: {{{', '.join(aliases)}}}")
    server.scripts |= {"lab": in_order(failure(401, "Bad key"), ANSWER), "target": in_order(ANSWER), "parser": echo}
    server.gate.clear()
    run = start_cases(server, tmp_path, 2, models=["lab", "target"], concurrency=1)
    until(lambda: server.sent_to("target"))
    (home / ".env").write_text("GOOD_KEY=sk-good\nLAB_KEY: sk-right\n")
    done = bbtui("resume", run.name, "--detach")
    assert (done.returncode, ".env, line 2" in done.stderr) == (2, True), done.stderr
    (home / ".env").write_text("LAB_KEY=sk-right\n")
    run.retry()
    server.gate.set()
    assert [one["score"] for one in finish(run)] == [100] * 4
    assert [one["authorization"] for one in server.sent_to("target")] == ["Bearer sk-good"] * 2


@pytest.mark.parametrize(("typed", "stored"), [("cafe\u0301", "caf\u00e9"), ("नींद", "नींद")])
def test_a_name_may_hold_accents_in_either_form(tmp_path, typed, stored):
    write_case(tmp_path)
    spec = bbcore.RunSpec(models="baseline/silent", official=tmp_path, name=typed)
    finish(bbcore.start_run(spec))
    assert bbcore.open_run(typed).name == bbcore.open_run(stored).name == stored
    with pytest.raises(bbcore.UsageError, match="exists"):
        bbcore.start_run(spec)


def test_a_damaged_budget_does_not_fall_back_to_none(server, tmp_path):
    server.scripts["target"] = in_order(failure(400, "Down"))
    run = start_cases(server, tmp_path, 1)
    finish(run)
    run.adjust(token_budget=100)
    (run.path / "allowance.json").write_text("{")
    with pytest.raises(bbcore.UsageError, match=r"allowance\.json is damaged"):
        run.retry()


async def test_a_sandbox_under_a_low_limit_is_an_error_before_any_token_is_spent(monkeypatch):
    """As on a cluster's worker, whose limits the command cannot see."""
    monkeypatch.setattr(resource, "getrlimit", lambda _: (2**20, 2**20))
    with pytest.raises(Ended, match="ulimit -f") as raised:
        await LocalLauncher(code_profile(), best_backend()).sandbox().verify()
    assert raised.value.policy.outcome == "error"
