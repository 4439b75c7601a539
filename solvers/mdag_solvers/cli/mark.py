"""`mdag mark`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click
from click.core import ParameterSource

from mdag_solvers.cli.common import (
    FILE,
    Result,
    base_url_option,
    check_outputs,
    encoding_option,
    load_host,
    model_option,
    reports,
    solver_option,
)
from mdag_solvers.marking import marks
from mdag_solvers.solving.chain import SolverChoice
from mdag_solvers.solving.rows import solve_many
from mdag_solvers.solving.solution import Solution
from mdag_solvers.support.files import read_bytes
from mdag_solvers.support.progress import note, progress_bar
from mdag_solvers.support.storage import write_file
from mdag_solvers.worksheets.gradebook.grids import Source
from mdag_solvers.worksheets.gradebook.marking import WRITERS, mark_class
from mdag_solvers.worksheets.gradebook.reading import COLUMN_ROLES
from mdag_solvers.worksheets.gradebook.summary import summary_data, summary_lines

_FOR_ONE_ANSWER = {"key", "answer", "require_unit", "simplest", "tolerance", "as_json"}


def _columns(
    _context: click.Context, _parameter: click.Parameter, pairs: tuple[str, ...]
) -> list[tuple[str, str]]:
    columns = [(role.strip().lower(), name) for role, _, name in (pair.partition("=") for pair in pairs)]
    if any(role not in COLUMN_ROLES or not name.strip() for role, name in columns):
        raise click.BadParameter(f"write ROLE=NAME, with one of the roles {', '.join(COLUMN_ROLES)}")
    return columns


def _refuse_options_for_a_file() -> None:
    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(option.name or "") == ParameterSource.COMMANDLINE
        if is_given and isinstance(option, click.Option) and option.name not in _FOR_ONE_ANSWER:
            raise click.UsageError(f"{option.opts[0]} goes with a FILE, and not with --answer.")


def _layout_of(output: Path, layout: str | None) -> str:
    suffix = output.suffix.lower().removeprefix(".")
    layout = layout or ("jsonl" if str(output) == "-" else suffix)
    if layout not in WRITERS:
        raise click.UsageError("End the output's name with .xlsx, .csv or .jsonl, or give --format.")
    if suffix in WRITERS and suffix != layout:
        raise click.UsageError(f"The output's name ends with .{suffix}, and --format says {layout}.")
    if str(output) == "-" and layout != "jsonl" and sys.stdout.isatty():
        raise click.UsageError(f"Write {layout} to a file, and not to the terminal.")
    return layout


def _source(path: Path, encoding: str | None) -> Source:
    return Source("standard input" if str(path) == "-" else str(path), read_bytes(path), encoding)


def _solve(choice: SolverChoice, problems: Sequence[str]) -> Iterator[Solution]:
    with progress_bar("Solving", len(problems)) as advance:
        for solution in solve_many(problems, **choice._asdict(), host=load_host()):
            advance()
            yield solution


@click.command()
@click.argument("file", type=FILE, required=False)
@click.option("--key", metavar="KEY", help="The right answer; or for a FILE, the file that has the key.")
@click.option("--answer", help="One student's answer, in place of a FILE.")
@click.option(
    "--output", type=FILE, help="Where the marks go: .xlsx, .csv, .jsonl, or - for standard output."
)
@click.option("--require-unit", is_flag=True, help="An answer without the key's unit is wrong.")
@click.option("--simplest", is_flag=True, help="An answer that is not in its simplest form is wrong.")
@click.option("--tolerance", metavar="AMOUNT", help="How far an answer may be off: 0.05, or 1%.")
@click.option(
    "--sheet",
    "sheets",
    metavar="NAME",
    multiple=True,
    help="A sheet to mark. By default, all that are shown.",
)
@click.option(
    "--column",
    "columns",
    metavar="ROLE=NAME",
    multiple=True,
    callback=_columns,
    help="A column with an unusual name: student=Kid. Also question, answer, key and skip.",
)
@click.option("--format", "layout", type=click.Choice([*WRITERS]), help="By default, by the output's suffix.")
@click.option(
    "--no-solver", is_flag=True, help="Do not solve the problems to check the key or fill its gaps."
)
@solver_option
@model_option
@base_url_option
@encoding_option
@reports
def mark(
    file: Path | None,
    key: str | None,
    answer: str | None,
    output: Path | None,
    require_unit: bool,
    simplest: bool,
    tolerance: str | None,
    sheets: tuple[str, ...],
    columns: list[tuple[str, str]],
    layout: str | None,
    no_solver: bool,
    solver: str | None,
    model: str | None,
    base_url: str | None,
    encoding: str | None,
) -> Result:
    """Mark a class's answers in FILE, or one answer against a key: right, wrong, review or blank."""
    if file is None and key is not None and answer is not None:
        _refuse_options_for_a_file()
        found = marks.mark(answer, key, require_unit=require_unit, simplest=simplest, tolerance=tolerance)
        return Result({"mark": found.mark, "reason": found.reason or None}, ": ".join(filter(None, found)))
    if file is None or output is None or answer is not None:
        raise click.UsageError("Give either a FILE and --output, such as marked.xlsx, or --key and --answer.")
    choice = SolverChoice(solver, model, base_url)
    if no_solver and any(choice):
        raise click.UsageError("--no-solver can't go with --solver, --model or --base-url.")
    if str(file) == key == "-":
        raise click.UsageError("The FILE and the key can't both be standard input.")
    layout, is_printed = _layout_of(output, layout), str(output) == "-"
    key_file = None if key is None else Path(key)
    check_outputs([None if is_printed else output], filter(None, [file, key_file]))
    gradebook = mark_class(
        _source(file, encoding),
        _source(key_file, encoding) if key_file else None,
        demands=marks.read_demands(require_unit, simplest, tolerance),
        sheets=sheets,
        columns=columns,
        solve=None if no_solver else partial(_solve, choice),
    )
    content, summary = WRITERS[layout](gradebook), "\n".join(summary_lines(gradebook))
    if is_printed:
        click.echo(content, nl=False)
        note(summary)
        return Result(None)
    write_file(output, content)
    return Result(summary_data(gradebook) | {"output": str(output)}, f"{summary}\nWrote {output}.")
