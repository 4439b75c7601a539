"""Writes a label as the tree that the programmer learns."""

from __future__ import annotations

from collections.abc import Mapping

from mdag import GrammarError, Graph, Operation, Program, Signature, to_tree

_NESTED = ("min", "max", "gcd", "lcm")
_BY_SORTING = ("median", "mode")  # their expansions are far too long to learn


def _in_pairs(graph: Graph) -> Graph:
    """Write max(a, b, c) as max(max(a, b), c). A median or a mode can't be written so."""
    steps = []
    for step in graph.operations:
        operands = list(step.operands)
        if step.operator in _BY_SORTING and len(operands) > 2:
            raise GrammarError(f"a tree has no {step.operator} of more than two numbers")
        while step.operator in _NESTED and len(operands) > 2:
            pair = f"{step.outputs[0]}_pair{len(operands)}"
            steps.append(Operation(step.operator, operands[:2], [pair]))
            operands[:2] = [pair]
        steps.append(Operation(step.operator, operands, step.outputs))
    return Graph(graph.inputs, steps, graph.answer)


def tree_of(program: Program, signatures: Mapping[str, Signature]) -> tuple[str, ...]:
    """Raises GrammarError for a program that has no tree of a useful size."""
    return to_tree(_in_pairs(program) if isinstance(program, Graph) else program, signatures)
