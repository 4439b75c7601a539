"""Property-tests an operator from its declaration."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Flaky, HypothesisException

from mdag import DomainError, Graph, Input, LimitError, MdagError, Operation, PluginError, to_binary
from mdag.rewrites.binary import BINARY_OPERATORS
from mdag_operators.declaration import Operator
from mdag_operators.executor import execute
from mdag_operators.registry import Registry
from mdag_operators.testing.strategies import operands
from mdag_operators.values import Value, display, is_approximate, normalise, same, to_fraction

Values = tuple[Value, ...]


class OperatorFailure(AssertionError):
    """An operator failed the check named `check`, at its smallest on `operands`."""

    def __init__(self, operator: Operator, check: str, operands: Values, detail: str) -> None:
        super().__init__(f"{operator.name}({_listed(operands)}) fails the {check} check: {detail}")
        self.check = check
        self.operands = operands


def _listed(values: Sequence[Value] | None) -> str:
    return "a domain error" if values is None else ", ".join(map(display, values))


def _agree(a: Values | None, b: Values | None) -> bool:
    return a is b or (a is not None and b is not None and len(a) == len(b) and all(map(same, a, b)))


class _Case:
    """One operator on one tuple of operands. `results` is None where it is undefined."""

    def __init__(self, operator: Operator, operands: Values) -> None:
        self.operator, self.operands = operator, operands
        self.results = self.call(operands)

    def fail(self, check: str, detail: str) -> OperatorFailure:
        return OperatorFailure(self.operator, check, self.operands, detail)

    def call(self, operands: Values) -> Values | None:
        try:
            return self.operator(*operands)
        except (DomainError, LimitError):
            return None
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
            self.operator.describe(self.operands)
        except PluginError as error:
            raise self.fail("wording", error.message) from error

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
        """The expansion may be defined where the operator is not, but never the other way round."""
        if self.results is None or not all(isinstance(operand, Fraction) for operand in self.operands):
            return
        inputs = [Input(f"a{index}", operand) for index, operand in enumerate(self.operands)]
        step = Operation(
            "tested", [item.name for item in inputs], [f"r{i}" for i in range(len(self.results))]
        )
        signatures = {**Registry().signatures, "tested": self.operator.signature}
        try:
            expanded = tuple(
                answer.value for answer in execute(to_binary(Graph(inputs, [step]), signatures)).answers
            )
        except LimitError:
            return
        except MdagError as error:
            raise self.fail("expansion", f"it gave {_listed(self.results)}, but {error.message}") from error
        if not _agree(expanded, self.results):
            raise self.fail(
                "expansion", f"it gave {_listed(self.results)}, and its expansion {_listed(expanded)}"
            )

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
        if inexact and (self.results is None or not all(map(math.isfinite, expected))):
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


def check_operator(
    operator: Operator,
    *,
    oracle: Callable[..., Any] | None = None,
    laws: Iterable[Callable[..., Any]] = (),
    examples: int = 100,
) -> list[str]:
    """Return the names of the checks that passed, or raise OperatorFailure. It is seeded.

    `contract` is the result count, exactness, and that only domain errors escape; it is also tried
    on irrational operands. `oracle` and `laws` add to what the operator declares.
    """
    all_laws, oracles = [*operator.laws, *laws], [o for o in (operator.oracle, oracle) if o is not None]
    checks: dict[str, Callable[[_Case], object]] = {
        "determinism": _Case.determinism,
        "wording": _Case.wording,
    }
    if operator.signature.commutative:
        checks["commutativity"] = _Case.commutativity
    if all_laws:
        checks["laws"] = lambda case: case.laws(all_laws)
    if operator.signature.expansion and operator.name not in BINARY_OPERATORS:
        checks["expansion"] = _Case.expansion
    if oracles:
        checks["oracle"] = lambda case: case.oracles(oracles)

    if not _search(operator, list(checks.values()), examples, irrational=False):
        raise OperatorFailure(
            operator, "contract", (), "no input that was tried gave a result; declare a `strategy`"
        )
    if operator.strategy is None:
        _search(operator, [], max(1, examples // 5), irrational=True)
    return ["contract", *checks]


def _search(
    operator: Operator, checks: Sequence[Callable[[_Case], object]], examples: int, *, irrational: bool
) -> bool:
    """Run the checks on drawn operands, and say whether any of those had a result."""
    defined = False
    failures: list[OperatorFailure] = []

    @settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(st.deferred(lambda: operands(operator, irrational=irrational)))
    def holds(drawn: Values) -> None:
        nonlocal defined
        try:
            case = _Case(operator, drawn)
            defined = defined or case.results is not None
            for check in checks:
                check(case)
        except OperatorFailure as failure:
            failures.append(failure)
            raise AssertionError from None  # one kind of failure, so that all of them shrink together

    try:
        holds()
    except (AssertionError, Flaky):
        if not failures:
            raise
    except (HypothesisException, TypeError, AttributeError) as error:
        raise OperatorFailure(operator, "contract", (), f"its strategy gives no operands: {error}") from error
    if failures:
        raise failures[-1]
    return defined
