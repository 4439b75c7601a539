"""What training makes of a label: a formula after a system, one form, and the text that the rules pass on."""

from fractions import Fraction

import pytest

from mdag import EquationSet, to_steps
from mdag_operators import Registry, execute
from mdag_solvers.datasets.equivalents import in_one_form
from mdag_solvers.datasets.labels import make_example
from mdag_solvers.datasets.passed_on import as_passed_on
from mdag_solvers.datasets.reading import read_files
from mdag_solvers.plugin import Row

REGISTRY = Registry()


def example(text, label, *answers, asked=()):
    return make_example(Row(text, label, tuple(map(Fraction, answers)), asked=asked), REGISTRY)


def steps(graph):
    return " ".join(to_steps(graph)).replace(" [EOS]", ";").removesuffix(" [EOO]")


def values(graph):
    return [answer.value for answer in execute(graph, REGISTRY).answers]


@pytest.mark.parametrize(
    ("text", "label", "answer", "wanted"),
    [
        ("Sum 30, difference 6. Product?", "x+y=30; x-y=6; z=x*y", 216, "linsolve 1 1 1 -1 q0 q1; mul q2 q3"),
        (
            "Neighbours make 132. Larger?",
            "x*(x+1)=132; z=x+1",
            12,
            "neg q0; quadratic_roots 1 1 q1; add q3 1",
        ),
        (
            "Neighbours make 132. Larger?",
            "x*(x+1)=132; z=x+1",
            -11,
            "neg q0; quadratic_roots 1 1 q1; add q2 1",
        ),
    ],
)
def test_a_formula_follows_the_solving_with_the_gold_root(text, label, answer, wanted):
    assert steps(example(text, label, answer, asked=("z",)).graph) == wanted


@pytest.mark.parametrize(
    ("text", "labels", "wanted"),
    [
        ("11, 13 and 17", ["11+13+17", "17+(13+11)", "(11+17)+13"], "add q0 q1; add q2 q3"),
        ("11, 13, 17 and 19", ["11+13+17+19", "(19+11)+(13+17)", "sum(19,17,13,11)"], "sum q0 q1 q2 q3"),
        ("11, 13, 17 and 19", ["11*13+17*19", "19*17+13*11"], "mul q0 q1; mul q2 q3; add q4 q5"),
        ("half of 18", ["18/2", "0.5*18"], "mul q0 q1"),
    ],
)
def test_equivalent_labels_get_one_form(text, labels, wanted):
    assert {steps(in_one_form(example(text, label).graph, 6)) for label in labels} == {wanted}


@pytest.mark.parametrize(
    ("text", "label", "story", "wanted"),
    [
        ("3. Jo has 12 pens , and buys 7 . How many now ?", "12+7", "Jo has 12 pens, and", "add q0 q1"),
        ("A sack of 4 kg fills bags of 250 g. How many bags?", "4*1000/250", "4000 grams", "div q0 q1"),
        (
            "Riders must be 48 inches. Pip is 3 feet 7 inches. How many inches short is he?",
            "48-(3*12+7)",
            "43 inches",
            "sub q0 q1",
        ),
    ],
)
def test_a_label_follows_the_text_that_the_rules_pass_on(text, label, story, wanted):
    passed_on = as_passed_on(example(text, label), REGISTRY)
    assert story in passed_on.text and steps(passed_on.graph) == wanted


@pytest.mark.parametrize(
    ("text", "label", "answers"),
    [
        ("鸡兔共35只，有94只脚．鸡和兔各有多少只？", "x+y=35; 2*x+4*y=94", (23, 12)),
        (
            "两根绳子共长3米，甲比乙长40厘米．甲比乙的几倍少20厘米？",
            "x+y=3*100; x-y=40; x=z*y-20",
            ("19/13",),
        ),
        ("3. 某商品原价400元，两次降价后为324元．求平均每次降价的百分率．", "400*(1-x)^2=324", ("0.1",)),
    ],
)
def test_equations_stay_equations_in_the_text_that_is_passed_on(text, label, answers):
    passed_on = as_passed_on(example(text, label, *answers), REGISTRY)
    assert isinstance(passed_on.program, EquationSet) and set(map(Fraction, answers)) <= set(
        values(passed_on.program)
    )
    assert [item.value for item in passed_on.program.inputs] == [q.value for q in passed_on.quantities]


def test_the_written_problems_reach_their_answers_in_their_one_form(root):
    rows = read_files([root / "data/english/train"], [])[::40]
    constants = (
        {Fraction(n) for n in range(2001)} | {Fraction(n, 100) for n in range(400)} | {3600, 5280, 10_000}
    )
    for row in rows:
        graph = make_example(row, REGISTRY, constants).graph
        assert graph is None or values(in_one_form(graph, 6)) == values(graph), row.place
    assert len(rows) > 500
