"""Reads MathQA, whose labels are programs in operations of its own."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

from mdag import DataError, Expression, Input, LimitError, MdagError, format_program, parse_expression
from mdag.builder import Builder
from mdag.graph import Operand
from mdag.literals import token_operand
from mdag.rewrites.simplifying import operand_order
from mdag_solvers.datasets.numbers import parse_number
from mdag_solvers.plugin.rows import Row
from mdag_solvers.quantities import find_quantities

TOLERANCE = 1e-2  # the options are rounded
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_OPTION = re.compile(r"(?:^|[,\['\"])\s*([a-e]) \)")
_VALUE = re.compile(r"[^\d√]*?((?:- ?)?\d[\d,]*(?:\.\d+)?(?: ?[/:] ?\d+| \d+ / \d+)?)[^\d√π]*")
_FORMULAS = {
    "add": "a + b",
    "subtract": "a - b",
    "multiply": "a * b",
    "divide": "a / b",
    "power": "a ^ b",
    "negate": "-a",
    "inverse": "1 / a",
    "reminder": "mod(a, b)",
    "permutation": "permutations(a, b)",
    "negate_prob": "1 - a",
    "speed": "a / b",
    "stream_speed": "(a + b) / 2",
    "speed_in_still_water": "(a + b) / 2",
    "original_price_before_loss": "b * 100 / (100 - a)",
    "original_price_before_gain": "b * 100 / (100 + a)",
    "p_after_gain": "b * (100 + a) / 100",
    "diagonal": "sqrt(a^2 + b^2)",
    "circumface": "2 * pi * a",
    "circle_area": "pi * a^2",
    "square_area": "a^2",
    "square_perimeter": "4 * a",
    "square_edge_by_area": "sqrt(a)",
    "square_edge_by_perimeter": "a / 4",
    "rectangle_area": "a * b",
    "rectangle_perimeter": "2 * (a + b)",
    "rhombus_area": "a * b / 2",
    "rhombus_perimeter": "4 * a",
    "quadrilateral_area": "a * (b + c) / 2",
    "triangle_area": "a * b / 2",
    "triangle_perimeter": "a + b + c",
    "triangle_area_three_edges": "sqrt((a + b + c) * (b + c - a) * (a + c - b) * (a + b - c)) / 4",
    "cube_edge_by_volume": "a^(1/3)",
    "surface_cube": "6 * a^2",
    "surface_cylinder": "2 * pi * a * (a + b)",
    "surface_rectangular_prism": "2 * (a * b + b * c + a * c)",
    "surface_sphere": "4 * pi * a^2",
    "volume_cone": "pi * a^2 * b / 3",
    "volume_cube": "a^3",
    "volume_cylinder": "pi * a^2 * b",
    "volume_rectangular_prism": "a * b * c",
    "volume_sphere": "4 * pi * a^3 / 3",
}


def _numbers(text: str) -> tuple[list[Operand], list[Input]]:
    """Return what a formula's n0, n1, … stand for, and the inputs that this needs.

    A number that is a whole quantity goes by its name, so that equal numbers stay apart. Any other,
    such as a part of a fraction, goes by its value.
    """
    try:
        quantities = find_quantities(text)
    except LimitError:
        quantities = ()
    operands: list[Operand] = []
    inputs = []
    for match in _NUMBER.finditer(text):
        value = Fraction(match[0].replace(",", ""))
        holder = next((q for q in quantities if q.start <= match.start() < q.end), None)
        if (
            holder
            and _NUMBER.findall(holder.text) == [match[0]]
            and value == holder.value * (100 if holder.kind == "percent" else 1)
        ):
            inputs.append(Input(holder.name, value))
            operands.append(holder.name)
        else:
            operands.append(value)
    return operands, inputs


def _label(formula: str, text: str) -> str:
    numbers, inputs = _numbers(text)
    builder = Builder(inputs)
    results: list[Operand] = []

    def operand(word: str) -> Operand:
        if word.startswith("const_"):
            return token_operand(word.removeprefix("const_").replace("_", "."))
        return (numbers if word.startswith("n") else results)[int(word[1:])]

    def step(operator: str, operands: list[Operand]) -> Operand:
        commutes = operator in ("add", "mul")
        return builder.apply(operator, sorted(operands, key=operand_order) if commutes else operands)[0]

    def apply(name: str, operands: list[Operand]) -> Operand:
        if name not in _FORMULAS:
            return step(name, operands)
        given: dict[Operand, Operand] = dict(zip("abc", operands, strict=False))
        return _parsed(name).fold(lambda leaf: given.get(leaf, leaf), step)

    for name, words in re.findall(r"(\w+)\(([^)]*)\)", formula):
        results.append(apply(name, [operand(word.strip()) for word in words.split(",")]))
    return format_program(builder.build(results[-1:]))


@cache
def _parsed(name: str) -> Expression:
    return parse_expression(_FORMULAS[name])


def _gold(fields: Mapping[str, Any]) -> tuple[Fraction, ...]:
    """Return the right option's value, if it is one number."""
    if "answer" in fields:
        return (parse_number(fields["answer"]),)
    parts = _OPTION.split(fields.get("options", ""))
    option = dict(zip(parts[1::2], parts[2::2], strict=True)).get(fields.get("correct", ""), "")
    if value := _VALUE.fullmatch(option):
        with suppress(DataError):
            return (parse_number(value[1].replace(",", "").replace(" / ", "/")),)
    return ()


def read(fields: Mapping[str, Any]) -> Row:
    text = fields["problem"]
    row = Row(
        text, "", _gold(fields), id=fields.get("id", fields.get("index")), type=fields.get("category", "")
    )
    try:
        return replace(row, label=_label(fields["linearformula"], text))
    except (IndexError, ValueError, MdagError):
        return replace(row, fault="its formula refers to a number that the text lacks")
