"""An equation under way, and the things that one may do to both of its sides."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce

from mdag.rewrites.polynomials import Monomial
from mdag_solvers.explaining.expressions import constant
from mdag_solvers.explaining.working.lines import Equal, Part, Working
from mdag_solvers.explaining.working.terms import (
    Sum,
    Term,
    as_factor,
    coefficients,
    expanded,
    expression_of,
    product,
    read_terms,
    term_of,
)

Coefficients = Mapping[Monomial, Fraction]


class Sides:
    """Starts from an equation that is already shown. Each change adds a line to the working."""

    def __init__(self, working: Working, equation: Equal, unknowns: Sequence[str]) -> None:
        self.working = working
        self.shown = equation
        self.left, self.right = (read_terms(side, unknowns, working.operators) for side in equation.sides)

    def terms_of(self, side: Coefficients) -> Sum:
        return tuple(term_of(value, key, self.working.as_fractions) for key, value in side.items() if value)

    def rewrite(self, left: Sum, right: Sum, phrase: str, *parts: Part) -> None:
        """Put new sides in the place of the old, and say why, unless the equation reads as it did."""
        self.left, self.right = left, right
        equation = Equal(expression_of(left), expression_of(right))
        if not self.working.reads_alike(equation, self.shown):
            self.working.add(phrase, *parts, equation)
            self.shown = equation

    def simplify(self) -> None:
        """Work out products of numbers, and a side that is all numbers."""
        left, right = (
            self.terms_of(coefficients(side)) if len(side) > 1 and all(t.is_number for t in side) else side
            for side in (self.left, self.right)
        )
        self.rewrite(left, right, "Simplify: {}")

    def tidy(self) -> None:
        """Clear the fractions, expand the brackets, and collect like terms on each side."""
        self.simplify()
        while True:
            terms = self.left + self.right
            if any(term.divisors or (term.denominator != 1 and not term.is_number) for term in terms):
                self._clear_fractions()
            elif any(term.brackets for term in terms):
                self.rewrite(expanded(self.left), expanded(self.right), "Expand the brackets: {}")
            else:
                break
        self.rewrite(self._collected(self.left), self._collected(self.right), "Collect like terms: {}")

    def _collected(self, side: Sum) -> Sum:
        totals = coefficients(side)
        if len(totals) == len(side):
            return side
        if any(len(unknowns) > 1 for unknowns in totals):
            totals = dict(sorted(totals.items(), key=lambda item: -len(item[0])))
        return self.terms_of(totals)

    def _clear_fractions(self) -> None:
        denominators = {term.denominator for term in self.left + self.right}
        decimals = [one for one in denominators if one.denominator > 1]
        number = Fraction(math.lcm(*(int(one) for one in denominators if one.denominator == 1)))
        number *= math.prod(decimals)
        divisors: Counter[Sum] = Counter()
        for term in self.left + self.right:
            divisors |= Counter(term.divisors)

        def cleared(term: Term) -> Term:
            others = (divisors - Counter(term.divisors)).elements()
            bare = Term(term.value * number, term.unknowns, term.brackets)
            return reduce(product, map(as_factor, others), bare)

        multiplier = expression_of((cleared(Term(Fraction(1))),))
        left, right = (tuple(map(cleared, side)) for side in (self.left, self.right))
        self.rewrite(left, right, "Multiply both sides by {}: {}", multiplier)

    def swap(self) -> None:
        self.rewrite(self.right, self.left, "Swap the sides: {}")

    def take_away(self, value: Fraction, unknowns: Monomial = ()) -> None:
        """Subtract a term from both tidy sides. A negative one is added."""
        left, right = (self.terms_of(coefficients((*side, Term(-value, unknowns)))) for side in self._both)
        phrase = "Subtract {} from both sides: {}" if value > 0 else "Add {} to both sides: {}"
        self.rewrite(left, right, phrase, expression_of(self.terms_of({unknowns: abs(value)})))

    def multiply(self, number: Fraction | int) -> None:
        left, right = (self._scaled(side, Fraction(number)) for side in self._both)
        self.rewrite(left, right, "Multiply both sides by {}: {}", constant(number))

    def divide(self, number: Fraction | int) -> None:
        left, right = (self._scaled(side, 1 / Fraction(number)) for side in self._both)
        self.rewrite(left, right, "Divide both sides by {}: {}", constant(number))

    @property
    def difference(self) -> Coefficients:
        """The left side minus the right, once both are tidy."""
        return coefficients((*self.left, *(product(Term(Fraction(-1)), term) for term in self.right)))

    @property
    def _both(self) -> tuple[Sum, Sum]:
        return self.left, self.right

    def _scaled(self, side: Sum, factor: Fraction) -> Sum:
        return self.terms_of({unknowns: value * factor for unknowns, value in coefficients(side).items()})
