"""The engine as a library: other inputs, sympy, pickling and bounds."""

import copy
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from mdag import DomainError, GrammarError, LimitError, MdagError, parse_infix, parse_program
from mdag_operators import Registry, deadline, execute, from_sympy, operator, same, to_sympy
from mdag_operators.testing import graphs

PENS = parse_program("pens = 12\nboxes = 7\ntotal = mul(pens, boxes)")
x, y = sympy.symbols("x y")


def exact(program, **options):
    return [answer.exact for answer in execute(program, **options).answers]


@pytest.mark.parametrize(
    "value",
    [Fraction(1, 10), Decimal("0.10"), "0.1", "1/10", "10%", 0.1, numpy.float32(0.1), sympy.Rational(1, 10)],
)
def test_an_input_of_any_type_is_exact(value):
    assert exact(PENS, inputs={"pens": value, "boxes": numpy.int64(3)}) == ["3/10"]


@pytest.mark.parametrize("value", [True, None, float("nan"), Decimal("Infinity"), "many", "sqrt(2)", 1j, [1]])
def test_an_input_that_is_no_number_is_named(value):
    with pytest.raises(MdagError, match="the input pens"):
        execute(PENS, inputs={"pens": value})


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(GrammarError, match=r"(?s)'pen'.*pens, boxes"):
        execute(PENS, inputs={"pen": 1})


def test_equations_take_inputs_too():
    assert exact("a = 2\nunknown x\nequation a * x = 6", inputs={"a": 3}) == ["2"]
    assert exact(from_sympy(sympy.Eq(x * y, 6)), inputs={"y": 4}) == ["3/2"]


@pytest.mark.parametrize(
    ("source", "answers"),
    [
        (sympy.sqrt(8) + sympy.Rational(1, 2), ["1/2 + 2*sqrt(2)"]),
        ([sympy.Float(0.1) * sympy.pi, sympy.E**2], ["pi/10", "exp(2)"]),
        ([sympy.Eq(x + y, 35), sympy.Eq(2 * x + 4 * y, 94)], ["23", "12"]),
        (sympy.Eq(sympy.Max(x, 3, 4), 7), ["7"]),
        ([sympy.Eq(abs(x - 1), 3), x < 0], ["-2"]),
    ],
)
def test_from_sympy(source, answers):
    assert exact(from_sympy(source)) == answers


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("__import__('os')", "no sympy expression"),
        (sympy.Eq(1, 1), "no sympy expression"),
        (sympy.sin(x), "no operator has the sympy form sin"),
        (sympy.I + x, "ImaginaryUnit"),
        (sympy.Symbol("a b") + 1, "can't name a variable"),
        ([x + 1, sympy.Eq(x, 1)], "either expressions or equations"),
        (x + y, "no value for x, y"),
    ],
)
def test_from_sympy_says_what_it_can_not_read(source, message):
    with pytest.raises(GrammarError, match=message):
        execute(from_sympy(source))


NAMES = ("add", "sub", "mul", "div", "abs", "max", "floor", "mean", "share")


@given(graphs({name: Registry().signatures[name] for name in NAMES}, max_steps=3))
def test_a_program_comes_back_from_sympy_with_its_answers(graph):
    try:
        expected = execute(graph).answers
    except DomainError:
        return
    values = {item.name: item.value for item in graph.inputs}
    for answer, form in zip(expected, to_sympy(graph), strict=True):
        inputs = {symbol.name: values[symbol.name] for symbol in form.free_symbols}
        assert same(execute(from_sympy(form), inputs=inputs).answers[0].value, answer.value)


def test_a_run_with_a_local_operator_can_be_pickled_and_copied():
    registry = Registry()
    registry.register(operator(name="twice", wording=lambda a: f"twice {a}")(lambda a: 2 * a))
    run = execute(parse_infix("twice(sqrt(2)) + 1", registry.signatures), registry)
    for again in (pickle.loads(pickle.dumps(run)), copy.deepcopy(run)):  # noqa: S301
        assert [step.text for step in again.steps] == [step.text for step in run.steps]
        assert again.answers == run.answers and again.steps[0].operator is registry["sqrt"]


@pytest.mark.parametrize("text", ["^".join(["sqrt(2)"] * 60), "sqrt(2 + " * 60 + "1" + ")" * 60])
def test_a_tower_ends_as_an_approximation(text):
    [answer] = execute(parse_infix(text)).answers
    assert answer.exact is None and float(answer.value) == pytest.approx(2)


@pytest.mark.parametrize("text", ["+".join(f"sqrt({n})" for n in range(2, 9)), "+".join(map(str, range(99)))])
def test_every_execution_has_a_time_limit(monkeypatch, text):
    monkeypatch.setattr(deadline, "TIME_LIMIT", -1e-9)
    with pytest.raises(LimitError, match="did not finish"):
        execute(parse_infix(text))


TINY = "*".join(["e^-199"] * 6)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("floor(1 - e^-150)", 0),
        (f"ceil(sqrt(1 + {TINY}) - 1)", 1),
        ("floor(sqrt(10^100 - 1))", 10**50 - 1),
        ("sqrt(10^200 + 1) - 10^100", None),
        ("factorial(2 + e^-150)", None),
        ("mod(7 * 10^3999, sqrt(2))", None),
        ("sqrt(x) + y = 10^40; y = 10^40 + 1", None),
        ("((x - 1)^2 + 10^-80)(x^3 + 1) = 0", -1),
    ],
)
def test_an_approximation_never_passes_for_exact(text, right):
    try:
        answers = execute(parse_infix(text)).answers
    except (DomainError, LimitError):
        assert right is None
    else:
        assert len(answers) == 1 and (answers[0].exact is None or answers[0].value == right)


def test_a_condition_on_a_tie_of_approximations_is_an_error():
    with pytest.raises(LimitError, match="too close"):
        execute("unknown x\nequation x = 10^100\nwhere x < sqrt(10^200 + 1)")


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("mean(71, 88, x) = 82", ["87"]),
        ("max(x, 3, 4) = 7", ["7"]),
        ("median(3, 9, x, 12, 5) = 7", ["7"]),
        ("ln(x) + ln(x - 3) = ln(10)", ["5"]),
        ("x^3 = 20; y = round(x, 2)", ["20**(1/3)", "271/100"]),
    ],
)
def test_an_unknown_may_stand_inside_an_operator(text, answers):
    assert exact(parse_infix(text)) == answers


@given(st.sets(st.integers(-6, 6), min_size=1, max_size=3), st.integers(-6, 6), st.sampled_from("*/"))
def test_planted_roots_count_only_where_the_equation_is_defined(roots, edge, sign):
    text = "".join(f"(x - ({root}))" for root in roots) + f" {sign} sqrt(x - ({edge})) = 0"
    expected = sorted({root for root in roots if root > edge} | ({edge} if sign == "*" else set()))
    try:
        assert exact(parse_infix(text)) == [*map(str, expected)]
    except DomainError:
        assert not expected
