"""Exact conversions, from pint. It is loaded only when a text has unlike units."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from mdag import Input
from mdag_solvers.question.measures.table import Unit
from mdag_solvers.question.terms import Term, apply


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(Path(__file__).with_name("definitions.txt"), non_int_type=Fraction)


@cache
def _line(source: Unit, target: Unit) -> tuple[Fraction, Fraction]:
    """Return the slope and the offset of a conversion. Only temperatures have an offset."""
    registry = _registry()
    old, new = (registry.Unit(unit.name) ** unit.power for unit in (source, target))
    zero, one = (Fraction(registry.convert(Fraction(value), old, new)) for value in (0, 1))
    return one - zero, zero


def factor(source: Unit, target: Unit) -> Fraction:
    """Return how many of the target make one of the source."""
    return Fraction(1) if source == target else _line(source, target)[0]


def _label(unit: Unit) -> str:
    return {1: "", 2: "sq_", 3: "cubic_"}[unit.power] + unit.name


def converted(term: Term, source: Unit, target: Unit) -> Term:
    """Return the steps that take an amount to another unit of its family, by a named factor above one."""
    if source == target:
        return term
    slope, offset = _line(source, target)
    if slope < 1 and offset:
        term = apply("sub", term, Input(f"{source.name}_at_zero_{target.name}", -offset / slope))
    if slope < 1:
        return apply("div", term, Input(f"{_label(source)}_per_{_label(target)}", 1 / slope))
    term = apply("mul", term, Input(f"{_label(target)}_per_{_label(source)}", slope))
    return apply("add", term, Input(f"{target.name}_at_zero_{source.name}", offset)) if offset else term
