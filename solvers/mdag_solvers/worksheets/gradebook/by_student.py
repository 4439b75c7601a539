"""Reads a table with a row for each student and a column for each question, such as a form's export."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from mdag import DataError
from mdag.errors import listing, quote
from mdag_solvers.marking.spelling import folded
from mdag_solvers.support.files.workbook import BLANK, Cell
from mdag_solvers.worksheets.gradebook.grids import Row
from mdag_solvers.worksheets.gradebook.headings import (
    is_key_label,
    is_problem,
    is_problem_label,
    is_summary_label,
    words,
)
from mdag_solvers.worksheets.gradebook.tables import (
    Answer,
    PassedRow,
    Question,
    Student,
    Table,
    distinct,
    new_question,
)

_Kind = Literal["student", "key", "problems", "summary", "title"]
_REASONS = {"summary": "it holds totals or facts about the questions", "title": "it is a title or a note"}


def is_mostly_numbers(cells: Sequence[Cell]) -> bool:
    """Say whether most of a column looks like answers: numbers, or the letters of options."""
    texts = [cell.text.strip() for cell in cells if cell.text]
    return 2 * sum(bool(re.search(r"\d|\A\w\Z", text)) for text in texts) > len(texts)


def _name_the_first_column(table: Table) -> None:
    """With no heading such as Name, the students are in the first column, unless that is a question."""
    if table.columns("name"):
        return
    filled = min(column for row in (*table.header, *table.rows) for column in row.filled)
    first = next(
        (c for c in range(filled, len(table.headings)) if table.headings[c].role != "detail"), filled
    )
    role = table.headings[first].role
    if role == "question" or (role in ("unknown", "number") and not table.columns("id")):
        table.headings[first] = table.headings[first]._replace(role="name")


def _kind(table: Table, row: Row, columns: Sequence[int]) -> _Kind:
    names = [*filter(None, map(row.text, table.columns("name")))]
    others = [row.text(column) for column in row.filled if column not in columns]
    labels = names or others[:1]
    answers = [row.text(column) for column in columns if row.text(column)]
    if labels and (all(map(is_key_label, labels)) or words(" ".join(labels)) == "answer key"):
        is_count = all(text.isdecimal() and int(text[:9]) < len(table.rows) for text in answers)
        is_last = row in table.rows[-3:] and row is not table.rows[0]
        if not answers:
            return "title"
        return "summary" if words(labels[0]) == "correct" and is_count and is_last else "key"
    if labels and all(map(is_summary_label, labels)):
        return "summary"
    if not names or all(map(is_problem_label, labels)):
        is_near_top = row.number <= table.header[-1].number + 2
        if is_near_top and not table.name_in(row) and 2 * sum(map(is_problem, answers)) > len(answers):
            return "problems"
        if labels and is_problem_label(labels[0]):
            return "problems"
    is_banner = any(row.cell(column).is_covered for column in columns)
    is_note = len(row.filled) == 1 and (is_problem(row.text(row.filled[0])) or ":" in table.name_in(row))
    return "title" if not answers and (is_banner or is_note or not table.name_in(row)) else "student"


def _sort_rows(table: Table, columns: Sequence[int]) -> list[Row]:
    """Leave only the students in the table's rows. Returns the rows that have the problems' text."""
    problems, students, above = [], [], []
    for passed in table.passed:
        kind = _kind(table, passed.row, columns)
        if kind == "key" and set(passed.row.filled[1:]) <= set(columns) and len(passed.row.filled) > 2:
            table.keys.append(passed.row)
        else:
            above.append(passed)
    table.passed = above
    for row in table.rows:
        kind = _kind(table, row, columns)
        if kind == "student":
            students.append(row)
        elif kind == "key":
            table.keys.append(row)
        elif kind == "problems":
            problems.append(row)
        else:
            table.passed.append(PassedRow(row, _REASONS[kind]))
    table.rows = students
    table.header += problems
    return problems


def _key_of(table: Table, column: int) -> Cell:
    keys = distinct(row.cell(column) for row in table.keys)
    if len(keys) > 1:
        numbers = listing(str(row.number) for row in table.keys)
        raise DataError(
            f"rows {numbers} each look like the key, and they differ for {quote(table.heading_of(column))}",
            hint="Keep one key row, or put each version of the test on a sheet of its own.",
        )
    return keys[0] if keys else BLANK


def _companions(table: Table) -> tuple[dict[int, int], dict[int, int]]:
    """Find each answer's own columns for its problem and its key, as Moodle's export has them."""
    responses = {
        heading.label: column
        for column, heading in enumerate(table.headings)
        if heading.label
        and re.search(r"\A(?:response|answer|stu)|(?:response|answer)\Z", words(heading.text))
        if heading.role == "item"
    }
    items = {table.headings[column].label: column for column in table.columns("item")} | responses
    problems, keys = {}, {}
    for column, heading in enumerate(table.headings):
        if heading.role == "item" and responses.get(heading.label, column) != column:
            problems[responses[heading.label]] = column
        elif heading.role == "key" and heading.label and heading.label in items:
            keys[items[heading.label]] = column
    return problems, keys


def _is_doubtful(table: Table, column: int, question: Question) -> bool:
    heading = table.headings[column]
    if question.label or heading.role in ("response", "answer") or re.search(r"\d", question.problem):
        return False
    return not (question.problem and is_mostly_numbers([row.cell(column) for row in table.rows]))


def _note_the_names(table: Table) -> None:
    if nameless := [str(row.number) for row in table.rows if not table.name_in(row)]:
        table.notes.append(f"These rows have no name, and go by their number: {listing(nameless, 10)}.")
    counts = Counter(filter(None, map(table.name_in, table.rows)))
    if repeated := [quote(name) for name, count in counts.items() if count > 1]:
        table.notes.append(f"These names have several rows, and each is marked: {listing(repeated, 10)}.")


def read_by_student(table: Table) -> None:
    """Fill in a table's answers."""
    _name_the_first_column(table)
    problem_columns, key_columns = _companions(table)
    table.used = {*table.columns("name"), *problem_columns.values(), *key_columns.values()}
    table.used.update(() if table.columns("name") else table.columns("id")[-1:])
    table.has_a_row_for_each_student = True
    columns = [c for c in table.columns("item", "unknown", "response", "answer") if c not in table.used]
    problem_rows = _sort_rows(table, columns)
    keys = {column: _key_of(table, column) for column in columns}
    names = {
        column: [table.heading_of(column), *(row.text(column) for row in problem_rows)] for column in columns
    }
    columns = [c for c in columns if table.headings[c].text or any(row.text(c) for row in table.rows)]
    questions: dict[tuple[int, str, str], Question] = {}
    for row in table.rows:
        student = Student(table.name_in(row) or f"row {row.number}")
        for column in columns:
            problem = row.text(problem_columns[column]) if column in problem_columns else ""
            key = row.cell(key_columns[column]) if column in key_columns else BLANK
            identity = (column, problem, folded(key.text))
            if identity not in questions:
                question = new_question([*names[column], problem], key if key.text else keys[column])
                question.is_doubtful = _is_doubtful(table, column, question)
                questions[identity] = question
            table.answers.append(Answer(student, questions[identity], row.number, column, row.cell(column)))
    _note_the_names(table)
