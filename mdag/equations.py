"""Programs that state equations in place of steps."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from mdag.errors import GrammarError
from mdag.expression import Call, Expression
from mdag.graph import Graph, Input, Scope
from mdag.signatures import Signatures, check_shape


class Equation(NamedTuple):
    left: Expression
    right: Expression


RELATIONS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}  # the signs of left - right that pass


class Condition(NamedTuple):
    """An inequality, such as x > 0. `relation` is one of < <= > >=."""

    left: Expression
    relation: str
    right: Expression


@dataclass(frozen=True, slots=True, init=False)
class EquationSet:
    """Equations over inputs and unknowns. An empty `answer` asks for every unknown they determine.

    Only the solutions that meet all `conditions` are answers.
    """

    inputs: tuple[Input, ...]
    unknowns: tuple[str, ...]
    equations: tuple[Equation, ...]
    answer: tuple[str, ...]
    conditions: tuple[Condition, ...]

    def __init__(
        self,
        inputs: Iterable[Input],
        unknowns: Iterable[str],
        equations: Iterable[Equation],
        answer: Iterable[str] = (),
        conditions: Iterable[Condition] = (),
    ) -> None:
        object.__setattr__(self, "inputs", tuple(inputs))
        object.__setattr__(self, "unknowns", tuple(unknowns))
        object.__setattr__(self, "equations", tuple(equations))
        object.__setattr__(self, "answer", tuple(answer))
        object.__setattr__(self, "conditions", tuple(conditions))
        if strays := {condition.relation for condition in self.conditions} - RELATIONS.keys():
            raise GrammarError(f"a condition's relation is one of {' '.join(RELATIONS)}, not {min(strays)}")
        if not self.equations or not self.unknowns:
            raise GrammarError("an equation set needs at least one equation and one unknown")
        scope = Scope(set(self.names))
        for item in self.inputs:
            scope.declare(item)
        for name in self.unknowns:
            scope.define(name)
        for side in self._expressions:
            for name in side.names:
                scope.use(name)
        if strays := set(self.answer) - set(self.unknowns):
            raise GrammarError(
                f"the answer of an equation set is made of unknowns, and {min(strays)} is none"
            )

    @property
    def names(self) -> tuple[str, ...]:
        return (*(item.name for item in self.inputs), *self.unknowns)

    @property
    def sides(self) -> tuple[Expression, ...]:
        """The left and the right side of each equation in turn."""
        return tuple(side for equation in self.equations for side in equation)

    @property
    def _expressions(self) -> tuple[Expression, ...]:
        return (*self.sides, *(side for left, _, right in self.conditions for side in (left, right)))

    def check(self, signatures: Signatures) -> None:
        """Raise GrammarError at the first call that fits no signature."""
        for side in self._expressions:
            for node in side.postfix:
                if isinstance(node, Call):
                    check_shape(signatures, node.operator, node.arity, 1)


Program = Graph | EquationSet
