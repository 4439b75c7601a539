"""The sections of an explanation: the numbers given, the steps, and the numbers assumed or left out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from mdag_operators import Execution, Step
from mdag_operators.graphs import input_values, value_of
from mdag_solvers.explaining.arithmetic import Arithmetic, is_about_fractions
from mdag_solvers.explaining.equations import explain_equations
from mdag_solvers.explaining.formulas import joined, name
from mdag_solvers.explaining.meanings import (
    answer_note,
    conversion_label,
    minutes_after_midnight,
    stated_factor,
)
from mdag_solvers.explaining.names import is_generated, label_of, letters_of, unknowns_of
from mdag_solvers.explaining.numbers import number, solved_as
from mdag_solvers.explaining.outline import Item, Outcome, Section
from mdag_solvers.explaining.phrases import Line, join, say, word
from mdag_solvers.explaining.rounded import before_rounding
from mdag_solvers.explaining.steps import explain_step, is_builtin
from mdag_solvers.question.facts import meaning_of
from mdag_solvers.selection.givens import assumed_constants, unused_inputs

_MOST_ITEMS = 200


def _asked_unknown(
    solution: Outcome, run: Execution, letters: Mapping[str, str], language: str
) -> list[Line]:
    """Say which unknown the question asks for, where the text says what it counts."""
    key, value = run.answers[0]
    if key not in letters or not (note := answer_note(solution, run, language)):
        return []
    return [say("The question asks for {}", language, (solved_as(name(letters[key]), value), *note))]


def _step_items(solution: Outcome, run: Execution, steps: Sequence[Step], language: str) -> Iterator[Item]:
    as_fractions = is_about_fractions(solution, run)
    arithmetic = Arithmetic(solution, run, as_fractions, language)
    for step in steps[:_MOST_ITEMS]:
        if arithmetic.is_hidden(step):
            continue
        outputs = step.operation.outputs
        if arithmetic.can_write(step):
            *preparation, last = arithmetic.lines(step)
            yield from (Item(outputs, [line]) for line in preparation)
            lines = [last]
        else:
            lines = explain_step(step, unknowns_of(step, run), as_fractions, language)
        if is_builtin(step, "linsolve"):  # its equations have the names in them
            unknowns = dict(zip(outputs, unknowns_of(step, run), strict=True))
            yield Item(outputs, [*lines, *_asked_unknown(solution, run, unknowns, language)])
            continue
        if outputs == (run.answers[0].name,):
            lines[-1] += answer_note(solution, run, language)
        yield Item(outputs, lines, label_of(step, language) or conversion_label(step, solution, language))
    if len(steps) > _MOST_ITEMS:
        yield Item((), [say("… and {} more", language, f"{len(steps) - _MOST_ITEMS:,}")])


def _steps(solution: Outcome, run: Execution, language: str) -> Iterator[Item]:
    solved, steps = (run, []) if run.equations else before_rounding(solution, run) or (run, [*run.steps])
    if solved.equations:
        lines = explain_equations(solved, solved.equations, is_about_fractions(solution, solved), language)
        asked = [] if steps else _asked_unknown(solution, run, letters_of(run), language)
        yield Item(solved.equations.unknowns, [*lines, *asked])
    yield from _step_items(solution, run, steps, language)


def _steps_of_parts(solution: Outcome, language: str) -> Iterator[Item]:
    """Each part is worked from its own program, which still has its equations.

    An item's names are those that the same step has in the one program of all the parts.
    """
    steps = solution.execution.steps if solution.execution else ()
    together = {(step.operator.name, step.operands): step.operation.outputs for step in steps}
    for part in solution.parts:
        if part.execution is None:
            continue
        own = {step.operation.outputs: (step.operator.name, step.operands) for step in part.execution.steps}
        items = [*_steps(part, part.execution, language)]
        if items:
            yield Item((), [say("Part ({})", language, str(part.label))])
        for item in items:
            yield item._replace(names=together.get(own[item.names], ()) if item.names in own else ())


class _Numbers:
    """The inputs of a run, each with the words of the text that it came from."""

    def __init__(self, solution: Outcome, run: Execution, language: str) -> None:
        self.solution, self.language = solution, language
        self.program = run.equations or run.program
        self.values, self.unused = input_values(self.program.inputs), set(unused_inputs(self.program))
        self.as_fractions = is_about_fractions(solution, run)
        # After an edit, an input may no longer be what the text says.
        self.found = {q.name: q for q in solution.quantities if self.values.get(q.name) == q.value}

    def _quoted(self, key: str) -> str:
        return f"“{' '.join(self.found[key].text.split())}”"

    def _item(self, key: str) -> Item:
        value, quantity = self.values[key], self.found.get(key)
        if line := stated_factor(key, value, self.language):
            return Item((key,), [line])
        if quantity and (line := minutes_after_midnight(quantity, self.language)):
            return Item((key,), [line])
        shown = number(value, self.as_fractions)
        source = [f"  ({self._quoted(key)})"] if quantity and quantity.text != shown.text else []
        return Item((key,), [(shown if is_generated(key) else joined(name(key), "=", shown), *source)])

    def given(self) -> list[Item]:
        """The numbers that need no words share the first line."""
        items = {key: self._item(key) for key in self.values if key not in self.unused}
        bare = [key for key in items if items[key].lines == [(number(self.values[key], self.as_fractions),)]]
        line = join(", ", self.language, [items.pop(key).lines[0] for key in bare])
        return [*([Item(tuple(bare), [line])] if bare else []), *items.values()]

    def assumed(self) -> Iterator[Item]:
        for key, quantity in self.found.items():
            if quantity.kind == "word" and key not in self.unused:
                shown = number(quantity.value, self.as_fractions)
                yield Item((key,), [say("{} is {}", self.language, self._quoted(key), shown)])
        for constant in assumed_constants(self.program) if self.solution.quantities else ():
            shown, meaning = number(value_of(constant, {})), meaning_of(constant, self.solution.text)
            line = say("{}: {}", self.language, shown, word(meaning, self.language)) if meaning else (shown,)
            yield Item((), [line])

    def left_out(self) -> list[Item]:
        return [self._item(key) for key in self.values if key in self.unused]


def sections_of(solution: Outcome, language: str) -> Iterator[Section]:
    run = solution.execution
    numbers = _Numbers(solution, run, language) if run else None
    steps = (
        _steps(solution, run, language) if run and not solution.parts else _steps_of_parts(solution, language)
    )
    for key, title, items in (
        ("numbers", "Numbers", numbers.given() if numbers else []),
        ("steps", "Steps", [*steps]),
        ("assumed", "Assumed", [*numbers.assumed()] if numbers else []),
        ("unused", "Not used", numbers.left_out() if numbers else []),
    ):
        if items:
            yield Section(key, word(title, language), items)
