import pytest
from hypothesis import example, given, reject
from hypothesis import strategies as st

from mdag import (
    DomainError,
    GrammarError,
    Graph,
    Input,
    LimitError,
    Operation,
    StepsGrammar,
    TreeGrammar,
    canonical,
    format_program,
    from_expressions,
    lower,
    parse_expression,
    parse_infix,
    parse_program,
    remove_dead_steps,
    to_binary,
    to_dot,
    to_expressions,
    to_infix,
    to_latex,
    to_mermaid,
    to_prefix,
    to_steps,
    to_tree,
    topological_order,
)
from mdag.builder import renamed
from mdag.rewrites.simplifying import simplified
from mdag_operators import Registry, execute, to_sympy
from mdag_operators.testing import graphs
from mdag_operators.values import to_fraction

SIGNATURES = Registry().signatures
EXPANDABLE = {n: s for n, s in SIGNATURES.items() if s.expansion or n in ("add", "sub", "mul", "div", "pow")}


def answers(graph):
    return [to_fraction(answer.value) for answer in execute(graph).answers]


def through_tree(graph):
    grammar, values = TreeGrammar(SIGNATURES, len(graph.inputs)), [item.value for item in graph.inputs]
    singles = (Graph(graph.inputs, graph.operations, [name]) for name in graph.answer)
    return [
        value for single in singles for value in answers(grammar.parse(to_tree(single, SIGNATURES), values))
    ]


CONVERSIONS = {
    "binary": lambda g: answers(to_binary(g, SIGNATURES)),
    "simplified": lambda g: answers(simplified(g)),
    "simplified binary": lambda g: answers(simplified(to_binary(g, SIGNATURES))),
    "pruned": lambda g: answers(remove_dead_steps(g)),
    "canonical": lambda g: answers(canonical(g, SIGNATURES)),
    "trees": lambda g: answers(
        from_expressions(to_expressions(to_binary(g, SIGNATURES), SIGNATURES), g.inputs)
    ),
    "infix": lambda g: [
        answers(parse_infix(to_infix(e)))[0] for e in to_expressions(g, SIGNATURES, values=True)
    ],
    "tree tokens": through_tree,
    "sympy": lambda g: [to_fraction(value) for value in to_sympy(g, values=True)],
}


@pytest.mark.parametrize("name", CONVERSIONS)
@given(graph=graphs(EXPANDABLE, max_steps=3))
@example(graph=parse_program("a = 7\nb = 2\nc = sub(b, a)\nd = div(c, b)\ne1 = neg(d)\nf = pow(e1, b)"))
@example(graph=parse_program("a = -7\nb = 2\nc = min(a, b)\nd = max(a, b, 9)\nf = abs(a)\nreturn c, d, f"))
@example(
    graph=parse_program(
        "a = 7\nb = 3\nx, y = linsolve(1, b, 2, -1, a, 5)\nu, v = quadratic_roots(1, a, 12)\nreturn x, y, u, v"
    )
)
def test_every_conversion_keeps_the_value(name, graph):
    try:
        expected = answers(graph)
    except (DomainError, LimitError):
        reject()
    converted = CONVERSIONS[name](graph)
    assert all(abs(a - b) <= max(abs(b), 1) / 10**20 for a, b in zip(converted, expected, strict=True))


@given(graphs(EXPANDABLE))
def test_a_binary_graph_has_only_binary_arithmetic(graph):
    for step in to_binary(graph, SIGNATURES).operations:
        assert step.operator in ("add", "sub", "mul", "div", "pow") and len(step.operands) == 2


@pytest.mark.parametrize(
    "entries",
    ["0, 1, 1, 0, 7, 5", "0, 1, 1, 1, 0, 1, 1, 1, 0, 5, 4, 3", "1, 1, 0, 1, 1, 1, 0, 1, 1, 3, 6, 5"],
)
def test_a_zero_pivot_does_not_break_an_expanded_system(entries):
    graph = parse_program(f"{'x, y' if entries.count(',') == 5 else 'x, y, z'} = linsolve({entries})")
    assert execute(to_binary(graph, SIGNATURES)).answers == execute(graph).answers


def test_simplifying_leaves_no_arithmetic_on_ones_and_no_spare_sign():
    system = parse_program("q0 = 81\nq1 = 9\nx, y = linsolve(1, 1, 1, -1, q0, q1)")
    short = simplified(to_binary(system, SIGNATURES))
    assert answers(short) == [45, 36]
    assert sorted(step.operator for step in short.operations) == ["add", "div", "div", "sub"]


def test_an_operator_with_no_expansion_is_named():
    with pytest.raises(GrammarError, match="step 2: floor declares no expansion"):
        to_binary(parse_program("a = div(7, 2)\nb = floor(a)"), SIGNATURES)


