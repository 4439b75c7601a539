import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdag import (
    EOO,
    EOS,
    EquationSet,
    GrammarError,
    StepsGrammar,
    TreeGrammar,
    format_program,
    parse_infix,
    to_steps,
    to_tree,
)
from mdag_operators import Registry, execute
from mdag_operators.testing import graphs, token_sequences

SIGNATURES = Registry().signatures
FEW = {name: SIGNATURES[name] for name in ("neg", "sub")}
sizes = st.integers
steps_grammars = st.builds(
    StepsGrammar,
    st.just(SIGNATURES),
    sizes(1, 3),
    constants=st.sampled_from([[], ["1", "pi", "-7/2"]]),
    max_steps=sizes(0, 4),
    max_values=sizes(3, 8),
    max_size=sizes(1, 3),
    max_answers=sizes(1, 3),
)
tree_grammars = st.builds(
    TreeGrammar, st.just(SIGNATURES), sizes(0, 3), constants=st.just(["2", "pi"]), max_nodes=sizes(1, 14)
)


def everything_allowed(grammar):
    found, todo = set(), [((), grammar.start)]
    while todo:
        tokens, state = todo.pop()
        if grammar.is_complete(state):
            found.add(tokens)
        else:
            assert grammar.allowed(state), f"a dead end after {tokens}"
            todo += [((*tokens, token), grammar.advance(state, token)) for token in grammar.allowed(state)]
    return found


@given(steps_grammars | tree_grammars, st.data())
def test_every_sequence_that_the_masks_allow_validates(grammar, data):
    tokens = data.draw(token_sequences(grammar))
    grammar.parse(tokens, range(grammar.quantities)).check(SIGNATURES)
    assert tokens[-1] == EOO


@given(steps_grammars | tree_grammars, st.integers())
def test_random_generation_always_finishes(grammar, seed):
    assert grammar.parse(grammar.sample(random.Random(seed)), range(grammar.quantities))


@given(graphs())
def test_every_valid_graph_is_allowed_and_round_trips(graph):
    tokens = to_steps(graph)
    constants = [token for token in tokens if token[-1].isdigit() and token[0] != "q"]
    grammar = StepsGrammar(
        SIGNATURES, len(graph.inputs), constants=constants, max_steps=len(graph.operations)
    )
    state = grammar.start
    for token in tokens:
        assert token in grammar.allowed(state)
        state = grammar.advance(state, token)
    assert grammar.parse(tokens, [item.value for item in graph.inputs]) == graph


def test_the_steps_masks_allow_exactly_the_programs_of_the_dialect():
    def operations(values):
        operands = [f"q{index}" for index in range(values)] + ["1"]
        return [("neg", a) for a in operands] + [("sub", a, b) for a in operands for b in operands]

    expected = {("return", "q0", EOO)}
    for count in (1, 2):
        for steps in itertools.product(*(operations(1 + done) for done in range(count))):
            body = [token for step in steps for token in (*step, EOS)]
            expected |= {(*body[:-1], EOO), *((*body, "return", f"q{i}", EOO) for i in range(1 + count))}
    assert everything_allowed(StepsGrammar(FEW, 1, constants=["1"], max_steps=2, max_answers=1)) == expected


def test_the_tree_masks_allow_exactly_the_programs_of_the_dialect():
    def trees(size, leaves):
        if size == 1:
            return [(leaf,) for leaf in leaves]
        pairs = (
            (a, b)
            for left in range(1, size - 1)
            for a in trees(left, leaves)
            for b in trees(size - 1 - left, leaves)
        )
        return [("neg", *a) for a in trees(size - 1, leaves)] + [("sub", *a, *b) for a, b in pairs]

    most = 7
    sides = [tree for size in range(1, most - 1) for tree in trees(size, ["q0", "x"])]
    single = [("=", *a, *b) for a in sides for b in sides if len(a) + len(b) < most]
    short = [equation for equation in single if len(equation) == 3]
    sets = [s for s in single + [(";", *a, *b) for a in short for b in short] if "x" in s]
    expected = {(*tree, EOO) for size in range(1, most + 1) for tree in trees(size, ["q0"])}
    expected |= {(*s, *end, EOO) for s in sets for end in ((), ("return", "x"))}
    assert everything_allowed(TreeGrammar(FEW, 1, constants=[], unknowns=["x"], max_nodes=most)) == expected


@given(tree_grammars, st.data())
def test_tree_tokens_round_trip(grammar, data):
    values = range(grammar.quantities)
    program = grammar.parse(data.draw(token_sequences(grammar)), values)
    again = (
        TreeGrammar(SIGNATURES, len(values)).parse(to_tree(program, SIGNATURES), values)
        if len(program.inputs) == len(values)
        else program
    )
    assert to_tree(again, SIGNATURES) == to_tree(program, SIGNATURES)
    if isinstance(program, EquationSet):
        assert len(again.equations) == len(program.equations)


def test_a_selection_gives_just_the_unknown_asked_for():
    tokens = "; = add x y q0 = add mul 2 x mul 4 y q1 return y [EOO]"
    program = TreeGrammar(SIGNATURES, 2).parse(tokens.split(), [35, 94])
    assert [answer.exact for answer in execute(program).answers] == ["12"]
    assert " ".join(to_tree(program, SIGNATURES)) == tokens
    tokens = "linsolve 1 1 2 4 q0 q1 [EOS] return q3 [EOO]"
    assert format_program(StepsGrammar(SIGNATURES, 2).parse(tokens.split(), [35, 94])).endswith("return q3")


def test_to_tree_renames_unknowns():
    assert to_tree(parse_infix("hens = -3"), SIGNATURES) == ("=", "x", "neg", "3", EOO)


@pytest.mark.parametrize(
    ("tokens", "place"),
    [
        ("add q0 q2 [EOO]", 3),
        ("add q0 [EOO]", 3),
        ("add q0 q1 q1 [EOO]", 4),
        ("linsolve q0 q0 q0 [EOO]", 5),
        ("add q0 q1 [EOS]", 5),
        ("add q0 q1 [EOO] neg", 5),
        ("add q0 5 [EOO]", 3),
        ("return 1 [EOO]", 2),
        ("q0", 1),
        ("", 1),
    ],
)
def test_an_error_points_at_its_token(tokens, place):
    with pytest.raises(GrammarError) as caught:
        StepsGrammar(SIGNATURES, 2, constants=["1"]).validate(tokens.split())
    assert caught.value.token == place and caught.value.hint
