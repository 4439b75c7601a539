"""Solves the parts of a question in turn, and joins their solutions."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from mdag import Input, Operand
from mdag_operators import Execution, Registry, execute
from mdag_solvers.question.earlier import (
    Earlier,
    answer_name,
    asks_what_is_left,
    with_earlier_answers,
    with_references,
)
from mdag_solvers.question.forms import AnswerForm
from mdag_solvers.question.parts import Part, stands_alone
from mdag_solvers.question.passage import Passage
from mdag_solvers.question.whole_things import counts_things, whole_things
from mdag_solvers.selection.choosing import comparable
from mdag_solvers.selection.givens import unused_inputs
from mdag_solvers.solving.answering import RULES, doubted
from mdag_solvers.solving.assembling import Assembly, as_graph
from mdag_solvers.solving.related_parts import repeats, told_apart, with_remainder
from mdag_solvers.solving.solution import Solution

_WEAKEST_FIRST = ("error", "refused", "unsure", "solved")
Answerer = Callable[[Passage], Solution]


def _solve_part(part: Part, earlier: Sequence[Earlier], answer: Answerer) -> Solution:
    """Solve from the story alone, and if that is unsure, once more with the earlier answers told.

    Solvers do worse on the longer text, so its answer is sure only where the first agrees.
    """
    plain = answer(part.whole)
    if plain.status == "solved" or not (text := with_earlier_answers(part, earlier)):
        return plain
    informed = answer(text)
    if not plain.answers or comparable(plain.answers) == comparable(informed.answers):
        return informed if informed.answers else plain
    return plain


def _uses(solution: Solution, label: str | None) -> bool:
    program = solution.execution and solution.execution.program
    name = answer_name(label or "")
    return bool(program and name in program.names and name not in unused_inputs(program))


def _related(solutions: list[Solution], parts: Sequence[Part], registry: Registry) -> list[Solution]:
    for first, second in itertools.combinations(range(len(solutions)), 2):
        pair = solutions[first], solutions[second]
        is_a_count = counts_things(parts[first].own.text) or whole_things(parts[first].own.text)
        if second == first + 1 and is_a_count and asks_what_is_left(parts[second]):
            pair = with_remainder(*pair, registry) or pair
        solutions[first], solutions[second] = told_apart(*pair) if repeats(*pair) else pair
    return solutions


def solve_parts(
    parts: Sequence[Part],
    answer: Answerer,
    by_rules: Callable[[Passage], Solution | None],
    registry: Registry,
) -> list[Solution]:
    solutions: list[Solution] = []
    earlier: list[Earlier] = []
    for part in parts:
        part = part._replace(own=with_references(part.own, earlier))
        alone = by_rules(part.own) if stands_alone(part.own) else None
        solution = by_rules(part.whole) or alone or _solve_part(part, earlier, answer)
        solutions.append(replace(solution, label=part.label))
        is_plain = solution.form.style in (None, "fraction", "decimal")
        if is_plain and len(solution.answers) == 1 and isinstance(solution.answers[0].value, Fraction):
            earlier.append(Earlier(part, solution.answers[0].value))
    solutions = _related(solutions, parts, registry)
    for index, solution in enumerate(solutions):
        if any(other.status != "solved" and _uses(solution, other.label) for other in solutions[:index]):
            solutions[index] = doubted(solution, solution.doubt or "it uses an earlier answer that is unsure")
    return solutions


def _one_run(parts: Sequence[Solution], assembly: Assembly, registry: Registry) -> Execution | None:
    """Return None if some part's equations have no steps."""
    answers: list[Operand] = []
    names: list[str] = []
    known: dict[Input, Operand] = {}
    for part in parts:
        typed = {quantity.name: assembly.add_term(quantity) for quantity in part.quantities}
        if part.execution is None or (graph := as_graph(part.execution, registry)) is None:
            return None
        # An earlier answer that was changed after this part used it stays a plain input.
        linked = {item.name: known[item] for item in graph.inputs if item in known}
        results = assembly.add_graph(graph, linked | typed)
        if isinstance(value := part.answers[0].value, Fraction):
            known[Input(answer_name(part.label or ""), value)] = results[0]
        answers += results
        names += [answer_name(part.label or "")] * len(results)
    return execute(assembly.build(answers, names), registry)


def join_parts(parts: Sequence[Solution], registry: Registry) -> Solution:
    """The status is the weakest part's, and one program has the steps of all."""
    weakest = min(parts, key=lambda part: _WEAKEST_FIRST.index(part.status))
    assembly, confidences = Assembly(), [part.confidence for part in parts if part.confidence is not None]
    run = _one_run(parts, assembly, registry)
    return Solution(
        status=weakest.status,
        execution=run,
        confidence=min(confidences, default=None),
        quantities=assembly.quantities,
        solver=weakest.solver
        if weakest.error
        else next((p.solver for p in parts if p.solver != RULES), RULES),
        error=weakest.error,
        doubt=weakest.doubt,
        text=weakest.text,
        parts=tuple(parts),
        _form=AnswerForm(),
    )
