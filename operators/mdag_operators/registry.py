"""The registry: operators by name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType

from mdag import PluginError, Signature
from mdag_operators.builtin import BUILTIN_OPERATORS, REPLACEABLE
from mdag_operators.operator_type import Operator


class Registry(Mapping[str, Operator]):
    """Operators by name: the built-in ones, unless others are given.

    >>> Registry()["add"](1, 2)
    (Fraction(3, 1),)
    """

    def __init__(self, operators: Iterable[Operator] = BUILTIN_OPERATORS) -> None:
        self._operators: dict[str, Operator] = {}
        self._signatures: dict[str, Signature] = {}
        for declared in operators:
            self.register(declared)

    @property
    def signatures(self) -> Mapping[str, Signature]:
        """What the core's parsers, grammars and conversions take."""
        return MappingProxyType(self._signatures)

    def is_taken(self, name: str) -> bool:
        """A school operator, such as `mean`, gives way to another of its name."""
        return name in self and not (name in REPLACEABLE and self[name] in BUILTIN_OPERATORS)

    def register(self, operator: Operator) -> Operator:
        """Add an operator and return it. A name that is taken raises PluginError."""
        if not isinstance(operator, Operator):
            raise PluginError(
                f"{operator!r} is not an operator", hint="Decorate the function with @operator."
            )
        if self.is_taken(operator.name):
            first, second = (
                getattr(op.function, "__module__", "?") for op in (self[operator.name], operator)
            )
            raise PluginError(f"the operator {operator.name} of {second} takes a name that {first} has")
        self._operators[operator.name] = operator
        self._signatures[operator.name] = operator.signature
        return operator

    def __getitem__(self, name: str) -> Operator:
        return self._operators[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._operators)

    def __len__(self) -> int:
        return len(self._operators)
