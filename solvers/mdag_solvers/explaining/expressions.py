"""Builds the expressions of a working, and writes them as school does: 3(x − 2), x/2."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from mdag import Call, Expression, Operand
from mdag.expression import Node
from mdag.literals import format_decimal
from mdag_operators import Operator, Registry, Value
from mdag_operators.graphs import value_of
from mdag_solvers.explaining import formulas
from mdag_solvers.explaining.formulas import Formula
from mdag_solvers.explaining.numbers import number

Operators = Mapping[str, Operator]
BUILTIN: Operators = Registry()
PLUS_OR_MINUS = "plus_or_minus"  # the ± of the quadratic formula


def apply(operator: str, *operands: Expression | Operand | int) -> Expression:
    nodes: list[Node | int] = []
    for operand in operands:
        nodes += operand.postfix if isinstance(operand, Expression) else [operand]
    return Expression([*nodes, Call(operator, len(operands))])


def is_short_decimal(value: Fraction) -> bool:
    return format_decimal(value, 6) is not None


def constant(value: Fraction | int, as_fraction: bool = False) -> Expression:
    """Return a number as a short decimal if it is one, unless a fraction is wanted."""
    if value.denominator == 1 or (is_short_decimal(Fraction(value)) and not as_fraction):
        return Expression([value])
    size = apply("div", abs(value.numerator), value.denominator)
    return apply("neg", size) if value < 0 else size


def substituted(expression: Expression, replacements: Mapping[Operand, Expression]) -> Expression:
    nodes: list[Node] = []
    for node in expression.postfix:
        if isinstance(node, Call) or node not in replacements:
            nodes.append(node)
        else:
            nodes += replacements[node].postfix
    return Expression(nodes)


def evaluated(expression: Expression, values: Mapping[str, Value], operators: Operators) -> Value:
    return expression.fold(
        lambda leaf: value_of(leaf, values), lambda operator, operands: operators[operator](*operands)[0]
    )


class _Piece(NamedTuple):
    """`shape` decides whether a product needs its sign: number, letter, term, bracket or other."""

    formula: Formula
    shape: str


def _product(left: _Piece, right: _Piece) -> _Piece | None:
    """Return a product with no sign, where that has one reading: 2x, 4ac, 3(x − 2), 2x(x + 1)."""
    if right.shape == "letter":
        size = left.formula.text.lstrip("-")
        is_a_monomial = re.fullmatch(r"[\d.]*[A-Za-z]", size) and size[-1] != right.formula.text[0]
        is_clear = size not in ("0", "1") if left.shape == "number" else bool(is_a_monomial)
    else:
        is_clear = right.shape == "bracket" and left.shape != "other"
    return _Piece(formulas.beside(left.formula, right.formula), "term") if is_clear else None


def written(
    expression: Expression, operators: Operators = BUILTIN, values: Mapping[str, Value] | None = None
) -> Formula:
    """Write an expression, with the number in the place of each name that is in `values`."""

    def leaf(operand: Operand) -> _Piece:
        if not isinstance(operand, str):
            return _Piece(number(operand), "number")
        if values and operand in values:
            return _Piece(number(values[operand]), "other")
        return _Piece(formulas.name(operand), "letter" if re.fullmatch("[A-Za-z]", operand) else "other")

    def combine(operator: str, pieces: list[_Piece]) -> _Piece:
        parts, first, last = [piece.formula for piece in pieces], pieces[0], pieces[-1]
        has_letter = any(piece.shape in ("letter", "term", "bracket") for piece in pieces)
        if operator == PLUS_OR_MINUS:
            return _Piece(formulas.joined(first.formula, "±", last.formula), "other")
        if operator == "mul" and (product := _product(first, last)):
            return product
        if operator == "mul" and first.shape == "number" and last.formula.text.startswith("√"):
            return _Piece(formulas.beside(*parts), "other")
        if operator == "div" and not any(re.search("[./÷]", part.text) for part in parts):
            return _Piece(
                formulas.over(*parts), "number" if first.shape == last.shape == "number" else "other"
            )
        formula = formulas.declared(operators[operator], parts)
        if operator in ("add", "sub") and has_letter:
            return _Piece(formula, "bracket")
        if operator == "pow" and first.shape in ("letter", "bracket") and last.formula.text in ("2", "3"):
            return _Piece(formula, first.shape)
        if operator == "neg" and first.shape != "other":
            return _Piece(formula, "number" if first.shape == "number" else "term")
        return _Piece(formula, "other")

    return expression.fold(leaf, combine).formula
