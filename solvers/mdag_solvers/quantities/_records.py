"""The public record, and the one that the readers pass among themselves."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

Kind = Literal["number", "percent", "fraction", "word"]


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number found in a problem. `text` is `source[start:end]` of the text as it was typed.

    `name` is "q0", "q1", ... in text order. `kind` is "percent" for 15% or 八折, "fraction" for 5/8 or
    "two thirds", "word" for "twice", "half" or "a dozen", and otherwise "number".
    """

    name: str
    text: str
    start: int
    end: int
    value: Fraction
    kind: Kind


class Number(NamedTuple):
    """A value read from the text, and the index just past it."""

    value: Fraction
    end: int
    kind: Kind = "number"


class Skip(NamedTuple):
    """Text that looks like a number but is no quantity, and the index just past it."""

    end: int
