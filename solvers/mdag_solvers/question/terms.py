"""The small calculations that rules add to a program, before and after a solver's own steps."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypeAlias

from mdag import Input
from mdag.literals import format_decimal
from mdag_solvers.quantities import Quantity


class Apply(NamedTuple):
    operator: str
    operands: tuple[Term, ...]


# A number as it was typed, a named fact such as g_per_kg, a constant, ANSWER, or an operation on terms.
Term: TypeAlias = Quantity | Input | Fraction | str | Apply
ANSWER = "answer"  # stands for the solver's answer
_ARITHMETIC = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "mod": operator.mod,
}


def apply(name: str, *operands: Term) -> Term:
    return Apply(name, operands)


def total(terms: Iterable[Term]) -> Term:
    return reduce(lambda so_far, term: apply("add", so_far, term), terms)


def value_of(term: Term) -> Fraction:
    """Work out a term that has only arithmetic in it, and no ANSWER."""
    if isinstance(term, Apply):
        return Fraction(_ARITHMETIC[term.operator](*map(value_of, term.operands)))
    return Fraction(term.value if isinstance(term, Quantity | Input) else term)


def with_answer(term: Term, answer: Term) -> Term:
    """Put another term in the place of ANSWER."""
    if isinstance(term, Apply):
        return Apply(term.operator, tuple(with_answer(operand, answer) for operand in term.operands))
    return answer if term == ANSWER else term


def written(value: Fraction) -> str:
    """Write a number so that every version of the quantity rules reads it."""
    return format_decimal(value, 9) or str(value)
