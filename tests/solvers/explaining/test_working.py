"""The working of equations and fractions is true, and reaches a planted solution."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mdag import parse_infix, parse_program
from mdag_operators import Answer, execute
from mdag_solvers import Solution, solve
from mdag_solvers.explaining.working.sides import Sides

from .printed_lines import assert_each_line_does_what_it_says, assert_true_in_every_form, steps, value

whole = st.integers(-12, 12)
nonzero = whole.filter(bool)
rationals = st.builds(Fraction, whole, st.integers(1, 6))


def ran(program):
    parsed = parse_program(program) if re.search(r"= \w\w+\(|unknown", program) else parse_infix(program)
    return Solution(status="solved", execution=execute(parsed))


@st.composite
def linear_sides(draw, unknowns="x", depth=2):
    """A sum of numbers, multiples, brackets and fractions."""
    shapes = ["{n}", "{n}{u}", "{u}", "{u}/{d}", "({n}/{d})", "{d}.5{u}", "{u}*{d}"]
    shapes += ["{n}({s})", "({s})/{d}", "({s})", "({n}/{d})({s})"] if depth else []
    terms = []
    for shape in draw(st.lists(st.sampled_from(shapes), min_size=1, max_size=2)):
        inner = draw(linear_sides(unknowns, depth - 1)) if "{s}" in shape else ""
        numbers = {"n": draw(st.integers(1, 9)), "d": draw(st.integers(2, 6))}
        terms.append(
            draw(st.sampled_from("+-")) + shape.format(u=draw(st.sampled_from(unknowns)), s=inner, **numbers)
        )
    return " ".join(terms).removeprefix("+")


def planted_equation(left, right, at):
    gap = value(left, at) - value(right, at)
    return f"{left} = {right} {'+' if gap >= 0 else '-'} {abs(gap)}"


def slope(equation, unknown):
    origin = {"x": Fraction(0), "y": Fraction(0)}
    left, right = (
        value(side, origin | {unknown: Fraction(1)}) - value(side, origin) for side in equation.split("=")
    )
    return left - right


@settings(max_examples=25)
@given(linear_sides(), linear_sides(), rationals)
def test_a_linear_equation_is_worked_down_to_its_planted_solution(left, right, x):
    equation = planted_equation(left, right, {"x": x})
    assume(slope(equation, "x"))
    solution = ran(equation)
    shown = [line for line in steps(solution) if not line.startswith("Check")]
    assert_true_in_every_form(solution, [{"x": x}])
    assert_each_line_does_what_it_says(shown)
    last = shown[-1].partition(": ")[2].split(" = ")
    assert (last[0], value(last[-1], {})) == ("x", x)
    assert not shown[-1].startswith("Solution") or re.fullmatch(r"Solve x = [-\d./]+", shown[0])


@settings(max_examples=25)
@given(st.lists(linear_sides("xy", 1), min_size=4, max_size=4), rationals, whole)
def test_a_system_in_any_shape_is_worked_to_its_planted_solution(sides, x, y):
    at = {"x": x, "y": Fraction(y)}
    first, second = (
        planted_equation(f"x + {sides[0]}", sides[1], at),
        planted_equation(f"y + {sides[2]}", sides[3], at),
    )
    assume(slope(first, "x") * slope(second, "y") != slope(first, "y") * slope(second, "x"))
    solution = ran(f"{first}; {second}".replace("+ -", "- "))
    assert steps(solution)[0].endswith("… (1)")
    assert_true_in_every_form(solution, [at])
    assert_each_line_does_what_it_says(steps(solution))


@settings(max_examples=25)
@given(st.lists(nonzero | rationals, min_size=4, max_size=4), rationals, whole)
def test_linsolve_is_worked_to_its_planted_solution(matrix, x, y):
    a, b, c, d = matrix
    assume(a * d != b * c)
    solution = ran(f"q0, q1 = linsolve({a}, {b}, {c}, {d}, {a * x + b * y}, {c * x + d * y})")
    assert steps(solution)[0].endswith("… (1)")
    assert not all(matrix) or any("to remove" in line for line in steps(solution))
    assert_true_in_every_form(solution, [{"x": x, "y": Fraction(y)}])
    assert_each_line_does_what_it_says(steps(solution))


@settings(max_examples=25)
@given(rationals, rationals, rationals.filter(bool), linear_sides(depth=1), st.booleans())
def test_a_quadratic_with_planted_roots_is_factorised(first, second, a, both_sides, is_typed):
    b, c = -a * (first + second), a * first * second
    typed = f"({a})x^2 + ({b})x + ({c}) + ({both_sides}) = {both_sides}"
    solution = ran(typed if is_typed else f"q0, q1 = quadratic_roots({a}, {b}, {c})")
    assert not b or any(line.startswith("Factorise") for line in steps(solution))
    assert_true_in_every_form(solution, [{"x": first}, {"x": second}])
    assert_each_line_does_what_it_says(steps(solution))


@pytest.mark.parametrize(("centre", "square"), [("1/2", "5/4"), ("-3", "2"), ("2/3", "28/9"), ("-1/4", "3")])
def test_irrational_roots_come_from_the_formula(centre, square):
    solution = ran(f"(x - ({centre}))^2 = {square}")
    assert any("±" in line for line in steps(solution))
    roots = [sympy.Rational(centre) + sign * sympy.sqrt(sympy.Rational(square)) for sign in (1, -1)]
    assert_true_in_every_form(solution, [{"x": root} for root in roots])
    assert_each_line_does_what_it_says(steps(solution))


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.sampled_from("+-"), st.integers(1, 20), st.integers(2, 12)), min_size=2, max_size=4)
)
def test_a_sum_of_fractions_has_only_true_lines(terms):
    typed = " ".join(f"{sign} {above}/{below}" for sign, above, below in terms)[2:]
    solution = solve(typed)
    assert_true_in_every_form(solution, [{}])
    assert value(steps(solution)[-1].rpartition("=")[2], {}) == value(typed, {})
    for line in steps(solution):
        if found := re.match(r"Use the common denominator (\d+): (.*)", line):
            assert all(change.endswith(f"/{found[1]}") for change in found[2].split(" and "))


def is_short_form(solution):
    return all(
        line.startswith(("Solve", "and", "Collect terms", "Solution", "Check")) for line in steps(solution)
    )


def test_a_working_that_misses_the_runs_solution_is_not_shown():
    run = ran("3(x-2) = 2x+5").execution
    other = (Answer("x", Fraction(12)),)
    solution = Solution(status="solved", execution=replace(run, answers=other, solutions=(other,)))
    assert steps(solution) == ["Solve 3(x − 2) = 2x + 5", "Solution: x = 12"]


@pytest.mark.parametrize("program", ["2x + 3 = 11", "x + y = 5; x - y = 1", "2x^2 + 2x = 4"])
def test_a_slip_in_the_working_gives_the_short_form(program, monkeypatch):
    divide = Sides.divide
    assert any(line.startswith("Divide") for line in steps(ran(program)))

    def slip(sides, number):
        sides.right += sides.terms_of({(): Fraction(2)})
        divide(sides, number)

    monkeypatch.setattr(Sides, "divide", slip)
    assert is_short_form(ran(program))


@pytest.mark.parametrize(
    "program",
    [
        "10^30 x + 1 = 2",
        "(" * 40 + "x" + " + 1)*1" * 40 + " = 50",
        "(x^2 - 1)/(x - 1) = 5",  # clearing the fraction brings in the root 1
        "x^3 = 8",
        "pi*x + 1 = 4",
        "x + y + z = 6; x - y + z = 2; x + y - z = 0",
    ],
)
def test_what_is_too_long_or_beyond_the_methods_gets_the_short_form(program):
    assert is_short_form(ran(program))
