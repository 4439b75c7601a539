"""Property-tests an operator from its declaration."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Flaky, HypothesisException

from mdag import LimitError, parse_infix
from mdag.rewrites.binary import BINARY_OPERATORS
from mdag_operators.executor import execute
from mdag_operators.operator_type import Operator
from mdag_operators.testing.cases import Case, OperatorFailure, Values
from mdag_operators.testing.strategies import operands
from mdag_operators.values import Value, normalise

Check = Callable[[Case], object]
_SMALL = tuple(map(Fraction, ("0", "1", "-1", "2", "1/2", "-2", "3", "-1/2", "5", "3/2")))
_MOST_SMALL_CASES = 130  # of each size


def _checks(
    operator: Operator, laws: Sequence[Callable[..., Any]], oracles: Sequence[Callable[..., Any]]
) -> dict[str, Check]:
    signature = operator.signature
    wanted: dict[str, tuple[object, Check]] = {
        "determinism": (True, Case.determinism),
        "wording": (True, Case.wording),
        "latex": (signature.latex, Case.latex),
        "domain": (operator.domain, Case.domain),
        "commutativity": (signature.commutative, Case.commutativity),
        "laws": (laws, lambda case: case.laws(laws)),
        "expansion": (signature.expansion and operator.name not in BINARY_OPERATORS, Case.expansion),
        "sympy": (operator.sympy, Case.sympy),
        "oracle": (oracles, lambda case: case.oracles(oracles)),
    }
    return {name: check for name, (is_declared, check) in wanted.items() if is_declared}


def _run(operator: Operator, values: Values, checks: Iterable[Check]) -> bool:
    """Run the checks, and say whether there was a result."""
    has_result = False
    with suppress(LimitError):
        case = Case(operator, values)
        has_result = case.results is not None
        for check in checks:
            check(case)
    return has_result


def _small_cases(operator: Operator) -> Iterator[Values]:
    """Yield every combination of a few small values, since that is where most boundaries lie.

    An operator with a `domain` says what holds everywhere, so it is also tried outside its ranges.
    """
    if operator.strategy and not operator.domain:
        return
    for count in operator.signature.shapes(2):
        choices = []
        for index in range(count):
            bounds = operator.range_of(index)
            allowed = [v for v in _SMALL if not bounds or operator.domain or bounds.holds(v)]
            edges = [bounds.low, bounds.high] if bounds else []
            choices.append([*dict.fromkeys([*allowed[: int(_MOST_SMALL_CASES ** (1 / count))], *edges])])
        yield from itertools.islice(itertools.product(*choices), 3 * _MOST_SMALL_CASES)


def _value(written: object) -> Value:
    return execute(parse_infix(written)).answers[0].value if isinstance(written, str) else normalise(written)


def check_operator(
    operator: Operator,
    *,
    oracle: Callable[..., Any] | None = None,
    laws: Iterable[Callable[..., Any]] = (),
    examples: int = 100,
    cases: Iterable[Sequence[object]] | None = None,
) -> list[str]:
    """Return the names of the checks that passed, or raise OperatorFailure. It is seeded.

    `contract` is the result count, exactness, and that only domain errors escape. It and the sympy form are
    also tried on irrational operands. `oracle` and `laws` add to what the operator declares.
    With `cases`, only those operands are tried; each is a number, or a text such as "sqrt(2)".
    """
    checks = _checks(operator, [*operator.laws, *laws], [*filter(None, (operator.oracle, oracle))])
    on_irrationals = [Case.sympy]
    if cases is not None:
        for values in (tuple(map(_value, case)) for case in cases):
            is_rational = all(isinstance(value, Fraction) for value in values)
            _run(operator, values, checks.values() if is_rational or operator.strategy else on_irrationals)
        return ["contract", *checks]
    has_result = _search(operator, list(checks.values()), examples, irrational=False)
    for values in _small_cases(operator):
        has_result |= _run(operator, values, checks.values())
    if not has_result:
        raise OperatorFailure(
            operator, "contract", (), "no input that was tried gave a result; declare `ranges`"
        )
    if operator.strategy is None:
        _search(operator, on_irrationals, max(1, examples // 5), irrational=True)
    return ["contract", *checks]


def _search(operator: Operator, checks: Sequence[Check], examples: int, *, irrational: bool) -> bool:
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
            defined |= _run(operator, drawn, checks)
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
