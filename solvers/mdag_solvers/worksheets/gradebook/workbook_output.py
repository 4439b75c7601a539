"""A marked gradebook as a workbook: the marks, totals, the list to review, and the summary."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from mdag_solvers.support.files.workbook import Cell
from mdag_solvers.worksheets.gradebook.grids import Row
from mdag_solvers.worksheets.gradebook.reading import FORMAT, Gradebook
from mdag_solvers.worksheets.gradebook.sheet_writer import Styled, WorkbookWriter
from mdag_solvers.worksheets.gradebook.summary import summary_lines
from mdag_solvers.worksheets.gradebook.tables import Answer, Question, Table, column_letters
from mdag_solvers.worksheets.gradebook.totals import MARKS, commonest_wrong, count_marks

_Line = list[Any]
_TOTALS = ["Right", "Wrong", "Review", "Blank", "Out of", "% right"]
_KEY_FROM = {"teacher": "teacher", "solver": "solver", "": "no key"}


def _totals(answers: Sequence[Answer]) -> _Line:
    counts = count_marks(answers)
    right, wrong, review, blank = counts.values()
    share = Styled(right / len(answers), "total", "0%")
    return [
        Styled(right, "total"),
        wrong,
        Styled(review, "review" if review else ""),
        blank,
        len(answers),
        share,
    ]


def _kept(cell: Cell) -> Styled:
    """A teacher's own number or date stays one."""
    is_typed = isinstance(cell.value, int | float | datetime.date) and not isinstance(cell.value, bool)
    return Styled(cell.value, "", cell.number_format) if is_typed else Styled(cell.text)


def _mark_heading(table: Table, column: int) -> str:
    heading = table.headings[column]
    if len(table.answer_columns) == 1:
        return "Mark"
    if heading.problem or (heading.label and heading.text[0].isdigit()):  # "1 mark" would read as points
        return f"Q{heading.label} mark" if heading.label else "Mark"
    return f"{table.heading_of(column)} mark"


def _marks(table: Table) -> list[_Line]:
    """Return the teacher's table with a mark after each answer."""
    marked = set(table.answer_columns)
    columns = sorted(marked | table.used | {*table.other_columns})
    is_wide, is_long = table.has_a_row_for_each_student, len(marked) == 1
    header = [
        text
        for column in columns
        for text in (table.heading_of(column), _mark_heading(table, column) if column in marked else None)
        if text is not None
    ]
    by_row: dict[int, dict[int, Answer]] = {row.number: {} for row in table.rows}
    for answer in table.answers:
        by_row[answer.row][answer.column] = answer

    def line(row: Row) -> _Line:
        answers = by_row[row.number]
        cells: _Line = []
        for column in columns:
            mark = answers[column].mark.mark if column in marked else None
            cells += [row.cell(column).text, Styled(mark, mark)] if mark else [_kept(row.cell(column))]
        if is_wide:
            return cells + _totals([*answers.values()])
        first = answers[min(answers)]
        reason = [first.mark.reason] if is_long else []
        return [*cells, *reason, first.question.key.text, _KEY_FROM[first.question.key_from]]

    header += _TOTALS if is_wide else [*(["Reason"] if is_long else []), "Key used", "Key from"]
    lines = [header, *map(line, table.rows)]
    return [*lines, [], *_column_totals(table, columns)] if is_wide or not is_long else lines


def _key_in(answers: Sequence[Answer]) -> str:
    questions = {answer.question for answer in answers}
    return questions.pop().key.text if len(questions) == 1 else "varies"


def _column_totals(table: Table, columns: Sequence[int]) -> Iterator[_Line]:
    """Yield the rows under the marks, each with its title in the first column, if that has no answers."""
    groups: dict[int, list[Answer]] = {}
    for answer in table.answers:
        groups.setdefault(answer.column, []).append(answer)
    totals = {column: _totals(answers) for column, answers in groups.items()}

    def line(title: str, under_answers: Callable[[int], Any], under_marks: Callable[[int], Any]) -> _Line:
        cells = [
            cell for c in columns for cell in ([under_answers(c), under_marks(c)] if c in groups else [None])
        ]
        return [Styled(title, "total"), *cells[1:]] if cells[0] is None else cells

    if table.has_a_row_for_each_student:
        yield line("Key", lambda c: _key_in(groups[c]), lambda c: _KEY_FROM[groups[c][0].question.key_from])
    for index in (*range(len(MARKS)), len(_TOTALS) - 1):
        yield line(_TOTALS[index], lambda _: None, {c: cells[index] for c, cells in totals.items()}.get)


def _students(table: Table) -> list[_Line]:
    return [[student.name, *_totals(answers)] for student, answers in table.by_student().items()]


def _full_name(question: Question) -> str:
    has_both = question.problem not in question.heading
    return f"{question.heading}: {question.problem}" if has_both else question.heading


def _questions(table: Table) -> list[_Line]:
    lines = []
    for question, answers in table.by_question().items():
        shared = commonest_wrong(answers)
        key = [question.key.text, _KEY_FROM[question.key_from]]
        mistake = [shared[0].cell.text, len(shared)] if shared else [None, None]
        lines.append([_full_name(question), *key, *_totals(answers), *mistake, " ".join(question.notes)])
    return lines


def _to_review(table: Table) -> list[_Line]:
    """Return the keys to check, and then the answers, question by question."""
    lines: list[_Line] = [
        ["(the key)", _full_name(question), None, question.key.text, " ".join(question.notes), None]
        for question in table.questions
        if question.notes
    ]
    for question, answers in table.by_question().items():
        for answer in answers:
            if answer.mark.mark == "review":
                place = f"{column_letters(answer.column)}{answer.row}"
                texts = [answer.cell.text, question.key.text, answer.mark.reason, place]
                lines.append([answer.student.name, _full_name(question), *texts])
    return lines


def as_workbook(gradebook: Gradebook) -> bytes:
    writer, tables = WorkbookWriter(), gradebook.tables
    is_one = len(tables) == 1
    for table in tables:
        names = table.columns("name")[:1]
        frozen = "B2" if names == [0] else "A2"
        title = "Marks" if is_one else f"Marks {table.title}".strip()
        writer.add_sheet(title, _marks(table), frozen=frozen, filtered=len(table.rows) + 1)
    mistakes = ["Commonest wrong answer", "Given by", "Notes"]
    for title, header, lines_of in (
        ("Students", ["Student", *_TOTALS], _students),
        ("Questions", ["Question", "Key", "Key from", *_TOTALS, *mistakes], _questions),
        ("Review", ["Student", "Question", "Answer", "Key", "Reason", "Cell in your file"], _to_review),
    ):
        lines = [line if is_one else [table.title, *line] for table in tables for line in lines_of(table)]
        writer.add_sheet(title, [header if is_one else ["Sheet", *header], *lines], filtered=len(lines) + 1)
    summary = [[line.strip()] for line in summary_lines(gradebook, most=None)]
    writer.add_sheet("Summary", [["Summary", FORMAT], *summary])
    return writer.saved()
