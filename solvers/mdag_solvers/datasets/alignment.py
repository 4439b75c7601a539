"""Ties the numbers written in a label to the problem's quantities, earlier results and constants."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from mdag import DataError, Graph, Input, Operation, remove_dead_steps
from mdag.builder import Builder
from mdag.graph import Operand
from mdag.literals import format_literal, parse_literal
from mdag.rewrites.simplifying import operand_order
from mdag_solvers.datasets.fractions_in_labels import join_fractions
from mdag_solvers.quantities import Quantity

_COMMON = """-1 0 1 2 3 4 5 6 7 8 9 10 12 14 16 24 25 26 30 31 36 52 60 90 100 180 360 365 1000 3600 5280
    10000 1000000 0.01 0.05 0.1 0.25 0.5 0.2778 3.14 3.6"""
COMMON_CONSTANTS = frozenset(map(Fraction, _COMMON.split()))
_MYRIADS = {"万": 10**4, "亿": 10**8}
_SUBJECT_COUNT = re.compile(
    r"(?:(?<=\bthe )|(?<=\bthese )|(?<=\bthose ))[a-z]"  # the two trains
    r"|(?:^|(?<=[.?!] ))[a-z]+ (?!times|more|less|(?:year|month|week|day|hour|minute)s?\b)"  # Two cars go
    r"|\w+ (?:consecutive|even|odd|positive|negative|whole|(?:number|integer|angle|digit)s?)\b",
    re.IGNORECASE,
)
_ONE, _HUNDRED = Fraction(1), Fraction(100)


def constants_with(extra: Iterable[str]) -> frozenset[Fraction]:
    """Return the common constants and the user's."""
    values = {text: parse_literal(text) for text in extra}
    if wrong := [text for text, value in values.items() if value is None]:
        raise DataError(f"the constant {wrong[0]!r} is not a number")
    return COMMON_CONSTANTS.union(filter(None, values.values()))


def subject_counts(text: str, quantities: Sequence[Quantity]) -> set[str]:
    """Name the quantities that only say how many things a problem is about, as in "two numbers"."""
    return {
        quantity.name
        for quantity in quantities
        if quantity.value in (1, 2, 3, 4)
        and quantity.kind == "number"
        and _SUBJECT_COUNT.match(text, quantity.start)
    }


class _Term(NamedTuple):
    """An operand times 100 ** scale.

    A label's `20 / 100 * n` must become `20% * n`. So a factor of 100 is carried along, and becomes a
    step only if nothing cancels it.
    """

    operand: Operand
    scale: int = 0


