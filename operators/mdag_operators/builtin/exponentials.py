"""Powers of e and their inverse. The solutions of equations such as 2^x = 10 are written with them."""

from __future__ import annotations

from fractions import Fraction

from mdag import DomainError
from mdag_operators.declaration import operator
from mdag_operators.powers import real_power
from mdag_operators.values import Value, named_constant, sign, to_sympy_number


@operator(
    wording="e^{a}",
    latex="e^{#1}",
    sympy=lambda sp, a: sp.exp(a),
    ranges={"a": (Fraction(-9), Fraction(9))},
    templates=["Let {result} be e to the power of {a}."],
)
def exp(a: Value) -> Value:
    """Return e to the power of a."""
    return real_power(named_constant("e"), a)


@operator(
    wording="ln {a}",
    latex=r"\ln\left(#1\right)",
    sympy=lambda sp, a: sp.log(a),
    domain=lambda a: sign(a) > 0,
    templates=["Let {result} be the natural logarithm of {a}."],
)
def ln(a: Value) -> Value:
    """Return the natural logarithm. Raises DomainError unless a is positive."""
    import sympy

    if sign(a) <= 0:
        raise DomainError("only a positive number has a logarithm")
    return sympy.log(to_sympy_number(a))
