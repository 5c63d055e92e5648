"""The rows and tables of a report or a diff, which each format writes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from bbcore.analysis.arms import Record
from bbcore.analysis.tables import Table
from bbcore.base.errors import require_known

# In JSON the main analysis is under the key that scripts rely on.
_JSON_KEYS = {"leaderboard": "rows", "difference": "rows"}


class ReportData:
    """Each analysis is computed when it is first asked for."""

    def __init__(
        self,
        title: str,
        runs: list[Record],
        warnings: list[str],
        analyses: Mapping[str, Callable[[], Iterator[Record]]],
        make_table: Callable[[str, list[Record]], Table],
    ) -> None:
        self.title, self.runs, self.warnings = title, runs, warnings
        self.analyses = list(analyses)
        self._compute, self._make_table = analyses, make_table
        self._rows: dict[str, list[Record]] = {}
        self._tables: dict[str, Table] = {}

    def rows(self, analysis: str) -> list[Record]:
        require_known("analysis", [analysis], self.analyses)
        if analysis not in self._rows:
            self._rows[analysis] = list(self._compute[analysis]())
        return self._rows[analysis]

    def data(self) -> dict[str, Any]:
        """What `--json` prints."""
        analyses = {_JSON_KEYS.get(name, name): self.rows(name) for name in self.analyses}
        return analyses | {"runs": self.runs, "warnings": self.warnings}

    def table(self, analysis: str) -> Table:
        if analysis not in self._tables:
            self._tables[analysis] = self._make_table(analysis, self.rows(analysis))
        return self._tables[analysis]

    def tables(self) -> list[Table]:
        return [self.table(name) for name in self.analyses]

    def flat_rows(self, analysis: str | None = None) -> list[Record]:
        """With each interval as two numbers."""
        names: Sequence[str] = [analysis] if analysis else self.analyses
        return [{"analysis": name} | dict(_flat(row)) for name in names for row in self.rows(name)]


def _flat(row: Record) -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        if key.rpartition("_")[2] == "ci":
            yield from zip((f"{key}_low", f"{key}_high"), value or (None, None), strict=True)
        else:
            yield key, value
