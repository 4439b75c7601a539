"""Arithmetic on real numbers."""

from __future__ import annotations

from fractions import Fraction
from functools import cmp_to_key, reduce
from typing import Any

from mdag import DomainError
from mdag_operators.builtin.phrases import call_in_latex, of_all
from mdag_operators.declaration import operator
from mdag_operators.powers import real_power
from mdag_operators.values import Value, compare, is_zero, same, sign

HALF = Fraction(1, 2)
_BY_SIZE = cmp_to_key(compare)


def _size(term: Any) -> Any:
    """The absolute value, in binary operations."""
    return (term**2) ** HALF


def _real_power_in_sympy(sp: Any, base: Any, exponent: Any) -> Any:
    if exponent.is_Rational and max(abs(exponent.p), exponent.q) > 100:
        return sp.Pow(base, exponent, evaluate=False)
    if exponent.is_Rational and exponent.q > 1 and exponent.q % 2:
        return sp.real_root(base, exponent.q) ** exponent.p
    return base**exponent


def smaller_term(a: Any, b: Any) -> Any:
    return (a + b - _size(a - b)) / 2


def larger_term(a: Any, b: Any) -> Any:
    return (a + b + _size(a - b)) / 2


@operator(
    commutative=True,
    wording="{a} + {b}",
    sympy=lambda sp, a, b: sp.Add(a, b),
    laws=[lambda a, b, result: same(result - b, a)],
    templates=["Let {result} be {a} plus {b}.", "Add {a} and {b} to get {result}.", "What is {a} + {b}?"],
)
def add(a: Value, b: Value) -> Value:
    """Return a + b."""
    return a + b


@operator(
    wording="{a} − {b}",
    sympy=lambda sp, a, b: sp.Add(a, -b),
    laws=[lambda a, b, result: same(result + b, a)],
    templates=[
        "Let {result} be {a} minus {b}.",
        "Subtract {b} from {a} to get {result}.",
        "What is {a} - {b}?",
    ],
)
def sub(a: Value, b: Value) -> Value:
    """Return a - b."""
    return a - b


@operator(
    commutative=True,
    wording="{a} × {b}",
    sympy=lambda sp, a, b: sp.Mul(a, b),
    laws=[lambda a, b, result: same(result + a, a * (b + 1))],
    templates=[
        "Let {result} be {a} times {b}.",
        "Multiply {a} by {b} to get {result}.",
        "What is {a} * {b}?",
    ],
)
def mul(a: Value, b: Value) -> Value:
    """Return a * b."""
    return a * b


@operator(
    wording="{a} ÷ {b}",
    sympy=lambda sp, a, b: sp.Mul(a, 1 / b),
    laws=[lambda a, b, result: same(result * b, a)],
    templates=[
        "Let {result} be {a} divided by {b}.",
        "Divide {a} by {b} to get {result}.",
        "What is {a} ÷ {b}?",
    ],
)
def div(a: Value, b: Value) -> Value:
    """Return a / b. Raises DomainError if b is zero."""
    if is_zero(b):
        raise DomainError("division by zero")
    return a / b


@operator(
    name="pow",
    wording="{base}^{exponent}",
    sympy=_real_power_in_sympy,
    laws=[lambda base, exponent, result: same(result**exponent.denominator, base**exponent.numerator)],
    strategy=lambda st: st.tuples(
        st.fractions(-9, 9, max_denominator=4), st.fractions(-3, 3, max_denominator=3)
    ),
    templates=[
        "Let {result} be {base} to the power of {exponent}.",
        "What is {base} raised to the power {exponent}?",
        "What is {base}^{exponent}?",
    ],
)
def power(base: Value, exponent: Value) -> Value:
    """Return base ** exponent. An odd root of a negative number is real; 0 ** 0 is 1."""
    return real_power(base, exponent)


@operator(
    wording="−{a}",
    sympy=lambda sp, a: -a,
    expansion=lambda a: 0 - a,
    laws=[lambda a, result: is_zero(a + result)],
    templates=["Let {result} be the opposite of {a}."],
)
def neg(a: Value) -> Value:
    """Return -a."""
    return -a


@operator(
    wording="√{a}",
    latex=r"\sqrt{#1}",
    sympy=lambda sp, a: sp.sqrt(a),
    expansion=lambda a: a**HALF,
    laws=[lambda a, result: sign(result) >= 0 and same(result * result, a)],
    templates=["Let {result} be the square root of {a}.", "What is the square root of {a}?"],
)
def sqrt(a: Value) -> Value:
    """Return the square root that is not negative. Raises DomainError if a is negative."""
    if sign(a) < 0:
        raise DomainError("a negative number has no real square root")
    return real_power(a, HALF)


@operator(
    name="abs",
    wording="|{a}|",
    latex=r"\left|#1\right|",
    sympy=lambda sp, a: sp.Abs(a),
    expansion=_size,
    templates=["Let {result} be the absolute value of {a}."],
)
def absolute(a: Value) -> Value:
    """Return a without its sign."""
    return sign(a) * a


@operator(
    name="min",
    wording=of_all("the least of {}", "{} 的最小值"),
    latex=call_in_latex(r"\min"),
    sympy=lambda sp, *terms: sp.Min(*terms),
    commutative=True,
    expansion=lambda *terms: reduce(smaller_term, terms),
    templates=["Let {result} be the smaller of {a} and {b}.", "Which is the least of {0}, {1} and {2}?"],
)
def smallest(a: Value, b: Value, *more: Value) -> Value:
    """Return the smallest of two or more values."""
    return min(a, b, *more, key=_BY_SIZE)


@operator(
    name="max",
    wording=of_all("the greatest of {}", "{} 的最大值"),
    latex=call_in_latex(r"\max"),
    sympy=lambda sp, *terms: sp.Max(*terms),
    commutative=True,
    expansion=lambda *terms: reduce(larger_term, terms),
    templates=["Let {result} be the larger of {a} and {b}.", "Which is the greatest of {0}, {1} and {2}?"],
)
def largest(a: Value, b: Value, *more: Value) -> Value:
    """Return the largest of two or more values."""
    return max(a, b, *more, key=_BY_SIZE)
