"""Marks each answer of a gradebook. The teacher's key decides; the solver checks it, and fills its gaps."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from mdag import MdagError
from mdag.errors import quote
from mdag_solvers.marking.amounts import RIGHT, Demands, Mark
from mdag_solvers.marking.choices import split_option
from mdag_solvers.marking.marks import mark_with
from mdag_solvers.marking.solutions import mark_by_solution
from mdag_solvers.marking.spelling import folded, looks_like_a_date
from mdag_solvers.question.checking import check_text
from mdag_solvers.question.reading import read_question
from mdag_solvers.solving.answering import RULES
from mdag_solvers.solving.solution import Solution
from mdag_solvers.support.files.workbook import Cell
from mdag_solvers.worksheets.gradebook.reading import Gradebook
from mdag_solvers.worksheets.gradebook.tables import Answer, Question
from mdag_solvers.worksheets.gradebook.totals import commonest_wrong, count_marks

Solve = Callable[[Sequence[str]], Iterable[Solution]]
_Marker = Callable[[str], Mark]
_ASKS_FOR_SIMPLEST = re.compile(r"(?i)simplest|simplify|lowest terms|最简|化简|约分")
_NUMBER = re.compile(r"\d+(?:[./]\d+)?")
_FEWEST_TO_DOUBT_A_KEY = 3  # students who share a wrong answer


def _readings(cell: Cell) -> list[str]:
    """LibreOffice shows a typed 2:35, or a ratio, as 02:35:00 AM. So that "am" may not be the writer's."""
    text = cell.value if isinstance(cell.value, str) else cell.text
    is_default_format = isinstance(cell.value, datetime.time) and ":ss" in cell.number_format.lower()
    return [text, text.removesuffix(" am")] if is_default_format and text.endswith(" am") else [text]


def _agreed(marks: Sequence[Mark]) -> Mark:
    """Return the mark that all the readings get, but for those that can't be compared."""
    decided = [mark for mark in marks if mark.mark != "review"]
    if len({mark.mark for mark in decided}) > 1:
        return Mark("review", "the spreadsheet may have added the am of a time")
    return (decided or marks)[0]


@lru_cache(maxsize=64)
def _options(problem: str) -> Mapping[str, str]:
    try:
        check_text(problem)
        return read_question(problem).options
    except MdagError:
        return {}


def _with_its_option(key: str, problem: str) -> str:
    """For a problem with options, make the key "B" or "84" into "B) 84", so that either answer is right."""
    options = _options(problem)
    letters, text = split_option(folded(key))
    if letters:
        chosen = [] if text else [label for label in options if {label.lower()} == letters]
    else:
        chosen = [label for label, option in options.items() if mark_with(option, key, Demands()) == RIGHT]
    return f"{chosen[0]}) {options[chosen[0]] if letters else key}" if len(chosen) == 1 else key


def _shown(solution: Solution) -> str:
    if solution.parts:
        return "; ".join(f"({part.label}) {_shown(part)}" for part in solution.parts)
    has_letters = len(solution.answers) > 1 and solution.solver == RULES
    answer = "; ".join(
        f"{one.name} = {one.display}" if has_letters else one.display for one in solution.answers
    )
    if solution.unit and solution.unit not in answer:
        answer += f" {solution.unit}" if solution.unit.isascii() else solution.unit
    return f"{solution.choice}) {answer}" if solution.choice else answer


def _review_all(question: Question, reason: str) -> _Marker:
    question.notes.append(f"Every answer is left to review, because {reason}.")
    return lambda _: Mark("review", reason)


def _by_teacher(question: Question, solution: Solution | None, demands: Demands) -> _Marker:
    if question.key.doubt:
        return _review_all(question, f"the key can't be trusted: {question.key.doubt}")
    keys = _readings(question.key)
    if looks_like_a_date(keys[0]):
        question.notes.append(f"The key {quote(keys[0])} is a date, which may once have been a fraction.")
    if solution and solution.status == "solved" and mark_by_solution(keys[-1], solution).mark == "wrong":
        question.notes.append(
            f"Check the key. It is {quote(question.key.text)}, and the solver is sure of "
            f"{quote(_shown(solution))}. The marks follow the key."
        )
    keys = [_with_its_option(key, question.problem) for key in keys] if question.problem else keys
    if demands.simplest and mark_with(keys[0], keys[0], demands) != RIGHT:  # the key itself is not simplest
        demands = demands._replace(simplest=False)
    return lambda text: _agreed([mark_with(text, key, demands) for key in keys])


