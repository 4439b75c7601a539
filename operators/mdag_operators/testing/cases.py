"""The checks of one operator on one tuple of operands."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from mdag import DomainError, Graph, Input, LimitError, MdagError, Operation, PluginError, to_binary
from mdag_operators.executor import execute
from mdag_operators.operator_type import Operator
from mdag_operators.registry import Registry
from mdag_operators.values import (
    Value,
    display,
    is_approximate,
    normalise,
    same,
    to_fraction,
    to_sympy_number,
)

Values = tuple[Value, ...]
_BUILTIN = Registry().signatures
_FALSE_REFUSAL = "If it is meant to have none there, declare a `domain`."


class OperatorFailure(AssertionError):
    """An operator failed the check named `check`, at its smallest on `operands`.

    `reproduction` is a line for a test that fails in the same way.
    """

    def __init__(self, operator: Operator, check: str, operands: Values, detail: str) -> None:
        variable = getattr(operator.function, "__name__", "")
        variable = variable if variable.isidentifier() else operator.name
        case = tuple(
            int(v) if isinstance(v, Fraction) and v.denominator == 1 else display(v) for v in operands
        )
        self.reproduction = f"check_operator({variable}, cases=[{case!r}])" if operands else ""
        advice = f"\nTo keep this as a test: {self.reproduction}" if operands else ""
        super().__init__(f"{operator.name}({_listed(operands)}) fails the {check} check: {detail}{advice}")
        self.check = check
        self.operands = operands


def _listed(values: Sequence[Value] | None) -> str:
    return "a domain error" if values is None else ", ".join(map(display, values))


def _agree(a: Values | None, b: Values | None) -> bool:
    return a is b or (a is not None and b is not None and len(a) == len(b) and all(map(same, a, b)))


class Case:
    """One operator on one tuple of operands. `results` is None where it is undefined.

    Operands that pass a limit raise LimitError, since nothing can be checked on them.
    """

    def __init__(self, operator: Operator, operands: Values) -> None:
        self.operator, self.operands = operator, operands
        self.results = self.call(operands)

    def fail(self, check: str, detail: str) -> OperatorFailure:
        return OperatorFailure(self.operator, check, self.operands, detail)

    def call(self, operands: Values) -> Values | None:
        try:
            return self.operator(*operands)
        except DomainError:
            return None
        except LimitError:
            raise
        except MdagError as error:
            raise OperatorFailure(self.operator, "contract", operands, error.message) from error

    def determinism(self) -> None:
        if (again := self.call(self.operands)) != self.results:
            raise self.fail("determinism", f"it gave {_listed(self.results)}, and then {_listed(again)}")

    def commutativity(self) -> None:
        for order in (self.operands[1::-1] + self.operands[2:], self.operands[1:] + self.operands[:1]):
            if not _agree(other := self.call(order), self.results):
                raise self.fail(
                    "commutativity",
                    f"it gave {_listed(self.results)}, but {_listed(other)} on {_listed(order)}",
                )

    def wording(self) -> None:
        try:
            for language in self.operator.wording:
                self.operator.describe(self.operands, language)
        except PluginError as error:
            raise self.fail("wording", error.message) from error

    def latex(self) -> None:
        write, parts = self.operator.signature.latex, [f"x_{index}" for index in range(len(self.operands))]
        try:
            written = str(write(*parts)) if write else ""
        except Exception as error:
            raise self.fail("latex", f"it raised {error!r}") from error
        if len(re.findall(r"(?<!\\)\{|\\left\b", written)) != len(
            re.findall(r"(?<!\\)\}|\\right\b", written)
        ):
            raise self.fail("latex", f"the brackets of {written} do not match")

    def domain(self) -> None:
        try:
            is_inside = bool(self.operator.domain and self.operator.domain(*self.operands))
        except Exception as error:
            raise self.fail("domain", f"the domain raised {error!r}") from error
        if is_inside != (self.results is not None):
            raise self.fail(
                "domain", f"it gave {_listed(self.results)} {'in' if is_inside else 'out'}side its domain"
            )

    @property
    def is_outside_its_domain(self) -> bool:
        return self.results is None and self.operator.domain is not None

    def sympy(self) -> None:
        import sympy

        if self.is_outside_its_domain or self.operator.sympy is None:
            return
        try:
            form = self.operator.sympy(sympy, *map(to_sympy_number, self.operands))
            parts = [to_sympy_number(part) for part in (form if isinstance(form, tuple | list) else [form])]
            is_real = all(part.evalf().is_real for part in parts)
        except (ArithmeticError, ValueError):
            parts, is_real = [], False
        except Exception as error:
            raise self.fail("sympy", f"its sympy form raised {error!r}") from error
        self._compare("sympy", "its sympy form", tuple(map(normalise, parts)) if is_real else None)

    def _compare(self, check: str, source: str, expected: Values | None) -> None:
        if not _agree(expected, self.results):
            hint = f". {_FALSE_REFUSAL}" if self.results is None else ""
            raise self.fail(check, f"it gave {_listed(self.results)}, and {source} {_listed(expected)}{hint}")

    def laws(self, laws: Sequence[Callable[..., Any]]) -> None:
        for number, law in enumerate(laws if self.results is not None else (), 1):
            name = f"law {number}" if getattr(law, "__name__", "<").startswith("<") else law.__name__
            try:
                verdict = law(*self.operands, *self.results or ())
            except Exception as error:
                raise self.fail(
                    "laws", f"with the result {_listed(self.results)}, {name} raised {error!r}"
                ) from error
            if verdict is not None and not verdict:
                raise self.fail("laws", f"the result {_listed(self.results)} breaks {name}")

    def expansion(self) -> None:
        """The two agree, and are undefined at the same operands, unless a domain is declared."""
        if self.is_outside_its_domain or not all(isinstance(operand, Fraction) for operand in self.operands):
            return
        inputs = [Input(f"a{index}", operand) for index, operand in enumerate(self.operands)]
        results = [f"r{index}" for index in range(self.operator.signature.output_count(len(inputs)))]
        graph = Graph(inputs, [Operation("tested", [item.name for item in inputs], results)])
        try:
            run = execute(to_binary(graph, {**_BUILTIN, "tested": self.operator.signature}))
        except DomainError:
            self._compare("expansion", "its expansion", None)
        except PluginError as error:
            raise self.fail("expansion", error.message) from error
        else:
            self._compare("expansion", "its expansion", tuple(answer.value for answer in run.answers))

    def oracles(self, oracles: Sequence[Callable[..., Any]]) -> None:
        for oracle in oracles:
            self._oracle(oracle)

    def _oracle(self, oracle: Callable[..., Any]) -> None:
        """An oracle has no opinion where it raises an ArithmeticError or ValueError, or returns None."""
        try:
            returned = oracle(*self.operands)
            if returned is None:
                return
            several = isinstance(returned, Iterable) and getattr(returned, "shape", None) != ()
            expected = tuple(
                v if isinstance(v, float) else normalise(v) for v in (returned if several else [returned])
            )
        except (ArithmeticError, ValueError, DomainError):
            return
        except Exception as error:
            raise self.fail("oracle", f"the oracle failed with {error!r}") from error
        inexact = any(isinstance(value, float) or is_approximate(value) for value in expected)
        if self.is_outside_its_domain or (
            inexact and (self.results is None or not all(map(math.isfinite, expected)))
        ):
            return  # rounding gives numbers for singular systems too
        if inexact and self.results is not None and len(expected) == len(self.results):
            scale = max(1.0, *(abs(float(value)) for value in expected))
            pairs = zip(self.results, expected, strict=True)
            agrees = all(
                abs(to_fraction(ours) - Fraction(float(theirs))) <= 1e-7 * scale for ours, theirs in pairs
            )
        else:
            agrees = _agree(self.results, expected)
        if not agrees:
            raise self.fail(
                "oracle", f"it gave {_listed(self.results)}, and the oracle {', '.join(map(str, expected))}"
            )
