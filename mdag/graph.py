"""Programs as immutable graphs of many-input, many-output operations.

graph     = input* operation* answer
input     = name, constant
operation = operator, operand*, name+
operand   = an earlier name | constant
constant  = Fraction | "pi" | "e"
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction

from mdag.errors import GrammarError, LimitError, MdagError, listing, quote
from mdag.limits import MAX_DIGITS, MAX_OPERATIONS
from mdag.literals import NAMED_CONSTANTS, fits, format_literal
from mdag.signatures import Signatures, check_shape

Operand = str | Fraction


def as_operand(value: Operand | int) -> Operand:
    """Return a name or an exact number; refuse floats, which are not what they look like."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, Fraction | int):
        raise GrammarError(f"{quote(value)} is not an exact number", hint="Use an int or a Fraction.")
    number = value if isinstance(value, Fraction) else Fraction(value)
    if not fits(number):
        raise LimitError(f"a number has more than {MAX_DIGITS:,} digits")
    return number


@dataclass(frozen=True, slots=True, init=False)
class Input:
    """A named quantity of the problem. Two inputs with one value stay two inputs."""

    name: str
    value: Operand

    def __init__(self, name: str, value: Operand | int) -> None:
        if isinstance(value, str) and value not in NAMED_CONSTANTS:
            raise GrammarError(f"the input {name} must be a number, pi or e, not {quote(value)}")
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "value", as_operand(value))

    def __str__(self) -> str:
        return f"{self.name} = {format_literal(self.value)}"


@dataclass(frozen=True, slots=True, init=False)
class Operation:
    """One step: an operator, its operands, and a new name for each result."""

    operator: str
    operands: tuple[Operand, ...]
    outputs: tuple[str, ...]

    def __init__(self, operator: str, operands: Iterable[Operand | int], outputs: Iterable[str]) -> None:
        object.__setattr__(self, "operator", operator)
        object.__setattr__(self, "operands", tuple(map(as_operand, operands)))
        object.__setattr__(self, "outputs", (outputs,) if isinstance(outputs, str) else tuple(outputs))
        if not operator.isidentifier() or not self.outputs:
            raise GrammarError(f"the operation {quote(operator)} needs an operator's name and a result")

    def __str__(self) -> str:
        return f"{', '.join(self.outputs)} = {self.operator}({', '.join(map(format_literal, self.operands))})"


class Scope:
    """The names defined so far. `pi` and `e` are constants unless the program defines them."""

    def __init__(self, all_names: Collection[str]) -> None:
        self._all_names = all_names
        self._defined: dict[str, None] = {}

    def define(self, name: str) -> None:
        if not name.isidentifier():
            raise GrammarError(f"{quote(name)} can't be a name")
        if name in self._defined:
            raise GrammarError(f"{name} is defined twice", hint="Give each value a name of its own.")
        self._defined[name] = None

    def check_value(self, item: Input) -> None:
        if item.value != item.name and item.value in self._all_names:
            raise GrammarError(f"{item.value} is a name in this program, and an input must be a number")

    def declare(self, item: Input) -> None:
        self.check_value(item)
        self.define(item.name)

    def use(self, operand: Operand) -> None:
        if isinstance(operand, str) and (operand not in NAMED_CONSTANTS or operand in self._all_names):
            self.select(operand)

    def select(self, name: str) -> None:
        if name not in self._defined:
            fault = "does not exist yet" if name in self._all_names else "is not defined"
            raise GrammarError(f"{quote(name)} {fault}", hint=f"Available here: {listing(self._defined)}.")


def at_step(error: MdagError, index: int, operation: Operation) -> MdagError:
    """Point an error at the operation with this index."""
    error.step = index + 1
    return error.pointing_at(str(operation))


@dataclass(frozen=True, slots=True, init=False)
class Graph:
    """Inputs, operations in an order that can run, and the names that make the answer.

    The answer defaults to the outputs of the last operation. For operations in any order, see
    `topological_order`.

    >>> Graph([Input("pens", 12)], [Operation("mul", ["pens", 7], ["total"])]).answer
    ('total',)
    """

    inputs: tuple[Input, ...]
    operations: tuple[Operation, ...]
    answer: tuple[str, ...]

    def __init__(
        self, inputs: Iterable[Input], operations: Iterable[Operation], answer: Iterable[str] = ()
    ) -> None:
        object.__setattr__(self, "inputs", tuple(inputs))
        object.__setattr__(self, "operations", tuple(operations))
        chosen = (answer,) if isinstance(answer, str) else tuple(answer)
        object.__setattr__(self, "answer", chosen or self.default_answer)
        if len(self.operations) > MAX_OPERATIONS:
            raise LimitError(f"the program has more than {MAX_OPERATIONS:,} operations")
        if not self.answer:
            raise GrammarError("the program has no answer", hint="Add an operation or a return line.")
        scope = Scope(set(self.names))
        for item in self.inputs:
            scope.declare(item)
        for index, operation in enumerate(self.operations):
            try:
                for operand in operation.operands:
                    scope.use(operand)
                for name in operation.outputs:
                    scope.define(name)
            except GrammarError as error:
                raise at_step(error, index, operation) from None
        for name in self.answer:
            scope.select(name)

    @property
    def default_answer(self) -> tuple[str, ...]:
        return self.operations[-1].outputs if self.operations else ()

    @property
    def names(self) -> tuple[str, ...]:
        """Every name that the graph defines, in order."""
        results = (name for operation in self.operations for name in operation.outputs)
        return (*(item.name for item in self.inputs), *results)

    def check(self, signatures: Signatures) -> None:
        """Raise GrammarError at the first operation that fits no signature."""
        for index, operation in enumerate(self.operations):
            try:
                check_shape(signatures, operation.operator, len(operation.operands), len(operation.outputs))
            except GrammarError as error:
                raise at_step(error, index, operation) from None
