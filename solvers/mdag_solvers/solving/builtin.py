"""The built-in operators and data formats, registered through the public hooks."""

from __future__ import annotations

from collections.abc import Iterable

from mdag_operators import Operator, Registry
from mdag_solvers.datasets.formats import FORMATS
from mdag_solvers.plugin import DataFormat, hookimpl


@hookimpl
def mdag_register_operators() -> Iterable[Operator]:
    return Registry().values()


@hookimpl
def mdag_register_formats() -> Iterable[DataFormat]:
    return FORMATS
