"""Solves a worksheet in order, and writes each result as soon as it is known."""

from __future__ import annotations

import hashlib
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from mdag import DataError
from mdag_solvers.solving.chain import SolverChoice
from mdag_solvers.solving.host import Host
from mdag_solvers.solving.rows import solve_rows
from mdag_solvers.solving.solution import Solution
from mdag_solvers.support.progress import note, progress_bar
from mdag_solvers.support.storage import is_stream
from mdag_solvers.support.terminal import printable
from mdag_solvers.worksheets.journal import resuming
from mdag_solvers.worksheets.layouts import Csv, JsonLines, Outcome
from mdag_solvers.worksheets.sheet import Sheet, in_its_place


class Written(NamedTuple):
    """A row of the results. The first has the header before it."""

    content: bytes
    status: str
    mark: str | None


def solutions_of(
    sheet: Sheet, choice: SolverChoice, beam: int, host: Host, done: int = 0
) -> Iterator[Solution]:
    """Yield the solution of each row after the first `done`."""
    with progress_bar("Solving", len(sheet.rows), done) as advance:
        solutions = solve_rows((row for row, _ in sheet.rows[done:]), choice, beam, host)
        for solution, problem in zip(solutions, sheet.problems[done:], strict=True):
            yield in_its_place(solution, problem) if sheet.is_document else solution
            advance()


def results_of(
    sheet: Sheet, layout: Csv | JsonLines, solutions: Iterator[Solution], done: int = 0
) -> Iterator[Written]:
    for index, solution in enumerate(solutions, done):
        row, record = sheet.rows[index]
        mark = sheet.mark(row, record, solution)
        line = layout.line(Outcome(index + 1 if row.id is None else row.id, record, solution, mark))
        content = (line if index else layout.header + line).encode("utf-8", "backslashreplace")
        yield Written(content, solution.status, mark.mark if mark else None)


def _digests(sheet: Sheet, header: str, choice: SolverChoice, beam: int) -> list[str]:
    """Progress files store these digests, so the spelling of what goes into them is fixed."""
    options = f"Choice(solver={choice.solver!a}, model={choice.model!a}, base_url={choice.base_url!a})"
    settings = f"({options}, {beam}, {header!a}, {sheet.marked!a}, {sheet.decimal_mark!a})"
    settings += ascii(sorted(sheet.columns.items())) if sheet.columns else ""
    digests = []
    for (_, record), problem in zip(sheet.rows, sheet.problems, strict=True):
        asked = f"({settings}, {record.fields!a}, {record.fault!a})"
        asked += ascii(tuple(problem)) if sheet.is_document else ""
        formatted = {
            name: shown for name in record.cells if (shown := record.shown(name)) != record.fields[name]
        }
        asked += ascii(formatted) if formatted else ""
        digests.append(hashlib.blake2b(asked.encode(), digest_size=8).hexdigest())
    return digests


def solve_sheet(
    sheet: Sheet, layout: Csv | JsonLines, output: Path | None, choice: SolverChoice, beam: int, host: Host
) -> dict[str, Any]:
    """Write the results to a file, which resumes, or else to standard output. Returns the counts."""
    choice.load(host)
    statuses: Counter[str] = Counter()
    marks: Counter[str | None] = Counter()

    def results(done: int) -> Iterator[Written]:
        for written in results_of(sheet, layout, solutions_of(sheet, choice, beam, host, done), done):
            statuses[written.status] += 1
            marks[written.mark] += 1
            yield written

    if output is None or is_stream(output):
        with ExitStack() as stack:
            try:
                stream = stack.enter_context(output.open("wb")) if output else sys.stdout.buffer
            except OSError as error:
                raise DataError(f"can't write {output}: {error.strerror}") from error
            for content, _, _ in results(0):
                if stream.isatty():
                    content = printable(content.decode().replace("\r\n", "\n")).encode()
                stream.write(content)
                stream.flush()
    else:
        digests = _digests(sheet, layout.header, choice, beam)
        with resuming(output, digests) as file:
            done = len(file.kept)
            if done:
                note(f"Resuming after row {done:,} of {len(digests):,}.")
            statuses.update(entry.status for entry in file.kept)
            marks.update(entry.mark for entry in file.kept)
            for index, written in enumerate(results(done), done):
                file.write(digests[index], *written)
    return {"rows": len(sheet.rows), "statuses": statuses} | ({"marks": marks} if sheet.marked else {})
