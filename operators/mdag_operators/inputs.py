"""Gives a program other numbers."""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from mdag import (
    EquationSet,
    Expression,
    GrammarError,
    Graph,
    Input,
    MdagError,
    Operand,
    Program,
    from_expressions,
    parse_infix,
    parse_literal,
)
from mdag.errors import listing, quote
from mdag.literals import NAMED_CONSTANTS
from mdag_operators.graphs import run_graph
from mdag_operators.registry import Registry


def exact_number(value: object) -> Operand:
    """Return a number of any common type exactly. A float is the decimal that it prints as.

    >>> exact_number(0.1), exact_number(Decimal("2.50")), exact_number("15%")
    (Fraction(1, 10), Fraction(5, 2), Fraction(3, 20))
    """
    if isinstance(value, str):
        if value in NAMED_CONSTANTS:
            return value
        program = parse_infix(value)
        number = run_graph(program, Registry()).answers[0].value if isinstance(program, Graph) else None
    elif isinstance(value, bool):
        number = None
    elif isinstance(value, numbers.Rational):
        number = Fraction(int(value.numerator), int(value.denominator))
    else:
        is_finite = (
            value.is_finite()
            if isinstance(value, Decimal)
            else isinstance(value, numbers.Real) and math.isfinite(value)
        )
        number = parse_literal(str(value)) if is_finite else None
    if not isinstance(number, Fraction):
        raise GrammarError(f"{quote(value)} is not a rational number, pi or e")
    return number


def _inputs(given: Mapping[str, object], known: tuple[str, ...]) -> dict[str, Input]:
    inputs = {}
    for name, value in given.items():
        if name not in known:
            raise GrammarError(
                f"the program has no input {quote(name)}", hint=f"Its inputs: {listing(known)}."
            )
        try:
            inputs[name] = Input(name, exact_number(value))
        except MdagError as error:
            raise type(error)(f"the input {name}: {error.message}") from None
    return inputs


def with_inputs(program: Program | Expression, given: Mapping[str, object]) -> Program:
    """An expression needs a value for each name. An unknown that gets one becomes an input."""
    if isinstance(program, Expression):
        names = tuple(name for name in program.names if name not in NAMED_CONSTANTS or name in given)
        inputs = _inputs(given, names)
        if missing := [name for name in names if name not in inputs]:
            raise GrammarError(f"there is no value for {listing(missing)}", hint="Give each in `inputs`.")
        return from_expressions([program], inputs.values())
    inputs = {item.name: item for item in program.inputs}
    if isinstance(program, Graph):
        return replace(program, inputs=(*(inputs | _inputs(given, (*inputs,))).values(),))
    inputs |= _inputs(given, (*inputs, *program.unknowns))
    unknowns, answer = (
        [name for name in names if name not in inputs] for names in (program.unknowns, program.answer)
    )
    return EquationSet(inputs.values(), unknowns, program.equations, answer, program.conditions)
