import pytest

from mdag import parse_program
from mdag_operators import execute
from mdag_solvers import Candidate, solve


class Scripted:
    """Proposes the tokens whose cue is in the story, and notes the stories that it saw."""

    quantity_rules = 1

    def __init__(self, *tokens, **by_cue):
        self.tokens, self.by_cue, self.stories = tokens, by_cue, []

    def propose(self, problem):
        self.stories.append(problem.text)
        chosen = [tokens for cue, tokens in self.by_cue.items() if cue in problem.text][-1:] or self.tokens
        return [Candidate([*tokens.split(), "[EOO]"]) for tokens in chosen]


@pytest.fixture
def scripted():
    return Scripted


@pytest.fixture(scope="session")
def solved():
    """Solve with scripted tokens, and check that the program replays and its numbers index the text."""

    def run(text, *tokens, solver=None):
        solution = solve(text, solver=solver or Scripted(*tokens))
        if solution.program:
            replay = execute(parse_program(solution.program))
            assert [answer.exact for answer in replay.answers] == [
                answer.exact for answer in solution.answers
            ]
        assert all(text[q.start : q.end] == q.text for q in solution.quantities)
        return solution

    return run


@pytest.fixture(scope="session")
def shown(solved):
    """Return the displays of a sure answer."""

    def run(text, *tokens):
        solution = solved(text, *tokens)
        assert solution.status == "solved", solution.doubt or solution.error
        return "; ".join(answer.display for answer in solution.answers)

    return run
