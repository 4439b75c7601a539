"""Solvers in a row, such as `gede,llm`: the next is asked only while there is no sure answer."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from mdag import DataError
from mdag_solvers.plugin.checkpoint import is_checkpoint, open_checkpoint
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


def ask_in_turn(chain: Iterable[SolverChoice], ask: Callable[[SolverChoice], Solution]) -> Solution:
    """Return the first sure solution; or else the most confident guess, or the last failure."""
    attempts = []
    for one in chain:
        attempts.append(ask(one))
        if attempts[-1].status == "solved":
            break
    guesses = [attempt for attempt in attempts if attempt.execution]
    best = max(guesses, key=lambda s: (s.status == "solved", s.confidence or 0), default=attempts[-1])
    return replace(best, also_asked=tuple(attempt for attempt in attempts if attempt is not best))
