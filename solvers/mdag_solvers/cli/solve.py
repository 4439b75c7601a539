"""`mdag solve` and `mdag quantities`."""

from __future__ import annotations

import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from mdag_operators.values import display
from mdag_solvers.cli.common import (
    FILE,
    Result,
    base_url_option,
    beam_option,
    column_option,
    encoding_option,
    language_option,
    load_host,
    model_option,
    refuse_overwriting,
    reports,
    solver_option,
)
from mdag_solvers.explaining.rendering import FORMATS
from mdag_solvers.quantities import find_quantities
from mdag_solvers.solving import problems
from mdag_solvers.solving.chain import SolverChoice
from mdag_solvers.solving.solution import Solution, quantity_dict
from mdag_solvers.support.files import read_bytes, read_text
from mdag_solvers.support.files.records import account
from mdag_solvers.support.progress import note
from mdag_solvers.support.storage import write_file
from mdag_solvers.worksheets.batch import solutions_of, solve_sheet
from mdag_solvers.worksheets.journal import journal_of
from mdag_solvers.worksheets.keys import KEY_FORMATS, answer_key
from mdag_solvers.worksheets.layouts import Csv, JsonLines
from mdag_solvers.worksheets.reading import read_sheet
from mdag_solvers.worksheets.sheet import Sheet, in_its_place

_TABLES = ("jsonl", "csv")
_SUFFIXES = {".csv": "csv", ".html": "html", ".htm": "html", ".docx": "docx"}
_GIVEN_TWICE = {
    "column": "`mdag solve` can't mark two columns. Give --mark once, or mark a class with `mdag mark FILE`.",
    "source": "`mdag solve` reads one file. Give --input once.",
    "output": "`mdag solve` writes one file. Give --output once.",
}
_TAKES_TEXT = {"ignore_unknown_options": True}  # a problem may begin "-5 degrees"


def _text(words: tuple[str, ...], encoding: str | None) -> str:
    for word in words:
        if re.fullmatch(r"--?[A-Za-z][\w-]*(=\S*)?", word):
            raise click.NoSuchOption(word, ctx=click.get_current_context())
    if len(words) > 1:
        raise click.UsageError("Give the problem as one argument, in single quotes.")
    return read_text(Path("-"), encoding).rstrip("\n") if words[0] == "-" else words[0]


