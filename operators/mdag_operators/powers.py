"""Real powers, exact where the exact form is small enough."""

from __future__ import annotations

import math
from fractions import Fraction

from mdag import DomainError
from mdag.limits import MAX_BITS, MAX_DIGITS
from mdag_operators.values import (
    PRECISION,
    Value,
    is_approximate,
    is_zero,
    sign,
    to_fraction,
    to_sympy_number,
    too_large,
)

_MAX_ROOT = 100  # higher roots are approximated
_MAX_RADICAND_BITS = 700  # sympy factors what stands under a root


def real_power(base: Value, exponent: Value) -> Value:
    """Return base ** exponent among the reals: an odd root of a negative number is negative."""
    if is_zero(base):
        if sign(exponent) < 0:
            raise DomainError("zero has no negative power")
        return Fraction(is_zero(exponent))
    if sign(base) > 0:
        return _positive_power(base, exponent)
    if not isinstance(exponent, Fraction) or exponent.denominator % 2 == 0:
        raise DomainError("this power of a negative number is not real")
    return _positive_power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)


def _positive_power(base: Value, exponent: Value) -> Value:
    if base == 1:
        return base
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        bits = math.log2(max(base.numerator, base.denominator))
        if abs(exponent) <= (MAX_BITS + 1) / bits and (root := _rational_root(base, exponent.denominator)):
            return root**exponent.numerator
        small = abs(exponent.numerator) <= _MAX_RADICAND_BITS / bits
    elif isinstance(exponent, Fraction):
        small = abs(exponent.numerator) <= 2 * _MAX_ROOT and _bits(base) <= _MAX_RADICAND_BITS
    else:
        small = (
            _bits(base) + _bits(exponent) <= _MAX_RADICAND_BITS and abs(to_fraction(exponent)) <= _MAX_ROOT
        )
    estimate = _estimate(to_fraction(base), to_fraction(exponent))
    exact = small and not is_approximate(base) and not is_approximate(exponent)
    if exact and getattr(exponent, "denominator", 1) <= _MAX_ROOT:
        return to_sympy_number(base) ** to_sympy_number(exponent)
    return estimate


def _bits(value: Value) -> int:
    import sympy

    return sum(n.p.bit_length() + n.q.bit_length() for n in to_sympy_number(value).atoms(sympy.Rational))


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
