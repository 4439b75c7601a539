"""Runs either kind of program."""

from __future__ import annotations

from mdag import Graph, Program
from mdag_operators.equations.solving import run_equations
from mdag_operators.execution import Execution
from mdag_operators.graphs import run_graph
from mdag_operators.registry import Registry

_BUILTIN = Registry()


def execute(program: Program, registry: Registry | None = None) -> Execution:
    """Run a program exactly, keeping every value. The registry defaults to the built-in operators.

    Raises GrammarError, DomainError, LimitError or PluginError, naming the step.

    >>> from mdag import parse_infix
    >>> execute(parse_infix("0.1 + 0.2")).answers[0].exact
    '3/10'
    """
    registry = _BUILTIN if registry is None else registry
    return run_graph(program, registry) if isinstance(program, Graph) else run_equations(program, registry)
