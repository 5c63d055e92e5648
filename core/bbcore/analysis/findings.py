"""What a report or a diff found, and the forms that it comes in."""

from pathlib import Path
from typing import TYPE_CHECKING

from bbcore.analysis.formats.saving import render, save
from bbcore.analysis.report_data import ReportData
from bbcore.base.errors import require_known

if TYPE_CHECKING:
    import pandas as pd


class Findings(ReportData):
    """Get them from `analyse` or `diff`."""

    def only(self, *analyses: str) -> "Findings":
        """With these analyses alone."""
        require_known("analysis", analyses, self.analyses)
        parts = {
            track: part._replace(analyses={name: part.analyses[name] for name in analyses})
            for track, part in self._parts.items()
        }
        return Findings(self.title, self.runs, self.warnings, parts, self.sheets, self.gate)

    def frame(self, analysis: str | None = None) -> "pd.DataFrame":
        """One analysis as a pandas frame, or all of them one below the other, as in the CSV file."""
        import pandas as pd

        return pd.DataFrame(self.flat_rows(analysis))

    def render(self, format: str) -> str:
        """As `markdown`, `csv`, `json`, `latex` or `html`."""
        return render(self, format)

    def save(self, path: str | Path, *formats: str) -> list[Path]:
        """Write a file in the format that its suffix names, or a folder of these formats or all. Gives the files."""
        return save(self, path, formats)
