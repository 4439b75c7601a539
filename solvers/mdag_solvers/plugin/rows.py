"""A problem as a data set states it, and what a reader of a format provides."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

Rule = Literal["answer", "unknowns"]


@dataclass(frozen=True)
class Row:
    """One problem.

    `label` is an expression, equations, a program in the text form, or worked steps such as
    `48/2 = 24; 48+24 = 72`, with the problem's numbers written out. `answers` are the gold values.
    `asked` names the unknowns that the question asks for, where the source says so.
    `findings` are the sentences of a worked solution that state a value, at a #, each with that value.
    """

    text: str
    label: str = ""
    answers: tuple[Fraction, ...] = ()
    id: str | int | float | None = field(default=None, kw_only=True)
    type: str = field(default="", kw_only=True)
    asked: tuple[str, ...] = field(default=(), kw_only=True)
    findings: tuple[tuple[str, Fraction], ...] = field(default=(), kw_only=True)
    # The host fills in the rest.
    format: str = field(default="", kw_only=True)
    place: str = field(default="", kw_only=True)
    fault: str = field(default="", kw_only=True)  # why the row, or its answer, could not be read
    rule: Rule = field(default="answer", kw_only=True)
    tolerance: float = field(default=0.0, kw_only=True)
    has_chosen_tolerance: bool = field(default=False, kw_only=True)  # the user's, which then holds alone


@dataclass(frozen=True)
class DataFormat:
    """A reader for records that have certain fields.

    Field names are in lower case, without spaces or punctuation: `original_text` is
    `originaltext`. Of the formats whose `fields` a record has, and which `accepts` it, the one that
    lists most reads it.
    `rule` and `tolerance` say how an answer is matched with the gold one.
    """

    name: str
    fields: Collection[str]
    read: Callable[[Mapping[str, Any]], Row]
    accepts: Callable[[Mapping[str, Any]], bool] = field(default=lambda fields: True, kw_only=True)
    rule: Rule = field(default="answer", kw_only=True)
    tolerance: float = field(default=0.0, kw_only=True)
