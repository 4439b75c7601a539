import math

import pytest

from mdag_operators import Registry
from mdag_solvers import Candidate, find_quantities
from mdag_solvers.neural import rank
from mdag_solvers.solving.asking import make_problem


@pytest.mark.parametrize(
    ("text", "chances", "best"),
    [
        ("有7个和21个。", {"div q0 q1": 0.8, "div q1 q0": 0.2}, "div q1 q0"),
        ("7个是21个的几分之几？", {"div q0 q1": 0.8, "div q1 q0": 0.2}, "div q0 q1"),
        ("有7个和21个。", {"div q0 q1": 0.9999, "div q1 q0": 0.0001}, "div q0 q1"),
        ("有7个和21个。", {"sub q0 q1": 0.6, "sub q1 q0": 0.3}, "sub q1 q0"),
        ("从-7度降了21度。", {"sub q0 q1": 0.6, "sub q1 q0": 0.3}, "sub q0 q1"),
        ("有7个和21个。", {"mul q0 q1": 0.4, "add q0 q1": 0.3, "add q1 q0": 0.2}, "add q0 q1"),
        ("Take 7 and 21.", {"sqrt q0": 0.6, "add q0 q1": 0.4}, "sqrt q0"),
        ("有7个和0个。", {"div q0 q1": 0.9, "add q0 q1": 0.01}, "add q0 q1"),
    ],
)
def test_programs_pool_by_answer_and_a_tidy_one_wins_a_close_call(text, chances, best):
    candidates = [
        Candidate((*tree.split(), "[EOO]"), "tree", math.log(p), math.log(p)) for tree, p in chances.items()
    ]
    ranked = rank(candidates, make_problem(text, find_quantities(text), Registry(), 4)[0])
    assert " ".join(ranked[0].tokens[:-1]) == best
    assert {(c.tokens, c.log_prob) for c in ranked} == {(c.tokens, c.log_prob) for c in candidates}


@pytest.mark.parametrize(("per_unused", "best"), [(0, "add q0 q1"), (1, "add add q0 q1 q2")])
def test_leaving_a_number_out_may_cost_a_close_call(per_unused, best):
    text, chances = "Add 3, 4 and 5.", {"add q0 q1": 0.5, "add add q0 q1 q2": 0.3}
    candidates = [Candidate((*t.split(), "[EOO]"), "tree", log_prob=math.log(p)) for t, p in chances.items()]
    ranked = rank(
        candidates, make_problem(text, find_quantities(text), Registry(), 4)[0], per_unused=per_unused
    )
    assert " ".join(ranked[0].tokens[:-1]) == best
