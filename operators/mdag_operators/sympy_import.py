"""Reads sympy expressions as programs, by walking their trees. No text is evaluated."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from mdag import (
    Call,
    Condition,
    Equation,
    EquationSet,
    Expression,
    GrammarError,
    Input,
    LimitError,
    Program,
    from_expressions,
)
from mdag.errors import listing, quote
from mdag.expression import Node
from mdag.limits import MAX_TREE_NODES
from mdag.literals import NAMED_CONSTANTS
from mdag_operators.inputs import exact_number, with_inputs
from mdag_operators.registry import Registry

_FLOAT_BITS = 53


def _functions(registry: Registry) -> dict[Any, str]:
    """Return the operators whose sympy form is one function of all their operands, by that function."""
    import sympy

    found = {}
    for operator in registry.values():
        count, results = next(iter(operator.signature.shapes(1).items()))
        symbols = sympy.symbols(f"a:{count}", real=True)
        with suppress(TypeError, ValueError, AttributeError):  # such a form takes numbers alone
            if operator.sympy and results == 1 and (form := operator.sympy(sympy, *symbols)).args == symbols:
                found[form.func] = operator.name
    return found


def _parts(node: Any, functions: Mapping[Any, str], registry: Registry) -> list[Any]:
    """Return a node in postfix order, with its operands still as sympy trees."""
    import sympy

    if node.is_Rational:
        return [Fraction(int(node.p), int(node.q))]
    if node.is_Float:
        return [exact_number(float(node) if node._prec <= _FLOAT_BITS else str(node))]
    if node.is_Symbol:
        if node.name in NAMED_CONSTANTS or not node.name.isidentifier():
            raise GrammarError(f"{quote(node.name)} can't name a variable", hint="Rename the symbol.")
        return [node.name]
    if node in (sympy.pi, sympy.E):
        return ["pi" if node == sympy.pi else "e"]
    if node.is_Add or node.is_Mul:
        call, (first, *rest) = Call("add" if node.is_Add else "mul", 2), node.args
        return [first, *(part for operand in rest for part in (operand, call))]
    if node.is_Pow:
        return [*node.args, Call("pow", 2)]
    is_named = isinstance(node, sympy.core.function.AppliedUndef) and node.name in registry
    if name := node.name if is_named else functions.get(node.func):
        return [*node.args, Call(name, len(node.args))]
    raise GrammarError(f"no operator has the sympy form {type(node).__name__}")


def _postfix(tree: Any, functions: Mapping[Any, str], registry: Registry) -> Iterator[Node]:
    todo = [tree]
    for _ in range(2 * MAX_TREE_NODES):
        if not todo:
            return
        if isinstance(item := todo.pop(), Call | Fraction | str):
            yield item
        else:
            todo += reversed(_parts(item, functions, registry))
    raise LimitError(f"the expression has more than {MAX_TREE_NODES:,} nodes")


def from_sympy(
    source: Any, registry: Registry | None = None, *, inputs: Mapping[str, object] | None = None
) -> Program | Expression:
    """Return what `execute` runs, for a sympy expression, an `Eq`, or a list of either.

    In equations, each symbol that is not in `inputs` is an unknown, and inequalities are conditions.
    One expression with free symbols gives an `Expression`, whose values `execute` takes as its `inputs`.
    A Float is the decimal that it prints as.

    >>> import sympy
    >>> from mdag_operators import execute
    >>> x = sympy.Symbol("x")
    >>> [answer.exact for answer in execute(from_sympy([sympy.Eq(x**2, 9), x > 0])).answers]
    ['3']
    >>> execute(from_sympy(x / 4 + 1), inputs={"x": 2}).answers[0].exact
    '3/2'
    """
    import sympy

    registry = Registry() if registry is None else registry
    items, functions = list(source) if isinstance(source, list | tuple) else [source], _functions(registry)
    if strays := [item for item in items if not isinstance(item, sympy.Expr | sympy.Rel)]:
        hint = "Text goes to `parse_infix`. An Eq that sympy can decide needs evaluate=False."
        raise GrammarError(f"{quote(strays[0])} is no sympy expression or equation", hint=hint)

    def read(tree: Any) -> Expression:
        return Expression(_postfix(tree, functions, registry))

    relations = [
        (read(item.lhs), item.rel_op, read(item.rhs)) for item in items if isinstance(item, sympy.Rel)
    ]
    if relations:
        if len(relations) < len(items):
            raise GrammarError("a list holds either expressions or equations, not both")
        equations = [Equation(a, b) for a, sign, b in relations if sign == "=="]
        conditions = [Condition(*relation) for relation in relations if relation[1] != "=="]
        names = sorted({symbol.name for item in items for symbol in item.free_symbols})
        program: Program = with_inputs(EquationSet((), names, equations, (), conditions), inputs or {})
    else:
        trees = [read(item) for item in items]
        free = {name for tree in trees for name in tree.names} - {*NAMED_CONSTANTS, *(inputs or ())}
        if len(trees) == 1 and (inputs or free):
            return with_inputs(trees[0], inputs) if inputs else trees[0]
        if free:
            raise GrammarError(
                f"there is no value for {listing(sorted(free))}", hint="Give each in `inputs`."
            )
        program = from_expressions(
            trees, (Input(name, exact_number(value)) for name, value in (inputs or {}).items())
        )
    program.check(registry.signatures)
    return program
