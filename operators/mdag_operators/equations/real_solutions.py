"""Finds every real solution of an equation set with sympy. It runs in the worker alone.

Roots and absolute values become helper unknowns, so that the system is polynomial. A Gröbner basis
then gives each unknown one polynomial of its own, or none if it is undetermined. Combinations of
their real roots are checked against the equations as written.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable
from typing import Any

import sympy

from mdag import LimitError
from mdag.limits import MAX_DIGITS
from mdag_operators.equations import wire
from mdag_operators.values import PRECISION, approximate, is_zero

MAX_DEGREE = 24
MAX_UNKNOWNS = 32
MAX_COMBINATIONS = 20_000
_DIGITS = PRECISION + 30
_NOT_ZERO = (-1, 1)
_TOLERANCE = sympy.Rational(1, 10**35)


class _NotPolynomial(Exception):
    """An unknown stands in an exponent, or under an irrational one."""


def _real_power(base: Any, exponent: Any) -> Any:
    if exponent.is_Rational and max(abs(exponent.p), exponent.q) > MAX_DEGREE:
        raise LimitError(f"a power of an unknown may have degree {MAX_DEGREE} at most")
    if exponent.is_Rational and exponent.q > 1 and exponent.q % 2:
        return sympy.sign(base) ** exponent.p * abs(base) ** exponent
    return base**exponent


class _System:
    def __init__(self, count: int, zeros: list[wire.Items]) -> None:
        self.unknowns = list(sympy.symbols(f"x:{count}", real=True))
        self.items = zeros
        self.helpers: dict[tuple[Any, int], Any] = {}
        # Each part that must have one of some signs, the innermost first. They are noted as they are
        # written, since sympy simplifies sqrt(x)**2 to x.
        self.requirements: list[tuple[Any, tuple[int, ...]]] = []
        self.zeros = self.read(self.written_power, abs)
        self.written_requirements, self.requirements = self.requirements, []

    def read(self, power: Callable[[Any, Any], Any], size: Callable[[Any], Any]) -> list[Any]:
        def divide(a: Any, b: Any) -> Any:
            self.requirements.append((b, _NOT_ZERO))
            return a / b

        def raise_to(base: Any, exponent: Any) -> Any:
            is_inverse = exponent.is_number and exponent.is_negative
            return divide(1, power(base, -exponent)) if is_inverse else power(base, exponent)

        def logarithm(a: Any) -> Any:
            self.requirements.append((a, (1,)))
            return sympy.log(a)

        calls: dict[str, Callable[..., Any]] = {
            name: getattr(operator, name) for name in ("add", "sub", "mul", "neg")
        }
        calls |= {"div": divide, "pow": raise_to, "sqrt": lambda a: power(a, sympy.S.Half), "abs": size}
        calls |= {"ln": logarithm, "unknown": self.unknowns.__getitem__}
        return [wire.decode(items, calls) for items in self.items]

    def written_power(self, base: Any, exponent: Any) -> Any:
        if exponent.is_number and not (exponent.is_Rational and exponent.q % 2):
            self.requirements.append((base, (0, 1)))
        return _real_power(base, exponent)

    def root(self, radicand: Any, degree: int) -> Any:
        return self.helpers.setdefault(
            (radicand, degree), sympy.Dummy(real=True, nonnegative=(degree % 2 == 0) or None)
        )

    def polynomial_power(self, base: Any, exponent: Any) -> Any:
        if not exponent.is_Rational:
            raise _NotPolynomial
        return (base if exponent.q == 1 else self.root(base, exponent.q)) ** exponent.p

    def polynomials(self) -> tuple[list[Any], list[Any]]:
        """Return polynomials that every solution zeroes, and the helper unknowns in them."""
        if any(part.free_symbols for zero in self.zeros for part in zero.atoms(sympy.exp, sympy.log)):
            raise _NotPolynomial
        zeros = self.read(self.polynomial_power, lambda a: self.root(a**2, 2))
        # A sum of terms that can't be negative is zero only where each is.
        zeros = [term for zero in zeros for term in _split_squares(zero)]
        zeros += [helper**degree - radicand for (radicand, degree), helper in self.helpers.items()]
        helpers = [*self.helpers.values()]
        if divisors := {
            _numerator(part) for part, signs in self.requirements if signs == _NOT_ZERO and not part.is_number
        }:
            helpers.append(sympy.Dummy())  # their product has an inverse exactly where none is zero
            zeros.append(helpers[-1] * math.prod(divisors) - 1)
        polynomials = [sympy.expand(_numerator(zero)) for zero in zeros]
        for polynomial in polynomials:
            if sympy.Poly(polynomial, *helpers, *self.unknowns).total_degree() > MAX_DEGREE:
                raise LimitError(f"the equations have a degree above {MAX_DEGREE}")
        return polynomials, helpers

    def holds(self, point: dict[Any, Any]) -> bool:
        """Check a point against each requirement and equation that it settles."""
        checks = [*self.written_requirements, *((zero, (0,)) for zero in self.zeros)]
        settled = ((part, signs) for part, signs in checks if part.free_symbols <= point.keys())
        return all(_sign_at(part, point) in signs for part, signs in settled)


def _sign_at(expression: Any, point: dict[Any, Any]) -> int | None:
    """Return None where it is not real. At an approximate point, what cancels to 35 digits is zero."""
    terms = [term.xreplace(point) for term in sympy.Add.make_args(expression)]
    numbers = [term.evalf(_DIGITS) for term in terms]
    if not all(number.is_finite for number in numbers):
        return None
    scale = max(map(abs, numbers))
    if any(abs(sympy.im(number)) > _TOLERANCE * max(scale, 1) for number in numbers):
        return None
    total = sympy.Add(*terms)
    if total.has(sympy.Float) or any(value.has(sympy.Float) for value in point.values()):
        vanishes = abs(sum(numbers)) <= _TOLERANCE * (scale if len(terms) > 1 else 1)
    else:
        vanishes = is_zero(total)
    return 0 if vanishes else int(sympy.sign(sympy.re(total.evalf(_DIGITS, maxn=2 * MAX_DIGITS))))


def _numerator(expression: Any) -> Any:
    return sympy.fraction(sympy.together(expression))[0]


def _split_squares(zero: Any) -> list[Any]:
    terms = sympy.Add.make_args(zero)
    one_sign = all(term.is_nonnegative for term in terms) or all(term.is_nonpositive for term in terms)
    return list(terms) if one_sign else [zero]


def _plain_or_approximate(root: Any, radicals: list[Any]) -> Any:
    number = root.evalf(_DIGITS)
    plain = (other for other in radicals if other.is_real and not other.has(sympy.I))
    return next((other for other in plain if abs(other - number) <= _TOLERANCE**2 * abs(number)), number)


def _real_roots(polynomial: Any, unknown: Any) -> list[Any]:
    """Return the real roots: in radicals where these are plain, otherwise as approximations."""
    roots = []
    for factor, _ in sympy.Poly(polynomial, unknown).factor_list()[1]:
        found = sympy.roots(factor, multiple=True, cubics=False, quartics=False)
        if len(found) < factor.degree() or any(root.has(sympy.I) for root in found):
            if (
                factor.domain.is_ZZ or factor.domain.is_QQ
            ):  # exact isolation tells a real root from a near one
                roots += [_plain_or_approximate(root, found) for root in factor.real_roots(radicals=False)]
                continue
            found = (
                found if len(found) == factor.degree() else factor.sqf_part().nroots(n=_DIGITS, maxsteps=500)
            )
        for root in found:
            real, imaginary = root.evalf(_DIGITS).as_real_imag()
            if abs(imaginary) <= _TOLERANCE**2 * abs(real):
                roots.append(real if root.has(sympy.I) else root)
    return list(dict.fromkeys(roots))


def _solve_polynomials(system: _System) -> tuple[list[Any], list[tuple[Any, ...]]]:
    if any(zero.has(sympy.zoo, sympy.nan) for zero in system.zeros):
        return system.unknowns, []
    polynomials, helpers = system.polynomials()

    def consequences(kept: list[Any]) -> list[Any]:
        """Return the polynomials in these unknowns alone that follow from the system."""
        others = [unknown for unknown in system.unknowns if unknown not in kept]
        basis = sympy.groebner(polynomials, *helpers, *others, *kept, order="lex", extension=True).exprs
        return [
            polynomial for polynomial in basis if polynomial != 0 and polynomial.free_symbols <= set(kept)
        ]

    roots = {u: _real_roots(own[0], u) for u in system.unknowns if (own := consequences([u]))}
    if math.prod(map(len, roots.values())) > MAX_COMBINATIONS:
        raise LimitError("the equations have too many candidate solutions")
    if 1 < len(roots) < len(system.unknowns):
        system.zeros += consequences([*roots])
    return [*roots], list(itertools.product(*roots.values()))


def _solve_one(system: _System) -> tuple[list[Any], list[tuple[Any, ...]]]:
    """Solve in one unknown what polynomials can't: exponentials, and ranges of absolute values."""
    if len(system.unknowns) > 1:
        raise LimitError("an unknown in an exponent can be solved for only when it is the one unknown")
    found = sympy.Intersection(
        *(sympy.solveset(zero, system.unknowns[0], sympy.S.Reals) for zero in system.zeros)
    )
    if found.is_empty or isinstance(found, sympy.FiniteSet):
        return system.unknowns, [(sympy.simplify(sympy.expand_log(root, factor=True)),) for root in found]
    if found.has(sympy.ConditionSet):
        raise LimitError("sympy found no closed form for the solutions of these equations")
    return [], [()]


