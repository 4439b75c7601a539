"""Between graphs, which share values, and expression trees, which repeat them."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from mdag.builder import Builder
from mdag.errors import LimitError
from mdag.expression import Call, Expression, Node
from mdag.graph import Graph, Input, Operand
from mdag.limits import MAX_TREE_NODES
from mdag.rewrites.binary import expand
from mdag.signatures import Signatures


def to_expressions(graph: Graph, signatures: Signatures, *, values: bool = False) -> tuple[Expression, ...]:
    """Return one tree for each answer, over the inputs' names or, with `values`, their values.

    Operators with several results are expanded first. A tree repeats each shared value, so it can
    be exponentially larger than its graph: one past the size limit is refused before it is built.
    """
    if any(len(operation.outputs) > 1 for operation in graph.operations):
        graph = expand(graph, signatures, keep=lambda operation: len(operation.outputs) == 1)
    graph.check(signatures)
    size: dict[Operand, int] = {}
    for operation in graph.operations:
        nodes = 1 + sum(size.get(operand, 1) for operand in operation.operands)
        size[operation.outputs[0]] = min(nodes, MAX_TREE_NODES + 1)
    if sum(size.get(name, 1) for name in graph.answer) > MAX_TREE_NODES:
        raise LimitError(
            f"written as a tree, the program would have more than {MAX_TREE_NODES:,} nodes",
            hint="Keep it as a graph, which shares repeated values.",
        )

    makers = {operation.outputs[0]: operation for operation in graph.operations}
    leaves: dict[Operand, Operand] = {item.name: item.value for item in graph.inputs if values}

    def unfold(name: str) -> Expression:
        backwards: list[Node] = []
        todo: list[Operand] = [name]
        while todo:
            operand = todo.pop()
            if isinstance(operand, str) and operand in makers:
                backwards.append(Call(makers[operand].operator, len(makers[operand].operands)))
                todo.extend(makers[operand].operands)
            else:
                backwards.append(leaves.get(operand, operand))
        return Expression(reversed(backwards))

    return tuple(map(unfold, graph.answer))


def from_expressions(expressions: Iterable[Expression], inputs: Iterable[Input] = ()) -> Graph:
    """Return a graph with one answer for each tree, and equal subexpressions computed once."""
    trees = tuple(expressions)
    builder = Builder(inputs, reserved=(name for tree in trees for name in tree.names))

    def call(operator: str, operands: list[Operand]) -> Operand:
        if operator == "neg" and len(operands) == 1 and isinstance(operands[0], Fraction):
            return -operands[0]
        return builder.apply(operator, operands)[0]

    return builder.build([tree.fold(lambda leaf: leaf, call) for tree in trees])
