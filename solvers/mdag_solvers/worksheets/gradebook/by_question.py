"""Reads a table whose rows each name a question: with one student's answer, or a column for each student."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from mdag import DataError
from mdag.errors import listing, quote
from mdag_solvers.marking.spelling import folded
from mdag_solvers.support.files.workbook import BLANK, Cell
from mdag_solvers.worksheets.gradebook.by_student import is_mostly_numbers
from mdag_solvers.worksheets.gradebook.grids import Row
from mdag_solvers.worksheets.gradebook.headings import is_key_label, is_summary_label, split_label, words
from mdag_solvers.worksheets.gradebook.tables import (
    Answer,
    PassedRow,
    Question,
    Student,
    Table,
    distinct,
    new_question,
    with_unit,
)

_VERDICTS = {"0", "1", "y", "n", "yes", "no", "true", "false", "right", "wrong", "correct", "incorrect", ""}
_Names = tuple[str, ...]  # the texts that name a question


def has_a_question_in_each_row(table: Table) -> bool:
    questions, items = table.columns("question"), table.columns("item")
    keys = [column for column in table.columns("key") if not table.headings[column].label]
    if table.columns("response", "answer"):
        return bool(questions or keys or (table.columns("number") and not items))
    return bool(keys and (questions or table.columns("number"))) or bool(questions and not items)


def _only(table: Table, columns: Sequence[int], role: str) -> int | None:
    if len(columns) > 1:
        raise DataError(
            f"several columns may have the {role}: {listing(quote(table.heading_of(c)) for c in columns)}",
            hint=f"Choose one with --column {role}=NAME.",
        )
    return columns[0] if columns else None


def _key_column(table: Table, answers: Sequence[int]) -> int | None:
    """A column called Correct may say only whether an answer is, and one called Solution may be working."""
    solutions = [
        column
        for column in table.columns("solution")
        if not {words(row.text(column)) for row in table.rows} <= _VERDICTS
    ]
    plain = [column for column in table.columns("answer") if column not in answers]
    return _only(table, table.columns("key") or plain or solutions, "key")


def _student_columns(table: Table) -> list[int]:
    return [
        column
        for column, heading in enumerate(table.headings)
        if heading.role in ("unknown", "item") or words(heading.text) == "mark"  # who may be a boy
        if heading.text and is_mostly_numbers([row.cell(column) for row in table.rows])
    ]


def _naming_columns(table: Table) -> list[int]:
    """Return the columns that name the question, with its number first. A column No. may count the rows."""
    named = table.columns("question")
    for column in table.columns("number"):
        pairs = {(row.text(column), *map(row.text, named)) for row in table.rows}
        is_one_to_one = len(pairs) == len({pair[0] for pair in pairs}) == len({pair[1:] for pair in pairs})
        if is_one_to_one or not named:
            named.append(column)

    def text_after_numbers(column: int) -> int:
        return sum(len(split_label(text)[1]) for text in {row.text(column) for row in table.rows})

    return sorted(
        named, key=lambda column: (text_after_numbers(column), column not in table.columns("question"))
    )


def _sort_rows(table: Table, naming: Sequence[int], answers: Sequence[int]) -> None:
    rows, table.rows = table.rows, []
    for row in rows:
        first, name = row.text(row.filled[0]), table.name_in(row)
        has_question = any(row.text(column) for column in naming)
        if name and is_key_label(name):
            table.keys.append(row)
        elif any(is_summary_label(text) for text in (first, name, *map(row.text, naming))):
            table.passed.append(PassedRow(row, "it holds totals"))
        elif naming and not has_question and not any(map(row.text, answers)):
            table.passed.append(PassedRow(row, "it has no question and no answer"))
        else:
            table.rows.append(row)


def _question_names(rows: Sequence[Row], naming: Sequence[int]) -> dict[int, _Names]:
    """Name each row's question. A problem's text that is given once goes with its number in every row."""
    typed = {row.number: tuple(filter(None, map(row.text, naming))) for row in rows}
    fuller: dict[str, set[_Names]] = defaultdict(set)
    for names in typed.values():
        if len(names) > 1:
            fuller[names[0]].add(names)
    return {
        number: min(fuller[names[0]]) if names and len(fuller[names[0]]) == 1 else names or (f"row {number}",)
        for number, names in typed.items()
    }


def _questions(table: Table, naming: Sequence[int], key_column: int | None, own: int) -> dict[int, Question]:
    """Return each row's question. A key that is given once serves every row of its question."""
    names = _question_names([*table.keys, *table.rows], naming)
    unit = table.columns("unit")[:1] if key_column is not None else []
    keys = {row.number: BLANK if key_column is None else row.cell(key_column) for row in table.rows}
    keys |= {
        row.number: with_unit(keys[row.number], row.text(column)) for row in table.rows for column in unit
    }
    keys |= {row.number: row.cell(own if row.text(own) else key_column or own) for row in table.keys}
    table.used.update(unit)
    given: dict[_Names, list[Cell]] = defaultdict(list)
    for number, key in keys.items():
        given[names[number]].append(key)
    given = {name: distinct(cells) for name, cells in given.items()}
    made: dict[tuple[_Names, str], Question] = {}
    questions = {}
    for row in table.rows:
        name = names[row.number]
        key = given[name][0] if len(given[name]) == 1 else keys[row.number]
        if (name, folded(key.text)) not in made:
            made[name, folded(key.text)] = new_question(name, key)
        questions[row.number] = made[name, folded(key.text)]
    if several := [quote(name[0]) for name, cells in given.items() if len(cells) > 1]:
        table.notes.append(
            f"The key differs between rows, and each row's own is used: {listing(several, 10)}."
        )
    return questions


