"""Rewrites a training example as the question reader would pass its text on to a solver."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from mdag import (
    Equation,
    EquationSet,
    Expression,
    Graph,
    Input,
    MdagError,
    Operand,
    Operation,
    Program,
    remove_dead_steps,
)
from mdag.builder import Builder
from mdag_operators import Registry, execute
from mdag_operators.values import to_fraction
from mdag_solvers.plugin import Example
from mdag_solvers.quantities import Quantity
from mdag_solvers.question.checking import read_problem
from mdag_solvers.question.passage import Passage
from mdag_solvers.question.reading import read_question, read_task
from mdag_solvers.question.task import Task
from mdag_solvers.question.terms import ANSWER, value_of, with_answer

_MOST_CONVERSIONS = 5  # every subset of them is tried


def _new_names(old: Sequence[Quantity], new: Sequence[Quantity], story: Passage) -> dict[Operand, Operand]:
    """Name each typed number as the story has it. Both numbers of "4 ft 7 in" get the same name."""
    names: dict[Operand, Operand] = {}
    for quantity in new:
        spans = [
            (start, end) for start, end, _ in story.sources[quantity.start : quantity.end] if start < end
        ]
        if spans:
            names |= {q.name: quantity.name for q in old if q.start < spans[-1][1] and spans[0][0] < q.end}
    return names


def _without(
    graph: Graph, dropped: Sequence[Operation], names: Mapping[Operand, Operand], inputs: Sequence[Input]
) -> Graph:
    """Return the graph over new inputs, with each dropped step standing for its first named operand."""
    builder, new = Builder(inputs), dict(names)
    for step in graph.operations:
        operands = [new.get(operand, operand) for operand in step.operands]
        joins_one_amount = (
            step.operator == "add" and operands[0] == operands[1] and len({*step.operands}) == 2
        )
        if step in dropped or joins_one_amount:
            new[step.outputs[0]] = next(operand for operand in operands if isinstance(operand, str))
        else:
            new.update(
                zip(step.outputs, builder.apply(step.operator, operands, len(step.outputs)), strict=True)
            )
    return remove_dead_steps(builder.build([new[name] for name in graph.answer]))


def _labels_for(example: Example, task: Task, quantities: Sequence[Quantity]) -> Iterator[Graph]:
    """Yield the label with none, and then with more and more, of its steps that may convert a unit."""
    graph = example.graph
    assert graph is not None
    names = _new_names(example.quantities, quantities, task.story)
    used = {*graph.answer, *(operand for step in graph.operations for operand in step.operands)}
    if any(item.name in used and item.name not in names for item in graph.inputs):
        return
    conversions = [
        step
        for step in graph.operations
        if step.operator in ("mul", "div") and sum(isinstance(o, str) for o in step.operands) == 1
    ]
    inputs = [Input(quantity.name, quantity.value) for quantity in quantities]
    for count in range(len(conversions) + 1 if len(conversions) <= _MOST_CONVERSIONS else 1):
        for dropped in combinations(conversions, count):
            yield _without(graph, dropped, names, inputs)


def _equations_for(
    equations: EquationSet, names: Mapping[Operand, Operand], graph: Graph, registry: Registry
) -> EquationSet | None:
    """Return the equations over the inputs of `graph`, if they then give its answers."""
    sides = [
        Expression(names.get(node, node) if isinstance(node, str) else node for node in side.postfix)
        for side in equations.sides
    ]
    with suppress(MdagError):
        new = replace(equations, inputs=graph.inputs, equations=(*map(Equation, sides[::2], sides[1::2]),))
        if set(_answers(graph, registry)) <= set(_answers(new, registry)):
            return new
    return None


def _answers(program: Program, registry: Registry) -> list[Fraction]:
    return [to_fraction(answer.value) for answer in execute(program, registry).answers]


def as_passed_on(example: Example, registry: Registry) -> Example:
    """Return the example unchanged where the rules answer it, or its label can't follow their rewriting."""
    try:
        question = read_question(example.text)
        task = read_task(question.whole, registry.signatures)
        if task.direct is not None or task.story.text == example.text:
            return example
        quantities = read_problem(task.story.text)
        has_same_numbers = [q.value for q in quantities] == [q.value for q in example.quantities]
        if has_same_numbers and task.conversion == ANSWER:
            return replace(example, text=task.story.text, quantities=quantities)
        if example.graph is None:
            return example
        gold = _answers(example.graph, registry)
        for graph in _labels_for(example, task, quantities):
            values = _answers(graph, registry)
            if graph.operations and [value_of(with_answer(task.conversion, v)) for v in values] == gold:
                program: Program | None = None
                if isinstance(example.program, EquationSet):
                    names = _new_names(example.quantities, quantities, task.story)
                    program = _equations_for(example.program, names, graph, registry)
                return replace(
                    example,
                    text=task.story.text,
                    quantities=quantities,
                    program=program or graph,
                    graph=graph,
                )
    except MdagError:
        pass
    return example
