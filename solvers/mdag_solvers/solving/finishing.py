"""Takes a run on a task's story to the answer that was asked for: converted, and rounded."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mdag import Call, Equation, EquationSet, Expression, Graph, Input, MdagError, Operand
from mdag_operators import Execution, Registry, execute
from mdag_operators.builtin.integers import divide_with_remainder, nearest
from mdag_operators.values import to_fraction
from mdag_solvers.explaining.display import percent_scale
from mdag_solvers.quantities import Quantity, find_quantities
from mdag_solvers.question.forms import AnswerForm
from mdag_solvers.question.measures.factors import factor
from mdag_solvers.question.reading import read_question, read_task
from mdag_solvers.question.rounding import Rounding, places_of
from mdag_solvers.question.task import Task
from mdag_solvers.question.terms import ANSWER, Term
from mdag_solvers.solving.assembling import Assembly, as_graph

_NOT_FINISHED = "the answer could not be converted or rounded as the question asks"


class Finished(NamedTuple):
    run: Execution
    quantities: tuple[Quantity, ...]
    form: AnswerForm
    doubt: str | None = None


def typed_quantities(numbers: Sequence[Term]) -> tuple[Quantity, ...]:
    assembly = Assembly()
    for number in numbers:
        assembly.add_term(number)
    return assembly.quantities


def _rounding_for(run: Execution, task: Task) -> Rounding | None:
    if task.rounding or not task.whole_things or len(run.answers) != 1 or not run.steps:
        return task.rounding
    value = to_fraction(run.answers[0].value)
    is_a_quotient = run.steps[-1].operator.name == "div" and value > 1 and value.denominator > 1
    return task.whole_things if is_a_quotient else None


def _rounded_roots(run: Execution, rounding: Rounding, registry: Registry) -> Finished:
    """Equations that have no steps get one more equation for each answer: x_rounded = round(x, 2)."""
    program, places = run.program, {places_of(rounding.step_for(to_fraction(a.value))) for a in run.answers}
    assert isinstance(program, EquationSet)
    if len(places) > 1 or (count := places.pop()) is None or rounding.operator != "round":
        return Finished(run, (), AnswerForm(), _NOT_FINISHED)
    names = {answer.name: f"{answer.name}_rounded" for answer in run.answers}
    added = [
        Equation(Expression([new]), Expression([old, count, Call("round", 2)])) for old, new in names.items()
    ]
    rounded = replace(
        program,
        unknowns=(*program.unknowns, *names.values()),
        equations=(*program.equations, *added),
        answer=(*names.values(),),
    )
    return Finished(execute(rounded, registry), (), AnswerForm(places=count))


def finish(run: Execution, numbers: Sequence[Term], task: Task, registry: Registry) -> Finished:
    """`numbers` are the inputs q0, q1, … of the run, as terms of the typed text."""
    rounding, quantities = _rounding_for(run, task), typed_quantities(numbers)
    starts = [number.start if isinstance(number, Quantity) else None for number in numbers]
    is_as_typed = (
        task.conversion == ANSWER and not task.split and starts == [quantity.start for quantity in quantities]
    )
    if is_as_typed and not rounding:
        return Finished(run, quantities, task.form)
    graph, can_round = as_graph(run, registry), registry.get("round") is nearest
    if graph is None and rounding and can_round and is_as_typed:
        return _rounded_roots(run, rounding, registry)._replace(quantities=quantities)
    if graph is None or (rounding and not can_round):
        return Finished(run, (), task.form, _NOT_FINISHED)

    assembly = Assembly()
    inputs = {f"q{index}": assembly.add_term(number) for index, number in enumerate(numbers)}
    answers: list[Operand] = [
        assembly.add_term(task.conversion, a) for a in assembly.add_graph(graph, inputs)
    ]
    run, form = execute(assembly.build(answers, graph.answer), registry), task.form
    if rounding:
        scale = percent_scale(run) if form.style == "percent" else 1
        steps = [rounding.step_for(to_fraction(answer.value) * scale) for answer in run.answers]
        answers = [
            assembly.add_term(rounding.term(step / scale), a) for step, a in zip(steps, answers, strict=True)
        ]
        run = execute(assembly.build(answers, graph.answer), registry)
        form = form._replace(places=places_of(steps[0]) if len(set(steps)) == 1 else None)
    if task.split and len(answers) == 1 and registry.get("divmod") is divide_with_remainder:
        large, small = task.split
        size = assembly.add_term(Input(f"{small.name}_per_{large.name}", factor(large, small)))
        both = assembly.add_step("divmod", [answers[0], size], 2)
        run = execute(assembly.build(both, [unit.english.replace(" ", "_") for unit in task.split]), registry)
        form = AnswerForm()
    return Finished(run, assembly.quantities, form)


def run_directly(task: Task, registry: Registry) -> Finished:
    """Run the rules' own answer."""
    direct = task.direct
    assert direct is not None
    if isinstance(direct, Graph | EquationSet):
        return finish(execute(direct, registry), (), task, registry)
    assembly = Assembly()
    graph = assembly.build([assembly.add_term(direct)])
    return finish(execute(graph, registry), assembly.quantities, task, registry)


def numbers_and_form(text: str, registry: Registry) -> tuple[tuple[Quantity, ...], AnswerForm]:
    """Return what `solve` would name q0, q1, … in a text, and how it would write the answer."""
    try:
        question = read_question(text)
        if question.parts:
            return find_quantities(text), AnswerForm()
        task = read_task(question.whole, registry.signatures)
        if task.direct is not None:
            finished = run_directly(task, registry)
            return finished.quantities, finished.form
    except MdagError:
        return find_quantities(text), AnswerForm()
    return typed_quantities([*map(task.story.term_of, task.story.quantities), task.conversion]), task.form