def _by_solver(question: Question, solution: Solution | None, demands: Demands) -> _Marker:
    if solution is None:
        return _review_all(question, "there is no key")
    if solution.status != "solved":
        doubt = "is unsure" if solution.answers else "has no answer"
        marker = _review_all(question, f"there is no key, and the solver {doubt}")
        if solution.answers:
            question.notes.append(f"The solver's guess is {quote(_shown(solution))}.")
        elif solution.error:
            question.notes.append(f"The solver says: {solution.error.message}.")
        return marker
    question.key, question.key_from = Cell(_shown(solution), _shown(solution)), "solver"
    question.notes.append(f"There is no key, so the marks follow the solver's {quote(question.key.text)}.")
    return lambda text: mark_by_solution(text, solution, demands=demands)


def _repeats_the_problem(text: str, question: Question) -> bool:
    """To "Write 3/4 as a decimal", the answer 3/4 has the key's value."""
    answer, key, problem = (
        re.sub(r"(?<=\d) ?[x*×] ?(?=\d)", "×", folded(one))
        for one in (text, question.key.text, question.problem)
    )
    numbers = _NUMBER.findall(answer)
    if not problem or not numbers or numbers == _NUMBER.findall(key) or _options(question.problem):
        return False
    spaced = " ?".join(map(re.escape, answer.replace(" ", "")))
    return bool(re.search(rf"(?<![\d./]){spaced}(?![\d/]|\.\d)", problem))


def _mark_cell(cell: Cell, question: Question, marker: _Marker) -> Mark:
    if cell.is_covered:
        return Mark("review", "the cell is merged with the one to its left")
    if cell.doubt:
        return Mark("review", cell.doubt)
    if not cell.text:
        return Mark("blank")
    found = _agreed([*map(marker, _readings(cell))])
    if found == RIGHT and _repeats_the_problem(cell.text, question):
        return Mark("review", "the answer has the key's value, but only repeats the problem")
    return found


def _heed_the_class(question: Question, answers: Sequence[Answer]) -> None:
    """Doubt a key if more students share one other answer. A solver's key then marks nobody wrong."""
    shared, counts = commonest_wrong(answers), count_marks(answers)
    if len(shared) < _FEWEST_TO_DOUBT_A_KEY or len(shared) <= counts["right"]:
        return
    agreement = f"{len(shared)} students answered {quote(shared[0].cell.text)}"
    if question.key_from == "solver":
        question.notes.append(f"{agreement}, more than agree with the solver, so nobody is marked wrong.")
        for answer in answers:
            if answer.mark.mark == "wrong":
                answer.mark = Mark("review", "the key is the solver's, and the class doubts it")
    elif 2 * len(shared) > len(answers) and not any(note.startswith("Check") for note in question.notes):
        question.notes.append(f"Check the key. It is {quote(question.key.text)}, and {agreement}.")


def grade(gradebook: Gradebook, demands: Demands, solve: Solve | None) -> None:
    """Give every answer its mark. `solve` is called once with the distinct problems, if there are any."""
    groups = [group for table in gradebook.tables for group in table.by_question().items()]
    problems = list(dict.fromkeys(" ".join(q.problem.split()) for q, _ in groups if q.problem))
    solutions = dict(zip(problems, solve(problems), strict=True)) if solve and problems else {}
    for question, answers in groups:
        asks_for_simplest = bool(_ASKS_FOR_SIMPLEST.search(question.problem))
        marker = (_by_teacher if question.key.text else _by_solver)(
            question,
            solutions.get(" ".join(question.problem.split())),
            demands._replace(simplest=demands.simplest or asks_for_simplest),
        )
        marks = {cell: _mark_cell(cell, question, marker) for cell in {answer.cell for answer in answers}}
        for answer in answers:
            answer.mark = marks[answer.cell]
        _heed_the_class(question, answers)
