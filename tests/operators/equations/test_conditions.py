import pytest

import mdag
from mdag import GrammarError, NoSolutionError, ParseError, UndeterminedError, parse_program
from mdag_operators import execute, to_sympy

HEAD = "area = 15\nunknown x\nequation x * (x + 2) = area\n"


@pytest.mark.parametrize(
    ("lines", "exact"),
    [
        ("where x > 0", ["3"]),
        ("where x ≥ -5", ["-5", "3"]),
        ("where x > -5", ["3"]),
        ("where 2x <= area - 9\nwhere x < 3", ["-5"]),
        ("where 1 / (x - 3) < 1", ["-5"]),
    ],
)
def test_conditions_choose_the_answers_and_leave_the_solutions(lines, exact):
    program = parse_program(HEAD + lines)
    run = execute(program)
    assert ([answer.exact for answer in run.answers], len(run.solutions)) == (exact, 2)
    assert parse_program(mdag.format_program(run.program)) == mdag.from_json(mdag.to_json(program)) == program


def test_a_linear_equation_keeps_its_condition():
    program = parse_program("unknown x\nequation 2x = 6\nwhere x > 0")
    assert execute(program).program == program


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (HEAD + "where x > 9", NoSolutionError, "meets the conditions"),
        ("unknown a, x\nequation a * x = 2a\nwhere a > 0", UndeterminedError, "a condition needs a"),
        (HEAD + "where x", ParseError, "one of <"),
        (HEAD + "where 0 < x < 4", ParseError, "one a line"),
        (HEAD + "where x > ", ParseError, "expected"),
        (HEAD + "where z > 0", GrammarError, "z"),
        ("a = 3\nwhere a > 0", GrammarError, "solutions of equations"),
    ],
)
def test_a_condition_that_can_not_hold_or_be_read_says_why(text, error, message):
    with pytest.raises(error, match=message):
        execute(parse_program(text))


def test_where_is_still_a_name():
    assert execute(parse_program("where = 3\nb = add(where, 1)")).answers[0].value == 4


def test_no_form_drops_a_condition_silently(cli):
    text = HEAD + "where x >= 0"
    assert r"x &\ge 0" in mdag.to_latex(parse_program(text))
    assert str(to_sympy(parse_program(text))[-1]) == "x >= 0"
    lowered = cli("convert", "-", "--to", "lowered", stdin=text).stdout
    assert [answer.exact for answer in execute(parse_program(lowered)).answers] == ["3"]
    for form in ("tree", "infix"):
        assert "no conditions" in cli("convert", "-", "--to", form, stdin=text, status=1).output
    with pytest.raises(GrammarError, match="relation"):
        mdag.from_json(mdag.to_json(parse_program(text)).replace(">=", "!="))
