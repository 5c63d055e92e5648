"""The rows and tables of a report or a diff, which each format writes."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from bbcore.analysis.arms import Record
from bbcore.analysis.tables import Table
from bbcore.base.errors import require_known

if TYPE_CHECKING:
    from bbcore.analysis.attempt_sheets import Sheet

# In JSON the main analysis is under the key that scripts rely on.
_JSON_KEYS = {"leaderboard": "rows", "difference": "rows"}


class Part(NamedTuple):
    """The analyses of one track."""

    analyses: Mapping[str, Callable[[], Iterator[Record]]]
    make_table: Callable[[str, list[Record]], Table]


class ReportData:
    """Each analysis is computed when it is first asked for, and for each track apart."""

    def __init__(
        self,
        title: str,
        runs: list[Record],
        warnings: list[str],
        parts: Mapping[str, Part],
        sheets: Sequence["Sheet"] = (),
        gate: Record | None = None,
    ) -> None:
        """`sheets` are the attempts that the HTML page shows. `gate` has `passed` and `reasons`, if one was set."""
        self.sheets, self.gate = sheets, gate
        self.title, self.runs, self.warnings = title, runs, warnings
        self._parts, self.tracks = parts, list(parts)
        self.analyses = list(parts[self.tracks[0]].analyses)
        self._rows: dict[tuple[str, str], list[Record]] = {}
        self._tables: dict[tuple[str, str], Table] = {}

    def rows(self, analysis: str) -> list[Record]:
        return [row for track in self.tracks for row in self._rows_of(analysis, track)]

    def _rows_of(self, analysis: str, track: str) -> list[Record]:
        require_known("analysis", [analysis], self.analyses)
        if (analysis, track) not in self._rows:
            self._rows[analysis, track] = [row | {"track": track} for row in self._parts[track].analyses[analysis]()]
        return self._rows[analysis, track]

    def data(self) -> dict[str, Any]:
        """What `--json` prints."""
        analyses = {_JSON_KEYS.get(name, name): self.rows(name) for name in self.analyses}
        return analyses | {"runs": self.runs, "warnings": self.warnings} | ({"gate": self.gate} if self.gate else {})

    def table(self, analysis: str, track: str | None = None) -> Table:
        """Of this track, or of the first."""
        require_known("track", [track := track or self.tracks[0]], self.tracks)
        if (analysis, track) not in self._tables:
            table = self._parts[track].make_table(analysis, self._rows_of(analysis, track))
            if self.tracks != ["guided"]:
                name = table.name if track == "guided" else f"{track}-{table.name}"
                table = replace(table, name=name, title=f"{table.title}: {track} track")
            self._tables[analysis, track] = table
        return self._tables[analysis, track]

    def tables(self, only_with_rows: Collection[str] = ()) -> list[Table]:
        """A table of the analyses in `only_with_rows` is left out where it is empty."""
        named = ((name, self.table(name, track)) for track in self.tracks for name in self.analyses)
        return [table for name, table in named if table.lines or name not in only_with_rows]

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
