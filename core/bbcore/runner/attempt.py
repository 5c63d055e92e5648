"""One try, from the brief to the checked report."""

import asyncio
import functools
import shutil
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from bbcore.base.disk_space import is_full
from bbcore.base.endings import Ended
from bbcore.base.files import derive_seed, known_digest, shorten, valid_text
from bbcore.base.prompt_variants import PromptVariant, paragraphs
from bbcore.checks.verdict import CheckResult, Verdict
from bbcore.models.baseline_names import is_baseline
from bbcore.models.client import Ask, Reply, Request, Role
from bbcore.runner.baselines import BaselineClient
from bbcore.runner.environment import AttemptEnvironment
from bbcore.runner.inputs import require_intact
from bbcore.runner.job import Job
from bbcore.runner.recorder import Recorder
from bbcore.runner.services import Services
from bbcore.sandbox.artifacts import FOLDER
from bbcore.sandbox.session import Sandbox
from bbcore.scoring.artifacts import Artifacts
from bbcore.scoring.causes import find_cause
from bbcore.scoring.checking import Checker, totals, unscored_checks
from bbcore.scoring.json_replies import Unreadable
from bbcore.scoring.judges import task_for_judge
from bbcore.scoring.official_cases import parse_with_prompt
from bbcore.scoring.parser import RULES, ParsedField, parse_with_model, parse_with_rules
from bbcore.store.formats import Submission, TryRecord, TryResult
from bbcore.suite.brief import StoredFile
from bbcore.suite.twins import USABILITY, stated_usability
from bbcore.transcript.events import Finished, Note, Reported, Started, Traceback
from bbcore.transcript.provenance import Trail


