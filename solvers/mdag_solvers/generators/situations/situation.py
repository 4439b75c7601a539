"""A situation: quantities that are drawn, quantities that follow from them, and words for each."""

from __future__ import annotations

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from mdag import DomainError, Expression
from mdag_operators import Registry
from mdag_operators.graphs import evaluate

_DRAWS = 300
_REGISTRY = Registry()
_SMOOTH = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "pow": lambda a, b: a**b,
    "neg": lambda a: -a,
}


@dataclass(frozen=True)
class Variable:
    """One has either `choices` or a `formula` over earlier ones.

    `say` states its value at the #. `ask` asks for it. `hint` takes the place of `say` where it is
    not given, and `tell` is said in either case.
    """

    choices: Sequence[Fraction] = ()
    formula: Expression | None = None
    say: str = ""
    ask: str = ""
    hint: str = ""
    tell: str = ""
    is_percent: bool = False
    is_fraction: bool = False
    is_decimal: bool = False

    def admits(self, value: object) -> bool:
        if not isinstance(value, Fraction) or value <= 0:
            return False
        places = 3 if self.is_percent else 2 if self.is_decimal else 0
        return value.denominator <= 24 if self.is_fraction else (value * 10**places).denominator == 1


@dataclass(frozen=True, eq=False)
class Situation:
    """`together` has questions for several variables at once. If `ordered`, the facts keep their order."""

    topic: str
    variables: Mapping[str, Variable]
    intro: str = ""
    words: Mapping[str, Sequence[str]] | None = None
    together: Mapping[tuple[str, ...], str] | None = None
    ordered: bool = False

    def draw(self, rng: random.Random) -> dict[str, Fraction] | None:
        """Return values that are all positive, and whole where they count things."""
        for _ in range(_DRAWS):
            values: dict[str, Fraction] = {}
            for name, variable in self.variables.items():
                try:
                    value = (
                        evaluate(variable.formula, values, _REGISTRY)
                        if variable.formula
                        else rng.choice(variable.choices)
                    )
                except DomainError:
                    break
                if variable.formula and not variable.admits(value):
                    break
                values[name] = value
            else:
                return values
        return None

    def ancestry(self, names: Iterable[str]) -> list[str]:
        """Return these variables and all that they follow from, in order."""
        found = set(names)
        for name, variable in reversed([*self.variables.items()]):
            if name in found and variable.formula:
                found.update(variable.formula.names)
        return [name for name in self.variables if name in found]

    @cached_property
    def gradients(self) -> dict[str, np.ndarray]:
        """How each variable moves with the drawn ones, at an arbitrary point.

        Facts settle a variable when its gradient is in the span of theirs. An operator with no
        gradient, such as gcd, is stood in for by one that depends on all its operands.
        """
        drawn = [name for name, variable in self.variables.items() if not variable.formula]
        rng = random.Random(0)
        values: dict[str, np.ndarray] = {}

        def call(operator: str, operands: list[np.ndarray]) -> np.ndarray:
            if operator in _SMOOTH:
                return np.asarray(_SMOOTH[operator](*operands))  # type: ignore[operator]
            return np.asarray(sum(rng.uniform(0.3, 1) * np.sin(operand) for operand in operands) + 5)

        for name, variable in self.variables.items():
            if variable.formula:
                values[name] = variable.formula.fold(
                    lambda leaf: values[leaf] if isinstance(leaf, str) else np.full(len(drawn), float(leaf)),
                    call,
                )
            else:  # the complex step gives derivatives with no rounding error
                values[name] = rng.uniform(1, 2) + 1e-30j * (np.arange(len(drawn)) == drawn.index(name))
        return {
            name: value.imag / (np.linalg.norm(value.imag * 1e30) * 1e-30 or 1)
            for name, value in values.items()
        }
