"""Solves the rows of a file."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from mdag import DataError
from mdag_solvers.plugin.rows import Row
from mdag_solvers.solving.chain import SolverChoice
from mdag_solvers.solving.host import Host
from mdag_solvers.solving.problems import solve
from mdag_solvers.solving.solution import Solution
from mdag_solvers.support.cores import usable_cores

_MOST_THREADS, _ROWS_AHEAD = 8, 4  # rows for each thread, so that a long one holds up no other


def solve_row(row: Row, choice: SolverChoice, beam: int, host: Host) -> Solution:
    """Return a bad row's error as its solution, but raise the error of a solver that can't be loaded."""
    if not row.text:
        return Solution(status="error", error=DataError(f"{row.place}: {row.fault or 'it has no text'}"))
    solution = solve(row.text, **choice._asdict(), beam=beam, host=host)
    if solution.error and solution.status == "error" and solution.solver is None:
        raise solution.error
    return solution


def solve_rows(rows: Iterable[Row], choice: SolverChoice, beam: int, host: Host) -> Iterator[Solution]:
    """Yield the solutions in order, working on one row a core. A language model is asked one at a time."""
    cores = usable_cores()
    if cores == 1 or any(host.find_spec(one.solver).connect for one in choice.split(host) if one.solver):
        yield from (solve_row(row, choice, beam, host) for row in rows)
        return
    threads = min(cores, _MOST_THREADS)
    pool, waiting = ThreadPoolExecutor(threads), deque[Future[Solution]]()
    try:
        for row in rows:
            waiting.append(pool.submit(solve_row, row, choice, beam, host))
            if len(waiting) == threads * _ROWS_AHEAD:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    finally:
        pool.shutdown(cancel_futures=True)
