"""Solves a quadratic by its factors where they are rational, and otherwise by the formula."""

from __future__ import annotations

import math
from fractions import Fraction

from mdag import Expression
from mdag_solvers.explaining.expressions import PLUS_OR_MINUS, apply, constant
from mdag_solvers.explaining.working.linear import isolate
from mdag_solvers.explaining.working.lines import Either, Equal, Given, NoWorkingError, Working
from mdag_solvers.explaining.working.sides import Sides
from mdag_solvers.explaining.working.terms import Sum, Term, as_factor, coefficients, expression_of, product

_LARGEST_SQUARE_FACTOR = 1000


def _linear(slope: int, number: int, unknown: str) -> Sum:
    terms = (Term(Fraction(slope), (unknown,)), Term(Fraction(number)))
    return tuple(term for term in terms if term.coefficient)


def _is_linear(terms: Sum) -> bool:
    return all(len(term.unknowns) < 2 and not term.brackets and not term.divisors for term in terms)


def solve_product(sides: Sides) -> bool:
    """If the equation says that a product of linear factors is 0, set each to 0 and return True."""
    if sides.right or len(sides.left) != 1 or sides.left[0].divisors:
        return False
    term = sides.left[0]
    factors = [*(_linear(1, 0, unknown) for unknown in term.unknowns), *term.brackets]
    if not term.brackets or len(factors) < 2 or not all(map(_is_linear, factors)):
        return False
    cases = tuple(Equal(expression_of(factor), constant(0)) for factor in dict.fromkeys(factors))
    phrase = "One of the factors must be 0: {}" if len(cases) > 1 else "Only 0 has the square 0: {}"
    sides.working.add(phrase, Either(cases))
    return True


def _by_square_roots(sides: Sides, unknown: str) -> None:
    square = isolate(sides, (unknown, unknown))
    if square:
        root = apply("sqrt", constant(square, sides.working.as_fractions))
        cases = tuple(Equal(Expression([unknown]), value) for value in (apply("neg", root), root))
        sides.working.add("Take the square root, with either sign: {}", Either(cases))


def _standard_form(sides: Sides, unknown: str) -> tuple[int, int, int]:
    """Bring the equation to ax² + bx + c = 0, with the smallest whole numbers and a positive a."""
    powers = [(unknown, unknown), (unknown,), ()]
    if sides.difference[powers[0]] < 0 and powers[0] in coefficients(sides.right):
        sides.swap()
    phrase = "Move every term to the left: {}" if sides.right else "Put the terms in order: {}"
    difference = sides.difference
    sides.rewrite(sides.terms_of({key: difference.get(key, Fraction(0)) for key in powers}), (), phrase)
    multiple = math.lcm(*(value.denominator for value in difference.values()))
    if difference[powers[0]] < 0:
        multiple = -multiple
    if multiple != 1:
        sides.multiply(multiple)
    if (common := math.gcd(*map(int, sides.difference.values()))) > 1:
        sides.divide(common)
    a, b, c = (int(sides.difference.get(key, 0)) for key in powers)
    return a, b, c


def _by_factors(sides: Sides, unknown: str, a: int, b: int, c: int) -> None:
    """Split b into two numbers whose product is ac. Where a is not 1, take the terms in pairs."""
    reach = math.isqrt(b * b - 4 * a * c)
    first, second = (b + reach) // 2, (b - reach) // 2
    if not c:
        first, second = b, 0
    common = math.gcd(a, first)
    inner = _linear(a // common, first // common, unknown)
    outer = _linear(common, second * common // a, unknown)
    if c:
        sides.working.require(Equal(apply("mul", first, second), constant(a * c)))
        sides.working.require(Equal(apply("add", first, second), constant(b)))
        sides.working.add(
            "Find two numbers with the product {} and the sum {}: {} and {}",
            constant(c) if a == 1 else Equal(apply("mul", a, c), constant(a * c)),
            constant(b),
            constant(first),
            constant(second),
        )
    if c and a > 1:
        square = Term(Fraction(a), (unknown, unknown))
        split = (square, *_linear(first, 0, unknown), *_linear(second, c, unknown))
        sides.rewrite(split, (), "Split the middle term: {}")
        pairs = tuple(product(term, as_factor(inner)) for term in outer)
        sides.rewrite(pairs, (), "Take the common factor out of each pair: {}")
    sides.rewrite((product(as_factor(inner), as_factor(outer)),), (), "Factorise: {}")
    solve_product(sides)


def _by_formula(working: Working, unknown: str, a: int, b: int, c: int) -> None:
    letters = ("A", "B", "C") if unknown in ("a", "b", "c") else ("a", "b", "c")
    letter_a, letter_b, letter_c = letters
    x, discriminant = Expression([unknown]), b * b - 4 * a * c

    def under_root(a: str | int, b: str | int, c: str | int) -> Expression:
        return apply("sub", apply("pow", b, 2), apply("mul", apply("mul", 4, a), c))

    def roots(centre: Expression, reach: Expression, below: Expression) -> Expression:
        return apply("div", apply(PLUS_OR_MINUS, centre, reach), below)

    in_letters, root = under_root(letter_a, letter_b, letter_c), apply("sqrt", discriminant)
    formula = roots(apply("neg", letter_b), apply("sqrt", in_letters), apply("mul", 2, letter_a))
    given = map(Given, letters, map(constant, (a, b, c)))
    working.add("Use the quadratic formula with {}, {} and {}", *given)
    working.add("The discriminant is {}", Equal(in_letters, under_root(a, b, c), constant(discriminant)))
    working.add("{}", Equal(x, formula, roots(constant(-b), root, constant(2 * a))))
    outside = max(n for n in range(1, _LARGEST_SQUARE_FACTOR) if discriminant % (n * n) == 0)
    if outside > 1:
        simpler = apply("mul", outside, apply("sqrt", discriminant // outside**2))
        working.add(
            "Since {}, {}", Equal(root, simpler), Equal(x, roots(constant(-b), simpler, constant(2 * a)))
        )


def solve_quadratic(sides: Sides, unknown: str) -> None:
    """Go on from tidy sides of the second degree."""
    if (unknown,) not in sides.difference:
        _by_square_roots(sides, unknown)
        return
    a, b, c = _standard_form(sides, unknown)
    discriminant = b * b - 4 * a * c
    if discriminant < 0:
        raise NoWorkingError
    if math.isqrt(discriminant) ** 2 == discriminant:
        _by_factors(sides, unknown, a, b, c)
    else:
        _by_formula(sides.working, unknown, a, b, c)