class _Solve(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Refuse a second file or column, of which click would keep only the last."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for name, message in _GIVEN_TWICE.items():
            if [parameter.name for parameter in given].count(name) > 1:
                raise click.UsageError(message, ctx)
        return super().parse_args(ctx, args)


def _file_layout(layout: str | None, output: Path | None, column: str | None, working: bool) -> str:
    """Return the layout of a file's results, if the other options fit it."""
    suffix = output.suffix.lower() if output else ""
    if suffix in (".xlsx", ".xls", ".ods"):
        raise click.UsageError("Results are written as .csv, which spreadsheets open, or as .jsonl.")
    if suffix in (".pdf", ".doc", ".odt"):
        raise click.UsageError(
            "An answer key is written as .docx, or as .html, which a browser prints to PDF."
        )
    layout = layout or _SUFFIXES.get(suffix, "jsonl")
    if layout in KEY_FORMATS and column:
        raise click.UsageError("An answer key has no marks. With --mark, write .csv or .jsonl.")
    if layout not in KEY_FORMATS and working:
        raise click.UsageError("--working is for an answer key, such as --output key.html or key.docx.")
    if layout == "docx" and not output and sys.stdout.isatty():
        raise click.UsageError("A Word file needs a name, such as --output key.docx.")
    return layout


def _summary(sheet: Sheet, counts: dict[str, Any], output: Path | None, wrote: str) -> Result:
    """Account for all that was in the file; on standard error, if standard output has the results."""
    lines = account(sheet.passed_over, sheet.notes)
    if output is None:
        for line in lines:
            note(line)
        return Result(None)
    tallies = (
        ", ".join(f"{n:,} {name}" for name, n in counts.get(key, {}).items()) for key in ("statuses", "marks")
    )
    first = f"Wrote {wrote} to {output}: " + "; marked ".join(filter(None, tallies))
    passed_over = [one._asdict() for one in sheet.passed_over]
    data = counts | {"output": str(output), "passed_over": passed_over, "notes": [*sheet.notes]}
    return Result(data, "\n".join([first, *lines]))


@click.command(cls=_Solve, context_settings=_TAKES_TEXT)
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option(
    "--input",
    "source",
    type=FILE,
    help="Solve a worksheet (txt, md or docx), or a table: JSON Lines, JSON, CSV, TSV, xlsx or Parquet.",
)
@click.option(
    "--output",
    type=FILE,
    help="Where a file's results go: csv or jsonl, which resume after an interrupt, or an answer key as html "
    "or docx. By default, standard output.",
)
@click.option(
    "--mark", "column", metavar="COLUMN", help="Mark the students' answers in this column of the file."
)
@click.option("--working", is_flag=True, help="Show each problem's steps in an answer key.")
@click.option(
    "--format",
    "layout",
    type=click.Choice([*FORMATS, *_TABLES, "docx"]),
    help="How the steps are written, or a file's results. By default text, or by the output's suffix.",
)
@language_option
@solver_option
@model_option
@base_url_option
@beam_option
@column_option
@encoding_option
@reports
def solve(
    words: tuple[str, ...],
    source: Path | None,
    output: Path | None,
    column: str | None,
    working: bool,
    layout: str | None,
    language: str | None,
    solver: str | None,
    model: str | None,
    base_url: str | None,
    beam: int,
    columns: dict[str, str],
    encoding: str | None,
) -> Result | Solution:
    """Solve a word problem, or a file of them. TEXT may be - for standard input."""
    if bool(words) == (source is not None) or ((output or column or working) and not source):
        raise click.UsageError(
            "Give either a problem, or --input with an optional --output, --mark or --working."
        )
    if layout and layout not in ((*_TABLES, *KEY_FORMATS) if source else FORMATS):
        raise click.UsageError(
            f"A file's results are {', '.join((*_TABLES, *KEY_FORMATS))}; a problem's, {', '.join(FORMATS)}."
        )
    choice = SolverChoice(solver, model, base_url)
    if source is None:
        return problems.solve(_text(words, encoding), **choice._asdict(), beam=beam, host=load_host())

    output = None if str(output) == "-" else output
    layout = _file_layout(layout, output, column, working)
    refuse_overwriting([output], [source])
    refuse_overwriting([output and journal_of(output)], [source])
    host = load_host()
    sheet = read_sheet(
        read_bytes(source),
        str(source),
        host.formats.values(),
        column=column,
        encoding=encoding,
        columns=columns,
    )
    size = len(sheet.rows)
    if layout in KEY_FORMATS:
        choice.load(host)
        solutions = [*map(in_its_place, solutions_of(sheet, choice, beam, host), sheet.problems)]
        key = answer_key(sheet, solutions, layout, language=language, with_working=working)
        if output:
            write_file(output, key)
        else:
            click.echo(key, nl=False)
        counts = {"rows": size, "statuses": Counter(solution.status for solution in solutions)}
        return _summary(sheet, counts, output, f"the answers of {size:,} problem{'' if size == 1 else 's'}")
    table = Csv(sheet, language) if layout == "csv" else JsonLines(sheet)
    try:
        counts = solve_sheet(sheet, table, output, choice, beam, host)
    except KeyboardInterrupt:
        if output and journal_of(output).exists():
            note(f"Interrupted. {output} has the rows so far; run the same command to go on.")
        raise
    return _summary(sheet, counts, output, f"{size:,} rows")


@click.command(context_settings=_TAKES_TEXT)
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@encoding_option
@reports
def quantities(words: tuple[str, ...], encoding: str | None) -> Result:
    """Show the numbers found in a text."""
    found = find_quantities(_text(words, encoding))
    lines = [
        f"{q.name} = {display(q.value)}"
        + ("" if q.text == display(q.value) else f'  ("{" ".join(q.text.split())}")')
        for q in found
    ]
    return Result({"quantities": [*map(quantity_dict, found)]}, "\n".join(lines) or "No numbers.")
