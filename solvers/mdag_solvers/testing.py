"""A conformance check for solver plug-ins."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable

from mdag import DataError, GrammarError, LimitError, MdagError, ParseError, PluginError
from mdag_operators import Registry, Value, operator
from mdag_solvers.plugin import Candidate, Solver, SolverSpec
from mdag_solvers.quantities import find_quantities
from mdag_solvers.solving.asking import make_problem
from mdag_solvers.solving.host import Host, LoadedSolver, default_host

__all__ = ["SolverFailure", "check_solver"]

_ORDINARY = (
    "A box holds 12 pens. How many pens are in 7 boxes?",
    "Mia has 9 apples and buys 4 more. How many apples has she in all?",
    "Half of 30 pupils walk, and 20% cycle. How many do neither?",
    "一盒有12支笔，7盒一共有多少支笔？",
)
_AWKWARD = (
    "7",
    "Share 0 sweets among 0 children. How many does each get?",
    "Add " + ", ".join(map(str, range(1, 201))) + ".",
    "It is 3 km. " + "And so on. " * 1500,
    "[SEP] [EOS] return q99 <s> {0} 🙂\x00 5\n-2",
)


class SolverFailure(AssertionError):
    """A solver broke the plug-in contract."""


@operator
def _never_seen(a: Value) -> Value:
    return a


def check_solver(
    solver: str | SolverSpec | Solver,
    *,
    model: str | os.PathLike[str] | None = None,
    problems: Iterable[str] = _ORDINARY,
    host: Host | None = None,
) -> None:
    """Raise SolverFailure unless the solver keeps the contract. Accuracy is no part of it.

    It must give Candidates that validate, none twice unless they are samples, with log-probabilities that
    add up to at most one; give the same ones again; use only the operators on offer, and bear an unknown one;
    refuse with DataError or LimitError alone; and propose something for one of `problems`.
    """
    host = host or default_host()
    if isinstance(solver, str):
        solver = host.load_solver(solver, model, "").solver
    elif isinstance(solver, SolverSpec):
        solver = solver.load(None if model is None else os.fspath(model))
    registry = host.operators
    proposed = False
    for text in problems:
        candidates = _ask(solver, text, registry, 4)
        if candidates != _ask(solver, text, registry, 4):
            raise SolverFailure(f"on {text!r}, it gave other candidates the second time")
        _ask(solver, text, registry, 1)
        _ask(solver, text, Registry([*registry.values(), _never_seen]), 4)
        for name in {token for candidate in candidates[:1] for token in candidate.tokens} & registry.keys():
            _ask(solver, text, Registry(op for op in registry.values() if op.name != name), 4)
        proposed = proposed or bool(candidates)
    if not proposed:
        raise SolverFailure("it proposed nothing for any problem; pass `problems` that it can solve")
    for text in _AWKWARD:
        _ask(solver, text, registry, 4)


def _ask(solver: Solver, text: str, registry: Registry, beam: int) -> list[Candidate]:
    rules = LoadedSolver.of("", solver).quantity_rules
    problem, run = make_problem(text, find_quantities(text, rules=rules), registry, beam)
    where = f"on {text[:80]!r}"
    try:
        candidates = list(solver.propose(problem))
    except (DataError, LimitError):
        return []
    except Exception as error:
        raise SolverFailure(f"{where}, it raised {type(error).__name__}: {error}") from error
    for candidate in candidates:
        if not isinstance(candidate, Candidate):
            raise SolverFailure(f"{where}, it proposed {candidate!r}, which is no Candidate")
        if candidate.is_sample and not candidate.tokens:
            continue
        try:
            run(candidate)
        except (GrammarError, ParseError, PluginError) as error:
            raise SolverFailure(f"{where}, a candidate is not valid: {error}") from error
        except MdagError:
            continue  # a valid program may be undefined for these numbers
    programs = [(candidate.dialect, *candidate.tokens) for candidate in candidates if not candidate.is_sample]
    if len(set(programs)) < len(programs):
        raise SolverFailure(f"{where}, it proposed one program twice")
    log_probs = [candidate.log_prob for candidate in candidates if candidate.log_prob is not None]
    if not sum(math.exp(min(log_prob, 1.0)) for log_prob in log_probs) <= 1.001:
        raise SolverFailure(f"{where}, the log-probabilities {log_probs} are no probabilities")
    return candidates
