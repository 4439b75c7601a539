"""Arithmetic on polynomials whose coefficients are values of a graph under construction."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from mdag.builder import Builder
from mdag.errors import GrammarError
from mdag.graph import Operand
from mdag.literals import fits

_MAX_DEGREE = 4  # terms above the second degree may still cancel
_MAX_TERMS = 200


class Coefficient(NamedTuple):
    """A literal, or a name with a sign. The sign is carried along, so that a - b needs no `neg` step."""

    operand: Operand
    negative: bool = False


Monomial = tuple[str, ...]  # unknowns, sorted, repeated for a power
Polynomial = dict[Monomial, Coefficient]  # no coefficient is the literal zero
ZERO, ONE = Coefficient(Fraction(0)), Coefficient(Fraction(1))


def constant(coefficient: Coefficient) -> Polynomial:
    return {} if coefficient == ZERO else {(): coefficient}


def negated(coefficient: Coefficient) -> Coefficient:
    operand, negative = coefficient
    return Coefficient(-operand) if isinstance(operand, Fraction) else Coefficient(operand, not negative)


def is_negative(coefficient: Coefficient) -> bool:
    return coefficient.operand < 0 if isinstance(coefficient.operand, Fraction) else coefficient.negative


class Algebra:
    """Combines coefficients: literals at once, anything else by a new step in the builder."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder

    def operand(self, coefficient: Coefficient) -> Operand:
        """Return an operand with the coefficient's value, sign included."""
        return (
            self.builder.apply("neg", [coefficient.operand])[0]
            if coefficient.negative
            else coefficient.operand
        )

    def _step(self, operator: str, a: Coefficient, b: Coefficient, negative: bool) -> Coefficient:
        unsigned = [abs(c.operand) if isinstance(c.operand, Fraction) else c.operand for c in (a, b)]
        return Coefficient(self.builder.apply(operator, unsigned)[0], negative)

    def sum(self, a: Coefficient, b: Coefficient) -> Coefficient:
        if (
            isinstance(a.operand, Fraction)
            and isinstance(b.operand, Fraction)
            and fits(a.operand + b.operand)
        ):
            return Coefficient(a.operand + b.operand)
        if ZERO in (a, b):
            return a if b == ZERO else b
        if a == negated(b):
            return ZERO
        if is_negative(a) == is_negative(b):
            return self._step("add", a, b, is_negative(a))
        return self._step("sub", b, a, False) if is_negative(a) else self._step("sub", a, b, False)

    def product(self, a: Coefficient, b: Coefficient) -> Coefficient:
        if (
            isinstance(a.operand, Fraction)
            and isinstance(b.operand, Fraction)
            and fits(a.operand * b.operand)
        ):
            return Coefficient(a.operand * b.operand)
        for unit, other in ((a, b), (b, a)):
            if unit.operand in (1, -1):
                return other if unit.operand == 1 else negated(other)
        return self._step("mul", a, b, is_negative(a) != is_negative(b))

    def quotient(self, a: Coefficient, b: Coefficient) -> Coefficient:
        if b.operand in (1, -1):
            return self.product(a, b)
        return self._step("div", a, b, is_negative(a) != is_negative(b))

    def add(self, p: Polynomial, q: Polynomial) -> Polynomial:
        total = dict(p)
        for monomial, coefficient in q.items():
            self._collect(total, monomial, coefficient)
        return total

    def multiply(self, p: Polynomial, q: Polynomial) -> Polynomial:
        total: Polynomial = {}
        for m, a in p.items():
            for n, b in q.items():
                self._collect(total, tuple(sorted(m + n)), self.product(a, b))
        return total

    def _collect(self, total: Polynomial, monomial: Monomial, coefficient: Coefficient) -> None:
        if len(monomial) > _MAX_DEGREE or len(total) > _MAX_TERMS:
            raise GrammarError("the equations are neither linear nor quadratic")
        total[monomial] = self.sum(total.get(monomial, ZERO), coefficient)
        if total[monomial] == ZERO:
            del total[monomial]
