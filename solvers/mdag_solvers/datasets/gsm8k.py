"""Reads GSM8K, whose labels are worked solutions in prose."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from mdag import DataError
from mdag_solvers.datasets.numbers import parse_number
from mdag_solvers.plugin.rows import Row

_MARKED = re.compile(r"<<([^=<>]+)=([^<>]+)>>")
_PLAIN = re.compile(r"([\d.(][\d.%()+\-*/ ]*[-+*/][\d.%()+\-*/ ]*)= *(\d*\.?\d+(?:/\d+|%)?)")
_FINDING = re.compile(
    r"([^\d$(=<]+ )[\d$(][^=<,:]*= ?(\$?) ?<<[^=<>]+=(\d+(?:\.\d+)?)>>\$?[\d,.]*\d([^\d=<%]*)"
)
_LEAD_IN = re.compile(r"^(?:(?:Thus|Therefore|Hence|That means|First|Next)(?: that)?,? )+")
_NO_STATEMENT = re.compile(
    r"\b(?:find|multiply|divide|add|subtract|calculate|let|we|because|since|if|so|this|that's|which|it's|then"
    r"|now|left|remaining|another|more)\b|\bthat (?:is|leaves|makes)\b",  # the last ones lean on other lines
    re.IGNORECASE,
)


def accepts(fields: Mapping[str, Any]) -> bool:
    return "####" in str(fields["answer"])


def _steps(line: str) -> Iterator[tuple[str, str]]:
    """Yield the line's calculator steps or, if it has none, the right sums in its prose."""
    if marked := _MARKED.findall(line):
        yield from marked
        return
    line = re.sub(r"(?<=\d),(?=\d{3})|[$€£]", "", re.sub(r" x |×", " * ", line)).replace("–", "-")
    line = re.sub(r"(?<=[\d%)]) ?[A-Za-z][A-Za-z']+(?:[ /][A-Za-z']+){0,3}(?= *[-+*/=)])", " ", line)  # units
    for left, right in _PLAIN.findall(line):
        try:
            if parse_number(left) == parse_number(right):
                yield left, right
        except DataError:
            continue


def _findings(working: str) -> Iterator[tuple[str, Fraction]]:
    """Yield the lines that read as plain statements once their one sum is taken out."""
    for line in working.splitlines():
        if (parts := _FINDING.fullmatch(line.strip())) and not _NO_STATEMENT.search(parts[1] + parts[4]):
            start = _LEAD_IN.sub("", parts[1])
            if start.count(" ") > 1 and not re.search(r"[,.:]", start + parts[4].rstrip(".")):
                yield f"{start}{parts[2]}#{parts[4]}", Fraction(parts[3])


def read(fields: Mapping[str, Any]) -> Row:
    working, _, answer = fields["answer"].rpartition("####")
    steps = (f"{left.strip()} = {right}" for line in working.splitlines() for left, right in _steps(line))
    label, findings = "; ".join(steps), tuple(_findings(working))
    return Row(fields["question"], label, (parse_number(answer),), id=fields.get("id"), findings=findings)
