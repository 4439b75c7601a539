"""Solves a worksheet in order, and writes each result as soon as it is known."""

from __future__ import annotations

import hashlib
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from mdag import DataError
from mdag_solvers.solving.chain import SolverChoice
from mdag_solvers.solving.host import Host
from mdag_solvers.solving.rows import solve_rows
from mdag_solvers.support.progress import note, progress_bar
from mdag_solvers.support.terminal import printable
from mdag_solvers.worksheets.journal import resuming
from mdag_solvers.worksheets.layouts import Csv, JsonLines, Outcome
from mdag_solvers.worksheets.sheet import Sheet


def solve_sheet(
    sheet: Sheet, layout: Csv | JsonLines, output: Path | None, choice: SolverChoice, beam: int, host: Host
) -> dict[str, Any]:
    """Write the results to a file, which resumes, or else to standard output. Returns the counts."""
    choice.load(host)
    # Progress files store these digests, so the spelling of what goes into them is fixed.
    options = "Choice(solver={!a}, model={!a}, base_url={!a})".format(*choice)
    settings = f"({options}, {beam}, {layout.header!a}, {sheet.marked!a}, {sheet.decimal_mark!a})"
    settings += ascii(sorted(sheet.columns.items())) if sheet.columns else ""
    digests = [
        hashlib.blake2b(
            f"({settings}, {record.fields!a}, {record.fault!a})".encode(), digest_size=8
        ).hexdigest()
        for _, record in sheet.rows
    ]
    statuses: Counter[str] = Counter()
    marks: Counter[str | None] = Counter()

    def results(done: int) -> Iterator[tuple[str, bytes, str, str | None]]:
        with progress_bar("Solving", len(sheet.rows), done) as advance:
            solutions = solve_rows((row for row, _ in sheet.rows[done:]), choice, beam, host)
            for index, solution in enumerate(solutions, done):
                row, record = sheet.rows[index]
                mark = sheet.mark(row, record, solution)
                line = layout.line(Outcome(index + 1 if row.id is None else row.id, record, solution, mark))
                content = (line if index else layout.header + line).encode("utf-8", "backslashreplace")
                statuses[solution.status] += 1
                marks[mark.mark if mark else None] += 1
                yield digests[index], content, solution.status, mark.mark if mark else None
                advance()

    if output is None or (output.exists() and not output.is_file()):  # such as a pipe
        with ExitStack() as stack:
            try:
                stream = stack.enter_context(output.open("wb")) if output else sys.stdout.buffer
            except OSError as error:
                raise DataError(f"can't write {output}: {error.strerror}") from error
            for _, content, _, _ in results(0):
                if stream.isatty():
                    content = printable(content.decode().replace("\r\n", "\n")).encode()
                stream.write(content)
                stream.flush()
    else:
        with resuming(output, digests) as file:
            if file.kept:
                note(f"Resuming after row {len(file.kept):,} of {len(digests):,}.")
            statuses.update(entry.status for entry in file.kept)
            marks.update(entry.mark for entry in file.kept)
            for result in results(len(file.kept)):
                file.write(*result)
    return {"rows": len(digests), "statuses": statuses} | ({"marks": marks} if sheet.marked else {})
