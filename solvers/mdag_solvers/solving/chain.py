"""Solvers in a row, such as `gede,llm`: the next is asked while there is no sure answer, or to check one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from mdag import DataError
from mdag_solvers.plugin.checkpoint import is_checkpoint, open_checkpoint
from mdag_solvers.selection.choosing import comparable
from mdag_solvers.selection.voting import CONTESTED, Opinion, vote
from mdag_solvers.solving.host import Host
from mdag_solvers.solving.solution import Solution


class SolverChoice(NamedTuple):
    """What the user asked to solve with. Where `solver` is None, the model or the language chooses."""

    solver: str | None = None
    model: str | None = None
    base_url: str | None = None

    def split(self, host: Host) -> list[SolverChoice]:
        """Return one choice for each solver.

        The URL goes to the last solver that can use a server. A checkpoint folder goes to the
        solver that made it, and any other model to the one with the URL, or else to the last.
        """
        if self.solver is None and self.base_url is None:
            return [self]
        remote = [spec.name for spec in host.solvers.values() if spec.connect]
        names = remote[:1] if self.solver is None else [name.strip() for name in self.solver.split(",")]
        names = [host.find_spec(name).name for name in dict.fromkeys(names)]
        connected = None
        if self.base_url is not None:
            connected = next((name for name in reversed(names) if name in remote), None)
            if connected is None:
                raise DataError(f"{self.solver} can't use a server", hint=f"These can: {', '.join(remote)}.")
        owner = connected or names[-1]
        if self.model and len(names) > 1 and is_checkpoint(self.model):
            owner = maker if (maker := open_checkpoint(self.model).solver) in names else owner
        return [
            SolverChoice(
                name, self.model if name == owner else None, self.base_url if name == connected else None
            )
            for name in names
        ]

    def load(self, host: Host) -> None:
        """Load all that is named, so that a long job finds a typo at its start."""
        for one in self.split(host):
            if any(one):
                host.load_solver(one.solver, one.model, "", one.base_url)


def _opinion(solution: Solution) -> Opinion:
    runs = filter(None, (solution.execution, *solution.alternatives))
    answers = [comparable(run.answers) for run in runs]
    is_sure = solution.status == "solved"
    return Opinion(str(solution.solver), answers, solution._support, is_sure, solution.confidence)


def settle(attempts: Sequence[Solution]) -> Solution:
    """Return the answer with the most evidence, or the last failure if there is no answer."""
    chosen = best = attempts[-1]
    if guesses := [attempt for attempt in attempts if attempt.execution]:
        verdict = vote([*map(_opinion, guesses)])
        chosen = guesses[verdict.winner]
        best = replace(chosen, agreed=verdict.agreed)
        if verdict.is_sure:
            best = replace(best, status="solved", doubt=None)
        elif best.status == "solved":
            best = replace(best, status="unsure", doubt=CONTESTED)
    return replace(best, also_asked=tuple(attempt for attempt in attempts if attempt is not chosen))


def _checks(choice: SolverChoice, host: Host) -> bool:
    """No text goes to a server only for a check."""
    return choice.base_url is None and host.find_spec(str(choice.solver)).checks_answers


def ask_in_turn(
    chain: Sequence[SolverChoice], ask: Callable[[SolverChoice], Solution], host: Host
) -> Solution:
    attempts = [ask(chain[0])]
    for one in chain[1:]:
        best = settle(attempts)
        if best.status == "solved" and not (best._support.is_worth_checking and _checks(one, host)):
            return best
        attempts.append(ask(one))
    return settle(attempts)
