from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdag import GrammarError, Graph, Input, Operation, Signature, topological_order
from mdag_operators.testing import graphs


def test_a_graph_is_an_immutable_value():
    def make():
        return Graph([Input("a", 2)], [Operation("add", ["a", Fraction(1, 2)], ["b"])])

    assert make() == make() and hash(make()) == hash(make())
    with pytest.raises(AttributeError):
        make().answer = ("a",)


@pytest.mark.parametrize(
    ("inputs", "operations", "answer", "message"),
    [
        ([], [("neg", ["b"], ["a"]), ("neg", [1], ["b"])], [], "step 1: 'b' does not exist yet"),
        ([("a", 1)], [("neg", [1], ["a"])], [], "a is defined twice"),
        ([("a", 1)], [], ["z"], "'z' is not defined"),
        ([("a", 1)], [], [], "no answer"),
        ([("a b", 1)], [], ["a b"], "can't be a name"),
        ([("pi", 3), ("a", "pi")], [], ["a"], "pi is a name in this program"),
        ([("a", 0.1)], [], ["a"], "not an exact number"),
        ([], [("neg", ["e"], ["a"]), ("neg", [1], ["e"])], [], "'e' does not exist yet"),
    ],
)
def test_a_malformed_graph_is_refused(inputs, operations, answer, message):
    with pytest.raises(GrammarError, match=message):
        Graph([Input(*item) for item in inputs], [Operation(*item) for item in operations], answer)


def test_a_family_has_a_shape_for_each_size(signatures):
    assert [signatures["linsolve"].output_count(n) for n in (2, 6, 12, 20)] == [1, 2, 3, 4]
    with pytest.raises(GrammarError, match="takes 2, 6, 12, … operands, not 7"):
        signatures["linsolve"].output_count(7)


@pytest.mark.parametrize("name", ["q3", "pi", "return", "x", "two words", "[EOS]"])
def test_an_operator_can_not_take_the_name_of_another_token(name):
    with pytest.raises(GrammarError):
        Signature(name, 1)


@given(graphs(), st.randoms(use_true_random=False))
def test_any_shuffle_is_put_in_an_order_that_runs(graph, rng):
    shuffled = rng.sample(graph.operations, len(graph.operations))
    ordered = topological_order(shuffled)
    assert set(Graph(graph.inputs, ordered, graph.answer).operations) == set(graph.operations)
    assert topological_order(graph.operations) == graph.operations


def test_a_cycle_is_named_without_the_steps_that_only_hang_on_it():
    steps = [Operation("neg", [a], [b]) for a, b in (("a", "tail"), ("c", "a"), ("a", "b"), ("b", "c"))]
    with pytest.raises(GrammarError, match=r": a -> c -> b -> a$"):
        topological_order(steps)
