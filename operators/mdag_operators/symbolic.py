"""Exports programs to sympy."""

from __future__ import annotations

from typing import Any

from mdag import Expression, Graph, LimitError, Program, remove_dead_steps
from mdag.graph import Operand
from mdag.rewrites.binary import trace
from mdag_operators.graphs import value_of
from mdag_operators.registry import Registry
from mdag_operators.values import to_sympy_number

MAX_DEPTH = 100  # sympy recurses on depth
MAX_NODES = 10_000


_Size = tuple[int, int]  # nodes and depth


def _size_of_call(operands: list[_Size]) -> _Size:
    return 1 + sum(nodes for nodes, _ in operands), 1 + max(depth for _, depth in operands)


def _check_size(size: _Size) -> _Size:
    if size[0] > MAX_NODES or size[1] > MAX_DEPTH:
        raise LimitError(f"sympy gets expressions of {MAX_NODES:,} nodes and depth {MAX_DEPTH} at most")
    return size


def to_sympy(program: Program, registry: Registry | None = None, *, values: bool = False) -> tuple[Any, ...]:
    """Return a sympy expression for each answer, or an `Eq` for each equation.

    Inputs are real symbols or, with `values`, their numbers. An operator with no sympy form is
    expanded if it can be, and otherwise becomes an undefined function of its name. Parts with no
    symbol are computed by our operators, under their limits.

    >>> from mdag import parse_program
    >>> to_sympy(parse_program("a = 3\\nb = quadratic_extremum(1, a, 0)"))
    (-a**2/4,)
    """
    import sympy

    registry = Registry() if registry is None else registry
    program.check(registry.signatures)
    names = {name: sympy.Symbol(name, real=True) for name in program.names}
    if values:
        names |= {item.name: value_of(item.value, {}) for item in program.inputs}

    def results(name: str, operands: list[Any]) -> list[Any]:
        operator = registry[name]
        if all(operand.is_number for operand in operands):
            return [to_sympy_number(result) for result in operator(*operands)]
        if operator.sympy:
            form = operator.sympy(sympy, *operands)
            return [to_sympy_number(part) for part in (form if isinstance(form, tuple | list) else [form])]
        if operator.signature.expansion:
            return trace(operator.signature, operands, to_sympy_number, call)
        names = operator.result_names(operator.signature.output_count(len(operands)))
        return [sympy.Function(name if len(names) == 1 else f"{name}_{one}")(*operands) for one in names]

    def call(name: str, operands: list[Any]) -> Any:
        return results(name, operands)[0]

    def leaf(operand: Operand) -> Any:
        return to_sympy_number(value_of(operand, names))

    def convert(tree: Expression) -> Any:
        _check_size(tree.fold(lambda _: (1, 0), lambda _, sizes: _size_of_call(sizes)))
        return tree.fold(leaf, call)

    if not isinstance(program, Graph):
        relations = [*((a, "==", b) for a, b in program.equations), *program.conditions]
        return tuple(sympy.Rel(convert(a), convert(b), sign, evaluate=False) for a, sign, b in relations)
    sizes: dict[Operand, _Size] = {}
    for step in remove_dead_steps(program).operations:
        size = _check_size(_size_of_call([sizes.get(operand, (1, 0)) for operand in step.operands]))
        sizes |= dict.fromkeys(step.outputs, size)
        names |= zip(step.outputs, results(step.operator, [*map(leaf, step.operands)]), strict=True)
    return tuple(map(leaf, program.answer))