class Aligner:
    """Rebuilds labels over the quantities.

    Where several sources have a number's value, one not used yet comes first, and among those the
    newest result, then the first quantity. So a value that occurs twice is used once each. A quantity
    named in `last_resort` is taken only if no other has its value, and never for a 1.

    `inputs` are the label's own. One with a quantity's name and value, or 20 for its 20%, is that
    quantity, and then no other number of the label is.
    """

    def __init__(
        self,
        quantities: Sequence[Quantity],
        constants: Collection[Fraction],
        unknowns: Sequence[str] = (),
        last_resort: Collection[str] = (),
        *,
        inputs: Collection[Input] = (),
    ) -> None:
        self.quantities = quantities
        self.last_resort = last_resort
        self.constants = constants
        self.inputs = [Input(quantity.name, quantity.value) for quantity in quantities]
        self.builder = Builder([*self.inputs, *(Input(name, 0) for name in unknowns)])
        self.unknowns = unknowns
        self._results: list[tuple[Fraction, _Term]] = []  # newest first
        self._used: set[_Term] = set()
        self._fractions = {q.value for q in quantities if q.kind != "number" or "dozen" in q.text}
        sources = [(quantity.value, _Term(quantity.name)) for quantity in quantities]
        sources += ((q.value * 100, _Term(q.name, 1)) for q in quantities if q.kind == "percent")
        stated = {(item.name, item.value) for item in inputs}
        self._named = {term.operand: term for value, term in sources if (term.operand, value) in stated}
        self._unnamed = [(value, term) for value, term in sources if term.operand not in self._named]

    def add(self, graph: Graph, value: Fraction | None = None) -> list[Operand]:
        """Add a label's steps and return its answers. Later labels may refer to `value`."""
        answers = self._terms(graph)
        if value is not None and graph.operations:
            self._results.insert(0, (value, answers[0]))
        return [self.settle(term) for term in answers]

    def add_sides(self, graph: Graph) -> list[Operand]:
        """Add a label whose answers are the sides of equations. A hundred on both sides of one cancels."""
        terms, sides = self._terms(graph), []
        for pair in zip(terms[::2], terms[1::2], strict=True):
            cancels = len({term.scale for term in pair if term.operand != 0}) == 1
            sides += [term.operand if cancels else self.settle(term) for term in pair]
        return sides

    def _terms(self, graph: Graph) -> list[_Term]:
        graph = remove_dead_steps(join_fractions(graph, self._fractions, {v for v, _ in self._sources()}))
        known: dict[Operand, _Term] = {name: _Term(name) for name in self.unknowns}
        given = {item.name: item.value for item in graph.inputs if item.name not in known}
        used = {operand for step in graph.operations for operand in step.operands} | {*graph.answer}
        for name, number in given.items():
            if name in used:
                known[name] = self._named.get(name) or self.term(number)
        for step in graph.operations:
            if step.operator == "mul" and -1 in step.operands and all(v != -1 for v, _ in self._sources()):
                step = Operation("neg", [step.operands[1 if step.operands[0] == -1 else 0]], step.outputs)
            if step.operator == "pow" and self.unknowns and isinstance(step.operands[1], Fraction):
                terms = [known.get(step.operands[0]) or self.term(step.operands[0]), _Term(step.operands[1])]
            else:
                terms = [known.get(operand) or self.term(operand) for operand in step.operands]
            known.update(zip(step.outputs, self._apply(step.operator, terms, len(step.outputs)), strict=True))
        return [known[name] for name in graph.answer]

    def _sources(self) -> Iterator[tuple[Fraction, _Term]]:
        yield from self._results
        yield from self._unnamed

    def _find(self, number: Fraction) -> _Term | None:
        found = [term for value, term in self._sources() if value == number]
        if not found and number.denominator > 200:  # a rounded decimal, such as 0.333 for a third
            found = [
                term
                for value, term in self._sources()
                if abs(value - number) <= abs(number) / 500 and value.denominator % 3 == 0
            ]
        if number == 1:
            found = [term for term in found if term.operand not in self.last_resort]
        term = min(found, key=lambda t: (t.operand in self.last_resort, t in self._used), default=None)
        if term is not None:
            self._used.add(term)
        return term

    def term(self, number: Operand) -> _Term:
        """Return the source of a number, or raise DataError if it has none."""
        if isinstance(number, str):
            return _Term(number)
        if term := self._find(number):
            return term
        for sign, scale in _MYRIADS.items():  # a label may count 25万 as 25; its answer shows if that holds
            if any(sign in q.text and q.value == number * scale for q in self.quantities):
                return self._find(number * scale) or _Term(number)
        if term := self._find(-number):
            return self._apply("neg", [term])[0]
        if number in (_HUNDRED, 1 / _HUNDRED):
            return _Term(_ONE, 1 if number > 1 else -1)
        if term := self._find(number * 100):  # 0.3 dollars for 30 cents
            return term._replace(scale=term.scale - 1)
        for operator, part in (("add", number - 1), ("sub", 1 - number)):  # 1.2 for "20% more"
            if number > 0 and part in self._fractions and (term := self._find(part)):
                return self._apply(operator, [_Term(_ONE), term])[0]
        if number in self.constants:
            return _Term(number)
        if -number in self.constants:
            return self._apply("neg", [_Term(-number)])[0]
        return self._unwritten_step(number)

    def conclusion(self, answer: Fraction) -> Operand:
        """Return the result that is the answer, adding the last step if the label left it out."""
        found = (term for value, term in self._results if value == answer)
        return self.settle(next(found, None) or self._unwritten_step(answer))

    def _unwritten_step(self, number: Fraction) -> _Term:
        """Add the step that a label leaves out, if exactly one operation gives this number."""
        ways: dict[tuple[str, Fraction, Fraction], list[_Term]] = {}
        for (a, x), (b, y) in permutations(
            [source for source in self._sources() if not source[1].scale][:24], 2
        ):
            results = {"sub": a - b, "div": a / b if b else None} | (
                {"add": a + b, "mul": a * b} if a >= b else {}
            )
            fresh = x not in self._used or y not in self._used
            ways |= {(op, a, b): [x, y] for op, result in results.items() if result == number and fresh}
        if len(ways) != 1:
            raise DataError(
                f"its label uses {format_literal(number)}, which is neither in the text nor a common constant"
            )
        (operator, _, _), terms = ways.popitem()
        self._used.update(terms)
        self._results.insert(0, (number, self._apply(operator, terms)[0]))
        self._used.add(self._results[0][1])
        return self._results[0][1]

    def _apply(self, operator: str, terms: list[_Term], outputs: int = 1) -> list[_Term]:
        scale = 0
        if operator in ("mul", "div"):
            (a, left), (b, right) = terms
            scale = left - right if operator == "div" else left + right
            if (b == 1 and right) or (a == 1 and left and operator == "mul"):
                return [_Term(a if b == 1 else b, scale)]
            operands = [a, b]
        elif operator in ("add", "sub", "neg") and len({term.scale for term in terms}) == 1:
            operands, scale = [term.operand for term in terms], terms[0].scale
        else:
            operands = [self.settle(term) for term in terms]
        if operator in ("add", "mul") and not self.unknowns:
            operands.sort(key=operand_order)  # so that a solver has one target to learn
        return [_Term(name, scale) for name in self.builder.apply(operator, operands, outputs)]

    def settle(self, term: _Term) -> Operand:
        """Return an operand with the term's whole value."""
        operand, scale = term
        if operand == 1 and abs(scale) == 1:
            return _HUNDRED**scale
        for _ in range(abs(scale)):
            operand = self.builder.apply("mul" if scale > 0 else "div", [operand, _HUNDRED])[0]
        return operand
