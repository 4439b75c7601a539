"""Solves an equation set: by lowering it to steps where possible, otherwise in the worker."""

from __future__ import annotations

from dataclasses import replace
from functools import cmp_to_key
from typing import NamedTuple

from mdag import (
    Call,
    Condition,
    DomainError,
    EquationSet,
    Expression,
    GrammarError,
    Graph,
    LimitError,
    NoSolutionError,
    UndeterminedError,
    lower,
)
from mdag.equations import RELATIONS
from mdag.errors import listing
from mdag.graph import Operand
from mdag_operators.equations import wire, worker_client
from mdag_operators.execution import Answer, Execution
from mdag_operators.graphs import evaluate, input_values, run_graph, value_of
from mdag_operators.registry import Registry
from mdag_operators.values import Value, compare, is_approximate, is_zero, normalise

MAX_EQUATION_NODES = 2_000
Solution = dict[str, Value]


def run_equations(equations: EquationSet, registry: Registry) -> Execution:
    equations.check(registry.signatures)
    values = input_values(equations.inputs)
    run = _run_lowered(equations, registry)
    if run is None:
        solutions, undetermined = _ask_worker(equations, values, registry)
        run = Execution(equations, (), values, undetermined=undetermined)
    else:
        roots = [answer.value for answer in run.answers]
        rows = [roots] if len(roots) == len(equations.unknowns) else [[root] for root in dict.fromkeys(roots)]
        solutions = [dict(zip(equations.unknowns, row, strict=True)) for row in rows]
        solutions = [s for s in solutions if _is_defined(equations, values | s, registry)]
        if not solutions:
            raise NoSolutionError("the equations have no solution: each root makes a denominator zero")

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
    )


def meets(condition: Condition, values: Solution, registry: Registry) -> bool:
    """A condition that is undefined for these values is not met."""
    try:
        left, right = (evaluate(side, values, registry) for side in (condition.left, condition.right))
    except DomainError:
        return False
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
        return run_graph(
            lower(EquationSet(equations.inputs, equations.unknowns, equations.equations)), registry
        )
    except NoSolutionError:
        raise
    except (GrammarError, DomainError):
        return None


def _is_defined(equations: EquationSet, values: Solution, registry: Registry) -> bool:
    try:
        for side in equations.sides:
            if Call("div", 2) in side.postfix or Call("pow", 2) in side.postfix:
                evaluate(side, values, registry)
    except DomainError:
        return False
    return True


class _Open(NamedTuple):
    """A subexpression with an unknown in it, as the worker reads it."""

    items: wire.Items


def _ask_worker(
    equations: EquationSet, values: Solution, registry: Registry
) -> tuple[list[Solution], tuple[str, ...]]:
    """Work out every part that has no unknown, and let the worker solve what is left."""
    if sum(len(side.postfix) for side in equations.sides) > MAX_EQUATION_NODES:
        raise LimitError(f"equations that are not linear or quadratic may have {MAX_EQUATION_NODES:,} nodes")
    inexact = False

    def leaf(operand: Operand) -> Value:
        if operand in equations.unknowns:
            return _Open([["unknown", equations.unknowns.index(operand)]])
        return value_of(operand, values)

    def items(part: Value) -> wire.Items:
        nonlocal inexact
        inexact = inexact or is_approximate(part)
        return part.items if isinstance(part, _Open) else wire.encode(part)

    def call(operator: str, operands: list[Value]) -> Value:
        if not any(isinstance(operand, _Open) for operand in operands):
            return registry[operator](*operands)[0]
        if operator not in wire.SOLVABLE:
            raise LimitError(f"an unknown inside {operator} can't be solved for")
        if operator == "div" and not isinstance(operands[1], _Open) and is_zero(operands[1]):
            raise DomainError("division by zero")
        return _Open([*(item for operand in operands for item in items(operand)), [operator, len(operands)]])

    differences = [Expression([*a.postfix, *b.postfix, Call("sub", 2)]) for a, b in equations.equations]
    zeros = [items(difference.fold(leaf, call)) for difference in differences]
    on_both_sides = {name for a, b in equations.equations for name in {*a.names} & {*b.names}}
    cancellable = [index for index, name in enumerate(equations.unknowns) if name in on_both_sides]
    request = {
        "unknowns": len(equations.unknowns),
        "zeros": zeros,
        "inexact": inexact,
        "cancellable": cancellable,
    }
    reply = worker_client.ask(request)
    if "limit" in reply:
        raise LimitError(reply["limit"])
    if not reply["solutions"]:
        raise NoSolutionError("the equations have no solution among the real numbers")
    names = [equations.unknowns[index] for index in reply["determined"]]
    solutions = [
        {name: normalise(wire.decode(value)) for name, value in zip(names, row, strict=True)}
        for row in reply["solutions"]
    ]
    return solutions, tuple(name for name in equations.unknowns if name not in names)
