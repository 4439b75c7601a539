"""Rewrites that keep a graph's answer: dead-step removal, simplifying and the canonical form."""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction

from mdag.builder import Builder
from mdag.graph import Graph, Input, Operand, Operation
from mdag.rewrites.polynomials import ZERO, Algebra, Coefficient, is_negative, negated
from mdag.signatures import Signatures


def remove_dead_steps(graph: Graph) -> Graph:
    """Drop the operations that the answer does not depend on. Inputs stay."""
    needed: set[Operand] = set(graph.answer)
    kept = []
    for operation in reversed(graph.operations):
        if not needed.isdisjoint(operation.outputs):
            kept.append(operation)
            needed.update(operation.operands)
    return Graph(graph.inputs, reversed(kept), graph.answer)


def simplified(graph: Graph) -> Graph:
    """Drop arithmetic that constants decide, such as 1 * a or 0 - (0 - a). Results get new names."""
    builder = Builder(graph.inputs)
    algebra = Algebra(builder)
    known: dict[Operand, Coefficient] = {}
    turned: dict[Operand, tuple[Operand, ...]] = {}  # for a result a - b: b and a
    for step in graph.operations:
        match step.operator, [known.get(operand, Coefficient(operand)) for operand in step.operands]:
            case "add" | "sub", [a, b]:
                b = negated(b) if step.operator == "sub" else b
                results = [algebra.sum(a, b)]
                if a.negative != b.negative and isinstance(a.operand, str) and isinstance(b.operand, str):
                    turned[results[0].operand] = (
                        (a.operand, b.operand) if a.negative else (b.operand, a.operand)
                    )
            case "mul", [a, b]:
                results = [algebra.product(a, b) if 0 not in (a.operand, b.operand) else ZERO]
            case "div", [a, b]:
                if is_negative(a) != is_negative(b) and a.operand in turned:
                    a = Coefficient(builder.apply("sub", turned[a.operand])[0], not a.negative)
                results = [algebra.quotient(a, b)]
            case operator, terms:
                outputs = builder.apply(operator, map(algebra.operand, terms), len(step.outputs))
                results = [Coefficient(name) for name in outputs]
        known.update(zip(step.outputs, results, strict=True))
    answer = [algebra.operand(known.get(name, Coefficient(name))) for name in graph.answer]
    return remove_dead_steps(builder.build(answer))


def canonical(graph: Graph, signatures: Signatures) -> Graph:
    """Return one form for all programs that differ only in how they are written.

    Names, the order of lines, the order of a commutative operator's operands, repeated steps and
    dead steps make no difference. Inputs are sorted by value, and equal ones keep their order.
    No algebra is done: (a + b) + c and a + (b + c) stay different.
    """
    graph.check(signatures)
    inputs = sorted(graph.inputs, key=lambda item: operand_order(item.value))
    new: dict[Operand, Operand] = {item.name: f"q{index}" for index, item in enumerate(inputs)}
    builder = Builder(Input(f"q{index}", item.value) for index, item in enumerate(inputs))
    for layer in _layers(remove_dead_steps(graph)):
        steps = []
        for operation in layer:
            operands = [new.get(operand, operand) for operand in operation.operands]
            if signatures[operation.operator].commutative:
                operands.sort(key=operand_order)
            steps.append((operation, operands))
        steps.sort(key=lambda step: (step[0].operator, [operand_order(operand) for operand in step[1]]))
        for operation, operands in steps:
            results = builder.apply(operation.operator, operands, len(operation.outputs))
            new.update(zip(operation.outputs, results, strict=True))
    return builder.build([new[name] for name in graph.answer])


def operand_order(operand: Operand) -> tuple[int, Fraction | int, str]:
    """Sort names (q2 before q10) ahead of numbers."""
    return (0, len(operand), operand) if isinstance(operand, str) else (1, operand, "")


def _layers(graph: Graph) -> list[list[Operation]]:
    """Group operations by their longest distance from the inputs."""
    depth: dict[Operand, int] = {}
    layers = defaultdict(list)
    for operation in graph.operations:
        level = 1 + max(depth.get(operand, 0) for operand in operation.operands)
        depth.update(dict.fromkeys(operation.outputs, level))
        layers[level].append(operation)
    return [layers[level] for level in sorted(layers)]
