"""Splits a language model's reply into its working and its program."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

_LONGEST = 20_000  # characters at the end of a reply that are read
_THINKING_TAG = re.compile(r"</?(?:thinking|thought|reasoning)>|\[/?THINK\]")
_FENCED = re.compile(r"```[^\n`]*\n(.*?)(?:```|\Z)", re.DOTALL)
_CODE = re.compile(r"\s*(?:(?:equation|return|unknown|where)\b|[^\W\d]\w*(?:\s*,\s*\w+)*\s*=)")
_PROSE = re.compile(r"[.。]\s*$|=\s*\S*\d\s+[^\W\d]+\s*$")  # as in "total = 13 * 17 = 221 pens"
_LAST_LINE = re.compile(r"(?i)\s*(?:answer\s*=|return\b)")
_NUMBER = re.compile(r"(?<![A-Za-z\d_.)])-?\d{1,30}(?:,\d{3})*(?:\.\d{1,30})?(?:/[1-9]\d{0,30})?", re.ASCII)
_CLAIM = re.compile(rf"(.*=.*\S)\s*[=≈]\s*({_NUMBER.pattern})", re.ASCII)
_ANSWER = re.compile(r"(?i)(?:answer|答案|答)\W{0,2}[:：]|\\boxed")
_LATEX_FRACTION = re.compile(r"\\d?frac\{(\d+)\}\{(\d+)\}")
_MIXED = re.compile(r"(?<![\d.])(\d{1,9}) (\d{1,9})/([1-9]\d{0,8})", re.ASCII)


class Parts(NamedTuple):
    """`stated` has the numbers with which the working ends, and `thought` those of any <think> text."""

    lines: list[str]
    working: str
    stated: list[str]
    thought: list[str]


def _closing_numbers(working: str) -> list[str]:
    """Return the numbers of the last sentence that has any, without those that it computes with."""
    working = _LATEX_FRACTION.sub(r"\1/\2", working).replace("−", "-").replace("$", "")
    working = _MIXED.sub(lambda m: f"{int(m[1]) * int(m[3]) + int(m[2])}/{m[3]}", working)
    working = _ANSWER.split(working)[-1]
    for sentence in reversed(re.split(r"\n|[.!?]\s|[。！？]", working)):
        operands = r"[-+*/×÷^]\s+[\d.,/]+|[\d.,/]+\s+[-+*/×÷^](?=\s)"
        clauses = re.split(r",\s|[，；;]|\band\b", sentence)
        results = (re.sub(operands, " ", re.split(r"[=≈]", clause)[-1]) for clause in clauses)
        if numbers := [number for result in results for number in _NUMBER.findall(result)]:
            return numbers
    return []


def _unfenced(text: str) -> tuple[str, str]:
    """Return the program and the rest of the text. Among words, a program must have its answer line."""
    lines = [line.strip("`* \t") for line in text.split("\n") if line.strip() and line.strip()[0] != "#"]
    runs = [
        (is_code, list(run))
        for is_code, run in itertools.groupby(
            lines, lambda line: bool(_CODE.match(line)) and not _PROSE.search(line.partition("#")[0])
        )
    ]
    programs = [run for is_code, run in runs if is_code]
    whole = [run for run in programs if any(map(_LAST_LINE.match, run))]
    program = whole[-1] if whole else runs[0][1] if len(runs) == len(programs) == 1 else []
    return "\n".join(program), "\n".join(line for _, run in runs if run is not program for line in run)


def split_reply(reply: str) -> Parts:
    r"""Read a reply with or without <think> text and code fences.

    >>> split_reply("13 * 17 = 221 pens.\nanswer = 13 * 17")
    Parts(lines=['answer = 13 * 17'], working='13 * 17 = 221 pens.', stated=['221'], thought=[])
    """
    reply = _THINKING_TAG.sub(lambda tag: "</think>" if "/" in tag[0] else "<think>", reply)
    thinking, _, text = reply.replace("\r\n", "\n").rpartition("</think>")
    text = text.partition("<think>")[0][-_LONGEST:]
    if blocks := [block for block in _FENCED.findall(text) if "=" in block or "return" in block]:
        code, working = blocks[-1], _FENCED.sub("\n", text)
    else:
        code, working = _unfenced(text)
    lines, stated = [], _closing_numbers(working)
    for line in code.split("\n"):
        line = line.partition("#")[0].strip()
        if claim := _CLAIM.fullmatch(line):  # left = baked - 38 = 183
            line, stated = claim[1], _closing_numbers(working) or [claim[2]]
        lines.append(line)
    return Parts(lines if any(lines) else [], working, stated, _closing_numbers(thinking[-_LONGEST:]))


def _is_written_as(value: Fraction, number: str) -> bool:
    written, places = Fraction(number.replace(",", "")), len(number.partition(".")[2])
    if "/" in number or not places:
        return value == written
    return abs(value - written) < Fraction(1, 10**places)


def agrees(values: Sequence[Fraction], numbers: Sequence[str]) -> bool:
    """Say whether each value is among the numbers, perhaps rounded or as a percentage."""
    return all(
        any(_is_written_as(value, n) or _is_written_as(value * 100, n) for n in numbers)
        if abs(value) < 1
        else any(_is_written_as(value, n) for n in numbers)
        for value in values
    )
