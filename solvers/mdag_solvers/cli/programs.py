"""`mdag run` and `mdag convert`."""

from __future__ import annotations

from pathlib import Path

import click

from mdag_operators import execute
from mdag_solvers.cli.common import FILE, Result, encoding_option, language_option, load_host, reports
from mdag_solvers.explaining.rendering import FORMATS
from mdag_solvers.solving import conversion
from mdag_solvers.solving.solution import Solution
from mdag_solvers.support.files import read_text

_file = click.argument("file", type=FILE, required=False)
_expr = click.option(
    "--expr", metavar="TEXT", help="An infix expression, or equations separated by semicolons."
)


def _source(file: Path | None, expr: str | None, encoding: str | None) -> tuple[str, str]:
    """Return the text and its likely form."""
    if file is not None and expr is None:
        text = read_text(file, encoding)
        return text, "json" if text.lstrip().startswith("{") else "text"
    if expr is not None and file is None:
        return expr, "infix"
    raise click.UsageError("Give either a file (- for standard input) or --expr.")


@click.command()
@_file
@_expr
@click.option(
    "--format",
    "layout",
    type=click.Choice([*FORMATS]),
    help="How the steps are written.  [default: text]",
)
@language_option
@encoding_option
@reports
def run(
    file: Path | None, expr: str | None, layout: str | None, language: str | None, encoding: str | None
) -> Solution:
    """Run a program, an infix expression or equations. FILE may be - for standard input."""
    text, form = _source(file, expr, encoding)
    registry = load_host().operators
    return Solution(status="solved", execution=execute(conversion.read(text, form, registry), registry))


@click.command()
@_file
@_expr
@click.option(
    "--to", "target", type=click.Choice(conversion.TARGETS), required=True, help="The form to write."
)
@click.option(
    "--from",
    "form",
    type=click.Choice(conversion.SOURCES),
    help="The form to read, if not the usual one.",
)
@click.option("--values/--names", default=None, help="Write a formula's inputs as numbers or as names.")
@click.option(
    "--quantity", "quantities", metavar="NUMBER", multiple=True, help="The value of q0, then of q1, …."
)
@encoding_option
@reports
def convert(
    file: Path | None,
    expr: str | None,
    target: str,
    form: str | None,
    values: bool | None,
    quantities: tuple[str, ...],
    encoding: str | None,
) -> Result:
    """Write a program in another form."""
    text, usual = _source(file, expr, encoding)
    registry = load_host().operators
    program = conversion.read(text, form or usual, registry, quantities)
    output = conversion.write(
        program, target, registry, values=target != "sympy" if values is None else values
    )
    return Result({"form": target, "output": output}, output)
