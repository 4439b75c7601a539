"""The working of one step, or of an equation set."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from mdag import EquationSet, Expression, MdagError
from mdag.graph import Operand
from mdag_operators import Execution, Registry, Step, Value, sign
from mdag_operators.graphs import evaluate, input_values, value_of
from mdag_operators.values import is_approximate, normalise
from mdag_solvers.explaining import formulas
from mdag_solvers.explaining.formulas import (
    Formula,
    call,
    declared,
    equal,
    joined,
    listed,
    name,
    number,
    result,
)
from mdag_solvers.explaining.phrases import Line, join, say

_MOST_NODES = 400
_BUILTIN = Registry()
_X = name("x")


def _stated(equations: Sequence[Formula], language: str) -> Iterator[Line]:
    return (say("and {}" if index else "Solve {}", language, e) for index, e in enumerate(equations))


def _sides(step: Step, unknowns: Sequence[Formula], *, numeric: bool = False) -> list[tuple[Formula, Value]]:
    """Return the equations that a `linsolve` or `quadratic_roots` step solves."""
    if step.operator.name == "quadratic_roots":
        return [(formulas.polynomial(step.operands, unknowns[0], numeric=numeric), Fraction(0))]
    n = math.isqrt(len(step.operands))
    rows = (step.operands[row * n : row * n + n] for row in range(n))
    return [
        (formulas.combination(row, unknowns, numeric=numeric), right)
        for row, right in zip(rows, step.operands[n * n :], strict=True)
    ]


def _equations_of(step: Step, unknowns: Sequence[Formula]) -> list[Formula]:
    return [joined(left, "=", number(right)) for left, right in _sides(step, unknowns)]


def _checks(step: Step, values: Sequence[Value], language: str) -> Iterator[Line]:
    for left, right in _sides(step, [*map(number, values)], numeric=True):
        yield say("Check: {}", language, joined(left, "=", number(right)))


def unknowns_of(outputs: Sequence[str]) -> Sequence[str]:
    """Return the letters for a system's unknowns, unless someone has named them."""
    if not all(re.fullmatch(r"q\d+", output) for output in outputs):
        return outputs
    return "xyz"[: len(outputs)] if len(outputs) <= 3 else [f"x{n}" for n in range(1, len(outputs) + 1)]


def _linsolve(step: Step, language: str) -> Iterator[Line]:
    unknowns = [*map(name, unknowns_of(step.operation.outputs))]
    yield from _stated(_equations_of(step, unknowns), language)
    yield say("Solution: {}", language, listed([*map(result, step.results, unknowns)]))
    yield from _checks(step, step.results, language)


def _roots(step: Step, language: str) -> Iterator[Line]:
    a, b, c = step.operands
    product = call("mul", [call("mul", [number(4), number(a)]), number(c)])
    working = call("sub", [call("pow", [number(b), number(2)]), product])
    roots = list(dict.fromkeys(step.results))
    yield from _stated(_equations_of(step, [_X]), language)
    yield say("The discriminant is {}", language, result(normalise(b * b - 4 * a * c), working))
    yield say("Solution: {}", language, join("  or  ", language, [(result(root, _X),) for root in roots]))
    for root in roots:
        yield from _checks(step, [root], language)


def _extremum(step: Step, language: str) -> Iterator[Line]:
    a, b, _ = step.operands
    place = normalise(-b / (2 * a))
    working = call("div", [number(-b), call("mul", [number(2), number(a)])])
    phrase = "{} is greatest at {}" if sign(a) < 0 else "{} is least at {}"
    yield say(phrase, language, formulas.polynomial(step.operands, _X), result(place, _X, working))
    if step.operator.name == "quadratic_extremum":
        there = formulas.polynomial(step.operands, number(place), numeric=True)
        yield say("There, {}", language, result(step.results[0], there))


def _integral(step: Step, language: str) -> Iterator[Line]:
    lower, upper, a, b, c = step.operands
    raised = [normalise(a / 3), normalise(b / 2), c, Fraction(0)]
    at = [normalise(((raised[0] * x + raised[1]) * x + c) * x) for x in (upper, lower)]
    ends = [call("F", [number(upper)]), call("F", [number(lower)])]
    curve = formulas.polynomial([a, b, c], _X)
    yield say("Integrate {} from {} to {}", language, curve, number(lower), number(upper))
    yield say("An antiderivative is {}", language, equal(call("F", [_X]), formulas.polynomial(raised, _X)))
    yield (result(step.results[0], call("sub", ends), call("sub", [*map(number, at)])),)


