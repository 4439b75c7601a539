"""Builds a graph step by step, naming results and sharing equal steps."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from mdag.errors import LimitError
from mdag.graph import Graph, Input, Operand, Operation
from mdag.limits import MAX_OPERATIONS


class Builder:
    """Collects operations over some inputs. New names avoid the inputs' and those `reserved`."""

    def __init__(self, inputs: Iterable[Input] = (), reserved: Iterable[str] = ()) -> None:
        self._inputs = list(inputs)
        self._operations: dict[tuple[str, tuple[Operand, ...]], Operation] = {}
        self._defined = {item.name for item in self._inputs}
        self._reserved = set(reserved)
        self._counter = len(self._inputs)

    def _fresh(self) -> str:
        while (name := f"q{self._counter}") in self._defined or name in self._reserved:
            self._counter += 1
        self._defined.add(name)
        return name

    def apply(self, operator: str, operands: Iterable[Operand], outputs: int = 1) -> tuple[str, ...]:
        """Add an operation unless an equal one exists, and return the names of its results."""
        key = (operator, tuple(operands))
        if key not in self._operations:
            if len(self._operations) >= MAX_OPERATIONS:
                raise LimitError(f"the result would have more than {MAX_OPERATIONS:,} operations")
            self._operations[key] = Operation(*key, [self._fresh() for _ in range(outputs)])
        return self._operations[key].outputs

    def name(self, operand: Operand) -> str:
        """Return a name for an operand; a constant becomes an input."""
        if isinstance(operand, str) and operand in self._defined:
            return operand
        self._inputs.append(Input(self._fresh(), operand))
        return self._inputs[-1].name

    def build(self, answer: Sequence[Operand], rename: Mapping[str, str] | None = None) -> Graph:
        """Return the graph, with some generated names replaced by reserved ones."""
        names = [self.name(operand) for operand in answer]
        graph = Graph(self._inputs, self._operations.values(), names)
        return renamed(graph, rename) if rename else graph


def renamed(graph: Graph, names: Mapping[str, str]) -> Graph:
    """Return the graph with some of its names replaced."""
    return Graph(
        (Input(names.get(item.name, item.name), item.value) for item in graph.inputs),
        (
            Operation(
                step.operator,
                (names.get(o, o) if isinstance(o, str) else o for o in step.operands),
                (names.get(name, name) for name in step.outputs),
            )
            for step in graph.operations
        ),
        (names.get(name, name) for name in graph.answer),
    )
