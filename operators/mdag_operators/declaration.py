"""Declaring an operator: one decorated function gives everything that mdag knows of it."""

from __future__ import annotations

import inspect
import re
import string
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, overload

from mdag import DomainError, GrammarError, LimitError, PluginError, Signature
from mdag_operators.values import Value, approximate, display, is_approximate, normalise

_Function = Callable[..., Any]
_PLAIN = re.compile(r"[\w.]+")


@dataclass(frozen=True, eq=False)
class Operator:
    """An operator, as made by `@operator`. Calling it returns a tuple of values."""

    signature: Signature
    function: _Function
    parameters: tuple[str, ...]  # as in the function; a family's last one starts with *
    output_names: tuple[str, ...]  # empty where their number depends on the family's size
    wording: str | Callable[..., str] | None
    laws: tuple[_Function, ...]
    oracle: _Function | None
    strategy: _Function | None
    templates: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.signature.name

    @property
    def help(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def usage(self) -> str:
        """One line, such as `result = div(a, b): Return a / b.`"""
        summary = " ".join(self.help.partition("\n\n")[0].split())
        results = ", ".join(self.output_names) or "result1, result2, ..."
        return f"{results} = {self.name}({', '.join(self.parameters)}): {summary}".removesuffix(": ")

    def to_dict(self) -> dict[str, Any]:
        signature = self.signature
        return {
            "name": self.name,
            "parameters": self.parameters,
            "shapes": [{"inputs": ins, "outputs": outs} for ins, outs in signature.shapes(3).items()],
            "family": signature.is_family,
            "commutative": signature.commutative,
            "expands": signature.expansion is not None,
            "help": self.help,
        }

    def __repr__(self) -> str:
        return f"<operator {self.name}({', '.join(self.parameters)})>"

    def __call__(self, *operands: Value) -> tuple[Value, ...]:
        """Compute the results. Undefined mathematics raises DomainError; a bug, PluginError."""
        expected = self.signature.output_count(len(operands))
        values = [value if type(value) is Fraction else normalise(value) for value in operands]
        try:
            returned = self.function(*values)
        except (DomainError, LimitError):
            raise
        except Exception as error:
            raise PluginError(
                f"the operator {self.name} raised {type(error).__name__}: {error}",
                hint="An operator raises DomainError where it has no result.",
            ) from error
        results = returned if isinstance(returned, tuple | list) else (returned,)
        if len(results) != expected:
            raise PluginError(
                f"the operator {self.name} gave {len(results)} results, but declares {expected}"
            )
        try:
            # What is computed from an approximation is one too, however round it looks.
            return tuple(
                map(approximate if any(map(is_approximate, values)) else normalise, map(normalise, results))
            )
        except TypeError as error:
            raise PluginError(
                f"the operator {self.name} gave a wrong kind of result: {error}",
                hint="Return ints, Fractions or exact sympy numbers; use real_power for roots.",
            ) from error

    def result_names(self, count: int) -> tuple[str, ...]:
        return self.output_names or tuple(f"result{number}" for number in range(1, count + 1))

    def fill(self, template: str, operands: Sequence[str], results: Sequence[str] = ()) -> str:
        """Put operands into a template by name or position, and results by name."""
        names = dict(zip(self.parameters, operands, strict=False))
        names.update(zip(self.result_names(len(results)), results, strict=False))
        return template.format(*operands, **names)

    def template_size(self, template: str) -> int:
        """Return how many operands a template has."""
        positions = [int(field) + 1 for field in fields(template) if field.isdecimal()]
        return max([*positions, *self.signature.shapes(1)])

    def describe(self, operands: Sequence[Value]) -> str:
        """Word a use of the operator, without its results."""
        words = [display(value) for value in operands]
        if self.wording is None:
            return f"{self.name}({', '.join(words)})"
        words = [word if _PLAIN.fullmatch(word) else f"({word})" for word in words]
        if isinstance(self.wording, str):
            return self.fill(self.wording, words)
        try:
            return str(self.wording(*words))
        except Exception as error:
            raise PluginError(f"the wording of the operator {self.name} failed: {error}") from error


def fields(template: str) -> set[str]:
    """Return the names in a template's braces."""
    return {field for _, field, _, _ in string.Formatter().parse(template) if field is not None}


@overload
def operator(function: _Function, /) -> Operator: ...


@overload
def operator(
    *,
    name: str | None = ...,
    inputs: Callable[[int], int] | None = ...,
    outputs: Sequence[str] | Callable[[int], int] = ...,
    commutative: bool = ...,
    wording: str | Callable[..., str] | None = ...,
    expansion: _Function | None = ...,
    laws: Iterable[_Function] = ...,
    oracle: _Function | None = ...,
    strategy: _Function | None = ...,
    templates: Iterable[str] = ...,
) -> Callable[[_Function], Operator]: ...


def operator(
    function: _Function | None = None,
    /,
    *,
    name: str | None = None,
    inputs: Callable[[int], int] | None = None,
    outputs: Sequence[str] | Callable[[int], int] = ("result",),
    commutative: bool = False,
    wording: str | Callable[..., str] | None = None,
    expansion: _Function | None = None,
    laws: Iterable[_Function] = (),
    oracle: _Function | None = None,
    strategy: _Function | None = None,
    templates: Iterable[str] = (),
) -> Operator | Callable[[_Function], Operator]:
    """Declare an operator. The function's parameters give its arity, and its docstring the help.

    Args:
        name: The operator's name, if not the function's.
        inputs: For a function with `*operands`: how many it takes at size n. By default, one more
            at each size.
        outputs: The names of the results or, for a family, how many there are at size n.
        commutative: The order of the operands makes no difference.
        wording: A step for people, such as "{a} + {b}", or a function of the operands' texts.
        expansion: The same function in `+ - * / **` alone, for conversion to binary operations.
        laws: Functions of the operands and then the results, each true for a right result.
        oracle: An independent implementation to compare with. It may return floats.
        strategy: A function from `hypothesis.strategies` to a strategy for tuples of operands.
        templates: Problems to train solvers on, with operands in braces. One that names its
            results, as in "Let {result} be {a} plus {b}.", can be chained with others.

    >>> @operator(commutative=True, wording="the midpoint of {a} and {b}")
    ... def midpoint(a, b):
    ...     return (a + b) / 2
    >>> midpoint(3, 4)
    (Fraction(7, 2),)
    """

    def declare(function: _Function) -> Operator:
        label = name or getattr(function, "__name__", "")
        try:
            parameters, count = _parameters(function, inputs)
            names = () if callable(outputs) else _strings(outputs)
            declared = Operator(
                Signature(
                    label,
                    count,
                    outputs if callable(outputs) else len(names),
                    commutative=commutative,
                    expansion=expansion,
                ),
                function,
                parameters,
                names,
                wording,
                tuple(laws),
                oracle,
                strategy,
                _strings(templates),
            )
            _check_texts(declared)
        except (GrammarError, TypeError, ValueError) as error:
            raise PluginError(f"the operator {label} is declared wrongly: {error}") from error
        return declared

    return declare if function is None else declare(function)


def _strings(items: Iterable[str]) -> tuple[str, ...]:
    return (items,) if isinstance(items, str) else tuple(items)


def _parameters(
    function: _Function, inputs: Callable[[int], int] | None
) -> tuple[tuple[str, ...], int | Callable[[int], int]]:
    names: list[str] = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind == parameter.VAR_POSITIONAL:
            return (*names, f"*{parameter.name}"), inputs or (lambda size: max(1, len(names)) + size - 1)
        if parameter.default is not parameter.empty or parameter.kind > parameter.VAR_POSITIONAL:
            raise ValueError(f"its parameter {parameter.name} must be positional, with no default")
        names.append(parameter.name)
    if inputs is not None:
        raise ValueError("only a function with *operands can be a family")
    return tuple(names), len(names)


def _check_texts(declared: Operator) -> None:
    if not set(declared.parameters).isdisjoint(declared.output_names):
        raise ValueError("a result has the name of an operand")
    wording = [declared.wording] if isinstance(declared.wording, str) else []
    for text in (*declared.templates, *wording):
        size = declared.template_size(text)
        operands = [f"<{index}>" for index in range(size)]
        results = [] if text in wording else ["r"] * declared.signature.output_count(size)
        try:
            filled = declared.fill(text, operands, results)
        except (LookupError, AttributeError) as error:
            raise ValueError(f"{text!r} names {error}, which it does not have") from None
        if text not in wording and not all(operand in filled for operand in operands):
            raise ValueError(f"the template {text!r} leaves out an operand")
