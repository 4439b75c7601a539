"""Writes values, and sums of their multiples, as formulas."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

from mdag.literals import format_decimal
from mdag_operators import Value, is_zero, sign
from mdag_operators.values import is_approximate, to_fraction
from mdag_solvers.explaining.formulas import (
    Formula,
    beside,
    call,
    digits,
    equal,
    joined,
    name,
    negative,
    over,
    power,
)


def decimal(value: Value) -> Formula:
    """Write a value to eight digits."""
    fraction = to_fraction(value)
    return digits(f"{Decimal(fraction.numerator) / Decimal(fraction.denominator):.8g}")


def fraction(value: Fraction) -> Formula:
    stacked = over(digits(str(abs(value.numerator))), digits(str(value.denominator)))
    return negative(stacked) if value < 0 else stacked


def number(value: Value, as_fraction: bool = False) -> Formula:
    """Write a value exactly, by default as a short decimal if it is one.

    An approximation gets eight digits.
    """
    if isinstance(value, Fraction | int):
        if as_fraction and value.denominator > 1:
            return fraction(Fraction(value))
        short = format_decimal(Fraction(value), 6)
        return digits(short) if short else fraction(Fraction(value))
    return decimal(value) if is_approximate(value) else _irrational(value)


def _is_a_root_over_a_number(total: Any) -> bool:
    """Say whether a sum is one that the quadratic formula writes as one fraction: (1 + √5)/2."""
    factor, root = total.as_coeff_Add()[1].as_coeff_Mul()
    return bool(root.is_Pow and root.base.is_Integer and 2 * root.exp == 1 and factor.q > 1)


def _irrational(value: Any) -> Formula:
    if value.is_Rational:
        return number(Fraction(int(value.p), int(value.q)))
    if value.is_Add and not _is_a_root_over_a_number(value):
        terms = sorted(value.as_ordered_terms(), key=lambda term: not term.is_Rational)
        return _sum([(term, _irrational(sign(term) * term)) for term in terms])
    above, below = value.as_numer_denom()
    if below != 1 and (not value.is_Pow or above == 1):
        return over(_irrational(above), _irrational(below))
    if value.is_Mul:
        factor, rest = value.as_coeff_Mul()
        product = reduce(lambda a, b: joined(a, "×", b), map(_irrational, rest.as_ordered_factors()))
        if factor in (1, -1):
            return product if factor == 1 else negative(product)
        scale = _irrational(factor)
        return beside(scale, product) if product.text[0] in "√πe" else joined(scale, "×", product)
    if value.is_Pow:
        base = _irrational(value.base)
        return call("sqrt", [base]) if 2 * value.exp == 1 else power(base, _irrational(value.exp))
    if type(value).__name__ == "exp":
        return power(name("e"), _irrational(value.args[0]))
    if value.args:
        return call(type(value).__name__.replace("log", "ln"), [*map(_irrational, value.args)])
    return name({"E": "e"}.get(str(value), str(value)))


def _sum(terms: Sequence[tuple[Value, Formula]]) -> Formula:
    """Add terms, each given by its signed value and its formula without the sign."""
    if not terms:
        return digits("0")
    total = negative(terms[0][1]) if sign(terms[0][0]) < 0 else terms[0][1]
    for value, term in terms[1:]:
        total = joined(total, "−" if sign(value) < 0 else "+", term)
    return total


def combination(
    factors: Sequence[Value], parts: Sequence[Formula | None], *, numeric: bool = False
) -> Formula:
    """Write a sum of multiples as people do: x − 2y + 5. A part of None is the constant term's."""
    terms = []
    for factor, part in zip(factors, parts, strict=True):
        if not is_zero(factor):
            size = number(sign(factor) * factor)
            if part is not None:
                size = (
                    part if size.text == "1" else joined(size, "×", part) if numeric else beside(size, part)
                )
            terms.append((factor, size))
    return _sum(terms)


def polynomial(coefficients: Sequence[Value], x: Formula, *, numeric: bool = False) -> Formula:
    """Write a polynomial from its highest power down."""
    powers = [power(x, digits(str(n))) for n in range(len(coefficients) - 1, 1, -1)]
    return combination(coefficients, [*powers, x, None], numeric=numeric)


def result(value: Value, *working: Formula) -> Formula:
    """Write working = value, or with ≈ for an approximation."""
    if is_approximate(value):
        return joined(equal(*working), "≈", number(value))
    return equal(*working, number(value))


def solved_as(unknown: Formula, value: Value, as_fraction: bool = False) -> Formula:
    return joined(unknown, "≈" if is_approximate(value) else "=", number(value, as_fraction))
