import math

import pytest

from mdag import DataError
from mdag_operators import operator
from mdag_solvers import Candidate, Host, SolverSpec, solve
from mdag_solvers.testing import SolverFailure, check_solver

TEXT = "A box holds 12 pens. How many pens are in 7 boxes?"


class Scripted:
    def __init__(self, *candidates):
        self.candidates = [Candidate(c.split()) if isinstance(c, str) else c for c in candidates]

    def propose(self, problem):
        return self.candidates


def likely(tokens, chance):
    return Candidate(tokens.split(), log_prob=math.log(chance))


def test_the_best_candidate_that_runs_wins():
    solution = solve(
        TEXT, solver=Scripted("mul q0 q9 [EOO]", "div q0 0 [EOO]", "mul q0 q1 [EOO]", "add q0 q1 [EOO]")
    )
    assert solution.to_dict() == {
        "status": "solved",
        "answers": [{"name": "q2", "exact": "84", "value": 84.0, "display": "84"}],
        "confidence": None,
        "doubt": None,
        "quantities": [
            {"name": "q0", "text": "12", "start": 12, "end": 14, "exact": "12"},
            {"name": "q1", "text": "7", "start": 42, "end": 43, "exact": "7"},
        ],
        "program": "q0 = 12\nq1 = 7\nq2 = mul(q0, q1)",
        "steps": [
            {
                "operator": "mul",
                "operands": ["12", "7"],
                "results": [{"name": "q2", "exact": "84", "value": 84.0}],
                "text": "12 × 7 = 84",
            }
        ],
        "solver": "Scripted",
        "unit": "pens",
        "assumed": [],
        "unused": [],
        "alternatives": [
            {
                "answers": [{"name": "q2", "exact": "19", "value": 19.0, "display": "19"}],
                "program": "q0 = 12\nq1 = 7\nq2 = add(q0, q1)",
            }
        ],
        "error": None,
        "choice": None,
        "agreed": [],
        "parts": [],
    }
    assert [run.answers[0].exact for run in solution.alternatives] == ["19"]


def test_candidates_that_agree_add_up_and_a_low_confidence_is_unsure():
    first, other, same = (
        likely("mul q0 q1 [EOO]", 0.4),
        likely("add q0 q1 [EOO]", 0.35),
        likely("mul q1 q0 [EOO]", 0.2),
    )
    assert solve(TEXT, solver=Scripted(first, other, same)).confidence == pytest.approx(0.6)
    unsure = solve(TEXT, solver=Scripted(first, other))
    assert (unsure.status, unsure.answers[0].exact) == ("unsure", "84")


def test_a_solver_may_speak_the_tree_dialect():
    result = solve(
        TEXT, solver=Scripted(Candidate(["=", "mul", "x", "x", "sub", "q0", "3", "[EOO]"], "tree"))
    ).to_dict()
    assert [[answer["exact"] for answer in row] for row in result["solutions"]] == [["-3"], ["3"]]


def test_the_solver_can_ask_whether_a_candidate_runs():
    class Careful:
        def propose(self, problem):
            assert not problem.runs(Candidate(["div", "q0", "0", "[EOO]"]))
            return filter(problem.runs, [Candidate(["neg", "q1", "[EOO]"])])

    assert solve(TEXT, solver=Careful()).answers[0].exact == "-7"


class Raising:
    def __init__(self, error):
        self.error = error

    def propose(self, problem):
        raise self.error


@pytest.mark.parametrize(
    ("text", "solver", "status", "kind"),
    [
        ("  ", Scripted(), "refused", "data"),
        ("How are you?", Scripted(), "refused", "data"),
        ("1 \udc80", Scripted(), "refused", "data"),
        ("1 " * 20_000, Scripted(), "refused", "limit"),
        (TEXT, Scripted(), "refused", "model"),
        (TEXT, Raising(DataError("not my kind")), "refused", "data"),
        (TEXT, Scripted("div q0 0 [EOO]"), "error", "domain"),
        (TEXT, Scripted("mul q0"), "error", "grammar"),
        (TEXT, Scripted(Candidate([1, None])), "error", "grammar"),
        (TEXT, Scripted(Candidate(None)), "error", "plugin"),
        (TEXT, Scripted(Candidate(["neg", "q0", "[EOO]"], log_prob="high")), "error", "plugin"),
        (TEXT, Scripted(84), "error", "plugin"),
        (TEXT, Raising(KeyError("oops")), "error", "plugin"),
        (TEXT, "nobody", "error", "plugin"),
        ("一盒有12支笔，7盒有多少支？", "gede", "refused", "data"),
    ],
)
def test_each_failure_has_its_status_and_kind(text, solver, status, kind):
    solution = solve(text, solver=solver)
    assert (solution.status, solution.error.kind, solution.answers, solution.program) == (
        status,
        kind,
        (),
        None,
    )


def test_a_bug_in_an_operator_does_not_pass_for_a_poor_candidate():
    host = Host(discover=False)
    host.operators.register(operator(name="leaky")(lambda a: 0.5))
    solution = solve(TEXT, solver=Scripted("leaky q0 [EOO]", "mul q0 q1 [EOO]"), host=host)
    assert solution.error.kind == "plugin" and "leaky" in solution.error.message


class Echo:
    def propose(self, problem):
        return [Candidate(["return", "q0", "[EOO]"], log_prob=-0.1)]


class Moody:
    calls = 0

    def propose(self, problem):
        self.calls += 1
        return [Candidate(["return", "q0", "[EOO]"], score=self.calls)]


class NeedsTwo:
    def propose(self, problem):
        return [Candidate(["return", problem.quantities[1].name, "[EOO]"])]


def test_a_sound_solver_conforms():
    assert check_solver(SolverSpec("echo", lambda model: Echo())) is None


@pytest.mark.parametrize(
    ("solver", "message"),
    [
        (Scripted(), "proposed nothing"),
        (Scripted("return q5 [EOO]"), "not valid"),
        (Scripted("neg q0 [EOO]"), "not valid"),  # it uses neg even where that is not on offer
        (Scripted("return q0 [EOO]", "return q0 [EOO]"), "twice"),
        (Scripted(Candidate(["return", "q0", "[EOO]"], log_prob=0.7)), "no probabilities"),
        (Scripted(7), "no Candidate"),
        (Moody(), "second time"),
        (NeedsTwo(), "IndexError"),
    ],
)
def test_the_conformance_check_catches(solver, message):
    with pytest.raises(SolverFailure, match=message):
        check_solver(solver)
