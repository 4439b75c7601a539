"""The lines of a working, the check that each must pass, and their words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from mdag import Call, Expression, MdagError
from mdag_operators import Value, same
from mdag_solvers.explaining import formulas
from mdag_solvers.explaining.expressions import PLUS_OR_MINUS, Operators, evaluated, written
from mdag_solvers.explaining.phrases import Line, join, say

Values = Mapping[str, Value]
_MOST_LINES = 30
_MOST_NODES = 120
_LARGEST_NUMBER = 10**9


class NoWorkingError(Exception):
    """The methods of school don't apply, or what they give is too long to follow."""


@dataclass(frozen=True, init=False)
class Equal:
    """Says that its sides are equal at every solution. With ± in it, each sign must give a solution."""

    sides: tuple[Expression, ...]

    def __init__(self, *sides: Expression) -> None:
        object.__setattr__(self, "sides", sides)

    @property
    def names(self) -> set[str]:
        return {name for side in self.sides for name in side.names}


@dataclass(frozen=True)
class Either:
    """Says that each solution meets one of the cases, and that each case is met by a solution."""

    cases: tuple[Equal, ...]


@dataclass(frozen=True)
class Given:
    """Gives a letter of a formula its value, as in a = 2. The lines after it may use the letter."""

    letter: str
    value: Expression


Part = str | Expression | Equal | Either | Given


def _check_size(expression: Expression) -> None:
    numbers = [node for node in expression.postfix if isinstance(node, Fraction)]
    if len(expression.postfix) > _MOST_NODES or any(
        max(number.numerator, number.denominator) > _LARGEST_NUMBER for number in numbers
    ):
        raise NoWorkingError


def _signed(statement: Equal, operator: str) -> Equal:
    """Return a statement with one sign in the place of ±."""
    both, one = Call(PLUS_OR_MINUS, 2), Call(operator, 2)
    return Equal(*(Expression(one if n == both else n for n in side.postfix) for side in statement.sides))


class Working:
    """Collects lines, each a phrase and the parts for its braces. Only `checked_lines` writes them."""

    def __init__(self, operators: Operators, as_fractions: bool = False) -> None:
        self.operators = operators
        self.as_fractions = as_fractions
        self._lines: list[tuple[str, tuple[Part, ...]]] = []
        self._required: list[Part] = []
        self._labels: dict[int, str] = {}

    def add(self, phrase: str, *parts: Part) -> None:
        for part in parts:
            for side in part.sides if isinstance(part, Equal) else ():
                _check_size(side)
        if len(self._lines) >= _MOST_LINES:
            raise NoWorkingError
        self._lines.append((phrase, parts))

    def require(self, statement: Equal) -> None:
        """Have a statement checked that a line makes only in words."""
        self._required.append(statement)

    def label_last_line(self) -> str:
        """Give the last line the next of the numbers (1), (2), …, and return it."""
        return self._labels.setdefault(len(self._lines) - 1, f"({len(self._labels) + 1})")

    def reads_alike(self, first: Equal, second: Equal) -> bool:
        return self._formula(first).text == self._formula(second).text

    def checked_lines(self, solutions: Sequence[Values], language: str) -> list[Line]:
        """Raises NoWorkingError unless every statement holds exactly."""
        try:
            if not self._holds(solutions):
                raise NoWorkingError
        except MdagError as error:
            raise NoWorkingError from error
        lines = []
        for index, (phrase, parts) in enumerate(self._lines):
            label = [f"  … {self._labels[index]}"] if index in self._labels else []
            lines.append((*say(phrase, language, *(self._words(part, language) for part in parts)), *label))
        return lines

    def _holds(self, solutions: Sequence[Values]) -> bool:
        letters: dict[str, Value] = {}
        for part in (*self._required, *(part for _, parts in self._lines for part in parts)):
            if isinstance(part, Given):
                letters[part.letter] = evaluated(part.value, {}, self.operators)
            elif isinstance(part, Equal | Either):
                cases = part.cases if isinstance(part, Either) else {_signed(part, s) for s in ("add", "sub")}
                met = [[self._is_true(case, {**letters, **one}) for one in solutions] for case in cases]
                if not all(map(any, met)) or not all(map(any, zip(*met, strict=True))):
                    return False
        return True

    def _is_true(self, statement: Equal, values: Values) -> bool:
        first, *others = (evaluated(side, values, self.operators) for side in statement.sides)
        return all(same(first, other) for other in others)

    def _formula(self, statement: Equal) -> formulas.Formula:
        sides = [written(side, self.operators) for side in statement.sides]
        return formulas.joined(sides[0], "=", sides[1]) if len(sides) == 2 else formulas.equal(*sides)

    def _words(self, part: Part, language: str) -> Line:
        if isinstance(part, Either):
            return join("  or  ", language, [(self._formula(case),) for case in part.cases])
        if isinstance(part, Given):
            return (self._formula(Equal(Expression([part.letter]), part.value)),)
        if isinstance(part, Equal):
            return (self._formula(part),)
        return (part if isinstance(part, str) else written(part, self.operators),)