_WORKED: dict[str, Callable[[Step, str], Iterator[Line]]] = {
    "linsolve": _linsolve,
    "quadratic_roots": _roots,
    "quadratic_extremum": _extremum,
    "quadratic_vertex": _extremum,
    "quadratic_integral": _integral,
}


def explain_step(step: Step, language: str) -> list[Line]:
    """Write a step as its operator declares. Systems and quadratics get their full working."""
    operator, operands = step.operator, [*map(number, step.operands)]
    if operator.name in _WORKED and _BUILTIN.get(operator.name) is operator:
        with suppress(MdagError):  # a value of the working is beyond the limits, though the result is not
            return [*_WORKED[operator.name](step, language)]
    sign = "≈" if any(map(is_approximate, step.results)) else "="
    results = listed([*map(number, step.results)])
    if operator.name in formulas.SIGNED and len(step.results) == 1:
        return [(result(step.results[0], declared(operator, operands)),)]
    if operator.signature.latex:
        return [(joined(declared(operator, operands, language), sign, results),)]
    return [(operator.in_words([operand.text for operand in operands], language), f" {sign} ", results)]


def _written(expression: Expression, values: Mapping[str, Value], run: Execution) -> Formula:
    unknowns = run.equations.unknowns if run.equations else ()

    def leaf(operand: Operand) -> Formula:
        return (
            name(str(operand))
            if operand in unknowns and operand not in values
            else number(value_of(operand, values))
        )

    def combine(operator: str, parts: list[Formula]) -> Formula:
        is_term = operator == "mul" and re.fullmatch(r"[\d.]+ [a-z][²³]?", f"{parts[0].text} {parts[1].text}")
        return formulas.beside(*parts) if is_term else declared(run.operators[operator], parts)

    return expression.fold(leaf, combine)


def explain_equations(run: Execution, equations: EquationSet, language: str) -> Iterator[Line]:
    """State the equations with their numbers, solve them, and put each answer back in."""
    given, unknowns = input_values(equations.inputs), equations.unknowns
    bounds = [side for left, _, right in equations.conditions for side in (left, right)]
    is_short = sum(len(side.postfix) for side in (*equations.sides, *bounds)) <= _MOST_NODES

    def relation(left: Expression, symbol: str, right: Expression, values: Mapping[str, Value]) -> Formula:
        symbol = {"<=": "≤", ">=": "≥"}.get(symbol, symbol)
        return joined(_written(left, values, run), symbol, _written(right, values, run))

    if not is_short:
        yield say("Solve the equations, which are too long to show", language)
    else:
        stated = [relation(left, "=", right, given) for left, right in equations.equations]
        yield from _stated(stated, language)
        last = run.steps[-1] if run.steps else None
        if last and (last.operator.name == "quadratic_roots" or len(last.results) == len(unknowns) > 1):
            collected = _equations_of(last, [*map(name, unknowns)])
            if [f.text for f in collected] != [f.text for f in stated]:
                yield say("Collect terms: {}", language, join(", ", language, [(f,) for f in collected]))
    rows: list[Line] = [(listed([result(value, name(n)) for n, value in row]),) for row in run.solutions]
    yield say("Solution: {}", language, join("  or  ", language, rows))
    if not is_short:
        return
    if equations.conditions:
        met = listed([relation(*condition, given) for condition in equations.conditions])
        yield say("Keep the solutions with {}", language, met)
    asked = {answer.name for answer in run.answers}
    for row in run.solutions:
        if not run.undetermined and all(answer in run.answers for answer in row if answer.name in asked):
            values = given | dict(row)
            for left, right in equations.equations:
                yield say("Check: {}", language, _checked(left, right, values, run))


def _checked(left: Expression, right: Expression, values: Mapping[str, Value], run: Execution) -> Formula:
    """Write both sides with the solution put in, and between them the value that they share."""
    sides = [_written(side, values, run) for side in (left, right)]
    try:
        chain = equal(sides[0], number(evaluate(left, values, Registry(run.operators.values()))), sides[1])
    except MdagError:  # an approximate root may lie just outside a domain
        chain = sides[0]
    return joined(sides[0], "=", sides[1]) if chain == sides[0] else chain
