"""Lays a solution out as an answer, notes and sections, in English or Chinese."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from mdag_operators import Execution, Value
from mdag_solvers.explaining.display import CURRENCIES, display, other_form, unit_after
from mdag_solvers.explaining.formulas import Formula, in_words, joined, name
from mdag_solvers.explaining.names import is_generated, letters_of
from mdag_solvers.explaining.numbers import decimal
from mdag_solvers.explaining.outline import Explanation, Outcome
from mdag_solvers.explaining.phrases import LANGUAGES, Line, join, say, word
from mdag_solvers.explaining.sections import sections_of
from mdag_solvers.quantities import detect_language
from mdag_solvers.question.forms import AnswerForm
from mdag_solvers.selection.voting import WORKING


def _amount(value: Value, form: AnswerForm, run: Execution, language: str, label: str = "") -> Line:
    """Write a value as the question wants it, with its name if it has one, and then in another form."""
    shown = (*display(value, form, run, language), *unit_after(value, form))
    other = other_form(value, shown, form)
    if other[:1] == (" ≈ ",) and isinstance(shown[0], Formula):
        shown, other = (joined(shown[0], "≈", decimal(value)), *shown[1:]), ()
    if label and not is_generated(label):
        sign, (first, *rest) = ("≈", shown[1:]) if shown[0] == "≈ " else ("=", shown)
        if isinstance(first, Formula):
            return (joined(name(label), sign, first), *rest, *other)
        return (name(label), " = ", *shown, *other)
    return (*shown, *other)


def answer_line(run: Execution, form: AnswerForm, language: str) -> Line:
    if len(run.answers) == 1 and (form.unit or not run.solutions or run.answers[0].name == "answer"):
        return _amount(run.answers[0].value, form, run, language)
    form = form if form.unit in CURRENCIES else form._replace(unit=None)
    letters = letters_of(run)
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


def _voter(name: str, votes: int, language: str) -> Line:
    if name.endswith(WORKING):
        return say("its own working", language)
    return say("{} ({} tries)", language, name, str(votes)) if votes > 1 else (name,)


def _agreement(agreed: Sequence[str], language: str) -> Line:
    voters = [_voter(name, votes, language) for name, votes in Counter(agreed).items()]
    return say("Same answer from: {}", language, join(", ", language, voters))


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
        letters = letters_of(solution.execution)
        unknowns = (in_words(letters.get(key, key)) for key in solution.execution.undetermined)
        yield say("Undetermined: {}", language, ", ".join(unknowns))
    if solution.confidence is not None:
        yield say("Confidence: {} ({})", language, f"{solution.confidence:.0%}", str(solution.solver))
    elif solution.solver:
        yield say("Solver: {}", language, solution.solver)
    if len(solution.agreed) > 1:
        yield _agreement(solution.agreed, language)
    if solution.doubt:
        yield say("Unsure because {}", language, word(solution.doubt, language))
    for other in solution.also_asked:
        outcome: Line = (other.error.message if other.error else word("unsure", language),)
        if other.status == "solved":
            outcome = answers_of(other, language)
        yield say("Also asked {}: {}", language, str(other.solver), outcome)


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
        [*sections_of(solution, language)],
    )
