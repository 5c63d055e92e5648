"""Seeded property tests of the units, the reply reader and the journal, and the stated limits."""

import json
import random
from contextlib import closing

import pytest

from bbcore.base import userfiles
from bbcore.base.errors import UsageError
from bbcore.checks.verdict import Mark
from bbcore.models.client import Usage, total
from bbcore.official.case import read_case
from bbcore.paradigms.codeact.reply import read_reply
from bbcore.sandbox import artifacts
from bbcore.scoring.json_replies import Unreadable, read_object
from bbcore.store.formats import TryRecord
from bbcore.store.journal import Journal
from bbcore.store.lines import LineWriter
from bbcore.suite.source import TaskSource
from helpers import check

ODD_TEXT = [
    "<",
    ">",
    "/",
    "\n",
    " ",
    "    ",
    "```",
    "{",
    "}",
    '"',
    "\\",
    ":",
    "é",
    "脑",
    "\x00",
    "\ud800",
    "1",
    "execute",
]
TAGS = ["<execute>", "</execute>", "<solution>", "</solution>", "<think>", "</think>"]


def text_of(rng, pieces, most=12):
    return "".join(rng.choices(pieces, k=rng.randint(0, most)))


def test_a_number_passes_exactly_within_its_tolerance_however_it_is_written():
    rng = random.Random(1)
    for _ in range(300):
        reference = rng.choice([-1, 1]) * 10 ** rng.uniform(-9, 9)
        options = {"relative": rng.uniform(0.001, 0.2), "absolute": abs(reference) * rng.uniform(0, 0.2)}
        allowed = max(options["absolute"], options["relative"] * abs(reference))
        steps = rng.choice([-1, 1]) * rng.choice([rng.uniform(0, 0.99), rng.uniform(1.01, 50)])
        value = reference + steps * allowed
        for written in (value, repr(value), f"{value:.12e} µV", f"{value:.12e}".replace("e", " × 10^")):
            assert check("numeric", "tolerance", reference, **options).compare(written).score == (abs(steps) < 1)


def test_a_label_matches_itself_in_any_case_and_no_other():
    rng = random.Random(2)
    for _ in range(200):
        right, wrong = rng.sample(["alpha", "beta", "left hand", "right hand", "C3", "C4"], 2)
        rule, dress = check("categorical", "label", right), rng.choice([str.upper, str.title, " **{}** ".format])
        assert [rule.compare(dress(label)).score for label in (right, wrong)] == [1, 0]


@pytest.mark.parametrize("mode", ["f1", "events"])
def test_in_a_set_order_is_nothing_a_right_member_helps_and_a_wrong_one_hurts(mode):
    rng = random.Random(mode)
    for _ in range(200):
        reference = rng.sample(range(20), rng.randint(2, 8))
        rule = check("set" if mode == "f1" else "sequence", mode, reference, within=0.3)
        given = reference[: rng.randint(1, len(reference) - 1)] + rng.sample(range(20, 30), rng.randint(0, 3))
        variants = (given, rng.sample(given, len(given)), [*given, reference[-1]], [*given, 99])
        score, shuffled, with_right, with_wrong = (rule.compare(one).score for one in variants)
        assert with_wrong < score == shuffled < with_right


@pytest.mark.parametrize("mode", ["positions", "edits", "ranks", "kappa", "values"])
def test_a_sequence_gets_full_marks_only_as_it_is(mode):
    rng = random.Random(mode)
    for _ in range(200):
        reference = rng.sample(range(20), rng.randint(2, 8))
        rule, at = check("sequence", mode, reference, within=0.3), rng.randrange(len(reference) - 1)
        before, (one, other), after = reference[:at], reference[at : at + 2], reference[at + 2 :]
        assert rule.compare(", ".join(map(str, reference))).score == 1
        for spoilt in ([other, one], [one], [99, other]):
            assert 0 <= rule.compare(before + spoilt + after).score < 1


def test_any_reply_can_be_read_and_reads_the_same_from_the_history():
    rng = random.Random(3)
    for _ in range(3000):
        action = read_reply(text_of(rng, ODD_TEXT + TAGS * 2))
        if action.code:  # a report ends the attempt, so it never goes into the history
            assert read_reply(action.said).code == action.code
        assert "</execute>" not in action.code
        assert "</solution>" not in action.report


