from fractions import Fraction
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdag import (
    Call,
    Expression,
    MdagError,
    parse_expression,
    parse_infix,
    parse_postfix,
    parse_prefix,
    to_infix,
    to_postfix,
    to_prefix,
)

leaves = (st.sampled_from(["a", "b", "total", "pi"]) | st.fractions(-9, 9, max_denominator=8)).map(
    lambda x: [x]
)
calls = st.sampled_from(
    [*(Call(name, 2) for name in ("add", "sub", "mul", "div", "pow")), Call("neg", 1), Call("gcd", 3)]
)
expressions = st.recursive(
    leaves,
    lambda inner: calls.flatmap(
        lambda c: st.tuples(*[inner] * c.arity).map(lambda parts: [*chain(*parts), c])
    ),
    max_leaves=12,
).map(Expression)


@given(expressions)
def test_each_notation_round_trips(expression):
    assert parse_expression(to_infix(expression)) == expression
    assert parse_prefix(to_prefix(expression)) == expression
    assert parse_postfix(to_postfix(expression)) == expression


@given(expressions)
def test_no_bracket_can_be_dropped(expression):
    text, opened = to_infix(expression), []
    for place, character in enumerate(text):
        if character == "(":
            opened.append(place)
        elif character == ")" and not text[: (start := opened.pop())].endswith("gcd"):
            assert parse_expression(text[:start] + text[start + 1 : place] + text[place + 1 :]) != expression


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("2x(x+1)(x−1)", "2*x*(x+1)*(x-1)"),
        ("xy² + x + y", "x*y^2 + x + y"),
        ("6 × 7 ÷ 4 · 2", "6*7/4*2"),
        ("（１＋２．５）＊［３－ｘ］", "(1+2.5)*(3-x)"),
        ("2**-3 * x⁻¹", "(2^(-3)) * (x^(-1))"),
        ("-a^2", "-(a^2)"),
        ("15% * (a+1)%", "0.15 * ((a+1)/100)"),
        ("1,250.5 + gcd(12,180)", "1250.5 + gcd(12, 180)"),
        ("3 1/2 + 2¾ + ½", "3.5 + 2.75 + 0.5"),
        ("2πr", "2*pi*r"),
        ("2√3 + 4!", "2*sqrt(3) + factorial(4)"),
        ("1/2 : 1/3", "(1/2) / (1/3)"),
        ("1.5e3 + 2e", "1500 + 2*e"),
        ("6/2(1+2)", "(6/2)*(1+2)"),
        ("rate(1+rate)", "rate*(1+rate)"),
        ("+3 - +2", "3 - 2"),
        ("3/4 ÷ 1/2 × 5", "(3/4) / (1/2) * 5"),
        ("12 ÷ 1/2 of 8", "12 / (1/2 * 8)"),
        ("15% of 80 + 1", "0.15 * 80 + 1"),
        ("2|x - |y||3", "2 * abs(x - abs(y)) * 3"),
        ("|a| - |b|", "abs(a) - abs(b)"),
        ("7!! + 0!!", "7 * 5 * 3 * 1 + 1"),
        ("0.(3) + 0.1666... + 1.0909…", "1/3 + 1/6 + 12/11"),
        ("2.5(4)", "2.5 * 4"),
        ("7 x 6 + x", "7 * 6 + x"),
        ("12x8", "12 * x8"),
    ],
)
def test_typed_forms(typed, plain):
    assert parse_expression(typed) == parse_expression(plain)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("12x8x2.5", "12*8*2.5"),
        ("3 X (4+5) =", "3*(4+5)"),
        ("3 x -4", "3 * -4"),
        ("a = b = 2", "a = b; b = 2"),
        ("2x1 + x2 = 5; x1 = 1", "2*x1 + x2 = 5; x1 = 1"),
        ("2x(3+4) = 28", "2*x*(3+4) = 28"),
        ("share(1 + x) = 6; share = 2", "share*(1 + x) = 6; share = 2"),
    ],
)
def test_typed_programs(signatures, typed, plain):
    assert parse_infix(typed, signatures) == parse_infix(plain, signatures)


def test_a_name_may_be_both_a_variable_and_an_operator(signatures):
    expression = parse_expression("sum(sum, 2) + sum(1 + 2)", signatures, names=["sum"])
    assert to_infix(expression) == "sum(sum, 2) + sum * (1 + 2)"


def test_decimals_are_exact():
    assert parse_expression("0.1").postfix == (Fraction(1, 10),)


@pytest.mark.parametrize(
    ("text", "unknowns"),
    [
        ("y = 2x, x + y = 3", ("y", "x")),
        ("hens + goats = 9\nhens = 2goats;", ("hens", "goats")),
        ("E + I = 9; E - I = 1", ("E", "I")),
        ("d + e = 5; d - e = 1", ("d", "e")),
        ("x = e", ("x",)),
        ("2e = 6", ("e",)),
    ],
)
def test_unknowns_come_in_order_of_appearance(text, unknowns):
    assert parse_infix(text).unknowns == unknowns


@pytest.mark.parametrize(
    ("text", "kind", "column"),
    [
        ("2*(3+", "syntax", 6),
        ("(1+2]", "syntax", 5),
        ("1+2)", "syntax", 4),
        ("", "syntax", 1),
        ("7 % 3", "syntax", 5),
        ("3.14159...", "syntax", 1),
        ("|3 - 4", "syntax", 7),
        ("(1+2)!!", "syntax", 6),
        ("5!!!", "syntax", 3),
        ("2x - 4", "grammar", 2),
        ("1.2.3", "syntax", 4),
        ("2,5 + 1", "syntax", 2),
        ("x < 3", "syntax", 3),
        ("__import__('os')", "syntax", 12),
        ("1 + sin(2)", "grammar", 5),
        ("sqrt(1, 2)", "grammar", 1),
        ("2 + x", "grammar", 5),
    ],
)
def test_an_error_points_at_its_token(signatures, text, kind, column):
    with pytest.raises(MdagError) as caught:
        parse_infix(text, signatures)
    assert (caught.value.kind, caught.value.column) == (kind, column)


@given(st.text("0123456789xye+-*/^()=;,.%²√! \n", max_size=25) | st.text(max_size=10))
def test_any_text_parses_or_raises_one_of_our_errors(signatures, text):
    try:
        program = parse_infix(text, signatures)
    except MdagError as error:
        assert error.kind in ("syntax", "grammar", "limit", "domain")
    else:
        program.check(signatures)
