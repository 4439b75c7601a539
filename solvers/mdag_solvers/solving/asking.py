"""Gives one solver a problem, and runs and ranks what it proposes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import islice
from typing import Any

from mdag import (
    Grammar,
    GrammarError,
    Input,
    MdagError,
    PluginError,
    Signature,
    StepsGrammar,
    TreeGrammar,
    parse_infix,
    parse_program,
)
from mdag_operators import Execution, Registry, execute
from mdag_solvers.plugin import Candidate, Problem, Ranking
from mdag_solvers.quantities import Quantity, detect_language
from mdag_solvers.selection.choosing import Selection, choose, comparable
from mdag_solvers.selection.plausibility import keep_plausible
from mdag_solvers.selection.ranking import prior
from mdag_solvers.solving.host import LoadedSolver, as_plugin_error

DEFAULT_BEAM = 4
MAX_BEAM = 64
_GRAMMARS: dict[str, Callable[..., Grammar[Any]]] = {"steps": StepsGrammar, "tree": TreeGrammar}


def ask_solver(
    loaded: LoadedSolver, text: str, quantities: Sequence[Quantity], registry: Registry, beam: int
) -> Selection | None:
    """Return the host's choice among a solver's candidates, or None if it has none."""
    problem, run = make_problem(text, quantities, registry, beam, loaded.ranking)
    candidates = proposals(loaded, problem)
    with as_plugin_error(f"the solver {loaded.name}"):
        return choose(problem, candidates, run, loaded.ranking, loaded.calibration)


def proposals(loaded: LoadedSolver, problem: Problem) -> list[Candidate]:
    with as_plugin_error(f"the solver {loaded.name}"):
        candidates = list(islice(loaded.solver.propose(problem), 16 * MAX_BEAM))
    if not all(isinstance(candidate, Candidate) for candidate in candidates):
        raise PluginError(f"the solver {loaded.name} proposed something that is no Candidate")
    return candidates


@lru_cache(maxsize=64)
def _grammar(dialect: str, signatures: tuple[Signature, ...], quantities: int) -> Grammar[Any]:
    if dialect not in _GRAMMARS:
        raise GrammarError(f"there is no dialect {dialect!r}", hint="Use steps, tree, infix or text.")
    return _GRAMMARS[dialect]({signature.name: signature for signature in signatures}, quantities)


def make_problem(
    text: str, quantities: Sequence[Quantity], registry: Registry, beam: int, ranking: Ranking | None = None
) -> tuple[Problem, Callable[[Candidate], Execution]]:
    """Return what a solver is asked, and a function that runs a candidate for it."""

    @cache
    def grammar(dialect: str) -> Grammar[Any]:
        return _grammar(dialect, tuple(registry.signatures.values()), len(quantities))

    @lru_cache(maxsize=4 * MAX_BEAM)  # a solver may try a candidate before the host does
    def outcome(dialect: str, tokens: tuple[str, ...]) -> Execution | MdagError:
        try:
            inputs = [Input(quantity.name, quantity.value) for quantity in quantities]
            if dialect == "infix":
                program = parse_infix("".join(tokens), registry.signatures, inputs=inputs)
            elif dialect == "text":
                program = parse_program("".join(tokens), registry.signatures)
                if list(program.inputs[: len(inputs)]) != inputs:
                    raise GrammarError("the program's first inputs are not the problem's quantities")
            else:
                program = grammar(dialect).parse(tokens, [q.value for q in quantities])
            return keep_plausible(execute(program, registry), text, quantities, registry)
        except MdagError as error:
            return error

    def run(candidate: Candidate) -> Execution:
        is_spaced = isinstance(candidate.tokens, str) and candidate.dialect not in ("infix", "text")
        tokens = str(candidate.tokens).split() if is_spaced else candidate.tokens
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
        return comparable(run(candidate).answers) if runs(candidate) else ()

    problem: Problem = Problem(
        text=text,
        quantities=tuple(quantities),
        language=detect_language(text),
        signatures=registry.signatures,
        beam=beam,
        runs=runs,
        answers=answers,
        fault=fault,
        prior=lambda candidate: prior(candidate, problem, ranking or Ranking()),
        usages={name: operator.usage for name, operator in registry.items()},
    )
    return problem, run
