"""Findings as Markdown, LaTeX, CSV and JSON."""

import csv
import html
import io
import json
import re
from collections.abc import Iterator

from bbcore.analysis.report_data import ReportData
from bbcore.analysis.tables import Cell, Line, Table
from bbcore.base.wording import count, one_line
from bbcore.official.standing import in_words
from bbcore.triage.exporting import no_formula

_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")
_LATEX_CHARACTERS = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*-`'"}  # these would join a line break's options or form a ligature
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "–": "--", "−": "$-$", "→": r"$\rightarrow$", "†": r"$^\dagger$"}
)
_LATEX_COLUMNS, _LATEX_LINES = 7, 36


def provenance(findings: ReportData) -> Iterator[str]:
    """A sentence on each run, and more on one of the official cases."""
    suites = {"bbtui": "bbtui's own suite, not the paper's", "official": "the official cases", "imported": "an import"}
    suites["table"] = "a table of own questions, not the paper's"
    for run in findings.runs:
        size = f"{count(run['instances'], 'instance')} of {suites[run['suite']]}"
        helpers = f"parser {run['parser']}, judge {run['judge'] or 'none'}"
        yield f"{run['run']}: {size}; {count(run['repeats'], 'repeat')}, seed {run['seed']}, {helpers}."
        yield from (f"{run['run']}: {line}" for line in in_words(run["official"]))


def as_json(findings: ReportData) -> str:
    return json.dumps(findings.data(), indent=2, allow_nan=False) + "\n"


def as_csv(findings: ReportData) -> str:
    rows, file = findings.flat_rows(), io.StringIO()
    keys = dict.fromkeys(["analysis", *(key for row in rows for key in row)])
    # All text is quoted, so that a spreadsheet which splits at semicolons finds no formula inside it.
    writer = csv.DictWriter(file, keys, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow(
            {key: no_formula(one_line(cell)) if isinstance(cell, str) else cell for key, cell in row.items()}
        )
    return file.getvalue()


def as_markdown(findings: ReportData) -> str:
    blocks = [f"# BrainBench: {_markdown(findings.title)}"]
    blocks += ["\n".join(f"- Run {_markdown(sentence)}" for sentence in provenance(findings))]
    blocks += [f"> **Warning.** {_markdown(warning)}" for warning in findings.warnings]
    for table in findings.tables():
        blocks += [f"## {table.title}", *([_markdown_table(table)] if table.lines else [])]
        blocks += [_markdown(table.caption)]
    return "\n\n".join(blocks) + "\n"


def _markdown_table(table: Table) -> str:
    rows = [list(map(_markdown, table.headings)), [":--"] * len(table.labels) + ["--:"] * len(table.columns)]
    for line in table.with_sections():
        if isinstance(line, str):
            rows.append([f"**{_markdown(line)}**"] + [""] * (len(table.headings) - 1))
        else:
            rows.append([*map(_markdown, line.labels), *map(_markdown_cell, line.cells)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _markdown_cell(cell: Cell) -> str:
    figure = f"**{_markdown(cell.text)}**" if cell.bold else _markdown(cell.text)
    return f"{figure} {_markdown(cell.annotation)}".strip()


def _markdown(text: str) -> str:
    return html.escape(_MARKDOWN_MARKS.sub(r"\\\g<0>", one_line(text)), quote=False)


def as_latex(findings: ReportData) -> str:
    """Tables to `\\input`, each in parts that fit a page."""
    remarks = [r"Needs \usepackage{booktabs,graphicx}.", *map(_latex, [*provenance(findings), *findings.warnings])]
    blocks = ["\n".join(f"% {remark}" for remark in remarks)]
    for table in findings.tables():
        if table.is_one_float:
            blocks.append(_latex_table(table, list(table.with_sections()), continued=False))
            continue
        for start in range(0, len(table.columns), _LATEX_COLUMNS):
            part = table.part(start, start + _LATEX_COLUMNS)
            lines = list(part.with_sections())
            for first in range(0, len(lines), _LATEX_LINES):
                blocks.append(_latex_table(part, lines[first : first + _LATEX_LINES], continued=bool(start or first)))
    return "\n\n".join(blocks) + "\n"


def _latex_table(table: Table, lines: list[Line | str], *, continued: bool) -> str:
    caption = f"{table.title}, continued." if continued else f"{table.title}. {table.note}"
    rows = [
        rf"\midrule \multicolumn{{{len(table.headings)}}}{{l}}{{\emph{{{_latex(line)}}}}}"
        if isinstance(line, str)
        else " & ".join([*map(_latex, line.labels), *map(_latex_cell, line.cells)])
        for line in lines
    ]
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"\centering\small",
            rf"\caption{{{_latex(caption)}}}" + ("" if continued else rf"\label{{tab:{table.name}}}"),
            r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * len(table.labels)}{'r' * len(table.columns)}}}",
            r"\toprule",
            " & ".join(map(_latex, table.headings)) + r" \\",
            *([] if isinstance(lines[0], str) else [r"\midrule"]),
            *(rf"{row} \\" for row in rows),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
    )


def _latex_cell(cell: Cell) -> str:
    figure = rf"\textbf{{{_latex(cell.text)}}}" if cell.bold else _latex(cell.text)
    return figure + (rf" {{\scriptsize {_latex(cell.annotation)}}}" if cell.annotation else "")


def _latex(text: str) -> str:
    return one_line(text).translate(_LATEX_CHARACTERS)
