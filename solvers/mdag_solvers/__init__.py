"""The host: it finds plug-ins, asks a solver for programs, and runs them."""

from mdag_solvers.marking.amounts import Mark
from mdag_solvers.marking.marks import mark
from mdag_solvers.plugin import Candidate, Problem, Solver, SolverSpec, hookimpl
from mdag_solvers.quantities import Quantity, find_quantities
from mdag_solvers.solving.host import Host, PluginReport, default_host
from mdag_solvers.solving.problems import solve
from mdag_solvers.solving.rows import solve_many
from mdag_solvers.solving.solution import Solution

__all__ = [
    "Candidate",
    "Host",
    "Mark",
    "PluginReport",
    "Problem",
    "Quantity",
    "Solution",
    "Solver",
    "SolverSpec",
    "default_host",
    "find_quantities",
    "hookimpl",
    "mark",
    "solve",
    "solve_many",
]
