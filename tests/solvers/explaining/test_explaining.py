import re
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from hypothesis import given

from mdag import MdagError, parse_infix, parse_program
from mdag_operators import Registry, execute, operator, same
from mdag_operators.testing import graphs
from mdag_operators.values import is_approximate
from mdag_solvers import Candidate, Solution, solve
from mdag_solvers.explaining.numbers import number
from mdag_solvers.explaining.phrases import _CHINESE
from mdag_solvers.question.units import unit_of


def ran(program, registry=None):
    parsed = parse_program(program) if re.search(r"= \w\w+\(|unknown", program) else parse_infix(program)
    return Solution(status="solved", execution=execute(parsed, registry))


def solved(text, tokens, dialect="steps"):
    class Fixed:
        def propose(self, problem):
            return [Candidate(tokens.split(), dialect)]

    return solve(text, solver=Fixed())


def lines(solution, language=None):
    return [line.strip() for line in solution.explain(language=language).splitlines()]


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        (
            "a = sub(2, -1/3)\nb = div(a, 7/9)\nc = pow(-2, b)",
            [
                "Use the common denominator 3: 2 = 6/3",
                "a: 2 − (-1/3) = 6/3 − (-1/3) = 7/3",
                "b: (7/3) ÷ (7/9) = 3",
                "c: (-2)³ = -8",
            ],
        ),
        (
            "top = quadratic_extremum(-5, 20, 0)",
            ["top: -5x² + 20x is greatest at x = -20 ÷ (2 × (-5)) = 2", "There, -5 × 2² + 20 × 2 = 20"],
        ),
        ("at = quadratic_vertex(1, -6, 5)", ["at: x² − 6x + 5 is least at x = 6 ÷ (2 × 1) = 3"]),
        (
            "area = quadratic_integral(1, 2, 3, 0, -1)",
            [
                "area: Integrate 3x² − 1 from 1 to 2",
                "An antiderivative is F(x) = x³ − x",
                "F(2) − F(1) = 6 − 0 = 6",
            ],
        ),
    ],
)
def test_the_working(program, expected):
    shown = lines(ran(program))
    assert shown[shown.index("Steps:") + 1 :] == expected


def test_a_chinese_problem_is_explained_in_chinese():
    solution = solved(
        "笼中鸡兔共35个头，94只脚，兔有多少只？",
        "; = add x y q0 = add mul 2 x mul 4 y q1 return y [EOO]",
        "tree",
    )
    shown = lines(solution)
    assert shown[0] == "答案：12 只" and {
        "解得 x = 23, y = 12",
        "检验：2 × 23 + 4 × 12 = 94",
        "4：一只动物的腿数",
    } <= {*shown}
    assert "Check: 23 + 12 = 35" in lines(solution, "en")
    assert all(english.count("{}") == chinese.count("{}") for english, chinese in _CHINESE.items())


def test_assumed_and_unused_numbers_are_listed():
    text = "Ann is 9. She eats a dozen nuts a day. How many nuts does she eat in a week?"
    solution = solved(text, "neg q0 [EOS] mul q1 7 [EOO]")
    assert lines(solution)[-5:] == [
        "Assumed:",
        "“a dozen” is 12",
        "7: the days in a week",
        "Not used:",
        "9",
    ]
    assert {"unit": "nuts", "assumed": ["7"], "unused": ["q0"]}.items() <= solution.to_dict().items()


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Split 7 cups among 2. How many cups each?", "3.5 cups (= 7/2)"),
        ("Split 1 km among 3. How many km each?", "1/3 ≈ 0.33333333 km"),
        ("Split 3 boxes among 3. How many boxes does each get?", "1 box"),
        ("Split -$6 among 2. How much money does each get?", "-$3"),
        ("Split $93 among 2. How much money does each get?", "$46.50 (= 93/2)"),
    ],
)
def test_an_answer_has_both_forms_and_its_unit(text, answer):
    assert lines(solved(text, "div q0 q1 [EOO]"))[0] == f"Answer: {answer}"


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("How many more red apples does Jo have?", "red apples"),
        ("How many children went home?", "children"),
        ("How many square feet of carpet are needed?", "square feet"),
        ("How many miles per hour did she go?", "miles per hour"),
        ("What is the height, in meters?", "meters"),
        ("She ran 5 miles in hours. How far is it?", None),
        ("How old is Sam?", "years"),
        ("How many does James have?", None),
        ("How many are left?", None),
        ("How many hens and how many goats are there?", None),
        ("How many adults and children came?", None),
        ("A pen is $2. How much does the box weigh?", None),
        ("面积是多少平方厘米？", "平方厘米"),
        ("还剩（ ）万元。", "万元"),
        ("鸡兔各有多少只？", None),
        ("甲是乙的几分之几？", None),
    ],
)
def test_units(text, unit):
    assert unit_of(text) == unit


