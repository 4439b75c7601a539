"""What the core knows of an operator: its name, and how many values go in and come out."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from mdag.errors import GrammarError, quote, suggest

_RESERVED = re.compile(r"q[0-9]+|pi|return|.")  # these are other tokens; one letter is an unknown


@dataclass(frozen=True, slots=True)
class Signature:
    """An operator's name and shape.

    A family has one shape for each size n = 1, 2, 3, …, and gives its counts as functions of n.
    `expansion` writes the operator in `+ - * / **`; see `mdag.to_binary`. `latex` writes a use of it, from
    the LaTeX of its operands.

    >>> linsolve = Signature("linsolve", inputs=lambda n: n * n + n, outputs=lambda n: n)
    >>> linsolve.shapes(3)
    {2: 1, 6: 2, 12: 3}
    """

    name: str
    inputs: int | Callable[[int], int]
    outputs: int | Callable[[int], int] = 1
    commutative: bool = field(default=False, kw_only=True)
    expansion: Callable[..., Any] | None = field(default=None, kw_only=True, compare=False)
    latex: Callable[..., str] | None = field(default=None, kw_only=True, compare=False)

    def __post_init__(self) -> None:
        if not self.name.isidentifier() or _RESERVED.fullmatch(self.name):
            raise GrammarError(
                f"{quote(self.name)} can't name an operator",
                hint="Use an identifier of two or more characters, other than pi, return and q0, q1, …",
            )
        shapes = [self._shape(size) for size in ((1, 2, 3) if self.is_family else (1,))]
        if any(not isinstance(count, int) or count < 1 for shape in shapes for count in shape):
            raise GrammarError(f"{self.name} must take and give at least one value")
        if self.is_family and not shapes[0][0] < shapes[1][0] < shapes[2][0]:
            raise GrammarError(f"the family {self.name} must take more operands at each size")

    @property
    def is_family(self) -> bool:
        return callable(self.inputs)

    def _shape(self, size: int) -> tuple[int, int]:
        return (
            self.inputs(size) if callable(self.inputs) else self.inputs,
            self.outputs(size) if callable(self.outputs) else self.outputs,
        )

    def shapes(self, max_size: int) -> dict[int, int]:
        """Map each operand count to its result count, for a family up to `max_size`."""
        return dict(self._shape(size) for size in range(1, max_size + 1 if self.is_family else 2))

    def output_count(self, operands: int) -> int:
        """Return how many results this many operands give, or raise GrammarError."""
        for size in range(1, operands + 1 if self.is_family else 2):
            inputs, outputs = self._shape(size)
            if inputs == operands:
                return outputs
            if inputs > operands:
                break
        counts = ", ".join(map(str, self.shapes(3))) + (", …" if self.is_family else "")
        raise GrammarError(
            f"{self.name} takes {counts} operand{'' if counts == '1' else 's'}, not {operands}"
        )


Signatures = Mapping[str, Signature]


def look_up(signatures: Signatures, name: str) -> Signature:
    """Return the signature with this name, or raise a GrammarError that suggests another."""
    if name not in signatures:
        raise GrammarError(f"there is no operator {quote(name)}", hint=suggest(name, signatures))
    return signatures[name]


def check_shape(signatures: Signatures, name: str, operands: int, outputs: int) -> None:
    """Raise GrammarError unless the operator exists and has this shape."""
    expected = look_up(signatures, name).output_count(operands)
    if expected != outputs:
        raise GrammarError(
            f"{name} gives {expected} result{'' if expected == 1 else 's'} here, not {outputs}"
        )
