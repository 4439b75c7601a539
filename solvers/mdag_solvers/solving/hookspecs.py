"""The hooks that a plug-in may implement."""

from __future__ import annotations

from collections.abc import Iterable

import pluggy

from mdag_operators import Operator
from mdag_solvers.plugin import DataFormat, SolverSpec

hookspec = pluggy.HookspecMarker("mdag")


@hookspec
def mdag_register_operators() -> Iterable[Operator]:
    """Return functions decorated with `mdag_operators.operator`."""
    raise NotImplementedError


@hookspec
def mdag_register_solvers() -> Iterable[SolverSpec]:
    """Return the solvers that this plug-in offers."""
    raise NotImplementedError


@hookspec
def mdag_register_formats() -> Iterable[DataFormat]:
    """Return readers of data sets."""
    raise NotImplementedError