def test_a_plug_ins_operator_has_its_own_wording_even_under_a_built_in_name():
    twice = operator(name="gcd", wording="twice {a}")(lambda a: 2 * a)
    assert lines(ran("b = gcd(4)", Registry([twice])))[-1] == "b: twice 4 = 8"


def test_users_text_stays_text():
    text = "1. <img src=x onerror=f()> \\input{x} $5 & $6_ 100% [a](b)\n\n# \x1b[2J How many pens?"
    solution = solved(text, "add q0 q1 [EOO]")
    quote = solution.explain("markdown").splitlines()[0]
    assert "How many pens" in quote and not re.search(r"(?<!\\)[<$\[_#]|\x1b", quote)
    assert r"\textbackslash{}input\{x\} \$5 \& \$6\_ 100\%" in solution.explain("latex")
    assert "<img" not in solution._repr_html_() and "&lt;img" in solution._repr_html_()


def test_formats_and_failures(cli):
    assert (
        r"$x = \frac{1}{3} \approx 0.33333333$" in cli("run", "--expr", "3x=1", "--format", "markdown").stdout
    )
    assert r"\textbf{步骤}" in cli("run", "--expr", "3x=1", "--format", "latex", "--language", "zh").stdout
    assert solve("Hello.").explain() == "Refused: the problem has no numbers to compute with"
    for options in ({"form": "pdf"}, {"language": "fr"}):
        with pytest.raises(ValueError, match="must be one of"):
            ran("1+1").explain(**options)


def test_long_programs_are_cut_short():
    assert lines(ran("+".join("1" * 300)))[-1] == "… and 99 more"
    assert lines(ran("x = " + "+".join("1" * 300)))[-2:] == [
        "Solve the equations, which are too long to show",
        "Solution: x = 300",
    ]


@given(graphs())
def test_any_run_is_explained_and_its_numbers_read_back(graph):
    try:
        solution = Solution(status="solved", execution=execute(graph))
    except MdagError:
        return
    for language in ("en", "zh"):
        page = replace(solution, text="A week").explain("html", language=language)
        assert ElementTree.fromstring(page.replace("<br>", "")).find(".//math") is not None
    latex = solution.explain("latex")
    assert latex.count("{") == latex.count("}") and latex.count("$") % 2 == 0
    for value in solution.execution.values.values():
        if not is_approximate(value):
            assert same(execute(parse_infix(f"0 + {number(value).text}")).answers[0].value, value)


@pytest.mark.parametrize(
    "source", ["-1/3", "√8*3/4 + pi", "2^(1/3)/(1+pi)", "e^2/pi", "(1-√5)/2", "-pi*√2", "1/√pi", "2*3^(1/3)"]
)
def test_an_exact_number_reads_back(source):
    value = execute(parse_infix(source)).answers[0].value
    assert same(execute(parse_infix(f"0 + {number(value).text}")).answers[0].value, value)
    assert number(Fraction(-5, 4)).text == "-1.25"
