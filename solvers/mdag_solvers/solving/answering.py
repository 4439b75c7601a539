"""Answers one question that the rules have read: by their own program, or with a solver's."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from mdag import DataError, LimitError, MdagError, ModelError
from mdag_operators import Execution, Registry
from mdag_operators.values import to_fraction
from mdag_solvers.explaining.display import percent_scale
from mdag_solvers.plugin import Ranking
from mdag_solvers.question.checking import read_problem
from mdag_solvers.question.doubts import has_ordinal
from mdag_solvers.question.task import Task
from mdag_solvers.selection.choosing import comparable
from mdag_solvers.selection.givens import assumed_constants
from mdag_solvers.selection.options import matching_option
from mdag_solvers.solving.asking import ask_solver
from mdag_solvers.solving.finishing import Finished, finish, run_directly, typed_quantities
from mdag_solvers.solving.host import LoadedSolver
from mdag_solvers.solving.solution import Solution

RULES = "rules"  # the `solver` of an answer that needed none
FRACTION_OF_A_THING = "a count of things is not a whole number"


def failed(known: Solution, error: MdagError) -> Solution:
    return replace(
        known, status="refused" if isinstance(error, DataError | LimitError) else "error", error=error
    )


def doubted(solution: Solution, doubt: str | None) -> Solution:
    """Another solver's agreement does not lift such a doubt."""
    if not (doubt and solution.execution):
        return solution
    support = solution._support._replace(needs_evidence=False)
    return replace(solution, status="unsure", doubt=doubt, _support=support)


def _solved(known: Solution, finished: Finished) -> Solution:
    solution = replace(
        known, status="solved", execution=finished.run, quantities=finished.quantities, _form=finished.form
    )
    return doubted(solution, finished.doubt)


def answer_by_rules(task: Task, registry: Registry) -> Solution:
    known = Solution(status="refused", text=task.story.typed, solver=RULES)
    try:
        return doubted(_solved(known, run_directly(task, registry)), task.doubt)
    except MdagError as error:
        return failed(known, error)


def ranking_for(task: Task, ranking: Ranking) -> Ranking:
    """An answer that is to be rounded may well be untidy."""
    if not task.rounding and not (task.whole_things and task.whole_things.is_explicit):
        return ranking
    forms = {
        row: dict.fromkeys(weights, 0.0) | {"negative": weights["negative"]}
        for row, weights in ranking.forms.items()
    }
    return replace(ranking, forms=forms)


def _doubt_about(task: Task, run: Execution, rules: int) -> str | None:
    constants = assumed_constants(run.equations or run.program)
    if task.form.style != "percent" and not task.factors.isdisjoint(constants):
        return "the program converts units that were already converted"
    if task.has_unlike_units and not constants:
        return "its units differ, and the program does not convert them"
    if rules == 1 and has_ordinal(task.story):
        return "the solver was not trained to compute with an ordinal"
    return None


def answer_by_solver(task: Task, loaded: LoadedSolver, registry: Registry, beam: int) -> Solution:
    known = Solution(status="refused", text=task.story.typed, solver=loaded.name)
    try:
        story = task.story.for_rules(loaded.quantity_rules)
        quantities = read_problem(story.text, loaded.quantity_rules)
        numbers = [story.term_of(quantity) for quantity in quantities]
        known = replace(known, quantities=typed_quantities(numbers))
        loaded = loaded._replace(ranking=ranking_for(task, loaded.ranking))
        if (selection := ask_solver(loaded, story.text, quantities, registry, beam)) is None:
            return replace(
                known, error=ModelError(f"the solver {loaded.name} found no program for this problem")
            )
        best, *others = (finish(run, numbers, task, registry) for run in selection.runs)
    except MdagError as error:
        return failed(known, error)
    distinct: dict[tuple[Fraction, ...], Execution] = {}
    for one in (best, *others):
        distinct.setdefault(comparable(one.run.answers), one.run)
    alternatives = tuple(distinct.values())[1:]
    known = replace(
        known, alternatives=alternatives, confidence=selection.confidence, _support=selection.support
    )
    solution = _solved(known, best)
    if selection.doubt:
        solution = replace(solution, status="unsure", doubt=selection.doubt)
    doubt = task.doubt or _doubt_about(task, selection.runs[0], loaded.quantity_rules)
    is_whole = all(to_fraction(answer.value).denominator == 1 for answer in best.run.answers)
    if task.counts_things and not is_whole and all(q.value.denominator == 1 for q in quantities):
        doubt = doubt or selection.doubt or FRACTION_OF_A_THING
    return doubted(solution, doubt)


def with_choice(solution: Solution, options: Mapping[str, str], registry: Registry) -> Solution:
    """Name the option that the answer matches. If only a lower candidate matches one, offer that, unsure."""
    if not options or solution.execution is None:
        return solution
    runs = (solution.execution, *solution.alternatives)
    for run in runs:
        scale = 100 // percent_scale(run) if solution.form.style == "percent" else 1
        if choice := matching_option(
            [answer.value / scale for answer in run.answers], solution.form, options, registry
        ):
            if run is solution.execution:
                return replace(solution, choice=choice)
            others = tuple(other for other in runs if other is not run)
            offered = replace(solution, execution=run, alternatives=others, choice=choice, confidence=None)
            return doubted(offered, "the solver's first answer matches no option")
    return doubted(solution, "the answer matches no option")
