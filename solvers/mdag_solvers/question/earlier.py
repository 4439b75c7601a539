"""Lets a later part of a question use the answer to an earlier one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from mdag import Input
from mdag_solvers.question.parts import Part, is_question, joined, sentences
from mdag_solvers.question.passage import Edit, Passage
from mdag_solvers.question.terms import written

_AUXILIARY = "(?:does|do|did|will|would|can|has|have|had)"
# A question, and its answer as a statement. The grammar need only be good enough for a solver.
_STATEMENTS = [
    (re.compile(pattern, re.IGNORECASE), statement)
    for pattern, statement in [
        (r"how many (.+?) (are|were) there(.*)", r"There \2 {} \1\3."),
        (
            rf"how (?:many|much) (.*?) ?{_AUXILIARY} (.+?)"
            r"((?: (?:in|on|at|for|after|now|then|altogether)\b.*)?)",
            r"\2 {} \1\3.",
        ),
        (r"how many (.+)", r"{} \1."),
        (r"how (?:much|long|far|old|tall) (?:is|was|are|were) (.+)", r"\1 is {}."),
        (r"how much (.+)", r"{} \1."),
        (r"(?:what(?:'s| is| was| are)|find|calculate|work out) (.+)", r"\1 is {}."),
        (r"(.*)(?:多少|几)(.*)", r"\1{}\2。"),
        (r"求(.+)", r"\1是{}。"),
    ]
]
_REFERENCE = re.compile(
    r"(?:your|the|this|that) (?:previous |last )?(?:answer|result)"
    r"(?: (?:to|from|in|of|for) (?:part|question)? ?\(?(?P<label>[a-h]|[iv]{1,4}|\d)\b\)?)?"
    r"|第?\(?(?P<number>\d)\)?(?:小?题|问)?的(?:结果|答案|得数)|上一?[题问]的(?:结果|答案|得数)",
    re.IGNORECASE,
)
_ADVICE = re.compile(rf"(?:use|using) (?:{_REFERENCE.pattern})(?: to|,) ", re.IGNORECASE)
_THEN = re.compile(r"\b(?:by )?then(?=\?)|\b(?:at the end of|after|in) that time\b")
_SPAN_OF_TIME = re.compile(r"\b(?:after|in) (\w+ (?:second|minute|hour|day|week|month|year)s?)\b")
_LEFT_OVER = re.compile(r"(?i)\bleft\b|\bremain|\bspare\b|\bnot (?:packed|used)|[还多][剩余]|剩[下余]")
_NO_REFERENCE = re.compile(r"(?:give|write|round|leave|express|show|check|explain|is) \Z", re.IGNORECASE)


class Earlier(NamedTuple):
    part: Part
    value: Fraction

    @property
    def fact(self) -> Input:
        return Input(answer_name(self.part.label), self.value)


def answer_name(label: str) -> str:
    return f"part_{label}" if label.isascii() else f"part_{ord(label) - ord('①') + 1}"


def _with_its_time(own: Passage, earlier: Sequence[Earlier]) -> Passage:
    """After "What has she saved after 8 weeks?", the "then" of the next part means "after 8 weeks"."""
    last = earlier[-1].part.own if earlier else own[:0]
    then, span = _THEN.search(own.text), _SPAN_OF_TIME.search(last.text)
    if not then or not span or own.quantities:
        return own
    return own[: then.start()] + "after " + last[span.start(1) : span.end(1)] + own[then.end() :]


def asks_what_is_left(part: Part) -> bool:
    return not part.own.quantities and bool(_LEFT_OVER.search(part.own.text))


def with_references(own: Passage, earlier: Sequence[Earlier]) -> Passage:
    """Put numbers in the place of "your answer to part (a)"."""
    own = _with_its_time(own.sub(_ADVICE, ""), earlier)
    by_label, edits = {one.part.label: one for one in earlier}, []
    for match in _REFERENCE.finditer(own.text) if earlier else ():
        label = match["label"] or match["number"]
        one = by_label.get(label) if label else earlier[-1]
        if one and (label or not _NO_REFERENCE.search(own.text, 0, match.start())):
            edits.append(Edit(*match.span(), written(one.value), one.fact))
    return own.edited(edits)


def _statement(earlier: Earlier) -> Passage | None:
    """The question's own numbers are left out, as they would only be spare ones."""
    questions = [sentence for sentence in sentences(earlier.part.own) if is_question(sentence)]
    if len(questions) != 1:
        return None
    question = questions[0].edited(Edit(q.start, q.end) for q in questions[0].quantities)
    for pattern, statement in _STATEMENTS:
        if match := pattern.fullmatch(question.text.rstrip("?？.。").replace("{}", "")):
            before, _, after = match.expand(statement).partition("{}")
            number = Edit(0, 0, written(earlier.value), earlier.fact)
            return question[:0] + (before[:1].upper() + before[1:]) + question[:0].edited([number]) + after
    return None


def with_earlier_answers(part: Part, earlier: Sequence[Earlier]) -> Passage | None:
    """Return the part's problem with the last answers told as facts, or None if none can be."""
    statements = [statement for one in earlier[-2:] if (statement := _statement(one))]
    return joined(part.story, *statements, part.own) if statements else None