def test_a_block_that_begins_a_line_is_found_whatever_stands_around_it():
    rng = random.Random(4)
    for _ in range(500):
        body, tag = f"a{text_of(rng, ODD_TEXT[2:])}z", rng.choice(["execute", "solution"])
        thought = f"<think>{text_of(rng, ODD_TEXT + TAGS[:4])}</think>\n"
        ending = rng.choice(["", f"</{tag}>{text_of(rng, ODD_TEXT + TAGS[:4])}"])
        action = read_reply(f"{rng.choice(['', thought])}{text_of(rng, ODD_TEXT[2:])}\n<{tag}>{body}{ending}")
        found, other = (action.code, action.report)[:: 1 if tag == "execute" else -1]
        assert (found.split(), other) == (body.split(), "")


def test_a_parsers_reply_gives_strict_json_or_is_unreadable():
    rng = random.Random(5)
    for _ in range(500):
        value = {text_of(rng, ODD_TEXT): rng.choice([text_of(rng, ODD_TEXT), float("nan"), 1.5, None, [{}]])}
        text = json.dumps(value, ensure_ascii=rng.random() < 0.5)
        json.dumps(read_object(f"Here:\n```json\n{text}\n```"), allow_nan=False, ensure_ascii=False).encode()
        with pytest.raises(Unreadable):
            read_object(text[: rng.randrange(len(text))])


def random_record(rng, number):
    outcome = rng.choice(["scored", "failed", "error", None])
    names = dict.fromkeys(("instance", "task", "subset", "dataset", "difficulty", "model", "paradigm", "effort"), "x")
    return TryRecord(
        **names,
        simulated=False,
        weight=1,
        repeat=1,
        ending="any",
        started=0,
        seconds=1,
        attempt=rng.choice("abc"),
        number=number,
        outcome=outcome,
        detail=text_of(rng, ["\n", "\r", "\u2028", "脑", '"', "\x00"]),
        checks=[Mark("it", "numeric", 100, rng.choice([None, rng.random()]))],
        usage={"target": Usage(rng.randrange(100))},
    )


def test_a_journal_torn_anywhere_keeps_every_whole_line_and_takes_more(tmp_path):
    rng = random.Random(6)
    for round_number in range(60):
        path = tmp_path / f"{round_number}.jsonl"
        watcher, whole = Journal(path), []
        for number in range(1, 9):
            record = random_record(rng, number)
            line = record.model_dump_json()
            with closing(LineWriter(path)) as writer:
                if rng.random() < 0.6:
                    writer.append(line)
                    whole.append(record)
                else:  # a crash leaves any part of a line, perhaps all but its end
                    kept = rng.choice([rng.randrange(len(line.encode())), len(line.encode())])
                    path.write_bytes(path.read_bytes() + line.encode()[:kept])
                    whole += [record] if kept == len(line.encode()) else []
            if rng.random() < 0.5:
                watcher.refresh()
        LineWriter(path).close()
        watcher.refresh()
        newcomer = Journal(path)
        assert newcomer.refresh() == whole
        for journal in (watcher, newcomer):
            ended = sorted((record for record in whole if record.outcome), key=lambda one: one.outcome != "error")
            latest = {record.attempt: record for record in ended}  # an error never replaces a score
            assert {name: one.record for name, one in journal.attempts.items()} == latest
            assert total(journal.usage).tokens == sum(total(record.usage).tokens for record in whole)
            for name, one in journal.attempts.items():
                assert total(one.usage).tokens == sum(total(r.usage).tokens for r in whole if r.attempt == name)


@pytest.mark.parametrize(
    ("name", "read", "megabytes"),
    [("a.yaml", userfiles.read_yaml, 4), ("a.py", TaskSource, 4), ("case1_1.json", read_case, 16)],
)
def test_a_file_past_its_limit_is_refused_without_being_read(tmp_path, name, read, megabytes):
    with (tmp_path / name).open("wb") as file:
        file.truncate(2**36)
    with pytest.raises(UsageError, match=f"larger than {megabytes} MB"):
        read(tmp_path / name, *([tmp_path, None] if read is read_case else []))


@pytest.mark.parametrize(
    "text", ["a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "a: &a [*a]"]
)
def test_aliases_that_stand_for_too_much_are_refused(tmp_path, text):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(UsageError, match="more than 100,000 values"):
        userfiles.read_yaml(tmp_path / "a.yaml")


def test_artifacts_past_their_limits_are_left_behind_with_the_reason(tmp_path):
    (folder := tmp_path / "workspace/file_check").mkdir(parents=True)
    with (folder / "0-large").open("wb") as file:
        file.truncate(artifacts.MAX_TOTAL_BYTES + 1)
    for number in range(artifacts.MAX_ENTRIES):
        (folder / f"n{number}").touch()
    assert artifacts.copy_artifacts(folder.parent, tmp_path / "kept") == {
        "file_check/0-large": "an attempt's artifacts may take 1024 MB in all",
        "file_check": "it holds more than 1000 entries",
    }
