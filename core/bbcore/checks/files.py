"""The modes of the artifact unit. Each imports its decoder when it is run, which is in a trusted sandbox."""

from pathlib import Path
from typing import Self

from pydantic import model_validator

from bbcore.checks.mode import FileMode
from bbcore.checks.verdict import Verdict

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".tif", ".tiff", ".bmp")


class Signal(FileMode):
    NAME = "signal"

    def compare(self, path: Path, reference: Path) -> Verdict:
        from bbcore.checks.decoding import compare_signals

        return compare_signals(path, reference, self.relative, self.margin)


class Table(FileMode):
    NAME = "table"

    def compare(self, path: Path, reference: Path) -> Verdict:
        from bbcore.checks.decoding import compare_tables

        return compare_tables(path, reference, self.relative, self.absolute)


class Array(FileMode):
    NAME = "array"

    def compare(self, path: Path, reference: Path) -> Verdict:
        from bbcore.checks.decoding import compare_arrays

        return compare_arrays(path, reference, self.relative)


class Stages(FileMode):
    NAME = "hypnogram"

    def compare(self, path: Path, reference: Path) -> Verdict:
        from bbcore.checks.decoding import compare_hypnograms

        return compare_hypnograms(path, reference)


class Image(FileMode):
    NAME, FREE_SHARE, HAS_REFERENCE_FILE = "image", 1, False

    def compare(self, path: Path, reference: Path) -> Verdict:
        from bbcore.checks.decoding import vet_image

        return vet_image(path)


class Figure(Image):
    """An image that passes goes to the judge."""

    NAME, NEEDS_JUDGE = "figure", True

    @model_validator(mode="after")
    def _has_rubric(self) -> Self:
        if not self.rubric:
            raise ValueError("a figure needs a rubric for the judge")
        return self
