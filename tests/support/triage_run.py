"""A finished run that is written by hand, with the real checks and causes and no runner."""

import json

from bbcore.checks.verdict import Verdict, judged
from bbcore.models.client import Usage
from bbcore.runner.job import Job
from bbcore.scoring.causes import find_cause
from bbcore.scoring.checking import result_of, totals, unscored_checks
from bbcore.scoring.parser import ParsedField
from bbcore.store.arms import Arm
from bbcore.store.folder import create_run
from bbcore.store.formats import Manifest, State, Submission, TryResult
from bbcore.suite.brief import Brief
from bbcore.suite.instance import AnswerKey, Check, Instance, Trap
from bbcore.transcript.events import read_event
from bbcore.transcript.provenance import Trail
from bbcore.values import show

HOSTILE = "[/bold] [link=x \x1b[2J\x1b]0;title\x07 脑电"
NIGHT = ["W"] * 6 + ["N1"] * 4 + ["N2"] * 14 + ["N3"] * 10 + ["N2"] * 6 + ["REM"] * 8
TRAPPED = {"latency": 20.5, "stages": ["N2"] * 48}
ARMS = [Arm("lab/alder", "codeact", "off"), Arm("lab/birch", "codeact", "off")]


def _check(name, unit, mode, reference, **options):
    field = None if unit == "semantic" else name
    return Check(id=name, unit=unit, mode=mode, weight=50, field=field, reference=reference, options=options)


def _instance(task, subset, *checks, traps=()):
    facts = {"difficulty": "easy", "weight": 1, "dataset": "eegmat", "simulated": False, "seed": 0, "fields": []}
    key, brief = AnswerKey(checks=checks, traps=traps), Brief(instruction=f"Work out {task}.")
    return Instance(id=f"{task}-1", task=task, subset=subset, brief=brief, key=key, **facts)


POWER = _instance(
    "alpha_power",
    "foundational_analysis",
    _check("power", "numeric", "tolerance", 20.37, relative=0.03, symbol="µV²"),
    _check("meaning", "semantic", "rubric", "Alpha is strong.", rubric="It says that alpha is strong."),
)
BAD = _instance(
    "bad_channels",
    "foundational_analysis",
    _check("bad", "set", "f1", ["T7", "O1", "Fz"], labels="channels"),
    _check("blinks", "sequence", "events", [1.0, 4.5, 9.0], within=0.5),
)
SLEEP = _instance(
    "staging",
    "sleep_assessment",
    _check("latency", "numeric", "tolerance", 17.5, absolute=0.6, symbol="min"),
    _check("stages", "sequence", "positions", NIGHT, labels="stages"),
    traps=[Trap(name="from_lights_off", description="Counts from lights off.", answer=TRAPPED, cells=[])],
)
ORDER = _instance("block_order", "sleep_assessment", _check("order", "sequence", "edits", ["A", "B", "C", "D"]))
ANSWERS = [
    (POWER, {"power": 20.4}, {"power": 31.2}),
    (BAD, {"bad": ["EEG T3", "O1", "Cz"], "blinks": [1.2, 7.0, 9.1]}, "rate_limit"),
    (SLEEP, {"latency": 1050, "stages": NIGHT[20:] + NIGHT[:20]}, TRAPPED),
    (ORDER, {"order": ["A", "C", "D", "E"]}, "turn_limit"),
]


def write_run(name="small"):
    """Alder's attempt and then birch's at each instance. Birch misreads the power, in a hostile transcript."""
    manifest = Manifest(
        created=1_790_000_000,
        spec={},
        arms=ARMS,
        repeats=1,
        seed=0,
        models={},
        versions={},
        parser="lab/parser",
        judge="lab/judge",
        limits={},
        concurrency=2,
        sandbox="none",
        instances_by_subset={"foundational_analysis": 2, "sleep_assessment": 2},
    )
    folder = create_run(name, manifest, [instance for instance, *_ in ANSWERS])
    for instance, *answers in ANSWERS:
        for arm, answer in zip(ARMS, answers, strict=True):
            add_try(folder, Job(instance, arm, 1), answer)
    folder.save_state(State(status="finished"))
    return folder


def add_try(folder, job, answer, output="beta 31.2\nalpha power 20.3712"):
    """`answer` is the stated values, or an ending."""
    kept, key = folder.try_folder(job.attempt, job.number), job.instance.key
    events = [{"kind": "brief", "text": job.instance.brief.instruction, "inputs": []}]
    if isinstance(answer, str):
        checks = unscored_checks(key.checks, answer, has_judge=True)
        facts = {"cause": "unfinished", "score": 0} if answer == "turn_limit" else {}
        ending, facts = answer, facts | {"detail": f"It ended so: {HOSTILE}"}
    else:
        passages = {name: f"The {name} came to {show(value)}." for name, value in answer.items()}
        report = "\n".join([HOSTILE, *["Some words."] * 60, *passages.values()])
        for text in (f"{HOSTILE}\n" + "loading\n" * 60, output):
            events += [{"kind": "cell", "text": "print(measure())"}]
            events += [{"kind": "output", "text": text, "status": "ok", "seconds": 0.1, "error": ""}]
        events += [{"kind": "report", "text": report}]
        kept.save(Submission(report=report), durable=False)
        checks = [_checked(check, answer, passages, report) for check in key.checks]
        cause, detail, _ = find_cause(key, checks, Trail(report, lambda: list(map(read_event, events)))) or (
            None,
            "",
            None,
        )
        ending, facts = "reported", {"cause": cause, "detail": detail, **totals(checks)._asdict()}
    usage = {"target": Usage(1000 * len(job.instance.task), 100, cost=0.01)}
    marks = [check.mark for check in checks]
    record = job.record(ending, usage=usage, started=1_790_000_000, seconds=3, checks=marks, **facts)
    kept.save(TryResult(record=record, checks=checks), durable=False)
    kept.transcript_path.write_text("".join(json.dumps({"time": record.started} | one) + "\n" for one in events))
    with folder.journal_path.open("a") as journal:
        journal.write(record.model_dump_json() + "\n")
    return record


def _checked(check, answer, passages, report):
    if check.unit == "semantic":
        return result_of(check, judged(1, "it calls alpha strong."), ParsedField(value=report))
    field = ParsedField(value=answer[check.id], passage=passages[check.id])
    verdict = Verdict(0, "It differs") if check.unit == "artifact" else check.compare(field.value)
    return result_of(check, verdict, field)


def ids(folder):
    """Each attempt's id, by its task and the short name of its model."""
    records = (attempt.record for attempt in folder.journal().attempts.values())
    return {(record.task, record.model.removeprefix("lab/")): record.attempt for record in records}
