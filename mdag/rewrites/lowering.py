"""Lowers linear systems and quadratics to graphs over the same inputs."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from mdag.builder import Builder
from mdag.equations import EquationSet
from mdag.errors import GrammarError
from mdag.expression import Expression
from mdag.graph import Graph, Operand
from mdag.rewrites.binary import trace
from mdag.rewrites.polynomials import (
    ONE,
    ZERO,
    Algebra,
    Coefficient,
    Polynomial,
    constant,
    is_negative,
    negated,
)
from mdag.rewrites.simplifying import remove_dead_steps
from mdag.signatures import Signatures

_UNIT = constant(ONE)


class _Ratio(NamedTuple):
    """A quotient of polynomials: the value of a subexpression that has an unknown in it."""

    above: Polynomial
    below: Polynomial = _UNIT


def _minus(polynomial: Polynomial) -> Polynomial:
    return {monomial: negated(coefficient) for monomial, coefficient in polynomial.items()}


class _Lowering:
    def __init__(self, equations: EquationSet, signatures: Signatures) -> None:
        self.signatures = signatures
        self.unknowns = equations.unknowns
        self.builder = Builder(equations.inputs, reserved=equations.unknowns)
        self.algebra = Algebra(self.builder)

    def polynomial(self, left: Expression, right: Expression) -> Polynomial:
        """Return left - right with denominators cleared, signed so that few terms are negative."""
        sides = [self.ratio(side.fold(self.leaf, self.call)) for side in (left, right)]
        polynomial = self.combine("sub", *sides).above
        signs = [is_negative(c) for monomial, c in polynomial.items() if monomial]
        return _minus(polynomial) if 2 * sum(signs) > len(signs) else polynomial

    def leaf(self, operand: Operand) -> Coefficient | _Ratio:
        if isinstance(operand, str) and operand in self.unknowns:
            return _Ratio({(operand,): ONE})
        return Coefficient(operand)

    def ratio(self, value: Coefficient | _Ratio) -> _Ratio:
        return value if isinstance(value, _Ratio) else _Ratio(constant(value))

    def call(self, operator: str, operands: list[Coefficient | _Ratio]) -> Coefficient | _Ratio:
        first, last = operands[0], operands[-1]
        if operator == "neg":
            return (
                negated(first)
                if isinstance(first, Coefficient)
                else first._replace(above=_minus(first.above))
            )
        known = [operand for operand in operands if isinstance(operand, Coefficient)]
        if len(known) == len(operands):
            return Coefficient(self.builder.apply(operator, [self.algebra.operand(c) for c in known])[0])
        if operator == "div" and isinstance(first, _Ratio) and isinstance(last, Coefficient):
            return first._replace(above={m: self.algebra.quotient(c, last) for m, c in first.above.items()})
        if operator == "pow" and isinstance(first, _Ratio) and isinstance(last, Coefficient):
            if isinstance(last.operand, Fraction) and last.operand in range(-4, 5):
                power = _Ratio(_UNIT)
                for _ in range(abs(int(last.operand))):
                    power = self.combine("mul" if last.operand > 0 else "div", power, first)
                return power
        elif operator in ("add", "sub", "mul", "div") and len(operands) == 2:
            return self.combine(operator, self.ratio(first), self.ratio(last))
        elif operator in self.signatures and self.signatures[operator].expansion:
            return trace(self.signatures[operator], operands, self.leaf, self.call)[0]
        raise GrammarError(
            f"an unknown stands inside {operator}, so the equations are not linear or quadratic"
        )

    def combine(self, operator: str, a: _Ratio, b: _Ratio) -> _Ratio:
        times = self.algebra.multiply
        if operator == "mul":
            return _Ratio(times(a.above, b.above), times(a.below, b.below))
        if operator == "div":
            return _Ratio(times(a.above, b.below), times(a.below, b.above))
        other = _minus(b.above) if operator == "sub" else b.above
        if a.below == b.below:
            return _Ratio(self.algebra.add(a.above, other), a.below)
        return _Ratio(
            self.algebra.add(times(a.above, b.below), times(other, a.below)), times(a.below, b.below)
        )

    def linear(self, rows: list[Polynomial]) -> list[Operand]:
        matrix = [row.get((name,), ZERO) for row in rows for name in self.unknowns]
        right = [negated(row.get((), ZERO)) for row in rows]
        if len(rows) == 1:
            return [self.algebra.operand(self.algebra.quotient(right[0], matrix[0]))]
        return [*self.builder.apply("linsolve", [self.algebra.operand(c) for c in matrix + right], len(rows))]

    def quadratic(self, row: Polynomial) -> tuple[str, ...]:
        coefficients = [row.get(self.unknowns * power, ZERO) for power in (2, 1, 0)]
        return self.builder.apply("quadratic_roots", [self.algebra.operand(c) for c in coefficients], 2)


def lower(equations: EquationSet, signatures: Signatures | None = None) -> Graph:
    """Return a graph that solves a square linear system, or one quadratic in one unknown.

    Denominators are cleared, so the graph may give a root that zeroes one, or that fails a
    condition; executing the EquationSet itself drops those. A quadratic in x answers x1 and x2, the
    smaller first. Any other equations raise GrammarError. With `signatures`, an unknown may stand
    inside an operator whose expansion is linear or quadratic.

    >>> from mdag import format_program, parse_infix
    >>> format_program(lower(parse_infix("x + y = 35; 2x + 4y = 94")))
    'x, y = linsolve(1, 1, 2, 4, 35, 94)'
    """
    unknowns = equations.unknowns
    if len(equations.equations) != len(unknowns):
        raise GrammarError(f"{len(equations.equations)} equations in {len(unknowns)} unknowns have no steps")
    lowering = _Lowering(equations, signatures or {})
    rows = [lowering.polynomial(*equation) for equation in equations.equations]
    degree = max((len(monomial) for row in rows for monomial in row), default=0)
    if degree == 1:
        results = dict(zip(unknowns, map(lowering.builder.name, lowering.linear(rows)), strict=True))
        inputs = {item.name for item in equations.inputs}
        rename = {result: name for name, result in results.items() if result not in inputs}
        answer = [results[name] for name in equations.answer or unknowns]
    elif degree == 2 and len(unknowns) == 1:
        answer = [*lowering.quadratic(rows[0])]
        wanted = [f"{unknowns[0]}{number}" for number in (1, 2)]
        free = unknowns != ("q",) and set(wanted).isdisjoint(equations.names)
        rename = dict(zip(answer, wanted, strict=True)) if free else {}
    else:
        raise GrammarError("the equations are neither a linear system nor one quadratic")
    return remove_dead_steps(lowering.builder.build(answer, rename))
