"""Reads GSM8K, whose labels are worked solutions in prose."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from mdag import DataError
from mdag_solvers.data.numbers import parse_number
from mdag_solvers.data.rows import Row

_MARKED = re.compile(r"<<([^=<>]+)=([^<>]+)>>")
_PLAIN = re.compile(r"([\d.(][\d.%()+\-*/ ]*[-+*/][\d.%()+\-*/ ]*)= *(\d*\.?\d+(?:/\d+|%)?)")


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


def read(fields: Mapping[str, Any]) -> Row:
    working, _, answer = fields["answer"].rpartition("####")
    steps = (f"{left.strip()} = {right}" for line in working.splitlines() for left, right in _steps(line))
    return Row(fields["question"], "; ".join(steps), (parse_number(answer),), id=fields.get("id"))
