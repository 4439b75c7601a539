"""Finds a text's fractions in a label that spells them out in several operations."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from itertools import permutations

from mdag import Graph, Input, Operation
from mdag.graph import Operand

_ONE = Fraction(1)


def _readings(
    step: Operation, makers: Mapping[Operand, Operation]
) -> Iterator[tuple[Operand, Operand, Operand]]:
    """Yield each way to read a step as rest * above / below."""
    if step.operator == "div":
        first, below = step.operands
        yield _ONE, first, below
        if first in makers and makers[first].operator == "mul":
            a, b = makers[first].operands
            yield from ((a, b, below), (b, a, below))
        yield first, _ONE, below
    elif step.operator == "mul":
        if 12 in step.operands:  # "3 dozen" is one quantity
            yield _ONE, step.operands[1 if step.operands[0] == 12 else 0], Fraction(1, 12)
        for inner, above in (step.operands, step.operands[::-1]):
            if inner in makers and makers[inner].operator == "div":
                yield makers[inner].operands[0], above, makers[inner].operands[1]


def _mixed_number(step: Operation, makers: Mapping[Operand, Operation]) -> Fraction | None:
    """Return the value of a step that is `2 + 3 / 5` or `(2 * 5 + 3) / 5`."""

    def made(operand: Operand, operator: str) -> tuple[Operand, ...]:
        return makers[operand].operands if operand in makers and makers[operand].operator == operator else ()

    spellings: list[tuple[Operand, ...]] = []  # each the whole part, the numerator and the denominator
    if step.operator == "add":
        spellings += [(whole, *made(part, "div")) for whole, part in permutations(step.operands)]
    elif step.operator == "div" and (terms := made(step.operands[0], "add")):
        for product, above in permutations(terms):
            factors = permutations(made(product, "mul") or (product, _ONE))
            spellings += [(whole, above, below) for whole, below in factors if below == step.operands[1]]
    for spelling in spellings:
        match spelling:
            case (Fraction() as whole, Fraction() as above, Fraction() as below) if 0 < above < below:
                return whole + above / below
    return None


def join_fractions(graph: Graph, fractions: Collection[Fraction], others: Collection[Fraction]) -> Graph:
    """Turn `x * 2 / 3`, `x / 3 * 2` and `x * (2 / 3)` into x times the number 2/3; join mixed numbers.

    That is done only for the text's `fractions`, and not where the 2 and the 3 are both among
    the `others`, the numbers that have a source of their own.
    """
    if not fractions:
        return graph
    inputs, operations = list(graph.inputs), []
    makers: dict[Operand, Operation] = {}
    for step in graph.operations:
        if (mixed := _mixed_number(step, makers)) is not None and mixed in fractions:
            inputs.append(Input(step.outputs[0], mixed))
            continue
        for rest, above, below in _readings(step, makers):
            if isinstance(above, str) or isinstance(below, str) or below in (0, 100):
                continue
            if above / below in fractions and any(n not in others for n in {above, below} - {1}):
                if above / below >= 2 and above % below == 0 and below >= 1:  # x * 4 / 2 is not "twice"
                    continue
                if rest == 1:
                    inputs.append(Input(step.outputs[0], above / below))
                else:
                    operations.append(Operation("mul", [rest, above / below], step.outputs))
                break
        else:
            operations.append(step)
            makers[step.outputs[0]] = step
    return Graph(inputs, operations, graph.answer)
