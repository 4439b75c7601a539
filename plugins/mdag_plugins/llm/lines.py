"""Parses the lines of a model's program into definitions and equations. Nothing is run as code."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from mdag import Call, Expression, Operand, ParseError, parse_expression

ANSWER = "answer"
_KEYWORD = re.compile(r"(equation|return|unknown|where)\b(?!\s*[=,]):?\s*(.*)")
_NAMES = re.compile(r"[^\W\d]\w*(?:\s*,\s*[^\W\d]\w*)*")
_NAME = re.compile(r"[^\W\d]\w*+(?!\s*\()")
_TERM = r"(?:\w*+\((?:[^()]|\([^()]*+\))*+\)|[\w.]++)"
# Python's // and %, after the whole product that they apply to.
_WHOLE_DIVISION = re.compile(rf"(?<![\w.)])({_TERM}(?: ?[*/^] ?{_TERM})*+)(?: ?(//) ?| (%) |(%))({_TERM})")
_LONGEST_LINE = 1000
_SHAPES = "A line is like `left = 13 * 17 - 38`, `equation x + 38 = 221` or `answer = left`."


class Line(NamedTuple):
    """`names = sides[0]`, or an equation if there are no names. The answer's line may have several sides."""

    names: tuple[str, ...]
    sides: tuple[Expression, ...]


def _whole_division(match: re.Match[str]) -> str:
    return f"floor({match[1]} / {match[5]})" if match[2] else f"mod({match[1]}, {match[5]})"


def _expression(text: str, names: Collection[str]) -> Expression:
    text = re.sub(r"\(\[([^][]*)\]\)", r"(\1)", text)  # mean([3, 4])
    while (rewritten := _WHOLE_DIVISION.sub(_whole_division, text, count=1)) != text:
        text = rewritten
    nodes: list[Call | Operand | int] = []
    for node in parse_expression(text, names=names).postfix:
        nodes += [0, Call("round", 2)] if node == Call("round", 1) else [node]
    return Expression(nodes)


def _values(text: str) -> list[str]:
    """Split at the commas that are outside brackets and numbers."""
    parts, depth = [""], 0
    for piece in re.findall(r"\d,\d{3}(?!\d)|.", text):
        depth += (piece in "([") - (piece in ")]")
        if piece == "," and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def parse_line(text: str, defined: Collection[str]) -> Line | None:
    """Return None for a line that says nothing about the values."""
    if len(text) > _LONGEST_LINE:
        raise ParseError(f"the line has more than {_LONGEST_LINE:,} characters")
    text = re.sub(r"\bmath\.|[$£€¥]|;$", "", text).replace("**", "^").replace("==", "=")
    keyword, rest = match.groups() if (match := _KEYWORD.match(text)) else ("", text)
    if not text or keyword in ("unknown", "where") or re.match(r"import |print\(", text):
        return None
    if keyword == "return":
        rest = f"{ANSWER} = {rest}"
    left, *right = (side.strip() for side in rest.split("="))
    if len(right) != 1:
        raise ParseError("this is no line of a program", hint=_SHAPES)
    names = {*defined, *_NAME.findall(rest)} - {"of", "pi", "π"}
    if "x" not in defined and re.search(r"[\w)] x [\w(]", rest):
        return parse_line(text.replace(" x ", " * "), defined)
    if keyword == "equation" or not _NAMES.fullmatch(left):
        return Line((), (_expression(left, names), _expression(right[0], names)))
    if left.lower() == ANSWER:
        return Line((ANSWER,), tuple(_expression(value, names) for value in _values(right[0])))
    return Line(tuple(re.findall(r"\w+", left)), (_expression(right[0], names),))
