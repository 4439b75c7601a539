"""The numbers that operators compute with.

A value is a Fraction; or an exact real sympy number where it is irrational; or, where the exact
form would pass a size limit, a sympy Float of PRECISION digits, which marks an approximation.
sympy is imported only when a value needs it.
"""

from __future__ import annotations

import math
import re
from fractions import Fraction
from itertools import islice
from typing import Any, TypeAlias

from mdag import DomainError, LimitError
from mdag.limits import MAX_BITS, MAX_DIGITS
from mdag.literals import fits, format_decimal
from mdag_operators.deadline import check_time

Value: TypeAlias = Any  # Fraction | sympy.Expr
PRECISION = 50
MAX_EXACT_NODES = 120
MAX_ROOT = 12
MAX_NESTED_POWERS = 7  # the time that sympy takes to evaluate them doubles with each
MAX_RADICAND_BITS = 400  # times the root's degree: sympy factors what stands under a root
_MAX_EXPANDED_TERMS = 400
_FLOAT_BITS = 64  # a sympy Float with fewer bits came from a Python float


def too_large() -> LimitError:
    return LimitError(f"the result lies beyond 10^{MAX_DIGITS} or is nearer to zero than 10^-{MAX_DIGITS}")


def to_sympy_number(value: Value) -> Any:
    import sympy

    return sympy.Rational(value.numerator, value.denominator) if isinstance(value, Fraction | int) else value


def named_constant(name: str) -> Value:
    import sympy

    return {"pi": sympy.pi, "e": sympy.E}[name]


def is_approximate(value: Value) -> bool:
    return type(value) is not Fraction and bool(getattr(value, "is_Float", False))


def approximate(value: Value) -> Value:
    """Return the value as a marked approximation."""
    import sympy

    check_time()
    number = to_sympy_number(value).evalf(PRECISION, maxn=2 * MAX_DIGITS)
    if number.is_zero:
        return sympy.Float(0, PRECISION)
    if not number.is_Float:
        raise TypeError(f"{value} is not a real number")
    _, _, exponent, bits = number._mpf_
    if abs(exponent + bits) > MAX_BITS + 1:
        raise too_large()
    return number


def normalise(value: Value) -> Value:
    """Return a number in its one stored form. Raises TypeError for anything that is no value."""
    if type(value) is Fraction:
        return value if fits(value) else approximate(value)
    if isinstance(value, Fraction | int) and not isinstance(value, bool):
        return normalise(Fraction(value))
    if isinstance(value, float):
        raise TypeError(f"{value!r} is a float, which is not exact")
    import sympy

    check_time()
    if not isinstance(value, sympy.Expr) or not value.is_number:
        raise TypeError(f"{value!r} is not a number")
    if value.is_Rational:
        return normalise(Fraction(int(value.p), int(value.q)))
    floats = value.atoms(sympy.Float)
    if any(number and number._prec < _FLOAT_BITS for number in floats):
        raise TypeError(f"{value} holds a float, which is not exact")
    if value.has(sympy.zoo, sympy.nan, sympy.oo, -sympy.oo):
        raise TypeError(f"{value} is not a real number")
    if floats or not _is_small(value):
        return approximate(value)
    value = _tidy(value)
    if value.is_Rational:
        return normalise(value)
    if is_zero(value):
        return Fraction(0)
    estimate = approximate(value)
    # Nested roots can hide a rational: sqrt(3 + 2*sqrt(2)) - sqrt(2) is 1.
    nearest = to_fraction(estimate).limit_denominator(10**12)
    if abs(estimate - to_sympy_number(nearest)) < 1e-30 and is_zero(value - nearest):
        return nearest
    return value if _is_small(value) else estimate


def _is_small(value: Any) -> bool:
    import sympy

    nodes = list(islice(sympy.preorder_traversal(value), MAX_EXACT_NODES + 1))
    sizes = (node.p.bit_length() + node.q.bit_length() for node in nodes if node.is_Rational)
    roots = [node for node in nodes if node.is_Pow and node.exp.is_Rational and node.exp.q > 1]
    return (
        len(nodes) <= MAX_EXACT_NODES
        and sum(sizes) < MAX_BITS
        and nested_powers(value) <= MAX_NESTED_POWERS
        and math.lcm(*(root.exp.q for root in roots)) <= MAX_ROOT
        and all(bits_in(root.base) * root.exp.q <= MAX_RADICAND_BITS for root in roots)
    )


