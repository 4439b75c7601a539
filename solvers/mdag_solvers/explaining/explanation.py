"""Lays a solution out as an answer, notes and sections, in English or Chinese."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from mdag import MdagError
from mdag_operators import Execution, Value
from mdag_operators.graphs import input_values, value_of
from mdag_solvers.explaining import formulas
from mdag_solvers.explaining.display import CURRENCIES, display, other_form, unit_after
from mdag_solvers.explaining.formulas import Formula, joined, name, number
from mdag_solvers.explaining.phrases import LANGUAGES, Line, join, say, word
from mdag_solvers.explaining.steps import explain_equations, explain_step, unknowns_of
from mdag_solvers.quantities import Quantity, detect_language
from mdag_solvers.question.facts import meaning_of
from mdag_solvers.question.forms import AnswerForm
from mdag_solvers.selection.givens import assumed_constants, unused_inputs

_MOST_ITEMS = 200


class Outcome(Protocol):
    """What an explanation needs of a solution."""

    @property
    def status(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def form(self) -> AnswerForm: ...
    @property
    def label(self) -> str | None: ...
    @property
    def choice(self) -> str | None: ...
    @property
    def parts(self) -> Sequence[Outcome]: ...
    @property
    def solver(self) -> str | None: ...
    @property
    def doubt(self) -> str | None: ...
    @property
    def confidence(self) -> float | None: ...
    @property
    def error(self) -> MdagError | None: ...
    @property
    def execution(self) -> Execution | None: ...
    @property
    def quantities(self) -> Sequence[Quantity]: ...
    @property
    def also_asked(self) -> Sequence[Outcome]: ...


class Item(NamedTuple):
    """`names` are the values of the program that it is about. A step shows them as its `label`."""

    names: tuple[str, ...]
    lines: Sequence[Line]
    label: str = ""


class Section(NamedTuple):
    key: str  # numbers, steps, assumed or unused
    title: str
    items: Sequence[Item]


class Explanation(NamedTuple):
    language: str
    problem: str
    answer: Line
    notes: Sequence[Line] = ()
    sections: Sequence[Section] = ()


def _amount(value: Value, form: AnswerForm, run: Execution, language: str, label: str = "") -> Line:
    """Write a value as the question wants it, with its name if it has one, and then in another form."""
    shown = (*display(value, form, run, language), *unit_after(value, form))
    other = other_form(value, shown, form)
    if other[:1] == (" ≈ ",) and isinstance(shown[0], Formula):
        shown, other = (joined(shown[0], "≈", formulas.decimal(value)), *shown[1:]), ()
    if label:
        sign, (first, *rest) = ("≈", shown[1:]) if shown[0] == "≈ " else ("=", shown)
        if isinstance(first, Formula):
            return (joined(name(label), sign, first), *rest, *other)
        return (name(label), " = ", *shown, *other)
    return (*shown, *other)


def answer_line(run: Execution, form: AnswerForm, language: str) -> Line:
    if len(run.answers) == 1 and (form.unit or not run.solutions or run.answers[0].name == "answer"):
        return _amount(run.answers[0].value, form, run, language)
    form = form if form.unit in CURRENCIES else form._replace(unit=None)
    systems = [step.operation.outputs for step in run.steps if step.operator.name == "linsolve"]
    letters = dict(zip(systems[0], unknowns_of(systems[0]), strict=True)) if len(systems) == 1 else {}
    width = len({answer.name for answer in run.answers}) if run.solutions else len(run.answers)
    amounts = [_amount(value, form, run, language, letters.get(key, key)) for key, value in run.answers]
    rows = [join(", ", language, amounts[start : start + width]) for start in range(0, len(amounts), width)]
    return join("  or  ", language, rows)


def answers_of(solution: Outcome, language: str) -> Line:
    """Return the answer, or that of each part after its label."""
    if solution.parts:
        return join(
            "; ", language, [(f"({part.label}) ", *answers_of(part, language)) for part in solution.parts]
        )
    if solution.execution is None:
        return (word("no answer", language),)
    return answer_line(solution.execution, solution.form, language)


def _notes(solution: Outcome, language: str) -> Iterator[Line]:
    for part in solution.parts:
        yield from ((f"({part.label}) ", *note) for note in _notes(part, language))
    if solution.parts:
        return
    if solution.error:
        yield (solution.error.message,)
        return
    if solution.choice:
        yield say("Choice: {}", language, solution.choice)
    if solution.execution and solution.execution.undetermined:
        yield say("Undetermined: {}", language, ", ".join(solution.execution.undetermined))
    if solution.confidence is not None:
        yield say("Confidence: {} ({})", language, f"{solution.confidence:.0%}", str(solution.solver))
    elif solution.solver:
        yield say("Solver: {}", language, solution.solver)
    if solution.doubt:
        yield say("Unsure because {}", language, word(solution.doubt, language))
    for other in solution.also_asked:
        outcome = other.error.message if other.error else word("unsure", language)
        yield say("Also asked {}: {}", language, str(other.solver), outcome)


def _sections(solution: Outcome, run: Execution, language: str) -> Iterator[Section]:
    program = run.equations or run.program
    values, unused = input_values(program.inputs), set(unused_inputs(program))
    # After an edit, an input may no longer be what the text says.
    found = {q.name: q for q in solution.quantities if values.get(q.name) == q.value}
    quoted = {key: f"“{' '.join(quantity.text.split())}”" for key, quantity in found.items()}

    def given(key: str) -> Item:
        shown = number(values[key])
        source = [f"  ({quoted[key]})"] if key in found and found[key].text != shown.text else []
        return Item((key,), [(joined(name(key), "=", shown), *source)])

    if run.equations:
        steps = [Item(run.equations.unknowns, [*explain_equations(run, run.equations, language)])]
    else:
        steps = [
            Item(step.operation.outputs, explain_step(step, language), ", ".join(step.operation.outputs))
            for step in run.steps[:_MOST_ITEMS]
        ]
        if len(run.steps) > _MOST_ITEMS:
            steps.append(Item((), [say("… and {} more", language, f"{len(run.steps) - _MOST_ITEMS:,}")]))
    assumed = [
        Item((key,), [say("{} is {}", language, quoted[key], number(quantity.value))])
        for key, quantity in found.items()
        if quantity.kind == "word" and key not in unused
    ]
    for constant in assumed_constants(program) if solution.quantities else ():
        shown, meaning = number(value_of(constant, {})), meaning_of(constant, solution.text)
        assumed.append(
            Item((), [say("{}: {}", language, shown, word(meaning, language)) if meaning else (shown,)])
        )
    for key, title, items in (
        ("numbers", "Numbers", [given(key) for key in values if key not in unused]),
        ("steps", "Steps", steps),
        ("assumed", "Assumed", assumed),
        ("unused", "Not used", [given(key) for key in values if key in unused]),
    ):
        if items:
            yield Section(key, word(title, language), items)


def explain(solution: Outcome, language: str | None = None) -> Explanation:
    """Word a solution, by default in its problem's language."""
    language = language or detect_language(solution.text)
    if language not in LANGUAGES:
        raise ValueError(f"language must be one of {', '.join(LANGUAGES)}, not {language!r}")
    if solution.error and not solution.parts:
        phrase = "Refused: {}" if solution.status == "refused" else "Error: {}"
        return Explanation(language, solution.text, say(phrase, language, str(solution.error)))
    lead = {"solved": "Answer: ", "unsure": "Best guess (unsure): "}.get(solution.status, "Incomplete: ")
    return Explanation(
        language,
        solution.text,
        (word(lead, language), *answers_of(solution, language)),
        [*_notes(solution, language)],
        [*_sections(solution, solution.execution, language)] if solution.execution else [],
    )
