import math
import statistics
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import numpy
import pytest
import scipy.integrate
import scipy.linalg
import scipy.special
import sympy
from hypothesis import given
from hypothesis import strategies as st

from mdag import DomainError, LimitError, NoSolutionError, UndeterminedError
from mdag_operators import Registry
from mdag_operators.testing import check_operator, values

OPERATORS = Registry()
X = sympy.Symbol("x", real=True)


def exact(function):
    """Make an oracle of a sympy function; it has no opinion where that is undefined."""

    def oracle(*operands):
        result = function(*map(sympy.Rational, operands))
        parts = result if isinstance(result, list) else [result]
        return parts if parts and all(sympy.S(part).is_real for part in parts) else None

    return oracle


def system(entries):
    n = math.isqrt(len(entries))
    return sympy.Matrix(n, n, entries[: n * n]), sympy.Matrix(entries[n * n :])


def sympy_linsolve(*entries):
    matrix, right = system(entries)
    return list(matrix.LUsolve(right)) if matrix.det() else []


def stationary(a, b, c):
    return sympy.solve(sympy.diff(a * X**2 + b * X + c), X)


SYMPY = {
    "add": sympy.Add,
    "sub": lambda a, b: sympy.Add(a, -b),
    "mul": sympy.Mul,
    "div": lambda a, b: a / b,
    "pow": lambda a, b: sympy.real_root(a, b.q) ** b.p,
    "neg": lambda a: sympy.Mul(-1, a),
    "sqrt": sympy.sqrt,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "mod": sympy.Mod,
    "gcd": sympy.igcd,
    "lcm": lambda *v: abs(sympy.ilcm(*v)),
    "factorial": sympy.factorial,
    "choose": lambda n, k: sympy.binomial(n, k) if min(n, k) >= 0 else [],
    "permutations": lambda n, k: sympy.ff(n, k) if min(n, k) >= 0 else [],
    "round": lambda x, places: sympy.Rational(
        str((Decimal(x.p) / x.q).quantize(Decimal(1).scaleb(-int(places)), ROUND_HALF_UP))
    ),
    "divmod": lambda a, b: [sympy.floor(a / b), sympy.Mod(a, b)],
    "exp": sympy.exp,
    "ln": sympy.log,
    "sum": sympy.Add,
    "mean": lambda *v: sympy.Add(*v) / len(v),
    "median": lambda *v: statistics.median(v),
    "mode": lambda *v: modes if len(modes := statistics.multimode(v)) == 1 else [],
    "share": lambda whole, *parts: [x * part for x in sympy.solve(X * sum(parts) - whole) for part in parts],
    "linsolve": sympy_linsolve,
    "quadratic_vertex": stationary,
    "quadratic_extremum": lambda a, b, c: [a * x**2 + b * x + c for x in stationary(a, b, c)],
    "quadratic_integral": lambda low, high, a, b, c: sympy.integrate(a * X**2 + b * X + c, (X, low, high)),
    "quadratic_roots": lambda a, b, c: sympy.Poly(a * X**2 + b * X + c, X).real_roots() if a else [],
}


def scipy_linsolve(*entries):
    matrix, right = (numpy.array(part, float) for part in system(entries))
    return scipy.linalg.solve(matrix, right).ravel() if numpy.linalg.cond(matrix) < 1e6 else None


SCIPY = {
    "linsolve": scipy_linsolve,
    "quadratic_integral": lambda low, high, *curve: scipy.integrate.fixed_quad(
        numpy.poly1d([float(c) for c in curve]), float(low), float(high)
    )[0],
    "choose": lambda n, k: float(scipy.special.comb(int(n), int(k))),
}


@pytest.mark.parametrize("name", OPERATORS)
def test_keeps_its_laws_and_agrees_with_sympy(name):
    assert "oracle" in check_operator(OPERATORS[name], oracle=exact(SYMPY[name]), examples=50)


@pytest.mark.parametrize("name", SCIPY)
def test_agrees_with_scipy(name):
    assert "oracle" in check_operator(OPERATORS[name], oracle=SCIPY[name], examples=50)


@given(st.integers(1, 5), st.data())
def test_linsolve_recovers_a_planted_solution(n, data):
    def draw(count):
        return data.draw(st.lists(values(), min_size=count, max_size=count))

    # A triangular matrix with no zero on its diagonal is regular, in any order of rows.
    rows = [[*[0] * i, draw(1)[0] or 1, *draw(n - i - 1)] for i in range(n)]
    rows, planted = data.draw(st.permutations(rows)), draw(n)
    right = [sum(a * x for a, x in zip(row, planted, strict=True)) for row in rows]
    assert OPERATORS["linsolve"](*(entry for row in rows for entry in row), *right) == tuple(planted)


@given(values().filter(bool), values(), values())
def test_the_quadratic_operators_recover_a_planted_parabola(a, place, height):
    curve = (a, -2 * a * place, a * place**2 + height)
    assert OPERATORS["quadratic_vertex"](*curve) == (place,)
    assert OPERATORS["quadratic_extremum"](*curve) == (height,)
    roots = sorted([place, height])
    assert OPERATORS["quadratic_roots"](a, -a * sum(roots), a * place * height) == tuple(roots)


@pytest.mark.parametrize(
    ("name", "operands", "error"),
    [
        ("div", (1, 0), DomainError),
        ("mod", (1, 0), DomainError),
        ("pow", (0, -1), DomainError),
        ("pow", (-4, Fraction(1, 2)), DomainError),
        ("pow", (-2, sympy.pi), DomainError),
        ("div", (1, sympy.sqrt(3 + 2 * sympy.sqrt(2)) - sympy.sqrt(2) - 1), DomainError),
        ("sqrt", (-1,), DomainError),
        ("linsolve", (1, 2, 2, 4, 3, 6), UndeterminedError),
        ("linsolve", (1, 2, 2, 4, 3, 7), NoSolutionError),
        ("quadratic_extremum", (0, 1, 1), DomainError),
        ("quadratic_vertex", (0, 1, 1), DomainError),
        ("quadratic_roots", (0, 1, 1), DomainError),
        ("quadratic_roots", (1, 0, 1), NoSolutionError),
        ("gcd", (Fraction(1, 2), 2), DomainError),
        ("factorial", (-1,), DomainError),
        ("pow", (9, 9**9), LimitError),
        ("pow", (2, -(10**100)), LimitError),
        ("pow", (sympy.pi, 10**50), LimitError),
        ("pow", (1 + Fraction(1, 10**100), 10**200), LimitError),
        ("mul", (10**3000, 10**3000), LimitError),
        ("factorial", (10**18,), LimitError),
        ("choose", (10**100, 10**50), LimitError),
        ("permutations", (10**100, 10**9), LimitError),
    ],
)
def test_undefined_and_enormous_results(name, operands, error):
    with pytest.raises(error):
        OPERATORS[name](*operands)


def test_powers_of_one_and_zero_are_never_enormous():
    assert [OPERATORS["pow"](base, 10**100 + 1)[0] for base in (0, 1, -1)] == [0, 1, -1]
