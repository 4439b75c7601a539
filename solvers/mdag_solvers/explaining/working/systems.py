"""Solves a small system by elimination, or by substitution where an equation reads y = …."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from mdag import Expression, Operand
from mdag_solvers.explaining.expressions import constant, substituted
from mdag_solvers.explaining.working.linear import isolate
from mdag_solvers.explaining.working.lines import Equal, NoWorkingError, Working
from mdag_solvers.explaining.working.sides import Sides
from mdag_solvers.explaining.working.terms import expression_of, term_of


class _Numbered(NamedTuple):
    label: str
    equation: Equal

    @property
    def names(self) -> set[str]:
        return self.equation.names

    @property
    def definition(self) -> tuple[str, Expression] | None:
        """The unknown that stands alone on one side and nowhere else, and what it equals."""
        for alone, other in itertools.permutations(self.equation.sides):
            if alone.names and len(alone.postfix) == 1 and alone.names[0] not in other.names:
                return alone.names[0], other
        return None


class _Row(NamedTuple):
    """An equation in the form ax + by = c."""

    label: str
    factors: dict[str, Fraction]
    number: Fraction


class _System:
    def __init__(self, working: Working, equations: Sequence[Equal], unknowns: Sequence[str]) -> None:
        self.working = working
        self.unknowns = unknowns
        self.found: dict[Operand, Expression] = {}
        self.remaining: list[_Numbered] = []
        for index, equation in enumerate(equations):
            working.add("and {}" if index else "Solve {}", equation)
            self._keep(equation)

    def _keep(self, equation: Equal) -> None:
        """Number the equation of the last line, for later use."""
        self.remaining.append(_Numbered(self.working.label_last_line(), equation))

    def _go_on_with(self, equation: Equal) -> None:
        """Solve the equation of the last line if it has one unknown, and otherwise keep it."""
        names = equation.names
        if len(names) != 1:
            self._keep(equation)
            return
        sides, unknown = Sides(self.working, equation, self.unknowns), names.pop()
        sides.tidy()
        self.found[unknown] = constant(isolate(sides, (unknown,)), self.working.as_fractions)

    def _put_into(self, target: _Numbered, values: dict[Operand, Expression]) -> None:
        equation = Equal(*(substituted(side, values) for side in target.equation.sides))
        stated = [Equal(Expression([name]), value) for name, value in values.items()]
        if len(stated) == 1:
            self.working.add("Put {} into {}: {}", stated[0], target.label, equation)
        else:
            self.working.add("Put the values found into {}: {}", target.label, equation)
        self.remaining.remove(target)
        self._go_on_with(equation)

    def _is_solved(self, equation: Equal) -> bool:
        """Say whether an equation in one unknown already reads x = 4."""
        trial = Sides(Working(self.working.operators, self.working.as_fractions), equation, self.unknowns)
        trial.tidy()
        isolate(trial, tuple(equation.names))
        return trial.shown is equation

    def take_a_step(self) -> None:
        nearest = min(self.remaining, key=lambda one: len(one.names - self.found.keys()))
        if known := {name: value for name, value in self.found.items() if name in nearest.names}:
            self._put_into(nearest, known)
        elif len(nearest.names) == 1:
            if not self._is_solved(nearest.equation):
                self.working.add("Take {}: {}", nearest.label, nearest.equation)
            self.remaining.remove(nearest)
            self._go_on_with(nearest.equation)
        else:
            self._remove_an_unknown()

    def _remove_an_unknown(self) -> None:
        pairs = sorted(itertools.permutations(self.remaining, 2), key=lambda p: len(p[0].names | p[1].names))
        for size, alike in itertools.groupby(pairs, key=lambda pair: len(pair[0].names | pair[1].names)):
            candidates = list(alike)
            for source, target in candidates:
                if source.definition and source.definition[0] in target.names:
                    self._put_into(target, dict([source.definition]))
                    return
            if size == 2:
                self._eliminate(*candidates[0])
                return
        raise NoWorkingError

    def _equation_of(self, row: _Row) -> Equal:
        as_fraction = self.working.as_fractions
        terms = tuple(term_of(value, (name,), as_fraction) for name, value in row.factors.items() if value)
        return Equal(expression_of(terms), constant(row.number, as_fraction))

    def _as_row(self, numbered: _Numbered) -> _Row:
        """Bring an equation to the form ax + by = c, with a new number if that changes it."""
        trial = Sides(Working(self.working.operators), numbered.equation, self.unknowns)
        trial.tidy()
        difference = trial.difference
        if any(len(unknowns) > 1 for unknowns in difference):
            raise NoWorkingError
        factors = {name: difference[name,] for name in self.unknowns if (name,) in difference}
        sign = -1 if all(value < 0 for value in factors.values()) else 1
        factors = {name: sign * value for name, value in factors.items()}
        row = _Row(numbered.label, factors, -sign * difference.get((), Fraction(0)))
        equation = self._equation_of(row)
        if self.working.reads_alike(equation, numbered.equation):
            return row
        if self.working.reads_alike(trial.shown, numbered.equation):
            self.working.add("Rearrange {}: {}", numbered.label, equation)
        else:
            self.working.add("Tidy {}: {}", numbered.label, numbered.equation)
            sides = Sides(self.working, numbered.equation, self.unknowns)
            sides.tidy()
            if not self.working.reads_alike(equation, sides.shown):
                self.working.add("Rearrange: {}", equation)
        self.remaining.remove(numbered)
        self._keep(equation)
        return row._replace(label=self.remaining[-1].label)

    def _multiplied(self, row: _Row, number: int) -> _Row:
        if number == 1:
            return row
        scaled = _Row("", {name: number * value for name, value in row.factors.items()}, number * row.number)
        self.working.add("Multiply {} by {}: {}", row.label, constant(number), self._equation_of(scaled))
        return scaled._replace(label=self.working.label_last_line())

    def _eliminate(self, one: _Numbered, other: _Numbered) -> None:
        rows = [self._as_row(one), self._as_row(other)]
        if any(len(row.factors) < 2 for row in rows):  # an unknown has cancelled, so the next step is simpler
            if {one, other} <= {*self.remaining}:
                raise NoWorkingError
            return
        ratios = {name: rows[1].factors[name] / value for name, value in rows[0].factors.items()}
        gone = min(ratios, key=lambda name: _effort(ratios[name]))
        kept = next(name for name in ratios if name != gone)
        first = self._multiplied(rows[0], abs(ratios[gone].numerator))
        second = self._multiplied(rows[1], ratios[gone].denominator)
        if ratios[gone] < 0:
            sign, phrase = 1, "Add the equations, {} + {}, to remove {}: {}"
        else:
            sign, phrase = -1, "Subtract the equations, {} − {}, to remove {}: {}"
            if first.factors[kept] < second.factors[kept]:
                first, second = second, first
        factor = first.factors[kept] + sign * second.factors[kept]
        equation = self._equation_of(_Row("", {kept: factor}, first.number + sign * second.number))
        self.working.add(phrase, first.label, second.label, Expression([gone]), equation)
        harder = max(reversed(rows), key=_difficulty)
        self.remaining = [numbered for numbered in self.remaining if numbered.label != harder.label]
        self._go_on_with(equation)


def _difficulty(row: _Row) -> int:
    """Rank an equation to put a value back into: small whole numbers are easiest."""
    return sum(abs(value.numerator) * value.denominator for value in row.factors.values())


def _effort(ratio: Fraction) -> tuple[int, int, bool]:
    """Rank an elimination: few multiplications first, then small ones, then adding before subtracting."""
    multipliers = [number for number in (abs(ratio.numerator), ratio.denominator) if number > 1]
    return len(multipliers), sum(multipliers), ratio > 0


def solve_system(working: Working, equations: Sequence[Equal], unknowns: Sequence[str]) -> None:
    """State the equations with their numbers, and find each unknown."""
    system = _System(working, equations, unknowns)
    while system.remaining:
        system.take_a_step()
    if len(system.found) < len(unknowns):
        raise NoWorkingError
