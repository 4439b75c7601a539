"""What running a program gives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from mdag import EquationSet, Operation, Program
from mdag_operators.operator_type import Operator
from mdag_operators.values import Value, display, exact_text, to_float


class Answer(NamedTuple):
    """A named value."""

    name: str
    value: Value

    @property
    def exact(self) -> str | None:
        """A form such as `7/2` or `2*sqrt(3)`; None for an approximation."""
        return exact_text(self.value)

    def to_dict(self) -> dict[str, str | float | None]:
        return {"name": self.name, "exact": self.exact, "value": to_float(self.value)}


class Step(NamedTuple):
    """An operation with the values that went in and came out."""

    operation: Operation
    operator: Operator
    operands: tuple[Value, ...]
    results: tuple[Value, ...]

    @property
    def text(self) -> str:
        """The step for people, such as `12 × 7 = 84`."""
        return f"{self.operator.describe(self.operands)} = {', '.join(map(display, self.results))}"


@dataclass(frozen=True)
class Execution:
    """A finished run. `program` gives the same answers when it is run again.

    For equations, `solutions` has every real solution, ascending, whether or not it meets the
    conditions, and `undetermined` the unknowns that they leave open. `equations` has them as they
    were stated, also where `program` is their steps, and `operators` those that they call.
    """

    program: Program
    answers: tuple[Answer, ...]
    values: Mapping[str, Value]
    steps: tuple[Step, ...] = ()
    solutions: tuple[tuple[Answer, ...], ...] = ()
    undetermined: tuple[str, ...] = ()
    equations: EquationSet | None = field(default=None, compare=False)
    operators: Mapping[str, Operator] = field(default_factory=dict, compare=False, repr=False)
