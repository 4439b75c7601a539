"""Runs a graph: one loop that fills a table of values."""

from __future__ import annotations

from collections.abc import Mapping

from mdag import Expression, Graph, MdagError
from mdag.graph import Input, Operand, at_step
from mdag_operators.deadline import check_time
from mdag_operators.execution import Answer, Execution, Step
from mdag_operators.registry import Registry
from mdag_operators.values import Value, named_constant

_STEPS_BETWEEN_CHECKS = 16


def value_of(operand: Operand, values: Mapping[str, Value]) -> Value:
    if not isinstance(operand, str):
        return operand
    return values[operand] if operand in values else named_constant(operand)


def input_values(inputs: tuple[Input, ...]) -> dict[str, Value]:
    return {item.name: value_of(item.value, {}) for item in inputs}


def run_graph(graph: Graph, registry: Registry) -> Execution:
    graph.check(registry.signatures)
    values = input_values(graph.inputs)
    steps = []
    for index, operation in enumerate(graph.operations):
        operator = registry[operation.operator]
        operands = tuple([value_of(operand, values) for operand in operation.operands])
        try:
            if index % _STEPS_BETWEEN_CHECKS == _STEPS_BETWEEN_CHECKS - 1:
                check_time()
            results = operator(*operands)
        except MdagError as error:
            raise at_step(error, index, operation) from error.__cause__
        values.update(zip(operation.outputs, results, strict=True))
        steps.append(Step(operation, operator, operands, results))
    return Execution(graph, tuple(Answer(name, values[name]) for name in graph.answer), values, tuple(steps))


def evaluate(expression: Expression, values: Mapping[str, Value], registry: Registry) -> Value:
    return expression.fold(lambda leaf: value_of(leaf, values), lambda name, args: registry[name](*args)[0])
