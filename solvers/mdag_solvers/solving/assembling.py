"""Puts the steps that rules add and a solver's own into one program."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from mdag import EquationSet, Graph, Input, MdagError, Operand, Operation, lower, remove_dead_steps
from mdag.builder import renamed
from mdag_operators import Execution, Registry, execute, same
from mdag_solvers.quantities import Quantity
from mdag_solvers.question.terms import Apply, Term

_GENERATED = re.compile(r"q\d+")


class Assembly:
    """Collects steps. The typed numbers become q0, q1, … in the order of the text."""

    def __init__(self) -> None:
        self._inputs: dict[Quantity | Input, str] = {}
        self._steps: dict[tuple[str, tuple[Operand, ...]], tuple[str, ...]] = {}
        self._wishes: dict[Operand, str] = {}  # the names that a solver gave its steps
        self._names = (f"_{number}" for number in itertools.count())

    def _input(self, item: Quantity | Input) -> str:
        if item not in self._inputs:
            self._inputs[item] = next(self._names)
        return self._inputs[item]

    def add_step(self, operator: str, operands: Iterable[Operand], results: int = 1) -> tuple[str, ...]:
        key = (operator, tuple(operands))
        if key not in self._steps:
            self._steps[key] = tuple(itertools.islice(self._names, results))
        return self._steps[key]

    def add_term(self, term: Term, answer: Operand = "") -> Operand:
        """`answer` is what ANSWER stands for."""
        if isinstance(term, Apply):
            return self.add_step(
                term.operator, [self.add_term(operand, answer) for operand in term.operands]
            )[0]
        if isinstance(term, Quantity):
            return self._input(replace(term, name=""))
        if isinstance(term, Input):
            return self._input(term)
        return term if isinstance(term, Fraction) else answer

    def add_graph(self, graph: Graph, inputs: Mapping[str, Operand]) -> list[Operand]:
        """Add a graph with some of its inputs replaced, and return its answers."""
        new: dict[Operand, Operand] = {
            item.name: inputs[item.name] if item.name in inputs else self._input(item)
            for item in graph.inputs
        }
        for step in graph.operations:
            results = self.add_step(step.operator, (new.get(o, o) for o in step.operands), len(step.outputs))
            new.update(zip(step.outputs, results, strict=True))
            self._wishes |= {new[name]: name for name in step.outputs if name not in graph.answer}
        return [new[name] for name in graph.answer]

    @property
    def quantities(self) -> tuple[Quantity, ...]:
        typed = sorted((item for item in self._inputs if isinstance(item, Quantity)), key=lambda q: q.start)
        return tuple(replace(quantity, name=f"q{index}") for index, quantity in enumerate(typed))

    def build(self, answers: Sequence[Operand], names: Sequence[str] = ()) -> Graph:
        """`names` are wished for the answers. Unused steps and facts are left out."""
        results = [a if isinstance(a, str) else self._input(Input("q0", a)) for a in answers]
        inputs = [Input(name, item.value) for item, name in self._inputs.items()]
        steps = [Operation(*key, outputs) for key, outputs in self._steps.items()]
        steps = list(remove_dead_steps(Graph(inputs, steps, results)).operations)
        used = {*results, *(operand for step in steps for operand in step.operands)}
        final = {self._inputs[replace(quantity, name="")]: quantity.name for quantity in self.quantities}
        generated = (f"q{number}" for number in itertools.count(len(final)))
        taken: set[str] = set()

        def give(name: str, wish: str) -> None:
            if name not in final:
                free = (f"{wish}_{n}" if n > 1 else wish for n in itertools.count(1))
                is_wished = wish and not _GENERATED.fullmatch(wish)
                final[name] = next(one for one in free if one not in taken) if is_wished else next(generated)
                taken.add(final[name])

        for item, name in self._inputs.items():
            if name in used:
                give(name, item.name)
        values = {item.name: item.value for item in inputs}
        kept = [Input(name, values[name]) for name in final]
        wishes = self._wishes | dict(zip(results, names, strict=False))
        for name in (output for step in steps for output in step.outputs):
            give(name, wishes.get(name, ""))
        return renamed(Graph(kept, steps, results), final)


def as_graph(run: Execution, registry: Registry) -> Graph | None:
    """Return steps with a run's answers, or None for equations that have no steps."""
    if isinstance(run.program, Graph):
        return run.program
    program = run.program
    try:
        graph = lower(
            EquationSet(program.inputs, program.unknowns, program.equations, program.answer),
            registry.signatures,
        )
        roots = execute(graph, registry).answers
    except MdagError:
        return None
    if len(roots) == len(run.answers):
        return graph
    return Graph(
        graph.inputs, graph.operations, [next(r.name for r in roots if same(r.value, run.answers[0].value))]
    )