class Try:
    def __init__(self, job: Job, services: Services) -> None:
        self.job = job
        self._services = services
        self._manifest = services.manifest
        self._folder = services.folder.try_folder(job.attempt, job.number)
        self.recorder = Recorder(job, self._folder.recheck(job.recheck), services.feed)
        self._cut_off_as: str | None = None
        self._earlier_seconds = 0.0
        """What the model took, where this try only checks its report."""
        self._prompt, self._brief = self._manifest.prompts.get(job.arm.prompt, PromptVariant()), job.instance.brief
        if added := self._prompt.after_instruction:
            self._brief = self._brief.with_instruction(paragraphs(self._brief.instruction, added))
        earlier = self._folder.results() if job.recheck else []
        self._first = earlier[0].record if earlier else None

    async def run(self, submission: Submission | None = None) -> TryResult:
        """Whatever happens in a try, cancellation included, it ends in a result. A `submission` is only checked."""
        brief = self._brief
        self.recorder.add(Started(text=brief.instruction, inputs=[file.name for file in brief.inputs]))
        try:
            if self.job.recheck:
                result = await self._rescore()
            else:
                result = await self._assess(submission or self._earlier_submission() or await self._solve())
        except Ended as ended:
            result = self._unscored(ended)
        except asyncio.CancelledError:
            result = self._unscored(Ended(self._cut_off_as or "interrupted"))
        except Exception as error:
            self.recorder.add(Traceback(text=traceback.format_exc()))
            ending = "disk_full" if is_full(error) else "internal_fault"
            result = self._unscored(Ended(ending, f"{type(error).__name__}: {error}"))
        record = result.record
        # On a screen, a failure is any attempt that lost points.
        word = "unfinished" if record.outcome == "failed" else record.outcome or record.ending
        headline = word if record.score is None else f"{word} {record.score:.1f}"
        self.recorder.add(Finished(text="; ".join(filter(None, (headline, record.detail)))))
        return result

    def cut_off(self, task: asyncio.Task[TryResult], ending: str) -> None:
        """Cancel the task that runs this try, once only: a second cancellation would cut short its cleaning up."""
        if self._cut_off_as is None:
            self._cut_off_as = ending
            task.cancel()

    def save(self, result: TryResult) -> None:
        """The folder is written first, so that a line in the journal always has its details.

        If it raises on a full disk, it can be called again.
        """
        self.recorder.flush()
        record = result.record
        if (pending := self._services.pending) and record.outcome:
            pending.keep(result)
            record = _for_its_tokens(record)
        else:
            self._folder.recheck(self.job.recheck).save(result)
        self._services.journal.append(record.model_dump_json())
        self.recorder.close()

    async def _rescore(self) -> TryResult:
        if (submission := self._folder.submission()) and self._manifest.can_check(submission):
            return await self._assess(submission)
        if self._first and self._first.outcome == "failed":  # its checks may have changed, though all are lost
            raise Ended(self._first.ending, self._first.fault_words)
        raise Ended("missing_input", f"the report in {self._folder.path}")

    def _earlier_submission(self) -> Submission | None:
        """A report that an earlier try wrote and did not get scored. The target is not paid for twice."""
        for number in range(self.job.number - 1, 0, -1):
            earlier = self._services.folder.try_folder(self.job.attempt, number)
            if (result := earlier.result()) and result.record.outcome in ("scored", "failed"):
                return None  # the user asked for the attempt to be made again
            if submission := earlier.submission():
                if (earlier.path / FOLDER).exists():
                    shutil.copytree(earlier.path / FOLDER, self._folder.path / FOLDER, dirs_exist_ok=True)
                self.recorder.add(Note(text=f"The report of try {number} is checked again.", report_from=number))
                self._folder.save(submission)
                self.recorder.effort_sent = submission.effort_sent
                work = self._services.folder.work(self.job.attempt, number)
                reported = (event.time - work[0].time for event in work if isinstance(event, Reported))
                self._earlier_seconds = max(0.0, next(reported, 0.0))
                return submission
        return None

    async def _solve(self) -> Submission:
        instance, model, services = self.job.instance, self.job.arm.model, self._services
        inputs = {file.name: file.path for file in instance.brief.inputs if file.path.is_file()}
        await self._require_intact(instance.brief.inputs)
        client = BaselineClient(model, instance) if is_baseline(model) else services.clients[model]
        seed, limits = derive_seed(instance.seed, self._manifest.sandbox_repeat(self.job.repeat)), services.limits
        self.recorder.doing("starting the sandbox")
        async with services.sandbox_for(self.job.arm, inputs, seed, self._waiting) as sandbox:
            await sandbox.verify()  # first, so that a broken sandbox costs no tokens
            target = services.caller("target", model, client, self.recorder)
            environment = AttemptEnvironment(limits, target, sandbox, services.toolbox, services.versions)
            environment.prompt = self._prompt
            try:
                report = await services.paradigms[self.job.arm.paradigm](self._brief, environment)
            except Ended as ended:
                if ended.policy.outcome == "failed":
                    await self._require_intact(instance.brief.inputs)
                raise
            await self._require_intact(instance.brief.inputs)  # the data may have changed under the model
            if len(report) > limits.report_chars:
                raise Ended("report_limit", f"{len(report):,} characters, where {limits.report_chars:,} are allowed")
            self.recorder.add(Reported(text=report))
            await sandbox.halt()
            return await services.pause.once_there_is_room(lambda: self._submit(report, sandbox))

    async def _require_intact(self, files: Sequence[StoredFile]) -> None:
        if not all(file.sha256 and known_digest(file.path) == file.sha256 for file in files):
            await asyncio.to_thread(require_intact, files, self._manifest)

    def _waiting(self, why: str) -> None:
        if self._services.pause.stopping:
            raise Ended("interrupted")
        self.recorder.doing(why)

    async def _submit(self, report: str, sandbox: Sandbox) -> Submission:
        submission = Submission(
            report=report,
            left_behind=await sandbox.copy_artifacts(self._folder.path),
            workspace=str(sandbox.workspace),
            effort_sent=self.recorder.effort_sent,
        )
        await asyncio.to_thread(self._folder.save, submission)
        return submission

    async def _assess(self, submission: Submission) -> TryResult:
        key, judge = self.job.instance.key, self._manifest.judge
        artifacts = Artifacts(self._folder.path, submission.left_behind, submission.workspace)
        await self._require_intact([check.reference_file for check in key.checks if check.reference_file])
        fields = await self._parse(submission)
        self.recorder.doing("checking")
        ask_judge = self._helper("judge", judge) if judge and judge in self._services.clients else None
        imported = (
            {name: Verdict(*kept) for name, kept in submission.imported.verdicts.items()}
            if submission.imported
            else None
        )
        decoder, task = self._services.launchers.local("trusted"), task_for_judge(self.job.instance)
        checker = Checker(submission.report, fields, artifacts, decoder, ask_judge, task, imported)
        with _blamed_on("judge", Unreadable):
            checks = [await checker.check(check) for check in key.checks]
        events = functools.partial(self._services.folder.transcripts, self.job.attempt, self.job.number)
        trail = Trail(submission.report, events, is_whole=not submission.imported)
        cause, evidence, trap = find_cause(key, checks, trail) or (None, "", None)
        return self._result("reported", checks, evidence, cause=cause, trap=trap, **totals(checks)._asdict())

    async def _parse(self, submission: Submission) -> dict[str, ParsedField]:
        report, fields, parser = submission.report, self.job.instance.parser_fields, self._manifest.parser
        if submission.imported and not self._manifest.can_parse:
            return {key: ParsedField(value=value) for key, value in (submission.imported.parsed or {}).items()}
        if parser == RULES:
            return parse_with_rules(report, fields)
        with _blamed_on("parser", Unreadable):
            ask, prompt = self._helper("parser", parser), self.job.instance.parser_prompt
            return await (
                parse_with_model(ask, report, fields) if prompt is None else parse_with_prompt(ask, prompt, report)
            )

    def _helper(self, role: Role, model: str) -> Ask:
        caller = self._services.caller(role, model, self._services.clients[model], self.recorder)

        async def ask(request: Request) -> Reply:
            # Even a refusal or an overflow is not the target's doing here.
            with _blamed_on(role, Ended):
                return await caller.ask(request)

        return ask

    def _unscored(self, ended: Ended) -> TryResult:
        has_judge = bool(self._manifest.judge or self._manifest.imported_from)
        checks = unscored_checks(self.job.instance.key.checks, ended.ending, has_judge=has_judge)
        scores = {"cause": "unfinished", "score": totals(checks).score} if ended.policy.outcome == "failed" else {}
        return self._result(ended.ending, checks, str(ended), fault=shorten(valid_text(ended.detail), 400), **scores)

    def _result(self, ending: str, checks: list[CheckResult], detail: str, **scores: Any) -> TryResult:
        activity = self.recorder.activity
        verdict = next((check.parsed for check in checks if check.id == USABILITY), None)
        record = self.job.record(
            ending,
            usability=stated_usability(verdict) if self.job.instance.twin else None,
            detail=shorten(valid_text(detail), 400),
            skipped=sum(check.verdict == "skipped" for check in checks),
            checks=[check.mark for check in checks],
            effort_sent=self.recorder.effort_sent,
            scoring=len(self._manifest.rescores),
            usage=activity.usage,
            requests=activity.requests,
            reply_seconds=round(activity.reply_seconds, 2),
            started=round(activity.started, 3),
            seconds=round(time.time() - activity.started + self._earlier_seconds, 3),
            **scores,
        )
        if self._first:
            record = record.model_copy(update=self._first.model_dump(include={"started", "seconds", "effort_sent"}))
        return TryResult(record=record, checks=checks)


def _for_its_tokens(record: TryRecord) -> TryRecord:
    """The journal's line for a result of a pending rescore."""
    blank: dict[str, object] = {
        "outcome": None,
        "score": None,
        "paper_score": 0,
        "cause": None,
        "trap": None,
        "usability": None,
        "checks": (),
    }
    return record.model_copy(update=blank | ({} if record.outcome == "error" else {"ending": "pending", "detail": ""}))


@contextmanager
def _blamed_on(role: Role, kind: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kind as error:
        if isinstance(error, Ended) and error.policy.outcome is None:
            raise
        raise Ended(f"{role}_fault", str(error)) from error
