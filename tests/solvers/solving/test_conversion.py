"""What mdag prints, it reads back."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdag import GrammarError, MdagError, format_literal, parse_infix, parse_program
from mdag_operators import Registry, execute, same
from mdag_operators.testing import graphs
from mdag_solvers.solving import conversion

REGISTRY = Registry()
READ_AS = {form: form for form in conversion.SOURCES} | dict.fromkeys(
    ("lowered", "binary", "pruned", "canonical"), "text"
)
EQUATIONS = [
    "unknown x, y\nequation x + y = 5\nequation x - y = 1",
    "unknown x, y\nequation x + y = 5\nequation x - y = 1\nreturn y",
    "a = -2\nunknown x\nequation a * x^2 + 8 = 0",
    "unknown x\nequation x^2 = 9\nwhere x > 0",
    "unknown x\nequation x^2 - 2 * x + 1 = 0",
    "unknown x\nequation x^2 / (x - 3) = 9 / (x - 3)",
    "unknown x, y, xy\nequation x = 2\nequation y = 3\nequation xy = 1",
    "unknown e, x\nequation e * x = 6\nequation e = 2",
    "unknown pi\nequation 2 * pi = 1",
    "unknown x\nequation mean(x, 1/3, 2) = 7",
    "unknown x\nequation x^3 - 3 * x + 1 = 0",
]


def assert_comes_back_or_is_refused(program, form):
    expected = execute(program).answers
    try:
        text = conversion.write(program, form, REGISTRY, values=True)
    except MdagError as error:
        assert error.kind in ("grammar", "limit")
        return
    quantities = [format_literal(item.value) for item in program.inputs] if form in ("steps", "tree") else []
    found = execute(conversion.read(text, READ_AS[form], REGISTRY, quantities)).answers
    assert len(found) == len(expected) and all(
        same(a.value, b.value) for a, b in zip(found, expected, strict=True)
    )


@pytest.mark.parametrize("form", READ_AS)
@given(graphs(max_steps=3))
def test_a_graph_comes_back_from_every_form(form, graph):
    try:
        execute(graph)
    except MdagError:
        return
    assert_comes_back_or_is_refused(graph, form)


@pytest.mark.parametrize("form", READ_AS)
def test_equations_come_back_from_every_form(form):
    for text in EQUATIONS:
        assert_comes_back_or_is_refused(parse_program(text), form)


def test_infix_refuses_a_return():
    with pytest.raises(GrammarError, match="no `return`"):
        conversion.write(parse_program(EQUATIONS[1]), "infix", REGISTRY, values=True)


atoms = st.sampled_from(["e", "pi", "2", "(-3)", "(2/3)", "sqrt(5)", "ln(3)", "2^(1/3)"])
sums = st.recursive(
    atoms, lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from("+-*/^"), inner), max_leaves=4
)


@given(sums | st.sampled_from(["e", "e^2", "2^x = 10", "3^(x + 1) = e"]))
def test_an_exact_value_reads_back(text):
    try:
        [answer] = execute(parse_infix(text)).answers
    except MdagError:
        return
    if answer.exact is not None:
        [again] = execute(parse_infix(answer.exact, REGISTRY.signatures)).answers
        assert again.exact is not None and same(again.value, answer.value)
