"""Knows the operations that no real problem needs (section 4.5), by their form and not their values."""

from __future__ import annotations

from collections.abc import Mapping

Operation = tuple[str, ...]  # an operator and its operands
_POINTLESS_ON_ITSELF = ("sub", "pow")
_INVERSES = {"add": "sub", "mul": "div"}


def _gives_back(operation: Operation, made: Mapping[str, Operation]) -> bool:
    """Say whether it undoes an earlier operation, as (a + b) - b, (a - b) + b and a - (a - b) do."""
    operator, left, right = operation
    if operator in _INVERSES:
        inverse = _INVERSES[operator]
        return any(
            earlier[0] == inverse and earlier[-1] == other
            for name, other in ((left, right), (right, left))
            if (earlier := made.get(name))
        )
    if operator in _INVERSES.values():
        first, second = made.get(left, ("",)), made.get(right, ("",))
        removes_a_term = _INVERSES.get(first[0]) == operator and right in first[1:]
        return removes_a_term or (second[0] == operator and second[1] == left)
    return False


def is_pointless(operation: Operation, made: Mapping[str, Operation]) -> bool:
    """`made` has the earlier operations of one result, by that result."""
    if operation in made.values():
        return True
    if len(operation) != 3:
        return False
    operator, left, right = operation
    on_itself = operator in _POINTLESS_ON_ITSELF and left == right and left.startswith("q")
    return on_itself or _gives_back(operation, made)
