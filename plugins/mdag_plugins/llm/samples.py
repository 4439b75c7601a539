"""Reads one reply into a candidate, and checks its program against its working."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from mdag import MdagError, PluginError, format_literal
from mdag_plugins.llm.algebra import programs_with_equations
from mdag_plugins.llm.backend import Reply
from mdag_plugins.llm.calculations import lines_of_working
from mdag_plugins.llm.programs import read_program
from mdag_plugins.llm.replies import Parts, agrees, split_reply
from mdag_solvers.plugin import Candidate, Problem

NO_PROGRAM = Candidate((), is_sample=True)  # it takes part in the vote, and agrees with nothing
_NO_ANSWER = re.compile(
    r"(?im)(?:answer|答案)\W{1,6}(?:(?:none|no|not|cannot|unknown|insufficient)\b|无)\D*$"
)


class Sample(NamedTuple):
    """`stated` has the numbers with which the working ends, and `fault` what is wrong with the program.

    If the reply `lacks_program`, the candidate is made of the working's own calculations, where it can be.
    """

    text: str
    stated: list[str]
    candidate: Candidate = NO_PROGRAM
    fault: str = ""
    lacks_program: bool = False
    finds_no_answer: bool = False

    @property
    def is_sound(self) -> bool:
        return bool(self.candidate.tokens) and not self.fault and not self.candidate.doubt


def _program(lines: list[str], problem: Problem) -> tuple[Candidate, str]:
    try:
        candidate = replace(read_program(lines, problem), is_sample=True)
    except PluginError:
        raise
    except MdagError as error:
        return NO_PROGRAM, str(error)
    return candidate, problem.fault(candidate) or candidate.doubt


def _from_working(parts: Parts, problem: Problem) -> Candidate:
    """Return the first reading of a working that is held to the text and reaches its result.

    Failing that, return one with a doubt, which at the worst only states the result.
    """
    if len(parts.stated) != 1:
        return NO_PROGRAM
    doubtful = []
    for lines in (*programs_with_equations(parts.working), lines_of_working(parts.working)):
        candidate, fault = _program([*lines, f"answer = {parts.stated[0]}"], problem)
        if (values := problem.answers(candidate)) and agrees(values, parts.stated):
            if not fault:
                return candidate
            doubtful.append(candidate)
    return doubtful[-1] if doubtful else NO_PROGRAM


def _last(stated: list[str], count: int, problem: Problem) -> list[str]:
    """Return the last results of a sentence: 183, of "221 buns leave 183 once the 38 are sold"."""
    results = [
        number for number in stated if not any(agrees([q.value], [number]) for q in problem.quantities)
    ]
    return results[-count:] if len(results) >= count else stated


def read_sample(reply: Reply, problem: Problem, stated_before: list[str]) -> Sample:
    """`stated_before` is from the working of an earlier reply, for one that has none."""
    if reply.unfinished:  # its first lines may well be a program, with another answer
        return Sample(reply.text, stated_before, fault=f"the reply is not whole: {reply.unfinished}")
    parts = split_reply(reply.text)
    sample = Sample(reply.text, parts.stated or stated_before)
    if _NO_ANSWER.search("\n".join([parts.working, *parts.lines])):
        return sample._replace(stated=[], finds_no_answer=True)
    if not reply.text.strip():
        return sample._replace(fault="the reply is empty")
    if not parts.lines:
        return sample._replace(candidate=_from_working(parts, problem), lacks_program=True)
    candidate, fault = _program(parts.lines, problem)
    if fault:
        return sample._replace(candidate=candidate, fault=fault)
    values = problem.answers(candidate)
    if agrees(values, _last(sample.stated or parts.thought, len(values), problem)):
        return sample._replace(candidate=replace(candidate, is_confirmed=True))
    if not sample.stated:  # the probability of a reply in words would say nothing about its answer
        return sample._replace(candidate=replace(candidate, log_prob=reply.log_prob))
    if agrees(values, sample.stated):  # perhaps only as a step on the way
        return sample._replace(candidate=candidate)
    found = ", ".join(map(format_literal, values))
    doubt = f"the program gives {found}, and the model's own working gives {', '.join(sample.stated)}"
    return sample._replace(candidate=replace(candidate, doubt=doubt), fault=doubt)
