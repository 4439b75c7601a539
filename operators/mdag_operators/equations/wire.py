"""Numbers and expressions as JSON, for the worker: a postfix list of [kind, argument] items.

Decoding builds sympy objects from a fixed table, so no text is ever evaluated.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from mdag.literals import fits
from mdag_operators.values import PRECISION, Value, approximate, to_fraction, to_sympy_number

Items = list[list[Any]]
SOLVABLE = frozenset({"add", "sub", "mul", "div", "pow", "neg", "sqrt", "abs", "exp", "ln"})
_FUNCTIONS = ("Add", "Mul", "Pow", "exp", "log")


def encode(value: Value) -> Items:
    """Encode a real number: exactly if it is built from known parts, otherwise approximately."""
    import sympy

    items: Items = []
    for node in sympy.postorder_traversal(to_sympy_number(value)):
        if node.is_Rational and fits(Fraction(node.p, node.q)):
            items.append(["exact", f"{node.p:x}/{node.q:x}"])
        elif node in (sympy.pi, sympy.E):
            items.append(["constant", str(node)])
        elif type(node).__name__ in _FUNCTIONS:
            items.append([type(node).__name__, len(node.args)])
        else:
            number = to_fraction(approximate(value))
            return [["approximate", f"{number.numerator:x}/{number.denominator:x}"]]
    return items


def decode(items: Items, calls: Mapping[str, Callable[..., Any]] | None = None) -> Any:
    """Build the sympy expression. `calls` adds `unknown` and the SOLVABLE operators."""
    import sympy

    table = {name: getattr(sympy, name) for name in _FUNCTIONS} | dict(calls or {})
    stack: list[Any] = []
    for kind, argument in items:
        if kind in ("exact", "approximate"):
            number = sympy.Rational(*(int(part, 16) for part in argument.split("/")))
            stack.append(number if kind == "exact" or calls else sympy.Float(number, PRECISION))
        elif kind == "constant":
            stack.append(sympy.pi if argument == "pi" else sympy.E)
        elif kind == "unknown":
            stack.append(table[kind](argument))
        else:
            stack[-argument:] = [table[kind](*stack[-argument:])]
    return stack[0]
