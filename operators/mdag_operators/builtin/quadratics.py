"""Operators on the quadratic a*x**2 + b*x + c."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from mdag import DomainError, NoSolutionError
from mdag_operators.declaration import operator
from mdag_operators.powers import real_power
from mdag_operators.values import Value, is_zero, normalise, same, sign

_CURVE = "{a}·x² + {b}·x + {c}"


def _require_curve(a: Value) -> None:
    if is_zero(a):
        raise DomainError("a is 0, so this is no quadratic")


def _extremum(a: Any, b: Any, c: Any) -> Any:
    return c - b * b / (4 * a)


def _vertex(a: Any, b: Any, c: Any) -> Any:
    return -b / (2 * a)


def _integral(lower: Any, upper: Any, a: Any, b: Any, c: Any) -> Any:
    return a * (upper**3 - lower**3) / 3 + b * (upper**2 - lower**2) / 2 + c * (upper - lower)


def _roots(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    reach = (-_extremum(a, b, c) / a) ** Fraction(1, 2)
    return _vertex(a, b, c) - reach, _vertex(a, b, c) + reach


def _obeys_simpson(lower: Value, upper: Value, a: Value, b: Value, c: Value, result: Value) -> bool:
    first, middle, last = (a * x * x + b * x + c for x in (lower, (lower + upper) / 2, upper))
    return same(6 * result, (upper - lower) * (first + 4 * middle + last))


@operator(
    wording={"en": f"the extreme value of {_CURVE}", "zh": f"{_CURVE} 的最值"},
    expansion=_extremum,
    laws=[lambda a, b, c, result: same(b * b, 4 * a * (c - result))],  # the level line touches once
    templates=[
        "Let {result} be the extreme value of {a} * x^2 + {b} * x + {c}.",
        "Let {result} be the height of the parabola y = {a} * x^2 + {b} * x + {c} at its vertex.",
        "Find the minimum value of {a}x^2 + {b}x + {c}.",
    ],
)
def quadratic_extremum(a: Value, b: Value, c: Value) -> Value:
    """Return the value of a*x**2 + b*x + c at its vertex: the height, not the position.

    Raises DomainError if a is zero.
    """
    _require_curve(a)
    return _extremum(a, b, c)


@operator(
    wording={"en": f"the x at which {_CURVE} is extreme", "zh": f"{_CURVE} 取得最值处的 x"},
    expansion=_vertex,
    laws=[lambda a, b, c, result: is_zero(2 * a * result + b)],
    templates=[
        "Let {result} be the position of the vertex of {a} * x^2 + {b} * x + {c}.",
        "For which x is {a}x^2 + {b}x + {c} smallest?",
    ],
)
def quadratic_vertex(a: Value, b: Value, c: Value) -> Value:
    """Return the x at which a*x**2 + b*x + c has its extremum. Raises DomainError if a is zero."""
    _require_curve(a)
    return _vertex(a, b, c)


@operator(
    wording={
        "en": f"the integral of {_CURVE} from {{lower}} to {{upper}}",
        "zh": f"{_CURVE} 从 {{lower}} 到 {{upper}} 的积分",
    },
    expansion=_integral,
    laws=[_obeys_simpson],
    templates=[
        "Let {result} be the integral of {a} * x^2 + {b} * x + {c} from {lower} to {upper}.",
        "Between {lower} and {upper}, the signed area under {a} * x^2 + {b} * x + {c} is {result}.",
        "Integrate {a}x^2 + {b}x + {c} from {lower} to {upper}.",
    ],
)
def quadratic_integral(lower: Value, upper: Value, a: Value, b: Value, c: Value) -> Value:
    """Return the integral of a*x**2 + b*x + c from lower to upper. Here a may be zero."""
    return _integral(lower, upper, a, b, c)


@operator(
    outputs=("smaller", "larger"),
    wording={"en": f"the roots of {_CURVE}", "zh": f"{_CURVE} 的根"},
    expansion=_roots,
    laws=[lambda a, b, c, x, y: same(a * (x + y), -b) and same(a * x * y, c) and sign(y - x) >= 0],
    templates=[
        "Let {smaller} and {larger} be the roots of {a} * x^2 + {b} * x + {c}, the smaller first.",
        "Solve {a}x^2 + {b}x + {c} = 0.",
    ],
)
def quadratic_roots(a: Value, b: Value, c: Value) -> tuple[Value, Value]:
    """Return both roots of a*x**2 + b*x + c, the smaller first; a double root twice.

    Raises DomainError if a is zero or the roots are not real.
    """
    _require_curve(a)
    square = normalise(-_extremum(a, b, c) / a)
    if sign(square) < 0:
        raise NoSolutionError("the quadratic has no solution among the real numbers")
    centre, reach = _vertex(a, b, c), real_power(square, Fraction(1, 2))
    return centre - reach, centre + reach
