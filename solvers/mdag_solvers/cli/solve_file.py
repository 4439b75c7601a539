"""`mdag solve --input`: a worksheet or a table of problems."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Any

import click

from mdag_solvers.cli.common import Result, check_outputs, load_host, refuse_overwriting
from mdag_solvers.solving.chain import SolverChoice
from mdag_solvers.support.files import read_bytes
from mdag_solvers.support.files.records import account
from mdag_solvers.support.progress import note
from mdag_solvers.support.storage import write_file
from mdag_solvers.worksheets import KEY_FORMATS
from mdag_solvers.worksheets.batch import solutions_of, solve_sheet
from mdag_solvers.worksheets.journal import journal_of
from mdag_solvers.worksheets.keys import answer_key
from mdag_solvers.worksheets.layouts import Csv, JsonLines
from mdag_solvers.worksheets.reading import read_sheet
from mdag_solvers.worksheets.sheet import Sheet, in_its_place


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


def solve_file(
    source: Path,
    output: Path | None,
    layout: str,
    choice: SolverChoice,
    *,
    beam: int,
    column: str | None,
    columns: dict[str, str],
    encoding: str | None,
    language: str | None,
    working: bool,
) -> Result:
    check_outputs([output], [source])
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
