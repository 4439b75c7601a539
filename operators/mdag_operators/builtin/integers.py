"""Rounding, divisibility and counting. None of these has a binary expansion."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from functools import reduce

from mdag import DomainError, LimitError
from mdag.limits import MAX_BITS, MAX_DIGITS
from mdag.literals import format_decimal
from mdag_operators.builtin.phrases import call_in_latex, of_all
from mdag_operators.declaration import operator
from mdag_operators.values import (
    Value,
    approximate,
    as_integer,
    display,
    is_approximate,
    is_zero,
    normalise,
    same,
    sign,
    to_fraction,
    too_large,
)


def _floor(value: Value) -> Value:
    """Return an int, or an approximation where the value is one that lies too near a whole number to tell."""
    guess = round(to_fraction(value))
    if is_approximate(value) and same(value, Fraction(guess)):
        return approximate(Fraction(guess))
    if abs(guess) > 10**40 and not isinstance(value, Fraction):
        guess = int(value.evalf(guess.bit_length() // 3 + 20).round())
    return guess if sign(value - guess) >= 0 else guess - 1


def _count(value: Value) -> int:
    if (number := as_integer(value)) < 0:
        raise DomainError(f"{display(value)} is negative, and no count")
    return number


def _require_small(factors: int, least: int) -> None:
    """Refuse at once a product of this many factors, none of them below `least`."""
    if factors * max(1, least.bit_length() - 1) > MAX_BITS:
        raise too_large()


def _are_whole(*values: Value) -> bool:
    return all(isinstance(value, Fraction) and value.denominator == 1 for value in values)


def _are_counts(*values: Value) -> bool:
    return _are_whole(*values) and min(values) >= 0


_ANY_WHOLE = dict.fromkeys(("a", "b", "more"), (-60, 60))
_COUNTS = {"n": (0, 30), "k": (0, 12)}


@operator(
    wording={"en": "{a} rounded down", "zh": "{a} 向下取整"},
    latex=r"\left\lfloor #1\right\rfloor ",
    sympy=lambda sp, a: sp.floor(a),
    laws=[lambda a, result: result.denominator == 1 and sign(a - result) >= 0 > sign(a - result - 1)],
    templates=["Let {result} be {a} rounded down."],
)
def floor(a: Value) -> Value:
    """Return the greatest whole number that is at most a."""
    return _floor(a)


@operator(
    wording={"en": "{a} rounded up", "zh": "{a} 向上取整"},
    latex=r"\left\lceil #1\right\rceil ",
    sympy=lambda sp, a: sp.ceiling(a),
    laws=[lambda a, result: result.denominator == 1 and sign(result - a) >= 0 > sign(result - a - 1)],
    templates=["Let {result} be {a} rounded up."],
)
def ceil(a: Value) -> Value:
    """Return the least whole number that is at least a."""
    return -_floor(-a)


@operator(
    wording={"en": "the remainder of {a} ÷ {b}", "zh": "{a} ÷ {b} 的余数"},
    sympy=lambda sp, a, b: sp.Mod(a, b),
    domain=lambda a, b: not is_zero(b),
    laws=[lambda a, b, result: ((a - result) / b).denominator == 1 and 0 <= result / b < 1],
    templates=["Let {result} be {a} modulo {b}.", "What is the remainder when {a} is divided by {b}?"],
)
def mod(a: Value, b: Value) -> Value:
    """Return the remainder of a / b, with the sign of b. Raises DomainError if b is zero."""
    if is_zero(b):
        raise DomainError("division by zero")
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return a % b
    if is_approximate(quotient := _floor(normalise(a / b))):
        raise LimitError("the quotient is not known well enough to tell its remainder")
    return a - b * quotient


def _step(places: str) -> str:
    """Write 0.01 for 2 places."""
    count = re.fullmatch(r"\(?(-?\d)\)?", places)
    return format_decimal(Fraction(10) ** -int(count[1])) or "" if count else f"10^-{places}"


def _divides_all(*values: Value) -> bool:
    *numbers, result = values
    return bool(result > 0 and all(number % result == 0 for number in numbers)) or not any(values)


def _is_nearest(x: Value, places: Value, result: Value) -> bool:
    scale = Fraction(10) ** int(places)
    outwards = (abs(result) - abs(x)) * scale
    return bool((result * scale).denominator == 1 and x * result >= 0 and -1 < 2 * outwards <= 1)


@operator(
    name="round",
    wording={
        "en": lambda x, places: f"{x} rounded to the nearest {_step(places)}",
        "zh": lambda x, places: f"{x} 精确到 {_step(places)}",
    },
    domain=lambda x, places: _are_whole(places),
    ranges={"places": (-2, 3)},
    laws=[_is_nearest],
    templates=["Let {result} be {x} rounded to {places} decimal places."],
)
def nearest(x: Value, places: Value) -> Value:
    """Round x to a number of decimal places, halves away from zero. With -2 places, to hundreds."""
    if abs(as_integer(places)) > MAX_DIGITS:
        raise too_large()
    scale = Fraction(10) ** as_integer(places)
    return sign(x) * _floor(normalise(sign(x) * x * scale + Fraction(1, 2))) / scale


@operator(
    name="divmod",
    outputs=("quotient", "remainder"),
    wording={"en": "the quotient and the remainder of {a} ÷ {b}", "zh": "{a} ÷ {b} 的商和余数"},
    sympy=lambda sp, a, b: (sp.floor(a / b), sp.Mod(a, b)),
    domain=lambda a, b: not is_zero(b),
    laws=[lambda a, b, q, r: q.denominator == 1 and q * b + r == a and 0 <= r / b < 1],
    templates=[
        "Let {quotient} and {remainder} be the quotient and the remainder of {a} divided by {b}.",
        "{a} eggs go into boxes of {b}. How many boxes are filled, and how many eggs are left over?",
    ],
)
def divide_with_remainder(a: Value, b: Value) -> tuple[Value, Value]:
    """Return a / b rounded down, and the remainder. Raises DomainError if b is zero."""
    [remainder] = mod(a, b)
    return _floor(normalise(a / b)), remainder


@operator(
    commutative=True,
    wording=of_all("the greatest common divisor of {}", "{} 的最大公因数"),
    latex=call_in_latex(r"\gcd"),
    domain=_are_whole,
    ranges=_ANY_WHOLE,
    laws=[_divides_all, lambda *v: not v[-1] or math.gcd(*(as_integer(x / v[-1]) for x in v[:-1])) == 1],
    templates=[
        "Let {result} be the greatest common divisor of {a} and {b}.",
        "What is the greatest common factor of {a} and {b}?",
    ],
)
def gcd(a: Value, b: Value, *more: Value) -> Value:
    """Return the greatest common divisor of two or more whole numbers."""
    return math.gcd(*map(as_integer, (a, b, *more)))


@operator(
    commutative=True,
    wording=of_all("the least common multiple of {}", "{} 的最小公倍数"),
    domain=_are_whole,
    ranges=_ANY_WHOLE,
    laws=[
        lambda *v: v[-1] >= 0 and (v[-1] == 0) == (0 in v[:-1]),
        lambda *v: not v[-1] or math.gcd(*(as_integer(v[-1] / x) for x in v[:-1])) == 1,
    ],
    templates=[
        "Let {result} be the least common multiple of {a} and {b}.",
        "What is the lowest common multiple of {a} and {b}?",
    ],
)
def lcm(a: Value, b: Value, *more: Value) -> Value:
    """Return the least common multiple of two or more whole numbers."""

    def join(total: int, number: int) -> int:
        _require_small(1, total)
        return math.lcm(total, number)

    return reduce(join, map(as_integer, (a, b, *more)))


@operator(
    wording="{n}!",
    latex=lambda n: f"{n}!" if n.isalnum() else rf"\left({n}\right)!",
    sympy=lambda sp, n: sp.factorial(n),
    domain=_are_counts,
    ranges={"n": (0, 30)},
    laws=[lambda n, result: result == math.prod(range(1, int(n) + 1))],
    templates=["Let {result} be the factorial of {n}.", "In how many orders can {n} things be lined up?"],
)
def factorial(n: Value) -> Value:
    """Return the number of ways to order n things."""
    _require_small(_count(n), 2)
    return math.factorial(_count(n))


@operator(
    wording={"en": "{n} choose {k}", "zh": "从 {n} 个中选 {k} 个的选法数"},
    latex=r"\binom{#1}{#2}",
    sympy=lambda sp, n, k: sp.binomial(n, k),
    domain=_are_counts,
    ranges=_COUNTS,
    laws=[lambda n, k, result: result == math.prod((n - i) / (i + 1) for i in range(int(k)))],
    templates=["Let {result} be {n} choose {k}.", "In how many ways can {k} of {n} things be chosen?"],
)
def choose(n: Value, k: Value) -> Value:
    """Return the number of ways to pick k of n things, in no order; 0 if k is more than n."""
    total, picked = _count(n), _count(k)
    if (fewer := min(picked, total - picked)) > 0:
        _require_small(fewer, total // fewer)
    return math.comb(total, picked)


@operator(
    wording={"en": "the orders of {k} of {n} things", "zh": "从 {n} 个中选 {k} 个的排法数"},
    latex=r"P\left(#1, #2\right)",
    sympy=lambda sp, n, k: sp.ff(n, k),
    domain=_are_counts,
    ranges=_COUNTS,
    laws=[lambda n, k, result: result == math.prod(n - i for i in range(int(k)))],
    templates=["In how many ways can {k} of {n} things be picked and put in order?"],
)
def permutations(n: Value, k: Value) -> Value:
    """Return the number of ways to pick k of n things in order; 0 if k is more than n."""
    total, picked = _count(n), _count(k)
    if picked > total:
        return 0
    _require_small(picked, total // 4)
    return math.perm(total, picked)
