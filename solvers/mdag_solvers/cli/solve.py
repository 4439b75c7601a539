"""`mdag solve` and `mdag quantities`."""

from __future__ import annotations

import re
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import click

from mdag_solvers import solving
from mdag_solvers.cli.common import (
    FILE,
    Result,
    beam_option,
    json_line,
    load_host,
    model_option,
    reports,
    require_apart,
    solver_option,
)
from mdag_solvers.cli.describe import describe_quantities
from mdag_solvers.data.files import read_text
from mdag_solvers.data.reading import read_rows
from mdag_solvers.progress import progress_bar
from mdag_solvers.quantities import find_quantities
from mdag_solvers.rows import solve_row
from mdag_solvers.solution import Solution, quantity_dict
from mdag_solvers.storage import replacing

_TAKES_TEXT = {"ignore_unknown_options": True}  # a problem may begin "-5 degrees"


def _text(words: tuple[str, ...]) -> str:
    for word in words:
        if re.fullmatch(r"--?[A-Za-z][\w-]*(=\S*)?", word):
            raise click.NoSuchOption(word, ctx=click.get_current_context())
    if len(words) > 1:
        raise click.UsageError("Give the problem as one argument, in single quotes.")
    return read_text(Path("-")).rstrip("\n") if words[0] == "-" else words[0]


@click.command(context_settings=_TAKES_TEXT)
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option(
    "--input", "source", type=FILE, help="Solve a file: JSON Lines, JSON, CSV, TSV, xlsx or plain text."
)
@click.option(
    "--output", type=FILE, help="Where a file's results go, as JSON Lines. By default, standard output."
)
@solver_option
@model_option
@beam_option
@reports
def solve(
    words: tuple[str, ...],
    source: Path | None,
    output: Path | None,
    solver: str | None,
    model: str | None,
    beam: int,
) -> Result | Solution:
    """Solve a word problem, or a file of them. TEXT may be - for standard input."""
    if bool(words) == (source is not None) or (output and not source):
        raise click.UsageError("Give either a problem, or --input with an optional --output.")
    if source is None:
        return solving.solve(_text(words), solver=solver, model=model, beam=beam, host=load_host())

    output = None if str(output) == "-" else output
    require_apart([output], [source])
    host = load_host()
    rows = read_rows(source, host.formats.values())
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        file = sys.stdout
        if output:
            draft = stack.enter_context(replacing(output))
            file = stack.enter_context(draft.open("w", encoding="utf-8", errors="backslashreplace"))
        advance = stack.enter_context(progress_bar("Solving", len(rows)))
        for number, row in enumerate(rows, 1):
            solution = solve_row(row, solver=solver, model=model, beam=beam, host=host)
            counts[solution.status] += 1
            head = {"format": "mdag-result/1", "id": number if row.id is None else row.id}
            print(json_line(head | solution.to_dict(), file.encoding), file=file)
            advance()
    summary = f"Wrote {len(rows):,} rows to {output}: " + ", ".join(
        f"{n:,} {status}" for status, n in counts.items()
    )
    return Result({"rows": len(rows), "statuses": counts, "output": str(output)} if output else None, summary)


@click.command(context_settings=_TAKES_TEXT)
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@reports
def quantities(words: tuple[str, ...]) -> Result:
    """Show the numbers found in a text."""
    found = find_quantities(_text(words))
    return Result(
        {"quantities": [*map(quantity_dict, found)]}, "\n".join(describe_quantities(found)) or "No numbers."
    )