def nested_powers(value: Value) -> int:
    """Return how deep powers, roots and logarithms stand inside each other."""
    if isinstance(value, Fraction) or not value.args:
        return 0
    return max(map(nested_powers, value.args)) + (0 if value.is_Add or value.is_Mul else 1)


def _digits_spanned(value: Any) -> int:
    """Return over how many digits the parts of a value reach. A difference of them can be that small."""
    import sympy

    sizes = (abs(power.evalf(5)) for power in value.atoms(sympy.Pow, sympy.exp))
    return bits_in(value) + sum(abs(sum(size._mpf_[2:])) for size in sizes if size.is_Float)


def bits_in(value: Value) -> int:
    """Return the size of all the whole numbers in a value."""
    import sympy

    return sum(n.p.bit_length() + n.q.bit_length() for n in to_sympy_number(value).atoms(sympy.Rational))


def _tidy(value: Any) -> Any:
    """Multiply out and clear square roots from denominators, where that is sure to be quick."""
    import sympy

    powers = value.atoms(sympy.Pow)
    sums = [power for power in powers if power.base.is_Add]
    if not value.has(sympy.Add) or not all(power.exp.is_Rational for power in sums):
        return value
    exponents = {power.base: min(abs(power.exp.p), 20) for power in sums}
    if math.prod(len(s.args) ** exponents.get(s, 1) for s in value.atoms(sympy.Add)) > _MAX_EXPANDED_TERMS:
        return value
    surds = all(power.base.is_Rational and power.exp == sympy.S.Half for power in powers if power not in sums)
    if surds and len(sums) == 1 and sums[0].exp == -1 and not value.has(sympy.pi, sympy.E, sympy.exp):
        value = sympy.radsimp(value, max_terms=2)
    expanded = sympy.expand(value, power_exp=False, power_base=False, log=False)
    return expanded if _is_small(expanded) else value


def is_zero(value: Value) -> bool:
    """Say whether a value is zero, also where its form does not show it.

    >>> import sympy
    >>> is_zero(sympy.sqrt(3 + 2 * sympy.sqrt(2)) - sympy.sqrt(2) - 1)
    True
    """
    if isinstance(value, Fraction | int) or value.is_Number:
        return not value
    # A hidden zero evaluates to rounding noise, which shrinks with the working precision.
    digits = 200 + min(_digits_spanned(value), 4 * MAX_BITS)
    rough, fine = value.evalf(20, maxn=digits), value.evalf(40, maxn=2 * digits)
    return not fine or bool(abs(rough - fine) > abs(fine) / 10**10)


def sign(value: Value) -> int:
    """Return -1, 0 or 1."""
    if is_zero(value):
        return 0
    return 1 if (value if isinstance(value, Fraction | int) else approximate(value)) > 0 else -1


def same(a: Value, b: Value) -> bool:
    """Say whether two values are equal: exactly, or to 30 digits if one is an approximation."""
    if is_approximate(a) or is_approximate(b):
        x, y = to_fraction(a), to_fraction(b)
        return abs(x - y) * 10**30 <= max(abs(x), abs(y))
    return is_zero(a - b)


def compare(a: Value, b: Value) -> int:
    return 0 if same(a, b) else sign(a - b)


def to_fraction(value: Value) -> Fraction:
    """Return a Fraction as it is, and any other value to PRECISION digits."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, int):
        return Fraction(value)
    negative, mantissa, exponent, _ = approximate(value)._mpf_
    return Fraction(int(-mantissa if negative else mantissa)) * Fraction(2) ** int(exponent)


def as_integer(value: Value) -> int:
    """Return a whole number as an int, or raise DomainError."""
    number = to_fraction(value)
    is_known = isinstance(value, Fraction | int) or (is_approximate(value) and abs(number) < 10**30)
    if number.denominator != 1 or not is_known:
        raise DomainError(f"{display(value)} is not a whole number")
    return number.numerator


def exact_text(value: Value) -> str | None:
    """Return a form such as `7/2` or `2*sqrt(3)`, which infix reads back, or None for an approximation."""
    if isinstance(value, Fraction):
        return str(value)
    return None if is_approximate(value) else re.sub(r"\bE\b", "exp(1)", str(value)).replace("log(", "ln(")


def to_float(value: Value) -> float | None:
    """Return the nearest float, or None beyond a float's range."""
    number = to_fraction(value)
    try:
        return float(number) or (None if number else 0.0)
    except OverflowError:
        return None


def display(value: Value) -> str:
    """Write a value for people: a short decimal where that is exact."""
    if isinstance(value, Fraction):
        return format_decimal(value, 6) or str(value)
    return exact_text(value) or f"≈{value.evalf(12)}"
