"""Shows the arithmetic of a problem that is about fractions in fractions, and not in decimals."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction

from mdag import Call, EquationSet, Expression, Operand, Program
from mdag_operators import Execution, Step
from mdag_solvers.explaining.display import CURRENCIES
from mdag_solvers.explaining.expressions import constant, is_short_decimal, written
from mdag_solvers.explaining.formulas import beside, call, digits, equal
from mdag_solvers.explaining.names import is_generated
from mdag_solvers.explaining.numbers import fraction, number
from mdag_solvers.explaining.outline import Outcome
from mdag_solvers.explaining.phrases import Line, say
from mdag_solvers.explaining.steps import is_builtin
from mdag_solvers.explaining.working.denominators import Addend, over, over_common_denominator

_ARITHMETIC = ("add", "sub", "mul", "div", "neg", "pow")
_DECIMALS = re.compile(r"\.\d|%|％|percent|百分|[\d一二三四五六七八九][折成]")
_DIVIDED_LETTER = re.compile(r"[\w)] ?/ ?[\d(]|\d ?/ ?[a-z]\b|\\frac")
_FRACTION = re.compile(r"(?<![\d.])(\d{1,6}) ?/ ?([1-9]\d{0,5})(?!\d)")
_MIXED = re.compile(r"(?<![\d./])(\d{1,6})(?:(?: | and |又)(\d{1,6})/([1-9]\d{0,5})| ?([¼-¾⅐-⅞]))(?!\d)")


def _is_written_with_fractions(program: Program) -> bool:
    """A program does not tell 1/2 from 0.5, so halves to eighths count as fractions beside one like 1/3."""
    if isinstance(program, EquationSet):
        nodes = [node for side in program.sides for node in side.postfix]
        numbers, divides = [node for node in nodes if isinstance(node, Fraction)], Call("div", 2) in nodes
    else:
        numbers = [o for step in program.operations for o in step.operands if isinstance(o, Fraction)]
        divides = any(
            step.operator == "div" and all(isinstance(operand, Fraction) for operand in step.operands)
            for step in program.operations
        )
    numbers += [item.value for item in program.inputs if isinstance(item.value, Fraction)]
    decimals = [n for n in numbers if n.denominator > 1 and is_short_decimal(n)]
    if all(map(is_short_decimal, numbers)):
        return divides and not decimals
    return all(decimal.denominator <= 8 for decimal in decimals)


def is_about_fractions(solution: Outcome, run: Execution) -> bool:
    """Say whether a problem has fractions or asks for one, and has no decimals or percentages."""
    form = solution.form
    if _DECIMALS.search(solution.text) or form.style in ("percent", "decimal") or form.unit in CURRENCIES:
        return False
    if not run.equations and not all(
        is_builtin(step, *_ARITHMETIC, "linsolve", "quadratic_roots") for step in run.steps
    ):
        return False
    if not solution.text:
        return _is_written_with_fractions(run.equations or run.program)
    is_typed_as_fraction = any(quantity.value.denominator > 1 for quantity in solution.quantities)
    divides_a_letter = run.equations is not None and bool(_DIVIDED_LETTER.search(solution.text))
    return form.style in ("fraction", "mixed") or is_typed_as_fraction or divides_a_letter


def _mixed_numbers(text: str) -> set[Fraction]:
    values = set()
    for whole, above, below, vulgar in _MIXED.findall(text):
        part = Fraction(unicodedata.numeric(vulgar)).limit_denominator(10) if vulgar else None
        values.add(int(whole) + (part or Fraction(int(above), int(below))))
    return {value for value in values if value > 1 and value.denominator > 1}


class Arithmetic:
    """Writes the steps of one run that are plain arithmetic on rational numbers."""

    def __init__(self, solution: Outcome, run: Execution, as_fractions: bool, language: str) -> None:
        self.as_fractions, self.language = as_fractions, language
        self._answers = {answer.name for answer in run.answers}
        self._wants_decimal = solution.form.style not in ("fraction", "mixed")
        self._mixed = _mixed_numbers(solution.text) if as_fractions else set()
        self._denominators: dict[Operand, int] = {}  # as they were typed, so 8 for 2/8
        for quantity in solution.quantities if as_fractions else ():
            typed = _FRACTION.fullmatch(quantity.text)
            if typed and run.values.get(quantity.name) == Fraction(int(typed[1]), int(typed[2])):
                self._denominators[quantity.name] = int(typed[2])
        users = [step for step in run.steps if self.can_write(step)]
        only_others = {o for step in run.steps if not self.can_write(step) for o in step.operation.operands}
        used = {operand for step in users for operand in step.operation.operands} - only_others
        for step in users:
            if step.operation.outputs[0] in used and self._is_a_typed_fraction(step):
                self._denominators[step.operation.outputs[0]] = int(step.operands[1])

    def can_write(self, step: Step) -> bool:
        values = (*step.operands, *step.results)
        return is_builtin(step, *_ARITHMETIC) and all(isinstance(value, Fraction) for value in values)

    def _is_a_typed_fraction(self, step: Step) -> bool:
        name, value = step.operation.outputs[0], step.results[0]
        if step.operator.name != "div" or not is_generated(name) or name in self._answers:
            return False
        are_whole = all(isinstance(o, Fraction) and o.denominator == 1 for o in step.operation.operands)
        is_shown_so = value.denominator > 1 and (self.as_fractions or not is_short_decimal(value))
        return are_whole and step.operands[1] > 0 and is_shown_so

    def is_hidden(self, step: Step) -> bool:
        """The step that makes 2/8 needs no line, since the steps that use it show 2/8."""
        return step.operation.outputs[0] in self._denominators

    def _addend(self, operand: Operand, value: Fraction) -> Addend:
        if operand in self._denominators:
            return Addend(value, self._denominators[operand], over(value, self._denominators[operand]))
        return Addend(value, value.denominator, constant(value, self.as_fractions))

    def _results(self, step: Step) -> list[Expression]:
        """An answer that is given as a decimal ends as one."""
        value = step.results[0]
        is_decimal = self._wants_decimal and step.operation.outputs[0] in self._answers
        return [constant(value, self.as_fractions), *([constant(value)] if is_decimal else [])]

    def _improper_fractions(self, step: Step) -> Iterator[Line]:
        for operand, value in zip(step.operation.operands, step.operands, strict=True):
            if abs(value) in self._mixed and operand not in self._denominators:
                self._mixed.remove(size := abs(value))
                whole, part = digits(str(int(size))), fraction(size % 1)
                mixed = beside(whole, part)._replace(text=f"{whole.text} {part.text}")
                yield say("Write {} as an improper fraction: {}", self.language, mixed, fraction(size))

    def lines(self, step: Step) -> list[Line]:
        """Return what prepares a step, and then the step itself as the last line."""
        addends = [*map(self._addend, step.operation.operands, step.operands)]
        lines, results = [*self._improper_fractions(step)], self._results(step)
        has_fractions = self.as_fractions or not all(map(is_short_decimal, step.operands))
        is_a_sum = has_fractions and step.operator.name in ("add", "sub")
        if is_a_sum and (
            worked := over_common_denominator(step.operator.name, addends, results, self.language)
        ):
            return lines + worked
        operands = [
            written(addend.shown)
            if operand in self._denominators
            else number(addend.value, self.as_fractions)
            for operand, addend in zip(step.operation.operands, addends, strict=True)
        ]
        value = step.results[0]
        ends = [number(value, self.as_fractions), *([number(value)] if len(results) > 1 else [])]
        return [*lines, (equal(call(step.operator.name, operands), *ends),)]
