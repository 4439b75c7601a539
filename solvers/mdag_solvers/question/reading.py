"""Takes a typed text through the rules, in their order."""

from __future__ import annotations

from typing import NamedTuple

from mdag.signatures import Signatures
from mdag_solvers.question.clock.questions import read_clocks
from mdag_solvers.question.cues import read_cues
from mdag_solvers.question.doubts import doubt_about
from mdag_solvers.question.forms import read_form
from mdag_solvers.question.latex import without_latex
from mdag_solvers.question.levels import read_level
from mdag_solvers.question.lists import read_statistic
from mdag_solvers.question.maths.reading import read_maths
from mdag_solvers.question.measures.converting import read_conversion
from mdag_solvers.question.measures.mentions import Mention, find_mentions, spelled_out, take_two_units
from mdag_solvers.question.measures.unifying import unify
from mdag_solvers.question.numbering import without_item_number, without_marks
from mdag_solvers.question.options import split_options
from mdag_solvers.question.parts import Part, labelled_parts, questions_in_a_row
from mdag_solvers.question.passage import Passage
from mdag_solvers.question.rounding import take_rounding
from mdag_solvers.question.sequences import read_sequence
from mdag_solvers.question.task import Task
from mdag_solvers.question.terms import with_answer
from mdag_solvers.question.tidying import tidied, with_plain_characters
from mdag_solvers.question.whole_things import counts_things, whole_things

_MOST_QUANTITIES = 60  # beyond this, only typed maths is read


class Question(NamedTuple):
    whole: Passage  # without its item number, marks and options
    parts: list[Part]
    has_labels: bool
    options: dict[str, str]


def read_question(text: str) -> Question:
    """Split a text into what it asks.

    >>> question = read_question("3) A pen costs $2. What do 4 cost?  A. $6  B. $8  C. $9  [1 mark]")
    >>> question.whole.text, question.options
    ('A pen costs $2. What do 4 cost?', {'A': '$6', 'B': '$8', 'C': '$9'})
    """
    passage = without_marks(without_latex(with_plain_characters(Passage.of(text))))
    passage, options = split_options(passage)
    if options:
        return Question(tidied(without_item_number(without_marks(passage))), [], False, options)
    whole = tidied(without_item_number(passage))
    if parts := labelled_parts(passage):
        return Question(whole, parts, True, {})
    return Question(whole, questions_in_a_row(whole), False, {})


def _story_task(task: Task, question: str, mentions: list[Mention]) -> Task:
    """Bring the units of a task's story to one. `question` is the text before any rule rewrote it."""
    unified = unify(task.story, mentions)
    form = task.form if task.form.style else read_form(question)
    if not (form.style or form.unit or unified.story is task.story):
        form = form._replace(unit=unified.unit or read_form(unified.story.text).unit)
    task = task._replace(
        story=unified.story,
        conversion=with_answer(task.conversion, unified.conversion),
        form=form,
        factors=unified.factors,
        has_unlike_units=unified.has_unlike_units,
    )
    if (
        direct := read_level(task.story) or read_sequence(task.story) or read_statistic(task.story)
    ) is not None:
        return task._replace(direct=direct)
    asked = read_cues(question).last_clause
    doubt = task.doubt or doubt_about(task.story.text)
    return task._replace(doubt=doubt, whole_things=whole_things(asked), counts_things=counts_things(asked))


def _unrounded_task(passage: Passage, signatures: Signatures) -> Task:
    if len(passage.quantities) > _MOST_QUANTITIES:
        return read_maths(passage, signatures) or Task(passage)
    spelled = spelled_out(passage)
    if task := read_clocks(spelled):
        return task if task.direct is not None else _story_task(task, passage.text, find_mentions(task.story))
    mentions = find_mentions(spelled)
    if task := read_conversion(spelled, mentions):
        return task._replace(whole_things=whole_things(passage.text))
    if task := read_maths(passage, signatures):
        return task
    task = _story_task(Task(spelled), passage.text, mentions)
    return task._replace(story=passage) if task.story is spelled else task


def read_task(passage: Passage, signatures: Signatures) -> Task:
    """Read one question. Raises an MdagError where the rules can tell that it has no answer."""
    passage, rounding = take_rounding(passage)
    passage, split = take_two_units(passage)
    return _unrounded_task(passage, signatures)._replace(rounding=rounding, split=split)
