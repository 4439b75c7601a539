"""Solves a linear equation by doing the same to both sides."""

from __future__ import annotations

import math
from fractions import Fraction

from mdag.rewrites.polynomials import Monomial
from mdag_solvers.explaining.expressions import apply, constant, is_short_decimal
from mdag_solvers.explaining.working.denominators import over
from mdag_solvers.explaining.working.lines import Equal, NoWorkingError
from mdag_solvers.explaining.working.sides import Sides
from mdag_solvers.explaining.working.terms import coefficients, expression_of

_ZERO = Fraction(0)


def _take_away_number(sides: Sides, number: Fraction) -> None:
    """Where that makes a sum of unlike fractions, show it over a common denominator."""
    other = coefficients(sides.right).get((), _ZERO)
    has_fractions = sides.working.as_fractions or not (is_short_decimal(number) and is_short_decimal(other))
    if not other or not has_fractions or number.denominator == other.denominator:
        sides.take_away(number)
        return
    operator, size = "sub" if number > 0 else "add", abs(number)
    left = tuple(term for term in sides.left if not term.is_number)
    phrase = "Subtract {} from both sides: {}" if number > 0 else "Add {} to both sides: {}"
    (moved,) = sides.terms_of({(): -number})
    sides.rewrite(left, (*sides.right, moved), phrase, expression_of(sides.terms_of({(): size})))
    common = math.lcm(number.denominator, other.denominator)
    sides.right = sides.terms_of({(): other - number})
    sides.shown = Equal(expression_of(left), expression_of(sides.right))
    alike = apply(operator, over(other, common), over(size, common))
    chain = Equal(expression_of(left), alike, over(other - number, common), expression_of(sides.right))
    sides.working.add("Use the common denominator {}: {}", constant(common), chain)


def isolate(sides: Sides, wanted: Monomial) -> Fraction:
    """Bring tidy sides to the form x = 4, or x² = 4, and return the number."""
    if sides.difference.keys() - {()} != {wanted}:
        raise NoWorkingError
    for unknowns, value in coefficients(sides.left).items():
        if unknowns not in (wanted, ()):  # the same on both sides, as x² may be
            sides.take_away(value, unknowns)
    value = -sides.difference.get((), _ZERO) / sides.difference[wanted]
    left, right = coefficients(sides.left), coefficients(sides.right)
    smaller = min(left.get(wanted, _ZERO), right.get(wanted, _ZERO))
    # For 10 − x = 3, adding x needs no negative number.
    is_subtracted = smaller < 0 < value and (left if wanted in left else right).get((), _ZERO) > 0
    if is_subtracted or (wanted in left and wanted in right):
        sides.take_away(smaller, wanted)
    if wanted in coefficients(sides.right):
        sides.swap()
    left = coefficients(sides.left)
    if () in left:
        _take_away_number(sides, left[()])
    if left[wanted] != 1:
        sides.divide(left[wanted])
    return value
