"""The `mdag` command."""

from __future__ import annotations

import io
import sys

import click

from mdag_solvers.cli import compare, data, evaluate, listings, programs, serve, solve, train


@click.group(context_settings={"max_content_width": 110})
@click.version_option(package_name="mdag")
def main() -> None:
    """Turn a math word problem into a small exact program, run it, and show the steps."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack × or Chinese


for command in (
    solve.solve,
    solve.quantities,
    programs.run,
    programs.convert,
    serve.serve,
    listings.operators,
    listings.plugins,
    data.data,
    train.train,
    evaluate.evaluate,
    compare.compare,
):
    main.add_command(command)
