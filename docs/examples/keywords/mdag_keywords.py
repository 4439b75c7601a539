import re

from mdag_solvers import Candidate, SolverSpec, hookimpl

CUES = {"div": r"share|equally", "sub": r"left|fewer", "mul": r"each|times", "add": r"in all|altogether"}


class KeywordSolver:
    def propose(self, problem):
        if len(problem.quantities) < 2:
            return
        first, second = (quantity.name for quantity in problem.quantities[:2])
        for name, cue in CUES.items():
            if name in problem.signatures and re.search(cue, problem.text, re.IGNORECASE):
                yield Candidate.from_infix(f"{name}({first}, {second})")


@hookimpl
def mdag_register_solvers():
    return [
        SolverSpec("keywords", lambda model: KeywordSolver(), help="Guesses from cues.", languages=["en"])
    ]
