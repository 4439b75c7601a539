import pytest

from mdag import GrammarError, parse_infix
from mdag_plugins.ns_solver.trees import tree_of


@pytest.mark.parametrize(
    ("label", "tree"),
    [
        ("gcd(12, 18, 30)", "gcd gcd 12 18 30"),
        ("max(3, 9, 4) - min(3, 9, 4)", "sub max max 3 9 4 min min 3 9 4"),
        ("mean(3, 9, 4)", "div add add 3 9 4 3"),
    ],
)
def test_an_operator_of_many_operands_becomes_a_short_tree(signatures, label, tree):
    assert tree_of(parse_infix(label, signatures), signatures) == (*tree.split(), "[EOO]")


def test_a_median_is_not_learnt_as_its_long_expansion(signatures):
    with pytest.raises(GrammarError, match="no median"):
        tree_of(parse_infix("median(3, 9, 4)", signatures), signatures)
