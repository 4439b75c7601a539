from fractions import Fraction

import pytest
from hypothesis import given

from mdag import MdagError, ParseError, format_program, from_json, parse_infix, parse_program, to_json
from mdag_operators import execute
from mdag_operators.testing import graphs


@given(graphs())
def test_text_and_json_round_trip(signatures, graph):
    assert parse_program(format_program(graph), signatures) == graph
    assert from_json(to_json(graph)) == graph


@pytest.mark.parametrize(
    "text", ["x + y = 35; 2x + 4y = 94", "d + e = 5; d - e = -1/3", "x = e^2", "ab + a + b2 = √a"]
)
def test_equations_round_trip(text):
    program = parse_infix(text)
    assert parse_program(format_program(program)) == program
    assert from_json(to_json(program)) == program


def test_two_inputs_with_one_value_stay_two():
    assert parse_program("a = 2\nb = 2\nc = sub(a, b)") != parse_program("a = 2\nb = 2\nc = sub(a, a)")


def test_comments_windows_line_ends_and_keywords_as_names():
    graph = parse_program(
        "\ufeffformat 1\r\nunknown = .5  # half\r\n\r\n鸡 = mul(unknown, -7/2)\r\nreturn 鸡, unknown\r\n"
    )
    assert [answer.value for answer in execute(graph).answers] == [Fraction(-7, 4), Fraction(1, 2)]


def test_a_program_may_define_e_and_pi():
    assert execute(parse_program("pi = 3.14\ne = mul(pi, 2)\nf = add(e, 1)")).answers[0].exact == "182/25"
    assert execute(parse_program("f = mul(pi, 2)")).answers[0].exact == "2*pi"


@pytest.mark.parametrize(
    ("text", "kind", "line", "column"),
    [
        ("a = 1\nb = add(a, c)", "grammar", 2, 12),
        ("a = add(1, b)\nb = 2", "grammar", 1, 12),
        ("a = 1\n\n  b = frob(a)", "grammar", 3, 7),
        ("a, b = add(1, 2)", "grammar", 1, 8),
        ("a = 1\na = 2", "grammar", 2, 1),
        ("pi = 3\na = pi", "grammar", 2, 5),
        ("a = 1\nreturn a, z", "grammar", 2, 11),
        ("a = 1 + 2", "syntax", 1, 5),
        ("a = add(1, mul(2, 3))", "syntax", 1, 12),
        ("a = add(1,)", "syntax", 1, 11),
        ("2a = 1", "syntax", 1, 1),
        ("hello", "syntax", 1, 1),
        ("a = 1\nreturn a\nb = 2", "syntax", 3, 1),
        ("format 2\na = 1", "syntax", 1, 8),
        ("unknown x\nequation x + * 2 = 1", "syntax", 2, 14),
        ("unknown x\nequation x + y = 1", "grammar", 2, 10),
        ("a = 1/0", "domain", 1, 5),
        ("a = 1e999999999", "limit", 1, 5),
        ("a = " + "9" * 5000, "limit", 1, 5),
    ],
)
def test_an_error_points_at_its_place(signatures, text, kind, line, column):
    with pytest.raises(MdagError) as caught:
        parse_program(text, signatures)
    assert (caught.value.kind, caught.value.line, caught.value.column) == (kind, line, column)


def test_an_error_says_where_what_and_what_would_work():
    with pytest.raises(MdagError) as caught:
        parse_program("q0 = 1\nq1 = mul(q0, q5)")
    assert (
        str(caught.value)
        == "line 2: 'q5' is not defined\n    q1 = mul(q0, q5)\n                 ^^\nAvailable here: q0."
    )


@pytest.mark.parametrize(
    "text", ["[]", "{", '{"version": 2}', '{"version": 1, "inputs": [3]}', "[" * 100_000]
)
def test_damaged_json_is_a_syntax_error(text):
    with pytest.raises(ParseError):
        from_json(text)


def test_a_stored_json_program_of_version_1_opens():
    stored = """{"format": "mdag-program", "version": 1, "inputs": [{"name": "a", "value": "7/2"}],
        "operations": [{"operator": "mul", "operands": ["a", "4"], "outputs": ["b"]}], "answer": ["b"]}"""
    assert execute(from_json(stored)).answers[0].exact == "14"
