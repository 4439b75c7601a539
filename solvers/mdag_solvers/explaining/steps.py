"""The lines of one step of a program."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from mdag import Equation, MdagError
from mdag_operators import Step, Value, same, sign
from mdag_operators.values import is_approximate, normalise
from mdag_solvers.explaining.expressions import BUILTIN, constant
from mdag_solvers.explaining.formulas import SIGNED, Formula, call, declared, equal, joined, listed, name
from mdag_solvers.explaining.numbers import combination, number, polynomial, result, solved_as
from mdag_solvers.explaining.phrases import Line, join, say
from mdag_solvers.explaining.working.equations import Solved, work_out
from mdag_solvers.explaining.working.terms import expression_of, term_of

_X = name("x")


def stated(equations: Sequence[Formula], language: str) -> Iterator[Line]:
    return (say("and {}" if index else "Solve {}", language, e) for index, e in enumerate(equations))


def _rows(step: Step) -> list[tuple[Sequence[Value], Value]]:
    """Return the coefficients and the right side of each equation that a step solves."""
    if step.operator.name == "quadratic_roots":
        return [(step.operands, Fraction(0))]
    n = math.isqrt(len(step.operands))
    return [(step.operands[row * n : row * n + n], step.operands[n * n + row]) for row in range(n)]


def equations_of(step: Step, unknowns: Sequence[Formula], *, numeric: bool = False) -> list[Formula]:
    """Write the equations that a step solves. `numeric` says that the unknowns are given as values."""
    equations = []
    for row, right in _rows(step):
        if step.operator.name == "quadratic_roots":
            left = polynomial(row, unknowns[0], numeric=numeric)
        else:
            left = combination(row, unknowns, numeric=numeric)
        equations.append(joined(left, "=", number(right)))
    return equations


def _checks(step: Step, values: Sequence[Value], language: str) -> Iterator[Line]:
    if any(map(is_approximate, (*step.operands, *values))):
        return
    factors = [values[0] ** 2, values[0], 1] if step.operator.name == "quadratic_roots" else values
    equations = equations_of(step, [*map(number, values)], numeric=True)
    for (row, right), equation in zip(_rows(step), equations, strict=True):
        is_true = same(sum(a * x for a, x in zip(row, factors, strict=True)), right)
        if is_true and equation.text != joined(number(right), "=", number(right)).text:
            yield say("Check: {}", language, equation)


def _working(step: Step, unknowns: Sequence[str], as_fractions: bool, language: str) -> list[Line] | None:
    if not all(isinstance(operand, Fraction) for operand in step.operands):
        return None
    if step.operator.name == "quadratic_roots":
        monomials = [tuple(unknowns) * power for power in (2, 1, 0)]
        solutions = [{unknowns[0]: root} for root in step.results]
    else:
        monomials = [(unknown,) for unknown in unknowns]
        solutions = [dict(zip(unknowns, step.results, strict=True))]
    equations = []
    for row, right in _rows(step):
        terms = (term_of(a, monomial, as_fractions) for a, monomial in zip(row, monomials, strict=True) if a)
        equations.append(Equation(expression_of(tuple(terms)), constant(right, as_fractions)))
    worked = work_out(Solved(equations, unknowns, solutions, BUILTIN, as_fractions), language)
    return worked.lines if worked else None


def _linsolve(step: Step, letters: Sequence[str], as_fractions: bool, language: str) -> Iterator[Line]:
    unknowns = [*map(name, letters)]
    yield from _working(step, letters, as_fractions, language) or stated(
        equations_of(step, unknowns), language
    )
    values = [solved_as(x, value, as_fractions) for x, value in zip(unknowns, step.results, strict=True)]
    yield say("Solution: {}", language, listed(values))
    yield from _checks(step, step.results, language)


def _roots(step: Step, letter: str, as_fractions: bool, language: str) -> Iterator[Line]:
    if lines := _working(step, [letter], as_fractions, language):
        yield from lines
    else:
        a, b, c = step.operands
        product = call("mul", [call("mul", [number(4), number(a)]), number(c)])
        working = call("sub", [call("pow", [number(b), number(2)]), product])
        yield from stated(equations_of(step, [name(letter)]), language)
        yield say("The discriminant is {}", language, result(normalise(b * b - 4 * a * c), working))
    roots = list(dict.fromkeys(step.results))
    cases: list[Line] = [(solved_as(name(letter), root, as_fractions),) for root in roots]
    yield say("Solution: {}", language, join("  or  ", language, cases))
    for root in roots:
        yield from _checks(step, [root], language)


def _extremum(step: Step, language: str) -> Iterator[Line]:
    a, b, _ = step.operands
    place = normalise(-b / (2 * a))
    working = call("div", [number(-b), call("mul", [number(2), number(a)])])
    phrase = "{} is greatest at {}" if sign(a) < 0 else "{} is least at {}"
    yield say(phrase, language, polynomial(step.operands, _X), result(place, _X, working))
    if step.operator.name == "quadratic_extremum":
        there = polynomial(step.operands, number(place), numeric=True)
        yield say("There, {}", language, result(step.results[0], there))


def _integral(step: Step, language: str) -> Iterator[Line]:
    lower, upper, a, b, c = step.operands
    raised = [normalise(a / 3), normalise(b / 2), c, Fraction(0)]
    at = [normalise(((raised[0] * x + raised[1]) * x + c) * x) for x in (upper, lower)]
    ends = [call("F", [number(upper)]), call("F", [number(lower)])]
    curve = polynomial([a, b, c], _X)
    yield say("Integrate {} from {} to {}", language, curve, number(lower), number(upper))
    yield say("An antiderivative is {}", language, equal(call("F", [_X]), polynomial(raised, _X)))
    yield (result(step.results[0], call("sub", ends), call("sub", [*map(number, at)])),)


_WORKED: dict[str, Callable[[Step, str], Iterator[Line]]] = {
    "quadratic_extremum": _extremum,
    "quadratic_vertex": _extremum,
    "quadratic_integral": _integral,
}


def is_builtin(step: Step, *operators: str) -> bool:
    """Say whether a step calls one of these operators, and not a plug-in's of the same name."""
    return step.operator.name in operators and BUILTIN.get(step.operator.name) is step.operator


def explain_step(step: Step, letters: Sequence[str], as_fractions: bool, language: str) -> list[Line]:
    """Write a step as its operator declares. Systems and quadratics get their working, in these letters."""
    operator, operands = step.operator, [*map(number, step.operands)]
    with suppress(MdagError):  # a value of the working is beyond the limits, though the result is not
        if is_builtin(step, "linsolve"):
            return [*_linsolve(step, letters, as_fractions, language)]
        if is_builtin(step, "quadratic_roots"):
            return [*_roots(step, letters[0], as_fractions, language)]
        if is_builtin(step, *_WORKED):
            return [*_WORKED[operator.name](step, language)]
    sign = "≈" if any(map(is_approximate, step.results)) else "="
    results = listed([*map(number, step.results)])
    if operator.name in SIGNED and len(step.results) == 1:
        return [(result(step.results[0], declared(operator, operands)),)]
    if operator.signature.latex:
        return [(joined(declared(operator, operands, language), sign, results),)]
    return [(operator.in_words([operand.text for operand in operands], language), f" {sign} ", results)]
