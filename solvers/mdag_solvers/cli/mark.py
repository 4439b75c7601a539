"""`mdag mark`."""

from __future__ import annotations

import click

from mdag_solvers.cli.common import Result, reports
from mdag_solvers.marking import marks


@click.command()
@click.option("--key", required=True, help="The right answer.")
@click.option("--answer", required=True, help="The student's answer.")
@click.option("--require-unit", is_flag=True, help="An answer without the key's unit is wrong.")
@click.option("--simplest", is_flag=True, help="An answer that is not in its simplest form is wrong.")
@click.option("--tolerance", metavar="AMOUNT", help="How far an answer may be off: 0.05, or 1%.")
@reports
def mark(key: str, answer: str, require_unit: bool, simplest: bool, tolerance: str | None) -> Result:
    """Mark an answer against a key: right, wrong, review or blank."""
    found = marks.mark(answer, key, require_unit=require_unit, simplest=simplest, tolerance=tolerance)
    return Result({"mark": found.mark, "reason": found.reason or None}, ": ".join(filter(None, found)))
