"""What an answer key says, whichever kind of file it is written to."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mdag_solvers.datasets.columns import ANSWER, first_filled
from mdag_solvers.explaining.explanation import answers_of, explain
from mdag_solvers.explaining.phrases import Line, say
from mdag_solvers.explaining.rendering import plain
from mdag_solvers.marking.solutions import mark_by_solution
from mdag_solvers.quantities import detect_language
from mdag_solvers.question.latex import without_latex
from mdag_solvers.question.passage import Passage
from mdag_solvers.solving.solution import Solution
from mdag_solvers.support.files.records import Record, field_name
from mdag_solvers.worksheets.keys.phrases import phrase
from mdag_solvers.worksheets.sheet import Sheet, in_its_place

_MOST_CHARACTERS = 2000  # of a problem that is printed
# A Word file can't hold these, and the last ones would turn the text around.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")
_APART, _ENDS = r"(?<![\w)/÷^√-])(?<!÷ )", r"(?![\w(^²³/!])"
_NEEDLESS_BRACKETS = [
    re.compile(pattern)
    for pattern in (
        r"(?<=[/(√^])\((\w+)\)(?!\w|\.\d)",  # (x)/(2)
        r"(?<=\()\((\d+/\d+)\)(?=\))",  # ((1/2))
        rf"{_APART}\(((?:\w+|\([^()]*\))/(?:\w+|\([^()]*\)))\){_ENDS}",  # (3/4) of them
    )
]
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Answer(NamedTuple):
    """The answer to a problem, or to one of its parts. A `flag` tells the teacher why to check it."""

    text: str
    flag: str = ""


class Entry(NamedTuple):
    """A problem in the key. `heading` and `preamble` are set where they change, and go above it."""

    heading: str
    preamble: str
    number: str
    wording: str
    answers: Sequence[Answer]
    working: Sequence[Line]

    @property
    def is_flagged(self) -> bool:
        return any(answer.flag for answer in self.answers)


class Key(NamedTuple):
    language: str
    title: str
    summary: str
    headings: Sequence[str]  # of the columns
    entries: Sequence[Entry]


def printed(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def _wording(text: str) -> str:
    """Write a problem for the eye, with no LaTeX and no brackets that only the solver needs.

    >>> _wording("Work out (3/4) of 2^(5), ((x+1)/(2)) and 6 ÷ (1/2).")
    'Work out 3/4 of 2⁵, (x+1)/2 and 6 ÷ (1/2).'
    """
    text = text if len(text) <= _MOST_CHARACTERS else text[:_MOST_CHARACTERS] + "…"
    text = without_latex(Passage.of(text)).text
    for pattern in _NEEDLESS_BRACKETS:
        text = pattern.sub(r"\1", text)
    return printed(re.sub(r"\^([0-9]+)(?![\d^]|\.\d)", lambda match: match[1].translate(_RAISED), text))


def _answer(solution: Solution, language: str) -> Answer:
    label = f"({solution.label}) " if solution.label else ""
    doubt = phrase(solution.doubt or "", language)
    if solution.error:
        reason = doubt or phrase(solution.error.message, language)
        return Answer(printed(label + "—"), printed(phrase("Not solved: {}", language, reason)))
    choice = f"{solution.choice}: " if solution.choice else ""
    text = printed(label + choice + plain(answers_of(solution, language)))
    return Answer(text, "" if solution.status == "solved" else phrase("Check (unsure): {}", language, doubt))


def _answers(sheet: Sheet, record: Record, solution: Solution, language: str) -> list[Answer]:
    """A table may have answers of its own. The last answer is flagged if they differ."""
    answers = [_answer(part, language) for part in solution.parts or [solution]]
    names = [field_name(sheet.columns["answer"])] if "answer" in sheet.columns else ANSWER
    name = first_filled(record.fields, names)
    if name and not answers[-1].flag and mark_by_solution(record.shown(name), solution).mark != "right":
        own = phrase("the sheet's own answer is {}", language, str(record.shown(name))[-100:])
        answers[-1] = answers[-1]._replace(flag=printed(phrase("Check (unsure): {}", language, own)))
    return answers


def _working(solution: Solution, language: str) -> Iterator[Line]:
    for part in solution.parts or [solution]:
        lines: list[Line] = []
        for section in explain(part, language).sections:
            for item in section.items:
                first, *rest = item.lines
                if section.key == "steps":
                    lines += [say("{}: {}", language, item.label, first) if item.label else first, *rest]
                elif section.key == "assumed" and len(first) > 1:  # a number with its meaning
                    lines.append((phrase("Assumed: ", language), *first))
        if lines and part.label:
            lines[0] = (f"({part.label}) ", *lines[0])
        yield from lines


def key_of(sheet: Sheet, solutions: Sequence[Solution], language: str | None, with_working: bool) -> Key:
    """The language is by default that of most problems. Problems are counted if none has a number."""
    languages = Counter(
        detect_language(problem.text) for problem in sheet.problems if re.search("[^\\W\\d]{2}", problem.text)
    )
    language = language or (languages.most_common(1)[0][0] if languages else detect_language(sheet.title))
    is_numbered = any(problem.number for problem in sheet.problems)
    entries = []
    section = preamble = ""
    for index, (problem, (_, record), solution) in enumerate(
        zip(sheet.problems, sheet.rows, solutions, strict=True)
    ):
        solution = in_its_place(solution, problem)
        is_new_section = problem.section != section
        entries.append(
            Entry(
                printed(problem.section) if is_new_section else "",
                _wording(problem.preamble) if is_new_section or problem.preamble != preamble else "",
                printed(problem.number) if is_numbered else str(index + 1),
                _wording(problem.wording),
                _answers(sheet, record, solution, language),
                [*_working(solution, language)] if with_working else [],
            )
        )
        section, preamble = problem.section, problem.preamble
    flagged = sum(entry.is_flagged for entry in entries)
    summary = [
        phrase("Problems: {}.", language, len(entries)),
        phrase("Flagged for you to check: {}.", language, flagged) if flagged else "",
        phrase("Worked out by mdag, which can misread a problem.", language),
    ]
    return Key(
        language,
        phrase("Answer key: {}", language, printed(sheet.title))
        if sheet.title
        else phrase("Answer key", language),
        ("" if language == "zh" else " ").join(filter(None, summary)),
        [phrase(heading, language) for heading in ("No.", "Problem", "Answer")],
        entries,
    )
