"""Gives a system of two equations one program, however its label ordered and signed them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product

from mdag import Equation, EquationSet, Graph, lower
from mdag.graph import Operand


def _spellings(system: EquationSet) -> Iterator[EquationSet]:
    for unknowns, equations in product(permutations(system.unknowns), permutations(system.equations)):
        for signed in product(*((equation, Equation(*equation[::-1])) for equation in equations)):
            yield EquationSet(system.inputs, unknowns, signed, system.answer, system.conditions)


def _simplicity(graph: Graph) -> tuple[int, list[tuple[bool, list[int]]]]:
    """Short programs come first, then positive coefficients, then constants and the text's order."""
    places: dict[Operand, set[int]] = {item.name: {place} for place, item in enumerate(graph.inputs)}
    negated: set[Operand] = set()
    for step in graph.operations:
        sources = {place for operand in step.operands for place in places.get(operand, ())}
        places |= dict.fromkeys(step.outputs, sources)
        negated.update(step.outputs if step.operator == "neg" else ())
    return len(graph.operations), [
        (operand in negated if isinstance(operand, str) else operand < 0, sorted(places.get(operand, ())))
        for operand in graph.operations[-1].operands
    ]


def lower_plainly(system: EquationSet) -> Graph:
    """Lower the plainest spelling. Its unknowns may come in another order than the system's."""
    if (len(system.equations), len(system.unknowns)) != (2, 2):
        return lower(system)
    return min(map(lower, _spellings(system)), key=_simplicity)