def _cancel_factor(system: _System, indexes: list[int]) -> tuple[list[Any], list[tuple[Any, ...]]]:
    """Divide out an unknown that is only a factor of both sides, as a is in a*(1+x)^2 = 1.21*a."""
    polynomials = system.polynomials()[0]
    factors = [
        i for i in indexes if all(len(sympy.Poly(p, system.unknowns[i]).terms()) == 1 for p in polynomials)
    ]
    if len(factors) == 1:  # of two, either might be the one that is zero
        unit = [
            [["exact", "1/1"] if item == ["unknown", *factors] else item for item in zero]
            for zero in system.items
        ]
        rest = _System(len(system.unknowns), unit)
        determined, candidates = _solve_polynomials(rest)
        if solutions := [row for row in candidates if rest.holds(dict(zip(determined, row, strict=True)))]:
            return determined, solutions
    return [], [()]


def solve_request(request: dict[str, Any]) -> dict[str, Any]:
    """Return the indexes of the determined unknowns, and their values in each solution."""
    if request["unknowns"] > MAX_UNKNOWNS:
        raise LimitError(f"equations may have {MAX_UNKNOWNS} unknowns at most")
    system = _System(request["unknowns"], request["zeros"])
    try:
        determined, candidates = _solve_polynomials(system)
        if not determined and len(system.unknowns) == 1 and system.helpers:
            determined, candidates = _solve_one(system)
        elif not determined:
            determined, candidates = _cancel_factor(system, request["cancellable"])
    except _NotPolynomial:
        determined, candidates = _solve_one(system)
    solutions = [row for row in candidates if system.holds(dict(zip(determined, row, strict=True)))]
    return {
        "determined": [system.unknowns.index(unknown) for unknown in determined],
        "solutions": [
            [wire.encode(approximate(v) if request["inexact"] else v) for v in row] for row in solutions
        ],
    }
