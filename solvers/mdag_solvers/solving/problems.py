"""From text to an answer: find the quantities, ask a solver, and run what it proposes."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import islice
from typing import Any

from mdag import (
    DataError,
    Grammar,
    GrammarError,
    LimitError,
    MdagError,
    PluginError,
    Signature,
    StepsGrammar,
    TreeGrammar,
)
from mdag_operators import Execution, Registry, execute
from mdag_operators.values import to_fraction
from mdag_solvers.plugin import Candidate, Problem, Solver
from mdag_solvers.quantities import Quantity, detect_language, find_quantities
from mdag_solvers.selection.choosing import choose
from mdag_solvers.selection.plausibility import keep_plausible
from mdag_solvers.solving.chain import Choice, ask_in_turn
from mdag_solvers.solving.host import Host, blame, default_host
from mdag_solvers.solving.solution import Solution

DEFAULT_BEAM = 4
MAX_BEAM = 64
MAX_PROBLEM_CHARACTERS = 20_000
_GRAMMARS: dict[str, Callable[..., Grammar[Any]]] = {"steps": StepsGrammar, "tree": TreeGrammar}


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

    def ask(link: Choice) -> Solution:
        try:
            name, loaded = host.load_solver(link.solver, link.model, detect_language(text), link.base_url)
        except MdagError as error:
            return _failed(replace(known, solver=link.solver), error)
        return _ask(loaded, replace(known, solver=name), host.operators, beam)

    try:
        known = replace(known, quantities=read_problem(text))
        if solver is None or isinstance(solver, str):
            choice = Choice(solver, None if model is None else os.fspath(model), base_url)
            return ask_in_turn(choice.links(host), ask)
        return _ask(solver, replace(known, solver=type(solver).__name__), host.operators, beam)
    except MdagError as error:
        return _failed(known, error)


def _failed(known: Solution, error: MdagError) -> Solution:
    return replace(
        known, status="refused" if isinstance(error, DataError | LimitError) else "error", error=error
    )


def _ask(solver: Solver, known: Solution, registry: Registry, beam: int) -> Solution:
    try:
        problem, run = pose(known.text, known.quantities, registry, beam)
        with blame(f"the solver {known.solver}"):
            candidates = list(islice(solver.propose(problem), 16 * MAX_BEAM))
            if not all(isinstance(candidate, Candidate) for candidate in candidates):
                raise PluginError(f"the solver {known.solver} proposed something that is no Candidate")
            return choose(known, problem, candidates, run, getattr(solver, "calibration", None))
    except MdagError as error:
        return _failed(known, error)


def read_problem(text: str) -> tuple[Quantity, ...]:
    """Return a problem's quantities, or raise the reason why it is no problem."""
    if len(text) > MAX_PROBLEM_CHARACTERS:
        raise LimitError(f"the problem has more than {MAX_PROBLEM_CHARACTERS:,} characters")
    if not text.strip():
        raise DataError("the problem is empty")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise DataError("the problem holds bytes that are not valid Unicode")
    if not (quantities := find_quantities(text)):
        raise DataError("the problem has no numbers to compute with")
    return quantities


@lru_cache(maxsize=64)
def _grammar(dialect: str, signatures: tuple[Signature, ...], quantities: int) -> Grammar[Any]:
    if dialect not in _GRAMMARS:
        raise GrammarError(f"there is no dialect {dialect!r}", hint="Use steps or tree.")
    return _GRAMMARS[dialect]({signature.name: signature for signature in signatures}, quantities)


def pose(
    text: str, quantities: Sequence[Quantity], registry: Registry, beam: int
) -> tuple[Problem, Callable[[Candidate], Execution]]:
    """Return what a solver is asked, and a function that runs a candidate for it."""

    @cache
    def grammar(dialect: str) -> Grammar[Any]:
        return _grammar(dialect, tuple(registry.signatures.values()), len(quantities))

    @lru_cache(maxsize=4 * MAX_BEAM)  # a solver may try a candidate before the host does
    def outcome(dialect: str, tokens: tuple[str, ...]) -> Execution | MdagError:
        try:
            program = grammar(dialect).parse(tokens, [q.value for q in quantities])
            return keep_plausible(execute(program, registry), text, quantities, registry)
        except MdagError as error:
            return error

    def run(candidate: Candidate) -> Execution:
        tokens = candidate.tokens.split() if isinstance(candidate.tokens, str) else candidate.tokens
        if isinstance(result := outcome(candidate.dialect, tuple(tokens)), MdagError):
            raise result
        return result

    def fault(candidate: Candidate) -> str:
        try:
            run(candidate)
        except PluginError:
            raise
        except MdagError as error:
            return str(error) or error.kind
        return ""

    def runs(candidate: Candidate) -> bool:
        return not fault(candidate)

    def answers(candidate: Candidate) -> tuple[Fraction, ...]:
        return (
            tuple(to_fraction(answer.value) for answer in run(candidate).answers) if runs(candidate) else ()
        )

    problem = Problem(
        text=text,
        quantities=tuple(quantities),
        language=detect_language(text),
        signatures=registry.signatures,
        beam=beam,
        runs=runs,
        answers=answers,
        fault=fault,
        usages={name: operator.usage for name, operator in registry.items()},
    )
    return problem, run
