"""Ties the numbers that a model writes to the quantities of the problem."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from mdag import Call, Operand
from mdag_solvers.plugin import Quantity

Nodes = list[Call | Operand]
# A model that could write any number could write the answer, and leave nothing to check.
CONSTANTS = frozenset(
    Fraction(number)
    for numbers in (
        "0 1 2 3 4 5 6 7 8 9 10 0.5 0.25 0.75 0.1 0.01 0.001 100 1000 10000 1000000",
        "12 24 30 31 52 60 365 366 1440 3600",  # time
        "90 180 360 3.14 3.142 3.1416 3.14159",  # angles and circles
        "16 32 36 128 1760 2000 5280 1024 1.8 2.54",  # other measures
        "25 0.05 26",  # coins, and letters
    )
    for number in numbers.split()
)
_FRACTION = re.compile(
    r"(?<![\w.)])(?<![/^] )(?<![/^])(\d{1,30}) ?/ ?([1-9]\d{0,30})(?![\w.]| ?\^)", re.ASCII
)


def _forms(quantity: Quantity) -> Iterator[tuple[Fraction, Nodes]]:
    """Yield the other numbers that stand for a quantity, each with how it is computed from it."""
    name, value, one, hundred = quantity.name, quantity.value, Fraction(1), Fraction(100)
    yield -value, [name, Call("neg", 1)]
    if quantity.kind == "percent":
        yield value * 100, [name, hundred, Call("mul", 2)]
        yield 1 + value, [one, name, Call("add", 2)]
        yield 1 - value, [one, name, Call("sub", 2)]
    elif value.denominator == 1 and value % 100:  # 35 cents as 0.35
        yield value / 100, [name, hundred, Call("div", 2)]
    elif value.denominator > 1 and 100 % value.denominator == 0:  # $0.35 as 35
        yield value * 100, [name, hundred, Call("mul", 2)]


def rounded_from(number: Fraction, results: Iterable[tuple[str, Fraction]]) -> Nodes | None:
    """Return the result that a number is rounded from. One that was only cut short stays exact."""
    for name, value in results:
        if value.denominator == 1 or abs(value - number) >= 1:
            continue
        if number.denominator == 1:
            return [name, Call("floor" if number < value else "ceil", 1)]
        if abs(value - number) < Fraction(1, 100):
            return [name]
    return None


class Literals:
    def __init__(self, quantities: Sequence[Quantity]) -> None:
        self._quantities = quantities
        self._used: set[str] = set()
        fractions = [quantity for quantity in quantities if quantity.kind == "fraction"]
        self._typed = {Fraction(digits) for q in fractions for digits in re.findall("[0-9]+", q.text)}

    def _quantity(self, value: Fraction, kinds: Sequence[str] = ()) -> str | None:
        """Of equal quantities, take one that is not yet used."""
        names = [q.name for q in self._quantities if q.value == value and (not kinds or q.kind in kinds)]
        name = min(names, key=lambda name: name in self._used, default=None)
        self._used.update([name] if name else [])
        return name

    def has_unused(self, value: Fraction) -> bool:
        return any(
            quantity.value == value and quantity.name not in self._used for quantity in self._quantities
        )

    def name_fractions(self, text: str) -> str:
        """Put a quantity's name for 3/4 or 15/100, before the parser takes it for a division."""

        def named(match: re.Match[str]) -> str:
            value = Fraction(int(match[1]), int(match[2]))
            return self._quantity(value, ("fraction", "percent")) or match[0]

        return _FRACTION.sub(named, text)

    def tie(self, value: Fraction) -> Nodes | None:
        """Return the quantity that a number is, or how it follows from one."""
        if name := self._quantity(value):
            return [name]
        for quantity in self._quantities:
            for other, nodes in _forms(quantity):
                is_plain = quantity.kind == "percent" or quantity.value < 0 or value not in CONSTANTS
                if other == value and is_plain and value not in (0, 1, 100):
                    return nodes
        return None

    def is_known(self, value: Fraction) -> bool:
        """Say whether a number is a common constant, or is written in one of the problem's fractions."""
        return abs(value) in CONSTANTS or value in self._typed
