"""An operator: how it is called, worded and written."""

from __future__ import annotations

import inspect
import re
import string
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property
from importlib import import_module
from typing import Any

from mdag import DomainError, LimitError, PluginError, Signature
from mdag_operators.ranges import Range
from mdag_operators.values import Value, approximate, display, is_approximate, normalise

Function = Callable[..., Any]
Wording = str | Callable[..., str]
_PLAIN = re.compile(r"[\w.]+")


@dataclass(frozen=True, eq=False)
class Operator:
    """An operator, as made by `@operator`. Calling it returns a tuple of values."""

    signature: Signature
    function: Function
    parameters: tuple[str, ...]  # as in the function; a family's last one starts with *
    output_names: tuple[str, ...]  # empty where their number depends on the family's size
    wording: Mapping[str, Wording]  # by language
    laws: tuple[Function, ...]
    oracle: Function | None
    strategy: Function | None
    templates: tuple[str, ...]
    sympy: Function | None = None
    domain: Function | None = None
    ranges: Mapping[str, Range] = field(default_factory=dict)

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

    def __deepcopy__(self, memo: object) -> Operator:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle by name, as a function is. One that can't be imported takes its lambdas along."""
        module = sys.modules.get(getattr(self.function, "__module__", ""))
        if module and module.__name__ != "__main__":
            for name, value in vars(module).items():
                if value is self:
                    return _imported, (module.__name__, name)
        import cloudpickle

        return _unpacked, (cloudpickle.dumps([getattr(self, item.name) for item in fields(self)]),)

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
        positions = [int(name) + 1 for name in placeholders(template) if name.isdecimal()]
        return max([*positions, *self.signature.shapes(1)])

    def range_of(self, index: int) -> Range | None:
        return self.ranges.get(self.parameters[min(index, len(self.parameters) - 1)].lstrip("*"))

    def describe(self, operands: Sequence[Value], language: str = "en") -> str:
        """Word a use of the operator, without its results."""
        return self.in_words([display(value) for value in operands], language)

    def in_words(self, words: Sequence[str], language: str) -> str:
        """Word it from its operands' texts. A language that it lacks gets its first."""
        if not self.wording:
            return f"{self.name}({', '.join(words)})"
        wording = self.wording.get(language) or next(iter(self.wording.values()))
        words = [word if _PLAIN.fullmatch(word) else f"({word})" for word in words]
        if isinstance(wording, str):
            return self.fill(wording, words)
        try:
            return str(wording(*words))
        except Exception as error:
            raise PluginError(f"the wording of the operator {self.name} failed: {error}") from error


def _unpacked(parts: bytes) -> Operator:
    """Only pickle itself calls this, on what `__reduce__` wrote."""
    import cloudpickle

    return Operator(*cloudpickle.loads(parts))


def _imported(module: str, name: str) -> Operator:
    operator: Operator = getattr(import_module(module), name)
    return operator


def placeholders(template: str) -> set[str]:
    """Return the names in a template's braces."""
    return {name for _, name, _, _ in string.Formatter().parse(template) if name is not None}
