"""Square systems of linear equations."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from mdag import LimitError, NoSolutionError, UndeterminedError
from mdag_operators.declaration import operator
from mdag_operators.values import Value, is_zero, normalise, same

MAX_UNKNOWNS = 32
MAX_EXPANDED_UNKNOWNS = 10


def _rows(entries: Sequence[Any]) -> list[list[Any]]:
    """Return each row of the matrix with its right-hand side."""
    n = math.isqrt(len(entries))
    return [[*entries[row * n : row * n + n], entries[n * n + row]] for row in range(n)]


def _cramer(*entries: Any) -> list[Any]:
    """Solve by determinants, which need no pivot: the one divisor is zero only if singular."""
    rows = _rows(entries)
    n = len(rows)
    if n > MAX_EXPANDED_UNKNOWNS:
        raise LimitError(f"linsolve expands for at most {MAX_EXPANDED_UNKNOWNS} unknowns")
    minors: dict[tuple[int, ...], Any] = {(column,): entry for column, entry in enumerate(rows[-1])}
    for size in range(2, n + 1):  # the minors of the last `size` rows, by their columns
        for columns in combinations(range(n + 1), size):
            terms = [rows[-size][c] * minors[columns[:i] + columns[i + 1 :]] for i, c in enumerate(columns)]
            total = terms[0]
            for place, term in enumerate(terms[1:], 1):
                total = total - term if place % 2 else total + term
            minors[columns] = total
    without = [minors[tuple(c for c in range(n + 1) if c != column)] for column in range(n + 1)]
    return [(without[i] if (n - i) % 2 else -without[i]) / without[n] for i in range(n)]


def _equations(*entries: str) -> str:
    rows = _rows(entries)
    names = "xyz" if len(rows) <= 3 else [f"x{number}" for number in range(1, len(rows) + 1)]
    sides = (" + ".join(f"{a}·{x}" for a, x in zip(row[:-1], names, strict=False)) for row in rows)
    return "{" + "; ".join(f"{side} = {row[-1]}" for side, row in zip(sides, rows, strict=True)) + "}"


def _satisfies_each_row(*values: Value) -> bool:
    n = math.isqrt(len(values))  # there are n*n + n entries, then n results
    matrix, right, unknowns = values[: n * n], values[n * n : -n], values[-n:]
    rows = (matrix[start : start + n] for start in range(0, n * n, n))
    sides = (sum(a * x for a, x in zip(row, unknowns, strict=True)) for row in rows)
    return all(map(same, sides, right))


@operator(
    inputs=lambda n: n * n + n,
    outputs=lambda n: n,
    wording={
        "en": lambda *entries: f"the solution of {_equations(*entries)}",
        "zh": lambda *entries: f"{_equations(*entries)} 的解",
    },
    expansion=_cramer,
    laws=[_satisfies_each_row],
    templates=[
        "Let {result1} and {result2} satisfy "
        "{0} * {result1} + {1} * {result2} = {4} and {2} * {result1} + {3} * {result2} = {5}.",
        "Let the vector [{result1}, {result2}] solve the system with "
        "matrix [[{0}, {1}], [{2}, {3}]] and right side [{4}, {5}].",
        "Solve {0}x + {1}y = {4} and {2}x + {3}y = {5}.",
    ],
)
def linsolve(*entries: Value) -> list[Value]:
    """Solve n linear equations in n unknowns: the matrix by rows, then the right-hand side.

    Raises DomainError unless there is exactly one solution.
    """
    rows = _rows(entries)
    n = len(rows)
    if n > MAX_UNKNOWNS:
        raise LimitError(f"linsolve takes at most {MAX_UNKNOWNS} unknowns")
    rank = 0
    for column in range(n):
        found = next((row for row in range(rank, n) if not is_zero(rows[row][column])), None)
        if found is None:
            continue
        rows[rank], rows[found] = rows[found], rows[rank]
        pivot = rows[rank]
        pivot[column + 1 :] = [normalise(entry / pivot[column]) for entry in pivot[column + 1 :]]
        for row in rows:
            if row is not pivot and not is_zero(row[column]):
                for later in range(column + 1, n + 1):
                    row[later] = normalise(row[later] - row[column] * pivot[later])
        rank += 1
    if any(not is_zero(row[n]) for row in rows[rank:]):
        raise NoSolutionError("the system is singular and has no solution")
    if rank < n:
        raise UndeterminedError("the system is singular and leaves its unknowns undetermined")
    return [row[n] for row in rows]
