"""Solves the parts of a question in turn, and joins their solutions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from mdag import Operand
from mdag_operators import Execution, Registry, execute
from mdag_solvers.question.earlier import Earlier, answer_name, with_earlier_answers, with_references
from mdag_solvers.question.forms import AnswerForm
from mdag_solvers.question.parts import Part, stands_alone
from mdag_solvers.question.passage import Passage
from mdag_solvers.selection.givens import unused_inputs
from mdag_solvers.solving.answering import RULES, doubted
from mdag_solvers.solving.assembling import Assembly, as_graph
from mdag_solvers.solving.solution import Solution

_WEAKEST_FIRST = ("error", "refused", "unsure", "solved")
Answerer = Callable[[Passage], Solution]


def _better(plain: Solution, informed: Solution) -> Solution:
    """Choose between a part solved from the story alone, and one that was told the earlier answers."""
    if not (plain.answers and informed.answers):
        return plain if plain.answers or not informed.answers else informed
    best, other = sorted(
        (plain, informed), key=lambda s: (s.status == "solved", s.confidence or 0), reverse=True
    )
    differ = [a.value for a in best.answers] != [a.value for a in other.answers]
    return doubted(
        best, "another reading gives another answer" if differ and other.status == "solved" else None
    )


def _uses(solution: Solution, label: str | None) -> bool:
    program = solution.execution and solution.execution.program
    name = answer_name(label or "")
    return bool(program and name in program.names and name not in unused_inputs(program))


def repeats(solution: Solution, other: Solution) -> bool:
    """A solver that gives two questions one working has not told them apart."""
    workings = [
        [step.text for step in one.steps] + [str(a.value) for a in one.answers] for one in (solution, other)
    ]
    return bool(solution.answers) and workings[0] == workings[1]


def solve_parts(
    parts: Sequence[Part], answer: Answerer, by_rules: Callable[[Passage], Solution | None]
) -> list[Solution]:
    solutions: list[Solution] = []
    earlier: list[Earlier] = []
    for part in parts:
        part = part._replace(own=with_references(part.own, earlier))
        alone = by_rules(part.own) if stands_alone(part.own) else None
        solution = by_rules(part.whole) or alone or answer(part.whole)
        if solution.solver != RULES and (informed := with_earlier_answers(part, earlier)):
            solution = _better(solution, answer(informed))
        if any(other.status != "solved" and _uses(solution, other.label) for other in solutions):
            solution = doubted(solution, solution.doubt or "it uses an earlier answer that is unsure")
        if solution.solver != RULES and any(repeats(solution, other) for other in solutions):
            solution = doubted(solution, "another part got the same working")
        solutions.append(replace(solution, label=part.label))
        is_plain = solution.form.style in (None, "fraction", "decimal")
        if is_plain and len(solution.answers) == 1 and isinstance(solution.answers[0].value, Fraction):
            earlier.append(Earlier(part, solution.answers[0].value))
    return solutions


def _one_run(parts: Sequence[Solution], assembly: Assembly, registry: Registry) -> Execution | None:
    """Return None if some part's equations have no steps."""
    answers: list[Operand] = []
    names: list[str] = []
    known: dict[str, Operand] = {}
    for part in parts:
        typed = {quantity.name: assembly.add_term(quantity) for quantity in part.quantities}
        if part.execution is None or (graph := as_graph(part.execution, registry)) is None:
            return None
        results = assembly.add_graph(graph, known | typed)
        known[answer_name(part.label or "")] = results[0]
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
