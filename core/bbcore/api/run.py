"""`Run`, and the calls that start, import or open one."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from bbcore.api.exports import Export
from bbcore.base.claims import files_in_use
from bbcore.base.errors import UsageError, require_known
from bbcore.base.files import user_path
from bbcore.health.meter import health_of
from bbcore.models.baseline_names import is_baseline
from bbcore.models.client import Role, Usage, known_tokens, total
from bbcore.runner import control, rescoring
from bbcore.runner.estimate import estimate_cost
from bbcore.runner.plan import demo_spec, plan_run
from bbcore.runner.sharing import without_keys
from bbcore.runner.spec import RunSpec
from bbcore.store import lock
from bbcore.store.folder import RunFolder, find_run
from bbcore.store.formats import Status, TryRecord
from bbcore.store.journal import Attempt
from bbcore.store.pending import PendingRescore
from bbcore.suite.builder import Progress
from bbcore.triage import filters
from bbcore.triage.api import Triage
from bbcore.triage.review import Review

if TYPE_CHECKING:
    from bbcore.scan.planning import ScanPlan

_POLL_SECONDS = 0.1
_OF_A_SCORE = {"scoring", "outcome", "score", "paper_score", "cause"}


class Run:
    """A run on disk. Get one from `start_run`, `start_demo`, `import_run` or `open_run`."""

    def __init__(self, folder: RunFolder, notices: Sequence[str] = ()) -> None:
        self._folder = folder
        self.notices = list(notices)
        """What there was to say when the run was started or imported."""

    @property
    def name(self) -> str:
        return self._folder.name

    @property
    def path(self) -> Path:
        return self._folder.path

    @property
    def status(self) -> Status:
        state = self._folder.state()
        return (self._reopened().progress().state if state.status == "finished" else state).status

    def wait(self, timeout: float | None = None) -> Status:
        """Block until the runner has ended or `timeout` seconds have passed, and give the status."""
        started = time.monotonic()
        while self._folder.is_live() and (timeout is None or time.monotonic() - started < timeout):
            time.sleep(_POLL_SECONDS)
        return self.status

    def pause(self) -> None:
        """Start no attempt, and hold those in flight before their next model call."""
        control.send(self._folder, "pause")

    def stop(self, *, now: bool = False) -> None:
        """Let the attempts in flight end, or with `now` cut them off. The run can be resumed."""
        control.send(self._folder, "stop_now" if now else "stop")

    def resume(self) -> None:
        """Continue a paused, stopped or interrupted run."""
        control.go_on(self._folder)

    def retry(self, *, failed: bool = False, attempts: Sequence[str] = ()) -> None:
        """Resume, and try again the attempts that ended in an error, or else the named ones.

        With `failed`, those that the model failed are retried too.
        """
        control.go_on(self._folder, retry=True, failed=failed, attempts=attempts)

    def rescore(self, *, keep_keys: bool = False, on_progress: Progress | None = None, **settings: Any) -> list[str]:
        """Parse and check the kept reports again, in the background, and give notices. No target is called.

        `settings` are these keys of a spec: `parser`, `judge`, `api_base`, `api_key_env`, `tasks`, `task_folders`,
        `official` and `cases`. The answer keys are built again from today's tasks or table, unless `keep_keys`.
        The earlier scores stand until every report has a new one; till then `show()["pending_rescore"]` is true.
        """
        require_known("setting", settings, rescoring.SETTINGS)
        return rescoring.rescore(self._folder, RunSpec(**settings), keep_keys, on_progress)

    def moved(self) -> list[dict[str, Any]]:
        """The attempts whose scores the latest finished rescore has changed, with the score `before` and `after`."""
        keys = {"instance", "task", "model", "paradigm", "effort", "prompt", "repeat"}
        return [
            {"id": new.attempt, **new.model_dump(include=keys), "before": old.score, "after": new.score}
            for old, new in rescoring.moved(self._reopened())
        ]

    def accept_rescore(self) -> None:
        """Make an unfinished rescore count, in the background. A report on which it failed becomes an error."""
        rescoring.accept(self._reopened())

    def discard_rescore(self) -> None:
        """Drop an unfinished rescore. Its tokens stay on record."""
        rescoring.discard(self._reopened())

    def cancel(self, attempt: str) -> None:
        """Cut off one attempt in flight. It ends as an error."""
        control.cancel(self._folder, attempt)

    def adjust(
        self,
        *,
        concurrency: int | None = None,
        budget: float | None = None,
        token_budget: int | None = None,
        no_budget: bool = False,
        cluster: str | None = None,
        datasets: Sequence[str] = (),
    ) -> None:
        """Change these for the rest of the run. A run that its budget has paused goes on at `resume`.

        `cluster` is an address, `local` or `none`, and can be changed only while the run is not live.
        `datasets` are those of your own in this run that a real model may see from now on.
        """
        given = {"concurrency": concurrency, "budget": budget, "token_budget": token_budget}
        lifted: dict[str, object] = dict.fromkeys(("budget", "token_budget") if no_budget else ())
        if datasets:
            lifted["datasets"] = [datasets] if isinstance(datasets, str) else list(datasets)
        if cluster:
            lifted["cluster"] = None if cluster == "none" else cluster
        control.adjust(self._folder, **lifted | {key: value for key, value in given.items() if value is not None})

    @property
    def triage(self) -> Triage:
        return Triage(self._folder, without_keys)

    def plan_scan(self, model: str, **settings: Any) -> "ScanPlan":
        """What `scan` would read, and with `as_json()` what that would cost. No model is called.

        `settings` are `ask`, `where`, `limit`, `again`, `budget`, `concurrency`, `api_base` and `api_key_env`.
        """
        from bbcore.scan.planning import plan_scan

        return plan_scan(self._reopened(), model, **settings)

    def scan(self, model: "str | ScanPlan", *, on_progress: Progress | None = None, **settings: Any) -> dict[str, Any]:
        """Have a model give each failure's cause, or answer `ask` for each attempt. It blocks, and changes no score."""
        from bbcore.scan.scanner import carry_out, results_of

        plan = self.plan_scan(model, **settings) if isinstance(model, str) else model
        return plan.as_json() | carry_out(plan, on_progress).as_json() | {"results": results_of(plan)}

    def show(self, where: str = "", sort: str | None = None) -> dict[str, Any]:
        """The run, and each ended attempt with its checks. `where` is a filter, such as `cause:trap score<50`."""
        folder = self._reopened()
        progress, review, manifest = folder.progress(), Review(folder), folder.manifest
        state, journal, lost_retries = progress.state, progress.journal, progress.journal.lost_retries
        attempts = filters.arrange(journal.attempts.values(), where, sort, review)
        searched = filters.reads_transcripts(where, sort)
        return {
            "run": folder.name,
            "status": state.status,
            "message": state.message,
            "planned": manifest.planned,
            "debug": manifest.debug is not None,
            "runner_pid": lock.holder_pid(folder.lock_path),
            **manifest.model_dump(
                mode="json", include={"created", "seed", "parser", "judge", "sandbox", "image", "versions", "rescores"}
            ),
            "paradigm_versions": {arm.paradigm: manifest.version_of(arm.paradigm) for arm in manifest.arms},
            **manifest.model_dump(include={"tags", "note", "like"}),
            "prompts": manifest.stored_prompts,
            "pending_rescore": PendingRescore(folder).exists(),
            **folder.allowance().model_dump(exclude={"datasets"}),
            **_spending(journal.usage_so_far(state), folder),
            **health_of(folder, progress).as_json(),
            "attempts": [
                self._describe(one, review, lost_retries)
                | (review.index.counts(one.record)._asdict() if searched else {})
                for one in attempts
            ],
            "in_flight": [one.model_dump(mode="json") for one in journal.in_flight(state)],
        }

    def files(self, attempt: str, output: str | Path | None = None) -> list[dict[str, Any]]:
        """An attempt's artifacts, shown figures, references and inputs: `role`, `name`, `path`, and why it is `absent`.

        With `output`, all but the inputs are copied into that folder, and the reference's figure is drawn for it.
        """
        from bbcore.triage.attempt_files import attempt_files

        return attempt_files(self._reopened(), attempt, None if output is None else user_path(output))

    def report(self) -> list[dict[str, Any]]:
        """For each track, model, paradigm, effort and prompt: a row for each subset, and one overall."""
        from bbcore.analysis.analyses import leaderboard
        from bbcore.analysis.arms import by_track, load

        return [row for arms in by_track(load(self._reopened())).values() for row in leaderboard(arms)]

    def official_result(
        self,
        *,
        model: str | None = None,
        paradigm: str | None = None,
        repeat: int | None = None,
        track: str | None = None,
    ) -> dict[str, Any]:
        """The content of one of the authors' result files, which holds one model, paradigm, repeat and track."""
        return Export(self._reopened(), model, paradigm, repeat, track).official_result()

    def export(
        self,
        output: str | Path,
        *,
        model: str | None = None,
        paradigm: str | None = None,
        repeat: int | None = None,
        track: str | None = None,
    ) -> list[Path]:
        """Write the authors' result files and give their paths. For several, `output` is a folder. None is replaced."""
        return Export(self._reopened(), model, paradigm, repeat, track).write_results(user_path(output))

    def export_jsonl(
        self,
        output: str | Path | IO[bytes],
        *,
        where: str = "",
        model: str | None = None,
        paradigm: str | None = None,
        repeat: int | None = None,
        track: str | None = None,
    ) -> dict[str, Any]:
        """Write a line for each ended attempt that passes the filter `where`, with its checks and chat messages.

        Gives the `path`, the number of `attempts`, and `notices`. A folder gets `NAME.jsonl`. No file is replaced.
        """
        return Export(self._reopened(), model, paradigm, repeat, track).write_jsonl(output, where)

    def bundle(self, output: str | Path | None = None, *, with_restricted: bool = False) -> dict[str, Any]:
        """Write the run as one archive, by default `NAME.zip`. Gives its `path`, `restricted` artifacts and `notices`.

        Artifacts from data that may not be passed on are left out, unless `with_restricted`.
        """
        from bbcore.bundle.writing import write_bundle

        path = user_path(output or ".")
        path = path / f"{self.name}.zip" if path.is_dir() else path
        listing, notices = write_bundle(self._reopened(), path, with_restricted=with_restricted)
        return {"path": path, **listing.model_dump(include={"restricted"}), "notices": notices}

    def _reopened(self) -> RunFolder:
        """A rescore changes the manifest when it ends."""
        self._folder.read_manifest()
        return self._folder

    def _describe(self, attempt: Attempt, review: Review, lost_retries: dict[str, TryRecord]) -> dict[str, Any]:
        record, lost = attempt.record, lost_retries.get(attempt.record.attempt)
        results = self._folder.try_folder(record.attempt, record.number).results()
        result = results[-1] if results else None
        return {
            "id": record.attempt,
            "try": record.number,
            **record.model_dump(exclude={"attempt", "number", "usage", "requests", "reply_seconds", "skipped"}),
            "earlier_scores": [one.record.model_dump(include=_OF_A_SCORE) for one in results[:-1]],
            "retried": attempt.retried,
            "lost_retry": lost and {"try": lost.number, "ending": lost.ending, "detail": lost.detail},
            "baseline": is_baseline(record.model),
            "label": review.label(record.attempt) or None,
            "reviewed_score": review.score(record),
            **_spending(attempt.usage, self._folder),
            "checks": [check.model_dump() for check in result.checks] if result else [],
        }


