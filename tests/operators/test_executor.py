import json
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from mdag import DomainError, MdagError, format_program, parse_infix, parse_program
from mdag_operators import execute

CASES = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "cases/programs.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.get("expr") or case["program"])
def test_the_cases_through_the_command(cli_json, case):
    arguments = ("--expr", case["expr"]) if "expr" in case else ("-",)
    result = cli_json("run", *arguments, stdin=case.get("program"), status=int("error" in case))
    if "error" in case:
        assert (result["status"], result["error"]["kind"], result["answers"]) == ("error", case["error"], [])
        return
    if "exact" in case:
        assert [answer["exact"] for answer in result["answers"]] == case["exact"]
    else:
        assert [(a["exact"], a["value"]) for a in result["answers"]] == [
            (None, pytest.approx(v)) for v in case["value"]
        ]
    assert cli_json("run", "-", stdin=result["program"])["answers"] == result["answers"]


def test_chickens_and_rabbits_keeps_every_value():
    run = execute(
        parse_program(
            "heads = 35\nfeet = 94\nc, r = linsolve(1, 1, 2, 4, heads, feet)\na = pow(c, 2)\nb = pow(r, 2)\nt = add(a, b)"
        )
    )
    assert run.values == {"heads": 35, "feet": 94, "c": 23, "r": 12, "a": 529, "b": 144, "t": 673}
    assert run.steps[-1].text == "529 + 144 = 673"


def test_the_operation_sequence_of_the_papers_table_5_agrees_with_sympy():
    given = ["0.23", "0.43", "0.18", "0.26", "0.71", "0.85"]
    program = "".join(f"q{i} = {value}\n" for i, value in enumerate(given)) + (
        "q6 = sub(q4, q5)\nq7, q8 = linsolve(q4, q3, q2, q5, q0, q6)\n"
        "q9 = quadratic_integral(q1, q8, q6, q7, q5)\nq10 = quadratic_extremum(q8, q6, q9)"
    )
    q0, q1, q2, q3, q4, q5 = map(sympy.Rational, given)
    x, q6 = sympy.Symbol("x"), q4 - q5
    q7, q8 = sympy.Matrix([[q4, q3], [q2, q5]]).inv() * sympy.Matrix([q0, q6])
    curve = q8 * x**2 + q6 * x + sympy.integrate(q6 * x**2 + q7 * x + q5, (x, q1, q8))
    [vertex] = sympy.solve(curve.diff(x), x)
    assert execute(parse_program(program)).answers[0].exact == str(curve.subs(x, vertex))


def test_a_domain_error_names_its_step():
    with pytest.raises(DomainError, match=r"step 2: division by zero\n    b = div\(1, a\)") as caught:
        execute(parse_program("a = sub(3, 3)\nb = div(1, a)"))
    assert caught.value.step == 2


@pytest.mark.parametrize(
    ("text", "exact", "value"),
    [
        ("sqrt(12)", "2*sqrt(3)", 12**0.5),
        ("(1 + √2)(1 − √2)", "-1", -1),
        ("1 / (1 + √2)", "-1 + sqrt(2)", 2**0.5 - 1),
        ("sqrt(3 + 2√2) − √2", "1", 1),
        ("(-8)^(2/3)", "4", 4),
        ("floor(√2 * √8) + ceil(π)", "8", 8),
        ("mod(-7, 3) + mod(7.5, 2)", "7/2", 3.5),
        ("10^400", "1" + "0" * 400, None),
        ("1.0001^10000", None, 2.7181459268),
        ("floor(1.0001^10000)", None, 2),
        ("(17.2^0.7 + 3^(1/7))^3", None, (17.2**0.7 + 3 ** (1 / 7)) ** 3),
    ],
)
def test_values_are_exact_or_marked(text, exact, value):
    answer = execute(parse_infix(text)).answers[0].to_dict()
    assert (answer["exact"], answer["value"]) == (exact, value and pytest.approx(value))


def test_a_rational_result_is_a_fraction():
    assert type(execute(parse_infix("√2 * √2")).answers[0].value) is Fraction


def test_an_unknown_operator_is_found_before_anything_runs():
    graph = parse_program("a = div(1, 0)\nb = mull(a, 2)")
    with pytest.raises(MdagError, match="Did you mean mul") as caught:
        execute(graph)
    assert caught.value.kind == "grammar" and "mull" in format_program(graph)
