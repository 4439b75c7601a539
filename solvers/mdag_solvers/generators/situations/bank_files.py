"""Reads situations from TOML. docs/reference/data.md has the format."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import Any

from mdag import DataError, parse_expression
from mdag_operators import Registry
from mdag_solvers.generators.situations.situation import Situation, Variable

_NUMBER = r"\d+(?:[./]\d+)?%?"
_RANGE = re.compile(rf"({_NUMBER})\.\.({_NUMBER})(?: by ({_NUMBER}))?")
_CHOICES = re.compile(rf"{_NUMBER}(?: or {_NUMBER})*")
_SIGNATURES = Registry().signatures


def _value(text: str) -> Fraction:
    return Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def _variable(entry: Mapping[str, Any], earlier: Mapping[str, Variable]) -> Variable:
    phrases = {key: entry[key] for key in entry.keys() - {"is", "kind"}}
    source, say, kind = entry.get("is"), entry.get("say", ""), entry.get("kind")
    if source is None:  # a curve's generator works out the value
        return Variable(**phrases)
    choices, formula = [], None
    if bounds := _RANGE.fullmatch(source):
        low, high, step = map(_value, bounds.groups("1%" if "%" in source else "1"))
        choices = [low + step * n for n in range((high - low) // step + 1)]
    elif _CHOICES.fullmatch(source):
        choices = [*map(_value, source.split(" or "))]
    else:
        formula = parse_expression(source, _SIGNATURES)
        if strays := set(formula.names) - earlier.keys():
            raise DataError(f"{source} uses {min(strays)}, which is not defined before it")
    if kind not in (None, "percent", "fraction", "decimal") or not (choices or formula):
        raise DataError(f"{source}: the range is empty, or the kind is not percent, fraction or decimal")
    return Variable(
        choices,
        formula,
        **phrases,
        is_percent=kind == "percent" or bool(choices and "%" in source),
        is_fraction=kind == "fraction" or bool(choices and "/" in source),
        is_decimal=kind == "decimal" or "$#" in say,
    )


def read_situation(entry: Mapping[str, Any]) -> Situation:
    settings = {key: entry[key] for key in entry.keys() & {"topic", "intro", "words", "ordered"}}
    variables: dict[str, Variable] = {}
    for name, value in entry.items():
        if name not in (*settings, "together"):
            variables[name] = _variable(value, variables)
    together = {tuple(names.split()): question for names, question in entry.get("together", {}).items()}
    return Situation(variables=variables, together=together, **settings)


@cache
def load_situations(folder: str = "bank") -> tuple[Situation, ...]:
    paths = sorted((files(__package__) / folder).iterdir(), key=lambda path: path.name)
    return tuple(
        read_situation(entry)
        for path in paths
        for entry in tomllib.loads(path.read_text("utf-8"))["situation"]
    )