def test_equal_subexpressions_are_shared():
    assert format_program(parse_infix("(1+2) * (1+2)")) == "q0 = add(1, 2)\nq1 = mul(q0, q0)"


@given(graphs(), st.randoms(use_true_random=False))
def test_the_canonical_form_ignores_how_a_program_is_written(graph, rng):
    steps = [
        Operation(s.operator, rng.sample(s.operands, len(s.operands)), s.outputs)
        if SIGNATURES[s.operator].commutative
        else s
        for s in graph.operations
    ]
    steps = topological_order(rng.sample([*steps, Operation("neg", [1], ["dead"])], len(steps) + 1))
    rewritten = renamed(Graph(graph.inputs, steps, graph.answer), {name: f"{name}_b" for name in graph.names})
    form = canonical(graph, SIGNATURES)
    assert canonical(rewritten, SIGNATURES) == form == canonical(form, SIGNATURES)


def test_the_canonical_form_keeps_real_differences():
    def form(text):
        return canonical(parse_program(text), SIGNATURES)

    assert form("a = 1\nb = 2\nc = sub(a, b)") == form("y = 2\nx = 1\nz = sub(x, y)")
    assert form("a = 1\nb = 2\nc = sub(a, b)") != form("a = 1\nb = 2\nc = sub(b, a)")
    assert form("a = 2\nb = 2\nc = mul(a, b)") != form("a = 2\nb = 2\nc = mul(a, a)")


def chain(length, operand):
    steps = (Operation("add", [f"q{i}", operand or f"q{i}"], [f"q{i + 1}"]) for i in range(length))
    return Graph([Input("q0", 0)], steps)


def test_a_tree_that_would_blow_up_is_refused_before_it_is_built():
    with pytest.raises(LimitError, match="written as a tree"):
        to_expressions(chain(500, None), SIGNATURES)


def test_nothing_recurses_on_depth():
    graph = chain(5000, 1)
    [tree] = to_expressions(graph, SIGNATURES)
    assert parse_expression(to_infix(tree)) == tree and hash(tree) and to_prefix(tree) and to_latex(tree)
    assert StepsGrammar(SIGNATURES, 1).parse(to_steps(graph), [0]) == graph
    assert through_tree(canonical(to_binary(graph, SIGNATURES), SIGNATURES)) == [5000]
    assert answers(parse_infix("(" * 20_000 + "-" * 3001 + "1" + ")" * 20_000)) == [-1]
    assert execute(parse_infix("x" + "+1" * 3000 + "=0")).answers[0].exact == "-3000"
    with pytest.raises(LimitError):
        to_sympy(graph)


@pytest.mark.parametrize("text", ["(" * 100_001, "1+" * 300_000 + "1"])
def test_size_and_nesting_have_limits(text):
    with pytest.raises(LimitError):
        parse_infix(text)


@pytest.mark.parametrize(
    ("equations", "steps"),
    [
        ("x + y = q0; 2x + 4y = q1", "linsolve 1 1 2 4 q0 q1 [EOO]"),
        ("q1 - x = q0", "sub q1 q0 [EOO]"),
        ("q0 x + q1 = 2x", "sub q0 2 [EOS] div q1 q2 [EOS] neg q3 [EOO]"),
        ("q1 / x = q0", "div q1 q0 [EOO]"),
        ("x (x + q0) = q1", "neg q1 [EOS] quadratic_roots 1 q0 q2 [EOO]"),
    ],
)
def test_lowering_keeps_the_quantity_references(equations, steps):
    program = parse_infix(equations, inputs=[Input("q0", 35), Input("q1", 94)])
    assert " ".join(to_steps(lower(program))) == steps


@pytest.mark.parametrize("text", ["x^3 = 8", "xy = 6; x + y = 5", "x + y = 1", "sqrt(x) = 2", "2^x = 8"])
def test_other_equations_do_not_lower(text):
    with pytest.raises(GrammarError):
        lower(parse_infix(text))


def test_exports():
    graph = parse_program("top_speed = 3\nq1 = div(top_speed, -2)")
    assert to_latex(parse_expression("(a+b)/2 * (c/d)^2 - -sqrt(x1)")) == (
        r"\frac{a + b}{2} \cdot \left(\frac{c}{d}\right)^{2} - \left(-\sqrt{x_{1}}\right)"
    )
    assert r"q_{1} &= \frac{\mathit{top\_speed}}{-2}" in to_latex(graph)
    assert 'n0 -->|"1: top_speed"| n1' in to_mermaid(graph) and 'n2 -->|"2"| n1' in to_mermaid(graph)
    assert 'n1 [label="q1 = div", shape=box];' in to_dot(graph) and 'n1 -> n3 [label="1: q1"];' in to_dot(
        graph
    )
    assert str(to_sympy(graph)[0]) == "-top_speed/2"
