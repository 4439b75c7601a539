"""From text to an answer: find the quantities, ask a solver, and run what it proposes."""

from __future__ import annotations

import os
from dataclasses import replace

from mdag import DataError, LimitError, MdagError, ModelError
from mdag_operators import Registry
from mdag_solvers.plugin import Solver
from mdag_solvers.quantities import detect_language
from mdag_solvers.question.checking import read_problem
from mdag_solvers.solving.asking import DEFAULT_BEAM, MAX_BEAM, ask_solver
from mdag_solvers.solving.chain import SolverChoice, ask_in_turn
from mdag_solvers.solving.host import Host, LoadedSolver, default_host
from mdag_solvers.solving.solution import Solution


def solve(
    text: str,
    *,
    solver: str | Solver | None = None,
    model: str | os.PathLike[str] | None = None,
    base_url: str | None = None,
    beam: int = DEFAULT_BEAM,
    host: Host | None = None,
) -> Solution:
    """Solve a word problem with the best of a solver's candidates that runs.

    `solver` is a registered name or a solver object; by default the model or the text's language
    chooses. With several names, as in "gede,llm", the next is asked only while there is no sure
    answer. `model` is a checkpoint folder or a Hugging Face id, and is loaded once for each host;
    with `base_url`, it is a model's name on that OpenAI-compatible server.
    A problem that can't be solved raises nothing: see the solution's `status` and `error`.
    """
    if not isinstance(text, str):
        raise TypeError(f"the problem must be a string, not {type(text).__name__}")
    if not 1 <= beam <= MAX_BEAM:
        raise ValueError(f"beam must be from 1 to {MAX_BEAM}, not {beam}")
    host = host or default_host()
    known = Solution(status="refused", text=text)

    def ask(choice: SolverChoice) -> Solution:
        try:
            loaded = host.load_solver(choice.solver, choice.model, detect_language(text), choice.base_url)
        except MdagError as error:
            return _failed(replace(known, solver=choice.solver), error)
        return _ask(loaded, known, host.operators, beam)

    try:
        known = replace(known, quantities=read_problem(text))
        if solver is None or isinstance(solver, str):
            chain = SolverChoice(solver, None if model is None else os.fspath(model), base_url)
            return ask_in_turn(chain.split(host), ask)
        return _ask(LoadedSolver.of(type(solver).__name__, solver), known, host.operators, beam)
    except MdagError as error:
        return _failed(known, error)


def _failed(known: Solution, error: MdagError) -> Solution:
    return replace(
        known, status="refused" if isinstance(error, DataError | LimitError) else "error", error=error
    )


def _ask(loaded: LoadedSolver, known: Solution, registry: Registry, beam: int) -> Solution:
    known = replace(known, solver=loaded.name)
    try:
        known = replace(known, quantities=read_problem(known.text, loaded.quantity_rules))
        selection = ask_solver(loaded, known.text, known.quantities, registry, beam)
    except MdagError as error:
        return _failed(known, error)
    if selection is None:
        return replace(known, error=ModelError(f"the solver {loaded.name} found no program for this problem"))
    return replace(
        known,
        status="unsure" if selection.doubt else "solved",
        execution=selection.runs[0],
        alternatives=selection.runs[1:],
        confidence=selection.confidence,
        doubt=selection.doubt,
    )
