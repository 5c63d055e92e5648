"""A rescore that does not count yet. Its settings and results wait in `pending-rescore/` until all are there."""

import shutil
from collections.abc import Sequence
from contextlib import closing

from bbcore.base.files import write_atomically
from bbcore.store.folder import RunFolder, read_record, write_run
from bbcore.store.formats import Manifest, TryRecord, TryResult
from bbcore.store.lines import LineWriter
from bbcore.suite.instance import Instance


class PendingRescore:
    def __init__(self, run: RunFolder) -> None:
        self._run = run
        self.path = run.path / "pending-rescore"

    def exists(self) -> bool:
        return (self.path / "run.json").is_file()

    @property
    def planned(self) -> RunFolder:
        """Has the manifest and the instances that the run will have."""
        return RunFolder(self.path)

    def is_like(self, manifest: Manifest, instances: list[Instance]) -> bool:
        """Whether its results are those that a rescore with these settings would give."""
        if not self.exists():
            return False
        timeless = {"rescores": {"__all__": {"time"}}}
        same = self.planned.manifest.model_dump(exclude=timeless) == manifest.model_dump(exclude=timeless)
        return same and self.planned.instances() == instances

    def begin(self, manifest: Manifest, instances: list[Instance]) -> None:
        self.discard()
        write_run(self.path, manifest, instances)

    def discard(self) -> None:
        (self.path / "run.json").unlink(missing_ok=True)
        if self.path.exists():
            shutil.rmtree(self.path)

    def result(self, attempt: str) -> TryResult | None:
        return read_record(TryResult, self.path / "results" / f"{attempt}.json")

    def keep(self, result: TryResult) -> None:
        path = self.path / "results" / f"{result.record.attempt}.json"
        write_atomically(path, result.model_dump_json(), durable=True)

    def commit(self, attempts: Sequence[str]) -> None:
        """Make the results of these attempts count. If it is cut off, it can be done again."""
        records: list[TryRecord] = []
        planned = self.planned
        self._run.save_rescore(planned.manifest, planned.instances())
        for result in filter(None, map(self.result, attempts)):
            record = result.record
            self._run.try_folder(record.attempt, record.number).recheck(record.recheck).save(result)
            records.append(record.without_spending())  # that was journalled as it ended
        if records:
            with closing(LineWriter(self._run.journal_path, durable=True)) as journal:
                journal.append("\n".join(record.model_dump_json() for record in records))
        self.discard()
