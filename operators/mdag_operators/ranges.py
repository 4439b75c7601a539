"""The range of an operand, from which the test kit and the generators draw."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

Bound = int | float | Fraction


class Range(NamedTuple):
    """From `low` to `high`, both included."""

    low: Fraction
    high: Fraction
    is_whole: bool

    @classmethod
    def of(cls, low: Bound, high: Bound) -> Range:
        """Between two ints lie whole numbers alone."""
        if not low <= high:
            raise ValueError(f"the range from {low} to {high} is empty")
        return cls(Fraction(str(low)), Fraction(str(high)), isinstance(low, int) and isinstance(high, int))

    def holds(self, value: Fraction) -> bool:
        return self.low <= value <= self.high and (value.denominator == 1 or not self.is_whole)
