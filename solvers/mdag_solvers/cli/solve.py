"""`mdag solve` and `mdag quantities`."""

from __future__ import annotations

import re
from pathlib import Path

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
from mdag_solvers.support.files import read_text
from mdag_solvers.support.progress import note
from mdag_solvers.worksheets.batch import solve_sheet
from mdag_solvers.worksheets.journal import journal_of
from mdag_solvers.worksheets.layouts import Csv, JsonLines
from mdag_solvers.worksheets.sheet import read_sheet

_TABLES = ("jsonl", "csv")
_TAKES_TEXT = {"ignore_unknown_options": True}  # a problem may begin "-5 degrees"


def _text(words: tuple[str, ...], encoding: str | None) -> str:
    for word in words:
        if re.fullmatch(r"--?[A-Za-z][\w-]*(=\S*)?", word):
            raise click.NoSuchOption(word, ctx=click.get_current_context())
    if len(words) > 1:
        raise click.UsageError("Give the problem as one argument, in single quotes.")
    return read_text(Path("-"), encoding).rstrip("\n") if words[0] == "-" else words[0]


@click.command(context_settings=_TAKES_TEXT)
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option(
    "--input",
    "source",
    type=FILE,
    help="Solve a file: JSON Lines, JSON, CSV, TSV, xlsx, Parquet or plain text.",
)
@click.option(
    "--output",
    type=FILE,
    help="Where a file's results go. An interrupted run resumes. By default, standard output.",
)
@click.option(
    "--mark", "column", metavar="COLUMN", help="Mark the students' answers in this column of the file."
)
@click.option(
    "--format",
    "layout",
    type=click.Choice([*FORMATS, *_TABLES]),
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
    if bool(words) == (source is not None) or ((output or column) and not source):
        raise click.UsageError("Give either a problem, or --input with an optional --output and --mark.")
    if layout and (layout in _TABLES) != (source is not None):
        raise click.UsageError(
            f"A file's results are {' or '.join(_TABLES)}; a problem's, {', '.join(FORMATS)}."
        )
    choice = SolverChoice(solver, model, base_url)
    if source is None:
        return problems.solve(_text(words, encoding), **choice._asdict(), beam=beam, host=load_host())

    output = None if str(output) == "-" else output
    suffix = output.suffix.lower() if output else ""
    if suffix in (".xlsx", ".xls", ".ods"):
        raise click.UsageError("Results are written as .csv, which spreadsheets open, or as .jsonl.")
    refuse_overwriting([output], [source])
    refuse_overwriting([output and journal_of(output)], [source])
    host = load_host()
    sheet = read_sheet(source, host.formats.values(), column, encoding, columns)
    table = Csv(sheet, language) if (layout or suffix[1:]) == "csv" else JsonLines(sheet)
    try:
        counts = solve_sheet(sheet, table, output, choice, beam, host)
    except KeyboardInterrupt:
        if output and journal_of(output).exists():
            note(f"Interrupted. {output} has the rows so far; run the same command to go on.")
        raise
    tallies = (
        ", ".join(f"{n:,} {name}" for name, n in counts.get(key, {}).items()) for key in ("statuses", "marks")
    )
    summary = f"Wrote {counts['rows']:,} rows to {output}: " + "; marked ".join(filter(None, tallies))
    return Result(counts | {"output": str(output)} if output else None, summary)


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
