"""The lines of an equation set: the equations, their working, their solutions, and a check."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction

from mdag import Equation, EquationSet, Expression, MdagError, Operand
from mdag_operators import Answer, Execution, Value, same
from mdag_operators.graphs import input_values
from mdag_operators.values import is_approximate
from mdag_solvers.explaining.expressions import BUILTIN, constant, evaluated, substituted, written
from mdag_solvers.explaining.formulas import Formula, equal, joined, listed, name
from mdag_solvers.explaining.names import letters_of
from mdag_solvers.explaining.numbers import number, solved_as
from mdag_solvers.explaining.phrases import Line, join, say
from mdag_solvers.explaining.steps import equations_of, stated
from mdag_solvers.explaining.working.equations import Solved, work_out

_MOST_NODES = 400


class _Writer:
    def __init__(self, run: Execution, equations: EquationSet, as_fractions: bool, language: str) -> None:
        self.run, self.equations, self.as_fractions, self.language = run, equations, as_fractions, language
        self.operators = {**BUILTIN, **run.operators}
        self.letters = letters_of(run)
        self.given = input_values(equations.inputs)

    def with_numbers(self, side: Expression, values: Mapping[str, Value]) -> Expression:
        """Put in the rational values, and give each unknown without a value its letter."""
        replacements: dict[Operand, Expression] = {
            unknown: Expression([letter]) for unknown, letter in self.letters.items() if unknown not in values
        }
        for node in side.postfix:
            value = values.get(node) if isinstance(node, str) else node
            if isinstance(node, str | Fraction) and isinstance(value, Fraction):
                replacements[node] = constant(value, self.as_fractions)
        return substituted(side, replacements)

    def formula(self, side: Expression, values: Mapping[str, Value]) -> Formula:
        return written(self.with_numbers(side, values), self.operators, values)

    def relation(self, left: Expression, symbol: str, right: Expression) -> Formula:
        symbol = {"<=": "≤", ">=": "≥"}.get(symbol, symbol)
        return joined(self.formula(left, self.given), symbol, self.formula(right, self.given))

    def solution_line(self) -> Line:
        rows: list[Line] = [
            (listed([solved_as(name(self.letters[key]), value, self.as_fractions) for key, value in row]),)
            for row in self.run.solutions
        ]
        return say("Solution: {}", self.language, join("  or  ", self.language, rows))

    def solving_lines(self) -> Iterator[Line]:
        solved = Solved(
            [
                Equation(*(self.with_numbers(side, self.given) for side in e))
                for e in self.equations.equations
            ],
            [*self.letters.values()],
            [{self.letters[key]: value for key, value in row} for row in self.run.solutions],
            self.operators,
            self.as_fractions,
        )
        worked = work_out(solved, self.language)
        yield from worked.lines if worked else self._short_form()
        if not (worked and worked.ends_with_solution):
            yield self.solution_line()

    def _short_form(self) -> Iterator[Line]:
        formulas = [self.relation(left, "=", right) for left, right in self.equations.equations]
        yield from stated(formulas, self.language)
        last = self.run.steps[-1] if self.run.steps else None
        if last and last.operator.name in ("quadratic_roots", "linsolve"):
            collected = equations_of(last, [*map(name, self.letters.values())])
            if [f.text for f in collected] != [f.text for f in formulas]:
                listing = join(", ", self.language, [(formula,) for formula in collected])
                yield say("Collect terms: {}", self.language, listing)

    def checks(self, solution: tuple[Answer, ...]) -> Iterator[Line]:
        """Write both sides with the solution put in, and between them the value that they share."""
        values = self.given | dict(solution)
        for equation in self.equations.equations:
            try:
                shared, other = (evaluated(side, values, self.operators) for side in equation)
            except MdagError:  # an approximate root may lie just outside a domain
                continue
            left, right = (self.formula(side, values) for side in equation)
            if any(map(is_approximate, (shared, other, *values.values()))):
                yield say("Check: {}", self.language, joined(left, "≈", right))
            elif same(shared, other):
                chain = equal(left, number(shared, self.as_fractions), right)
                if chain != left:
                    yield say("Check: {}", self.language, chain)


def explain_equations(
    run: Execution, equations: EquationSet, as_fractions: bool, language: str
) -> Iterator[Line]:
    """State the equations with their numbers, solve them, and put each answer back in."""
    writer = _Writer(run, equations, as_fractions, language)
    bounds = [side for left, _, right in equations.conditions for side in (left, right)]
    if sum(len(side.postfix) for side in (*equations.sides, *bounds)) > _MOST_NODES:
        yield say("Solve the equations, which are too long to show", language)
        yield writer.solution_line()
        return
    yield from writer.solving_lines()
    if equations.conditions:
        met = listed([writer.relation(*condition) for condition in equations.conditions])
        yield say("Keep the solutions with {}", language, met)
    asked = {answer.name for answer in run.answers}
    for row in run.solutions:
        if not run.undetermined and all(answer in run.answers for answer in row if answer.name in asked):
            yield from writer.checks(row)
