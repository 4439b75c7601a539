import copy
import itertools
import pickle

import pytest

from mdag import PluginError
from mdag_solvers import Candidate, solve, solve_many
from mdag_solvers.testing import check_solver

PENS = "A box holds 12 pens. How many pens are in 7 boxes?"


class Multiplier:
    def propose(self, problem):
        yield Candidate.from_infix(" * ".join(quantity.name for quantity in problem.quantities))


def test_a_solver_may_propose_infix():
    assert solve(PENS, solver=Multiplier()).program == "q0 = 12\nq1 = 7\nq2 = mul(q0, q1)"
    check_solver(Multiplier(), problems=[PENS])


def test_infix_may_be_equations_and_may_be_wrong():
    class Proposer:
        def propose(self, problem):
            return [Candidate.from_infix(text) for text in ("q0 *", "q7 + 1", "x / q1 = q0")]

    assert solve(PENS, solver=Proposer()).answers[0].exact == "84"


@pytest.mark.parametrize("threads", ["1", "2"])
def test_solve_many_is_lazy_and_in_order(monkeypatch, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    texts = (f"{number} bags hold 2 each. How many?" for number in itertools.count(1))
    solutions = itertools.islice(solve_many(texts, solver=Multiplier()), 20)
    assert [solution.answers[0].value for solution in solutions] == [*range(2, 42, 2)]


def test_solve_many_goes_on_after_a_bad_row_but_stops_at_a_bad_solver():
    statuses = [solution.status for solution in solve_many([PENS, "", 7, "x" * 30_000, "2 + 2"])]
    assert statuses == ["solved", "refused", "error", "refused", "solved"]
    with pytest.raises(PluginError, match="no solver"):
        solve_many([PENS], solver="gde")


@pytest.mark.parametrize(
    "text", [PENS, "Solve x^2 = 2", "1 / 0", "What is 3 + * 4?", "Work out (a) 3 + 4 (b) 1/2 + 1/4"]
)
def test_a_solution_can_be_pickled_and_copied(text):
    solution = solve(text)
    for again in (pickle.loads(pickle.dumps(solution)), copy.deepcopy(solution), copy.copy(solution)):  # noqa: S301
        assert (again.to_dict(), again.explain()) == (solution.to_dict(), solution.explain())
        assert again == solution or solution.error
