"""Adds or subtracts two fractions over their lowest common denominator."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from mdag import Expression
from mdag_solvers.explaining.expressions import BUILTIN, apply
from mdag_solvers.explaining.phrases import Line
from mdag_solvers.explaining.working.lines import Equal, NoWorkingError, Working

_LARGEST_DENOMINATOR = 10_000


class Addend(NamedTuple):
    """`denominator` is the one that was typed, so 8 for 2/8."""

    value: Fraction
    denominator: int
    shown: Expression


def over(value: Fraction, denominator: int) -> Expression:
    size = apply("div", abs(value) * denominator, denominator)
    return apply("neg", size) if value < 0 else size


def over_common_denominator(
    operator: str, addends: Sequence[Addend], results: Sequence[Expression], language: str
) -> list[Line] | None:
    """Return the sum as the last line. `results` are the forms of the run's result that it ends with."""
    common = math.lcm(*(addend.denominator for addend in addends))
    if not 1 < common <= _LARGEST_DENOMINATOR or not all(addend.value for addend in addends):
        return None
    first, second = (addend.value for addend in addends)
    total = first + second if operator == "add" else first - second
    working = Working(BUILTIN)
    changes = [Equal(one.shown, over(one.value, common)) for one in addends if one.denominator != common]
    try:
        if changes:
            phrase = "Use the common denominator {}: {}" + (" and {}" if len(changes) > 1 else "")
            working.add(phrase, Expression([common]), *changes)
        stated = apply(operator, *(addend.shown for addend in addends))
        alike = apply(operator, over(first, common), over(second, common))
        working.add("{}", Equal(stated, alike, over(total, common), *results))
        return working.checked_lines([{}], language)
    except NoWorkingError:
        return None
