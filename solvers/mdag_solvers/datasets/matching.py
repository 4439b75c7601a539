"""Decides whether a run reaches a row's gold answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from mdag_operators import Execution, Value
from mdag_operators.values import to_fraction
from mdag_solvers.plugin.rows import Row

ABSOLUTE_TOLERANCE = Fraction(1, 10_000)
_FLOAT_TOLERANCE = 1e-12  # a large gold answer may have passed through a float
RULES = {
    "answer": "the answers are the gold values, in any order, and no others",
    "unknowns": "one solution holds all the gold values",
}


def is_close(value: Value, gold: Fraction, tolerance: float = 0.0) -> bool:
    """A row's relative tolerance is for rounded gold values, so it does not apply to whole ones
    where the value is whole too."""
    number = to_fraction(value)
    relative = max(0.0 if number.denominator == gold.denominator == 1 else tolerance, _FLOAT_TOLERANCE)
    return abs(number - gold) <= max(ABSOLUTE_TOLERANCE, Fraction(relative) * abs(gold))


def _is_right(value: Value, gold: Fraction, row: Row) -> bool:
    if not row.has_chosen_tolerance:
        return is_close(value, gold, row.tolerance)
    return abs(to_fraction(value) - gold) <= Fraction(str(max(row.tolerance, _FLOAT_TOLERANCE))) * abs(gold)


def pick(values: Sequence[Value], row: Row) -> list[int] | None:
    """Return the place of a different value for each gold value, or None if one is missing."""
    places: list[int] = []
    for gold in row.answers:
        close = [i for i, value in enumerate(values) if i not in places and _is_right(value, gold, row)]
        if not close:
            return None
        places.append(min(close, key=lambda index: abs(to_fraction(values[index]) - gold)))
    return places


def _solutions(execution: Execution) -> Iterator[Sequence[Value]]:
    if all(len(solution) == 1 for solution in execution.solutions):  # steps, or the roots of one unknown
        yield [answer.value for answer in execution.answers]
    for solution in execution.solutions:
        yield [answer.value for answer in solution]
    if not execution.solutions and execution.steps and execution.steps[-1].operation.operator == "linsolve":
        yield execution.steps[-1].results


def matches(execution: Execution, row: Row) -> bool:
    """Apply the row's rule. A row with no gold answer is never matched."""
    if not row.answers:
        return False
    if row.rule == "answer":
        values = [answer.value for answer in execution.answers]
        return len(values) == len(row.answers) and pick(values, row) is not None
    return any(pick(values, row) is not None for values in _solutions(execution))