def _answers_by_row(table: Table, column: int, questions: dict[int, Question]) -> None:
    """A row with no name belongs to the student above it, unless that student has answered its question."""
    for other in table.columns("id") if table.columns("name") else ():
        if len({row.text(other) for row in table.rows}) == len(table.rows):  # it counts the rows
            table.headings[other] = table.headings[other]._replace(role="detail")
    telling = table.columns("name", "id", "group")
    students: dict[_Names, Student] = {}
    answered: Counter[tuple[Student, Question]] = Counter()
    student, nameless = Student(table.title or "student"), []
    for row in table.rows:
        question = questions[row.number]
        if name := table.name_in(row):
            student = students.setdefault(tuple(folded(row.text(c)) for c in telling), Student(name))
        elif table.columns("name", "id"):
            nameless.append(str(row.number))
            student = Student(f"row {row.number}") if answered[student, question] or not students else student
        answered[student, question] += 1
        table.answers.append(Answer(student, question, row.number, column, row.cell(column)))
    if nameless:
        table.notes.append(
            "These rows have no name. Each goes to the student above, or by its number if that student has "
            f"answered its question: {listing(nameless, 10)}."
        )
    if twice := dict.fromkeys(quote(one.name) for (one, _), count in answered.items() if count > 1):
        table.notes.append(f"These students answered a question twice, and both count: {listing(twice, 10)}.")


def read_by_question(table: Table) -> None:
    """Fill in a table's answers."""
    own = _only(table, table.columns("response") or table.columns("answer"), "answer")
    columns = [own] if own is not None else [] if table.columns("name") else _student_columns(table)
    if not columns:
        raise DataError("no column has the students' answers", hint="Name it with --column answer=NAME.")
    key_column, naming = _key_column(table, columns), _naming_columns(table)
    table.used = {*naming, *table.columns("name"), *([] if key_column is None else [key_column])}
    table.used.update(() if table.columns("name") else table.columns("id")[-1:])
    _sort_rows(table, naming, columns)
    questions = _questions(table, naming, key_column, columns[0])
    if own is not None:
        _answers_by_row(table, own, questions)
        return
    for column in columns:
        student = Student(table.headings[column].text)
        table.answers += [
            Answer(student, questions[row.number], row.number, column, row.cell(column)) for row in table.rows
        ]
