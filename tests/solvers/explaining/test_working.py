"""The working of equations and fractions, read back from the printed lines by a reader of its own."""

import ast
import operator
import re
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mdag import parse_infix, parse_program
from mdag_operators import Answer, execute
from mdag_solvers import Solution, solve
from mdag_solvers.explaining.explanation import explain
from mdag_solvers.explaining.formulas import Formula
from mdag_solvers.explaining.rendering import plain
from mdag_solvers.explaining.working.sides import Sides

SIGNS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
ANYWHERE = [{"x": Fraction(x), "y": Fraction(y)} for x, y in ((101, 17), (-53, 211), (997, -89))]
MOVES = {
    "Add {} to both sides": operator.add,
    "Subtract {} from both sides": operator.sub,
    "Multiply both sides by {}": operator.mul,
    "Divide both sides by {}": operator.truediv,
}
whole = st.integers(-12, 12)
nonzero = whole.filter(bool)
rationals = st.builds(Fraction, whole, st.integers(1, 6))


def value(text, at):
    """Read school notation with Python's own parser."""
    text = text.translate(str.maketrans({"−": "-", "×": "*", "÷": "/", "²": "**2", " ": ""}))
    text = re.sub(r"(?<=[\da-z)])(?=[a-z(√])", "*", re.sub(r"√(\d+)", r"√(\1)", text)).replace("√", "R")

    def walk(node):
        if isinstance(node, ast.BinOp):
            return SIGNS[type(node.op)](walk(node.left), walk(node.right))
        if isinstance(node, ast.UnaryOp):
            return -walk(node.operand)
        if isinstance(node, ast.Call):
            return sympy.sqrt(walk(node.args[0]))
        return at[node.id] if isinstance(node, ast.Name) else Fraction(ast.get_source_segment(text, node))

    return walk(ast.parse(text, mode="eval").body)


def from_latex(latex):
    text = re.sub(r"\\left|\\right| ", "", latex).replace(r"\times", "×").replace(r"\div", "÷")
    text = text.replace(r"\pm", "±").replace("^{2}", "²").replace("\\,", ",").replace(",\\", ",")
    while "{" in text:
        shorter = re.sub(r"\\sqrt{([^{}]*)}", r"√(\1)", text)
        shorter = re.sub(r"\\frac{([^{}]*)}{([^{}]*)}", r"((\1)/(\2))", shorter)
        assert shorter != text
        text = shorter
    return text


def from_mathml(element):
    shape = {"mfrac": "(({})/({}))", "msup": "({})**{}", "msqrt": "√({})"}.get(element.tag)
    parts = [*map(from_mathml, element)]
    return shape.format(*parts) if shape else element.text or "".join(parts)


def holds(statement, at):
    """With ± in it, one of the signs must do."""
    for sign in "+-":
        first, *others = (value(side, at) for side in statement.replace("±", sign).split("="))
        if all(first == other or sympy.expand(first - other) == 0 for other in others):
            return True
    return False


def ran(program):
    parsed = parse_program(program) if re.search(r"= \w\w+\(|unknown", program) else parse_infix(program)
    return Solution(status="solved", execution=execute(parsed))


def lines_of(solution, language="en"):
    [section] = (section for section in explain(solution, language).sections if section.key == "steps")
    return [line for item in section.items for line in item.lines]


def steps(solution, language="en"):
    return [*map(plain, lines_of(solution, language))]


def assert_true_in_every_form(solution, planted):
    """Each equation holds at each planted solution, or one of them does where a line says "or"."""
    for read in (
        lambda formula: formula.text,
        lambda formula: from_latex(formula.latex),
        lambda formula: from_mathml(ElementTree.fromstring(formula.mathml)),
    ):
        for at in map(dict, planted):
            for line in lines_of(solution):
                formulas = [read(part) for part in line if isinstance(part, Formula)]
                statements = [one for formula in formulas for one in formula.split(",") if "=" in one]
                if plain(line).startswith("Use the quadratic formula"):
                    at |= {one.split("=")[0].strip(): value(one.split("=")[1], {}) for one in statements}
                quantifier = any if "  or  " in line else all
                assert quantifier(holds(statement, at) for statement in statements), plain(line)
    assert not re.search("[A-Za-z]{3}", " ".join(steps(solution, "zh")))


def assert_each_line_does_what_it_says(lines):
    numbered, before = {}, None
    for line in lines:
        line, _, label = line.partition("  … ")
        said, _, equation = re.sub("^(Solve|and) ", r"\1: ", line).partition(": ")
        if said in ("Solution", "Check") or re.match("Find|One of|Only|Take the sq|Use the quad", said):
            if not said.startswith("Find"):
                return
            continue
        left, right = equation.split(" = ")[:2]
        after = [value(side, at) for at in ANYWHERE for side in (left, right)]
        assert after == expected_sides(said, before, after, numbered), line
        before = numbered[label] = after


def expected_sides(said, before, after, numbered):
    """Do what a line says to the values that the earlier sides have at some arbitrary points."""
    for phrase, move in MOVES.items():
        if found := re.fullmatch(phrase.format("(.*)"), said):
            return [move(side, value(found[1], ANYWHERE[n // 2])) for n, side in enumerate(before)]
    if said == "Swap the sides":
        return [before[n + (-1) ** n] for n in range(len(before))]
    if found := re.fullmatch(r"Multiply (\S+) by (\d+)", said):
        return [side * int(found[2]) for side in numbered[found[1]]]
    if found := re.match(r"\w+ the equations, (\S+) (.) (\S+),", said):
        return [
            *map(operator.add if found[2] == "+" else operator.sub, numbered[found[1]], numbered[found[3]])
        ]
    if found := re.fullmatch(r"(Tidy|Start with|Rearrange) (\S+)", said):
        before = numbered[found[2]]
    if said.startswith(("Rearrange", "Move every term")):
        old, new = ([a - b for a, b in zip(s[::2], s[1::2], strict=True)] for s in (before, after))
        return after if new in (old, [-difference for difference in old]) else None
    return after if re.match(r"Solve|and|Put .* into", said) else before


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
    assert {line.split()[0] for line in steps(ran(program))} <= {
        "Solve",
        "and",
        "Collect",
        "Solution:",
        "Check:",
    }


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
    assert {line.split()[0] for line in steps(ran(program))} <= {
        "Solve",
        "and",
        "Collect",
        "Solution:",
        "Check:",
    }
