"""What a run starts from: its solver, its checkpoint, its operators and its quantity rules.

A run keeps the built-in operators and the rules that it began with, so an upgrade does not change it.
"""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from mdag import ModelError
from mdag_operators import Registry
from mdag_solvers.plugin import SolverSpec
from mdag_solvers.plugin.checkpoint import Checkpoint, is_checkpoint, open_checkpoint
from mdag_solvers.quantities import RULES_VERSION
from mdag_solvers.solving.host import Host
from mdag_solvers.training.settings import Settings
from mdag_solvers.training.state import read_progress

_FIRST_OPERATORS = """add sub mul div pow neg sqrt abs min max linsolve quadratic_extremum quadratic_vertex
quadratic_integral quadratic_roots floor ceil mod gcd lcm factorial choose permutations"""


class Origin(NamedTuple):
    spec: SolverSpec
    start: Checkpoint | None
    operators: Registry  # those that problems are generated for
    quantity_rules: int


def _start_of(settings: Settings, host: Host) -> Checkpoint | None:
    if settings.start in host.solvers and not Path(settings.start).exists():
        if (bundled := host.solvers[settings.start].bundled) is None:
            raise ModelError(f"the solver {settings.start} has no bundled model")
        return open_checkpoint(bundled)
    return open_checkpoint(settings.start) if settings.start else None


def replaced_operators(registry: Registry) -> list[str]:
    """Return the names of the built-in operators that a plug-in's have taken the place of."""
    return [name for name, builtin in Registry().items() if registry.get(name, builtin) is not builtin]


def operators_new_to(start: Checkpoint, operators: Registry) -> list[str]:
    """A plug-in's `mean` is new to a model that learnt the built-in one."""
    taught = start.notes.get("operators", ())
    unseen = set(replaced_operators(operators)) - {*start.notes.get("replaced_operators", taught)}
    return [name for name in operators if name not in taught or name in unseen]


def find_origin(settings: Settings, folder: Path, host: Host) -> Origin:
    start = _start_of(settings, host)
    trainable = (spec.name for spec in host.solvers.values() if spec.learn)
    spec = host.find_spec(settings.solver or (start.solver if start else next(trainable, "gede")))
    known: Collection[str] = host.operators
    rules = RULES_VERSION
    if earlier := start or (open_checkpoint(folder) if is_checkpoint(folder) else None):
        known, rules = earlier.notes.get("operators", known), earlier.quantity_rules
    elif progress := read_progress(folder):
        known, rules = progress.operators or _FIRST_OPERATORS.split(), progress.quantity_rules
    newer = Registry().keys() - {*known, *replaced_operators(host.operators)}
    operators = Registry(op for op in host.operators.values() if op.name not in newer)
    return Origin(spec, start, operators, settings.quantity_rules or rules)
