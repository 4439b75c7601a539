"""Draws a graph as Mermaid or Graphviz DOT source.

Labels are identifiers and literals, so none needs escaping.
"""

from __future__ import annotations

from mdag.graph import Graph, Operand
from mdag.literals import format_literal

_MERMAID = {"input": '(["{}"])', "constant": '("{}")', "operation": '["{}"]', "answer": '[["{}"]]'}
_DOT = {"input": "ellipse", "constant": "plaintext", "operation": "box", "answer": "doubleoctagon"}


def _layout(graph: Graph) -> tuple[list[tuple[str, str]], list[tuple[int, int, str]]]:
    """Return nodes as (kind, label) and edges as (source, target, label)."""
    nodes = [("input", str(item)) for item in graph.inputs]
    source: dict[Operand, int] = {item.name: index for index, item in enumerate(graph.inputs)}
    edges = []

    def add(kind: str, label: str, operands: tuple[Operand, ...]) -> int:
        target = len(nodes)
        nodes.append((kind, label))
        for place, operand in enumerate(operands, 1):
            if operand in source:
                edges.append((source[operand], target, f"{place}: {operand}"))
            else:
                edges.append((len(nodes), target, str(place)))
                nodes.append(("constant", format_literal(operand)))
        return target

    for step in graph.operations:
        target = add("operation", f"{', '.join(step.outputs)} = {step.operator}", step.operands)
        source.update(dict.fromkeys(step.outputs, target))
    add("answer", "answer", graph.answer)
    return nodes, edges


def to_mermaid(graph: Graph) -> str:
    """Return a Mermaid flowchart. An edge's label gives the operand's place and name."""
    nodes, edges = _layout(graph)
    lines = [f"  n{index}{_MERMAID[kind].format(label)}" for index, (kind, label) in enumerate(nodes)]
    lines += (f'  n{source} -->|"{label}"| n{target}' for source, target, label in edges)
    return "\n".join(["flowchart TD", *lines])


def to_dot(graph: Graph) -> str:
    """Return a Graphviz digraph. An edge's label gives the operand's place and name."""
    nodes, edges = _layout(graph)
    lines = [
        f'  n{index} [label="{label}", shape={_DOT[kind]}];' for index, (kind, label) in enumerate(nodes)
    ]
    lines += (f'  n{source} -> n{target} [label="{label}"];' for source, target, label in edges)
    return "\n".join(["digraph program {", *lines, "}"])
