"""What one part's working says about another's."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from mdag import Graph, Operation, remove_dead_steps
from mdag_operators import Execution, Registry, execute
from mdag_operators.values import to_fraction
from mdag_solvers.selection.choosing import comparable
from mdag_solvers.solving.answering import FRACTION_OF_A_THING, RULES, doubted
from mdag_solvers.solving.solution import Solution

_SAME_WORKING = "another part got the same working"


def repeats(solution: Solution, other: Solution) -> bool:
    """A solver that gives two questions one working has not told them apart."""
    workings = [
        [step.text for step in one.steps] + [str(a.value) for a in one.answers] for one in (solution, other)
    ]
    return bool(solution.answers) and solution.solver != RULES and workings[0] == workings[1]


def _switched(solution: Solution, run: Execution) -> Solution:
    others = tuple(
        other for other in (solution.execution, *solution.alternatives) if other and other is not run
    )
    return replace(solution, execution=run, alternatives=others, confidence=None)


def told_apart(earlier: Solution, later: Solution) -> tuple[Solution, Solution]:
    """Give one of two parts with the same working its next answer. Both are then unsure.

    An earlier part mostly asks for a step on the way to the later one. If it has no such candidate, the
    less confident part gives way.
    """
    on_the_way = [tuple(map(to_fraction, step.results)) for step in later.steps[:-1]]
    steps = [run for run in earlier.alternatives if comparable(run.answers) in on_the_way]
    if runs := steps or (
        earlier.alternatives if (earlier.confidence or 0) <= (later.confidence or 0) else ()
    ):
        earlier = _switched(earlier, runs[0])
    elif later.alternatives:
        later = _switched(later, later.alternatives[0])
    return doubted(earlier, _SAME_WORKING), doubted(later, _SAME_WORKING)


def with_remainder(
    earlier: Solution, later: Solution, registry: Registry
) -> tuple[Solution, Solution] | None:
    """Where a count is a quotient that does not come out, the part "how many are left?" is its remainder."""
    graph = earlier.execution and earlier.execution.program
    steps = [step for step in earlier.steps if step.operator.name != "floor"]
    if not isinstance(graph, Graph) or not steps or steps[-1].operator.name != "div":
        return None
    [quotient], division = steps[-1].results, steps[-1].operation
    if not isinstance(quotient, Fraction) or quotient.denominator == 1 or quotient < 1:
        return None

    def ending_in(step: Operation) -> Solution:
        before = [step.operation for step in steps]
        run = execute(remove_dead_steps(Graph(graph.inputs, [*before, step])), registry)
        return replace(earlier, execution=run, alternatives=())

    name = f"q{len(graph.names)}"
    whole, left = (
        ending_in(Operation("floor", division.outputs, [name])),
        ending_in(Operation("mod", division.operands, [name])),
    )
    if earlier.doubt == FRACTION_OF_A_THING:
        whole, left = (replace(part, status="solved", doubt=None) for part in (whole, left))
    return whole, replace(left, label=later.label, _form=later.form)
