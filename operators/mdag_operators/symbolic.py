"""Exports programs to sympy."""

from __future__ import annotations

import operator as python_operator
from collections.abc import Callable
from typing import Any

from mdag import Expression, Graph, LimitError, Program, to_expressions
from mdag.graph import Operand
from mdag.rewrites.binary import expand
from mdag_operators.graphs import value_of
from mdag_operators.registry import Registry
from mdag_operators.values import to_sympy_number

MAX_DEPTH = 100  # sympy recurses on depth
MAX_NODES = 10_000


def _functions() -> dict[str, Callable[..., Any]]:
    import sympy

    def power(base: Any, exponent: Any) -> Any:
        if exponent.is_Rational and max(abs(exponent.p), exponent.q) > 100:
            return sympy.Pow(base, exponent, evaluate=False)
        if exponent.is_Rational and exponent.q > 1 and exponent.q % 2:
            return sympy.real_root(base, exponent.q) ** exponent.p
        return base**exponent

    return {name: getattr(python_operator, name) for name in ("add", "sub", "mul", "neg")} | {
        "div": python_operator.truediv,
        "pow": power,
        "sqrt": sympy.sqrt,
        "abs": sympy.Abs,
        "min": sympy.Min,
        "max": sympy.Max,
        "floor": sympy.floor,
        "ceil": sympy.ceiling,
        "mod": sympy.Mod,
        "factorial": sympy.factorial,
        "choose": sympy.binomial,
        "permutations": sympy.ff,
    }


def to_sympy(program: Program, registry: Registry | None = None, *, values: bool = False) -> tuple[Any, ...]:
    """Return a sympy expression for each answer, or an `Eq` for each equation.

    Inputs are real symbols or, with `values`, their numbers. An operator that sympy lacks is
    expanded if it can be, and otherwise becomes an undefined function of its name. Parts with no
    symbol are computed by our operators, under their limits.

    >>> from mdag import parse_program
    >>> to_sympy(parse_program("a = 3\\nb = quadratic_extremum(1, a, 0)"))
    (-a**2/4,)
    """
    import sympy

    registry = Registry() if registry is None else registry
    signatures, functions = registry.signatures, _functions()
    program.check(signatures)
    names = {name: sympy.Symbol(name, real=True) for name in program.names}
    if values:
        names |= {item.name: value_of(item.value, {}) for item in program.inputs}

    def call(name: str, operands: list[Any]) -> Any:
        if all(operand.is_number for operand in operands):
            return to_sympy_number(registry[name](*operands)[0])
        return (functions.get(name) or sympy.Function(name))(*operands)

    def leaf(operand: Operand) -> Any:
        return to_sympy_number(value_of(operand, names))

    def convert(tree: Expression) -> Any:
        if (
            len(tree.postfix) > MAX_NODES
            or tree.fold(lambda _: 0, lambda _, depths: 1 + max(depths)) > MAX_DEPTH
        ):
            raise LimitError(f"sympy gets expressions of {MAX_NODES:,} nodes and depth {MAX_DEPTH} at most")
        return tree.fold(leaf, call)

    if not isinstance(program, Graph):
        relations = [*((a, "==", b) for a, b in program.equations), *program.conditions]
        return tuple(sympy.Rel(convert(a), convert(b), sign, evaluate=False) for a, sign, b in relations)
    graph = expand(
        program, signatures, keep=lambda op: op.operator in functions or not signatures[op.operator].expansion
    )
    names |= {item.name: value_of(item.value, {}) for item in graph.inputs[len(program.inputs) :]}
    return tuple(map(convert, to_expressions(graph, signatures)))
