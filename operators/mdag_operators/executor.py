"""Runs either kind of program."""

from __future__ import annotations

from collections.abc import Mapping

from mdag import Expression, Graph, Program, parse_program
from mdag_operators.deadline import time_limit
from mdag_operators.equations.solving import run_equations
from mdag_operators.execution import Execution
from mdag_operators.graphs import run_graph
from mdag_operators.inputs import with_inputs
from mdag_operators.registry import Registry

_BUILTIN = Registry()


def execute(
    program: Program | Expression | str,
    registry: Registry | None = None,
    *,
    inputs: Mapping[str, object] | None = None,
) -> Execution:
    """Run a program exactly, keeping every value. A string is a program in the text form.

    The registry defaults to the built-in operators. `inputs` gives some of the program's names other values:
    ints, Fractions, Decimals, floats, numpy scalars, or strings such as "3/4".
    Raises GrammarError, DomainError, LimitError or PluginError, naming the step.

    >>> from mdag import parse_infix
    >>> execute(parse_infix("0.1 + 0.2")).answers[0].exact
    '3/10'
    >>> execute("pens = 12\\ntotal = mul(pens, 7)", inputs={"pens": "1/2"}).answers[0].exact
    '7/2'
    """
    registry = _BUILTIN if registry is None else registry
    with time_limit():
        if isinstance(program, str):
            program = parse_program(program, registry.signatures)
        if inputs or isinstance(program, Expression):
            program = with_inputs(program, inputs or {})
        return (
            run_graph(program, registry) if isinstance(program, Graph) else run_equations(program, registry)
        )
