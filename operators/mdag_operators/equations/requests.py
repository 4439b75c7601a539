"""Puts an equation set to the worker, with all that has no unknown worked out."""

from __future__ import annotations

from typing import NamedTuple

from mdag import Call, DomainError, EquationSet, Expression, LimitError, Operand, Signature
from mdag.rewrites.binary import trace
from mdag_operators.builtin import BUILTIN_OPERATORS
from mdag_operators.equations import wire, worker_client
from mdag_operators.graphs import value_of
from mdag_operators.registry import Registry
from mdag_operators.values import Value, is_approximate, is_zero, normalise

MAX_EQUATION_NODES = 2_000
_MAX_EXPANDED_ITEMS = 200_000
Solution = dict[str, Value]


class _Open(NamedTuple):
    """A subexpression with an unknown in it, as the worker reads it."""

    items: wire.Items


def ask_worker(
    equations: EquationSet, values: Solution, registry: Registry
) -> tuple[list[Solution], tuple[str, ...]]:
    """Return the solutions, and the unknowns that are left open."""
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
        if operator not in wire.SOLVABLE or registry[operator] not in BUILTIN_OPERATORS:
            return expanded(registry[operator].signature, operands)
        if operator == "div" and not isinstance(operands[1], _Open) and is_zero(operands[1]):
            raise DomainError("division by zero")
        parts = [item for operand in operands for item in items(operand)]
        if len(parts) > _MAX_EXPANDED_ITEMS:
            raise LimitError("the equations are too large once their operators are expanded")
        return _Open([*parts, [operator, len(operands)]])

    def expanded(signature: Signature, operands: list[Value]) -> Value:
        if signature.expansion is None:
            raise LimitError(f"an unknown inside {signature.name} can't be solved for")
        if signature.commutative:  # so that the known operands are worked out together
            operands = sorted(operands, key=lambda operand: isinstance(operand, _Open))
        return trace(signature, operands, leaf, call)[0]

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
    names = [equations.unknowns[index] for index in reply["determined"]]
    solutions = [
        {name: normalise(wire.decode(value)) for name, value in zip(names, row, strict=True)}
        for row in reply["solutions"]
    ]
    return solutions, tuple(name for name in equations.unknowns if name not in names)
