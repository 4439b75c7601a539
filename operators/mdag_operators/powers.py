"""Real powers, exact where the exact form is small enough."""

from __future__ import annotations

import math
from fractions import Fraction

from mdag import DomainError
from mdag.limits import MAX_BITS, MAX_DIGITS
from mdag_operators.values import (
    MAX_NESTED_POWERS,
    MAX_RADICAND_BITS,
    MAX_ROOT,
    PRECISION,
    Value,
    bits_in,
    is_approximate,
    is_zero,
    nested_powers,
    normalise,
    sign,
    to_fraction,
    to_sympy_number,
    too_large,
)

_MAX_EXPONENT = 200  # of an irrational power that stays exact


def real_power(base: Value, exponent: Value) -> Value:
    """Return base ** exponent among the reals: an odd root of a negative number is negative.

    >>> real_power(-8, Fraction(1, 3)), real_power(-2, 3), real_power(8, Fraction(1, 2))
    (Fraction(-2, 1), Fraction(-8, 1), 2*sqrt(2))
    """
    base, exponent = normalise(base), normalise(exponent)
    if is_zero(base):
        if sign(exponent) < 0:
            raise DomainError("zero has no negative power")
        return Fraction(is_zero(exponent))
    if sign(base) > 0:
        return normalise(_positive_power(base, exponent))
    if not isinstance(exponent, Fraction) or exponent.denominator % 2 == 0:
        raise DomainError("this power of a negative number is not real")
    return normalise(_positive_power(-base, exponent)) * (-1 if exponent.numerator % 2 else 1)


def _positive_power(base: Value, exponent: Value) -> Value:
    if base == 1:
        return base
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        bits = math.log2(max(base.numerator, base.denominator))
        if abs(exponent) <= (MAX_BITS + 1) / bits and (root := _rational_root(base, exponent.denominator)):
            return root**exponent.numerator
    estimate = _estimate(to_fraction(base), to_fraction(exponent))
    if is_approximate(base) or is_approximate(exponent) or abs(to_fraction(exponent)) > _MAX_EXPONENT:
        return estimate
    if max(nested_powers(base), nested_powers(exponent)) >= MAX_NESTED_POWERS:
        return estimate
    degree = exponent.denominator if isinstance(exponent, Fraction) else 2
    if degree > MAX_ROOT or bits_in(base) * degree > MAX_RADICAND_BITS:
        return estimate
    return to_sympy_number(base) ** to_sympy_number(exponent)


def _rational_root(value: Fraction, degree: int) -> Fraction | None:
    if degree == 1:
        return value
    parts = (value.numerator, value.denominator)
    if degree > max(parts).bit_length():
        return None
    if degree == 2:
        root = Fraction(*map(math.isqrt, parts))
    else:
        import sympy

        root = Fraction(*(int(sympy.integer_nthroot(part, degree)[0]) for part in parts))
    return root if root**degree == value else None


def _estimate(base: Fraction, exponent: Fraction) -> Value:
    """Approximate a power through its logarithm, which shows an enormous one at once."""
    import mpmath
    import sympy

    context = mpmath.mp.clone()  # the shared context is not safe in threads
    context.dps = PRECISION + 20 + int(abs(exponent)).bit_length() // 3
    logarithm = context.log(context.mpf(base.numerator) / base.denominator)
    logarithm = logarithm * exponent.numerator / exponent.denominator
    if abs(logarithm) > MAX_DIGITS * math.log(10):
        raise too_large()
    return sympy.Float(context.exp(logarithm)._mpf_, PRECISION)
