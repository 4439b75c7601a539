"""A side of an equation as a sum of terms.

The core's polynomials multiply out and collect at once. School does one thing at a time, so these terms
keep their brackets, their denominators and their order.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypeAlias

from mdag import Expression, Operand
from mdag.rewrites.polynomials import Monomial
from mdag_solvers.explaining.expressions import Operators, apply, constant, is_short_decimal
from mdag_solvers.explaining.working.lines import NoWorkingError

_MOST_TERMS = 16


class Term(NamedTuple):
    """coefficient × unknowns × brackets, over denominator × divisors. Each divisor has an unknown in it."""

    coefficient: Fraction
    unknowns: Monomial = ()
    brackets: tuple[Sum, ...] = ()
    denominator: Fraction = Fraction(1)
    divisors: tuple[Sum, ...] = ()

    @property
    def value(self) -> Fraction:
        """The term's number, without its unknowns."""
        return self.coefficient / self.denominator

    @property
    def is_number(self) -> bool:
        return not (self.unknowns or self.brackets or self.divisors)


Sum: TypeAlias = tuple[Term, ...]


def term_of(value: Fraction, unknowns: Monomial = (), as_fraction: bool = False) -> Term:
    if is_short_decimal(value) and not as_fraction:
        return Term(value, unknowns)
    return Term(Fraction(value.numerator), unknowns, denominator=Fraction(value.denominator))


def as_factor(terms: Sum) -> Term:
    """Return a sum as one term, in brackets if need be."""
    if len(terms) == 1:
        return terms[0]
    if all(term.is_number for term in terms):
        return term_of(_total(terms))
    return Term(Fraction(1), brackets=(terms,))


def product(first: Term, second: Term) -> Term:
    term = Term(
        first.coefficient * second.coefficient,
        tuple(sorted(first.unknowns + second.unknowns)),
        first.brackets + second.brackets,
        first.denominator * second.denominator,
        first.divisors + second.divisors,
    )
    if term.is_number and term.coefficient.denominator * term.denominator.denominator > 1:
        return term_of(term.value)  # 0.5 ÷ 3 is 1/6
    if term.value.denominator == 1:
        return term._replace(coefficient=term.value, denominator=Fraction(1))
    return term


def _reciprocal(term: Term) -> Term:
    if not term.coefficient:
        raise NoWorkingError
    unknowns = [(Term(Fraction(1), (unknown,)),) for unknown in term.unknowns]
    above = term.denominator if term.coefficient > 0 else -term.denominator
    flipped = Term(above, denominator=abs(term.coefficient), divisors=(*unknowns, *term.brackets))
    return reduce(product, map(as_factor, term.divisors), flipped)


def _total(numbers: Iterable[Term]) -> Fraction:
    return sum((term.value for term in numbers), Fraction(0))


def read_terms(side: Expression, unknowns: Iterable[str], operators: Operators) -> Sum:
    """Raises NoWorkingError for an irrational number, or an unknown under a root or in an exponent."""
    minus_one = Term(Fraction(-1))

    def leaf(operand: Operand) -> Sum:
        if not isinstance(operand, str):
            return (Term(operand),)
        if operand not in unknowns:
            raise NoWorkingError
        return (Term(Fraction(1), (operand,)),)

    def combine(operator: str, operands: list[Sum]) -> Sum:
        first, last = as_factor(operands[0]), as_factor(operands[-1])
        if operator == "add":
            return operands[0] + operands[1]
        if operator == "sub":
            return (*operands[0], product(minus_one, last))
        if operator == "neg":
            return (product(minus_one, first),)
        if operator in ("mul", "div"):
            return (product(first, last if operator == "mul" else _reciprocal(last)),)
        if all(term.is_number for operand in operands for term in operand):
            value = operators[operator](*map(_total, operands))[0]
            if isinstance(value, Fraction):
                return (term_of(value),)
        elif operator == "pow" and last == Term(Fraction(2)) and len(first.unknowns + first.brackets) < 2:
            return (product(first, first),)
        raise NoWorkingError

    return tuple(term for term in side.fold(leaf, combine) if term.coefficient)


def _powers(factors: Iterable[Expression]) -> list[Expression]:
    return [apply("pow", base, n) if n > 1 else base for base, n in Counter(factors).items()]


def _multiplied(number: Fraction, factors: list[Expression]) -> Expression:
    if number != 1 or not factors:
        factors = [constant(number), *factors]
    return reduce(lambda left, right: apply("mul", left, right), factors)


def _size(term: Term) -> Expression:
    """Write a term without its sign."""
    factors = [*(Expression([unknown]) for unknown in term.unknowns), *map(expression_of, term.brackets)]
    above = _multiplied(abs(term.coefficient), _powers(factors))
    if term.denominator == 1 and not term.divisors:
        return above
    return apply("div", above, _multiplied(term.denominator, _powers(map(expression_of, term.divisors))))


def expression_of(terms: Sum) -> Expression:
    if not terms:
        return constant(0)
    total = apply("neg", _size(terms[0])) if terms[0].coefficient < 0 else _size(terms[0])
    for term in terms[1:]:
        total = apply("sub" if term.coefficient < 0 else "add", total, _size(term))
    return total


def expanded(terms: Sum) -> Sum:
    """Multiply out the outermost brackets."""
    if sum(math.prod(map(len, term.brackets)) for term in terms) > _MOST_TERMS:
        raise NoWorkingError
    products = (
        reduce(product, chosen, term._replace(brackets=()))
        for term in terms
        for chosen in itertools.product(*term.brackets)
    )
    return tuple(term for term in products if term.coefficient)


def coefficients(terms: Sum) -> dict[Monomial, Fraction]:
    """Add up like terms, which have no brackets or divisors. Those that cancel are left out."""
    totals = {one.unknowns: _total(t for t in terms if t.unknowns == one.unknowns) for one in terms}
    return {unknowns: total for unknowns, total in totals.items() if total}