def _spending(usage: dict[Role, Usage], folder: RunFolder) -> dict[str, Any]:
    whole, tokens = total(usage), known_tokens(usage)
    cached_share = None if tokens is None or folder.manifest.imported_from else whole.cached_share
    by_role = {role: asdict(part) for role, part in usage.items()}
    return {"tokens": tokens, "cached_share": cached_share, "cost": whole.cost, "usage": by_role}


@files_in_use()
def start_run(spec: RunSpec, on_progress: Progress | None = None) -> Run:
    """Plan a run and start its runner in the background. Raises `UsageError` on bad input, and then writes no run."""
    plan = plan_run(spec, on_progress)
    return Run(control.start(plan), plan.notices)


def start_demo(name: str | None = None, on_progress: Progress | None = None) -> Run:
    """Start the three baselines on the demo's tasks. This needs no API key and no network."""
    return start_run(demo_spec(name), on_progress)


def dry_run(spec: RunSpec, on_progress: Progress | None = None) -> dict[str, Any]:
    """Check all that `start_run` would, and give the plan. No run is written and no model is called."""
    plan = plan_run(spec, on_progress, offline=True)
    manifest = plan.manifest

    def counts(key: str, name: str) -> dict[str, Any]:
        instances = [one for one in plan.instances if getattr(one, key) == name]
        tasks, datasets = {one.task for one in instances}, dict.fromkeys(one.dataset for one in instances)
        return {key: name, "tasks": len(tasks), "instances": len(instances), "datasets": list(datasets)}

    return {
        "planned": manifest.planned,
        "instances": len(plan.instances),
        "arms": [arm._asdict() for arm in manifest.arms],
        "subsets": [counts("subset", name) for name in manifest.instances_by_subset],
        "tracks": [counts("track", name) for name in manifest.instances_by_track],
        **manifest.model_dump(include={"repeats", "parser", "judge", "sandbox", "image"}),
        "estimate": estimate_cost(spec, len(plan.instances))._asdict(),
        "notices": plan.notices,
    }


def import_run(file: str | Path, name: str | None = None, official: str | Path | None = None) -> Run:
    """Turn a bundle, or one of the authors' result files, into a run.

    `official`, the cases' folder, joins a result file with its references.
    """
    from bbcore.bundle.contents import looks_like_bundle
    from bbcore.bundle.opening import open_bundle
    from bbcore.official.importing import import_results

    path = user_path(file)
    if looks_like_bundle(path):
        if official:
            raise UsageError("A bundle has its references. Give --official to `bbtui run --like` instead.")
        return Run(*open_bundle(path, name))
    return Run(*import_results(path, name or path.stem, user_path(official) if official else None))


def open_run(name: str | Path) -> Run:
    """The run of this name, or in this folder."""
    return Run(find_run(name))
