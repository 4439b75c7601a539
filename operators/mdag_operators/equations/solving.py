"""Solves an equation set: by lowering it to steps where possible, otherwise in the worker."""

from __future__ import annotations

from dataclasses import replace
from functools import cmp_to_key

from mdag import (
    Call,
    Condition,
    DomainError,
    EquationSet,
    GrammarError,
    Graph,
    LimitError,
    NoSolutionError,
    UndeterminedError,
    lower,
)
from mdag.equations import RELATIONS
from mdag.errors import listing
from mdag_operators.equations import wire
from mdag_operators.equations.definitions import split_definitions
from mdag_operators.equations.requests import Solution, ask_worker
from mdag_operators.execution import Answer, Execution
from mdag_operators.graphs import evaluate, input_values, run_graph
from mdag_operators.registry import Registry
from mdag_operators.values import compare, is_approximate, same

_ALWAYS_DEFINED = frozenset({"add", "sub", "mul", "neg"})


def _solve(equations: EquationSet, registry: Registry) -> tuple[Execution, list[Solution]]:
    values = input_values(equations.inputs)
    if (run := _run_lowered(equations, registry)) is not None:
        roots = [answer.value for answer in run.answers]
        rows = [roots] if len(roots) == len(equations.unknowns) else [[root] for root in dict.fromkeys(roots)]
        solutions = [dict(zip(equations.unknowns, row, strict=True)) for row in rows]
        if not (solutions := [s for s in solutions if _is_defined(equations, values | s, registry)]):
            raise NoSolutionError("the equations have no solution: they are undefined at each root")
        return run, solutions
    rest, definitions = split_definitions(equations)
    solutions, undetermined = ask_worker(rest, values, registry)
    # An expansion may be defined where its operator is not.
    if not undetermined and not _called(rest) <= wire.SOLVABLE:
        solutions = [s for s in solutions if _is_defined(rest, values | s, registry)]
    if not solutions:
        raise NoSolutionError("the equations have no solution among the real numbers")
    for name, expression in definitions.items():
        if set(expression.names).isdisjoint(undetermined):
            solutions = [s | {name: evaluate(expression, values | s, registry)} for s in solutions]
        else:
            undetermined += (name,)
    return Execution(equations, (), values, undetermined=undetermined), solutions


def run_equations(equations: EquationSet, registry: Registry) -> Execution:
    equations.check(registry.signatures)
    values = input_values(equations.inputs)
    run, solutions = _solve(equations, registry)
    solutions.sort(key=cmp_to_key(_compare))
    asked = equations.answer or tuple(name for name in equations.unknowns if name not in run.undetermined)
    if not asked or not set(asked).isdisjoint(run.undetermined):
        raise UndeterminedError(f"the equations leave {listing(run.undetermined)} undetermined")
    rows_asked = dict.fromkeys(
        tuple(Answer(name, solution[name]) for name in asked)
        for solution in _admitted(equations, solutions, values, registry)
    )
    steps = run.program
    replays = isinstance(steps, Graph) and steps.answer == equations.unknowns and not equations.conditions
    return replace(
        run,
        program=Graph(steps.inputs, steps.operations, asked)
        if isinstance(steps, Graph) and replays
        else equations,
        answers=tuple(answer for row in rows_asked for answer in row),
        solutions=tuple(tuple(map(Answer, solution, solution.values())) for solution in solutions),
        equations=equations,
        operators={name: registry[name] for name in _called(equations)},
    )


def _called(equations: EquationSet) -> set[str]:
    sides = (*equations.sides, *(side for a, _, b in equations.conditions for side in (a, b)))
    return {node.operator for side in sides for node in side.postfix if isinstance(node, Call)}


def meets(condition: Condition, values: Solution, registry: Registry) -> bool:
    """A condition that is undefined for these values is not met."""
    try:
        left, right = (evaluate(side, values, registry) for side in (condition.left, condition.right))
    except DomainError:
        return False
    if (is_approximate(left) or is_approximate(right)) and same(left, right):
        raise LimitError("a condition compares approximations that are too close to tell apart")
    return compare(left, right) in RELATIONS[condition.relation]


def _admitted(
    equations: EquationSet, solutions: list[Solution], values: Solution, registry: Registry
) -> list[Solution]:
    for condition in equations.conditions:
        named = {*condition.left.names, *condition.right.names}
        if missing := [name for name in equations.unknowns if name in named and name not in solutions[0]]:
            raise UndeterminedError(f"a condition needs {listing(missing)}, which the equations leave open")
        if not (solutions := [s for s in solutions if meets(condition, values | s, registry)]):
            raise NoSolutionError("the equations have no solution that meets the conditions")
    return solutions


def _compare(a: Solution, b: Solution) -> int:
    return next(filter(None, (compare(a[name], b[name]) for name in a)), 0)


def _run_lowered(equations: EquationSet, registry: Registry) -> Execution | None:
    """Return the run of the lowered steps, or None where they can't settle the matter."""
    try:
        bare = EquationSet(equations.inputs, equations.unknowns, equations.equations)
        return run_graph(lower(bare, registry.signatures), registry)
    except NoSolutionError:
        raise
    except (GrammarError, DomainError):
        return None


def _is_defined(equations: EquationSet, values: Solution, registry: Registry) -> bool:
    try:
        for side in equations.sides:
            if any(isinstance(node, Call) and node.operator not in _ALWAYS_DEFINED for node in side.postfix):
                evaluate(side, values, registry)
    except DomainError:
        return False
    return True
