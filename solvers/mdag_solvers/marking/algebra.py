"""Marks against a key with letters in it, such as 2x + 3 or x > 3."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from mdag import MdagError, parse_expression, parse_literal
from mdag.expression import Expression
from mdag_solvers.marking.amounts import RIGHT, WRONG, Mark

_EXPRESSION = re.compile(r"(?:([a-z]) ?= ?)?([\da-df-z .+*/×÷^()²³−–-]{1,200})")
_NOT_ALGEBRA = re.compile(r"(?!xy|yx|ab|ba)[a-z]{2}|\d [a-z]")  # a word, or a unit
_SUM_OR_PRODUCT = re.compile(r"[\w)] ?[-+−–] ?[\w(]|[xyn]")
_BOUND = re.compile(r"([^<>≤≥=]+?) ?(<=|>=|[<>≤≥]) ?([^<>≤≥=]+)")
_UNREADABLE = Mark("review", "the answer can't be compared with the key's algebra")
_OPERATORS: dict[str, Callable[..., float]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "pow": math.pow,
}
_Terms = list[tuple[bool, list[str]]]  # whether each is negative, and its factors


class _Bound(NamedTuple):
    letter: str
    is_upper: bool
    is_strict: bool
    value: object


def _read_bound(text: str) -> _Bound | None:
    if not (match := _BOUND.fullmatch(text)):
        return None
    left, sign, right = match.groups()
    letter, number = (left, right) if left.isalpha() else (right, left)
    value = parse_literal(number.replace("−", "-"))
    if len(letter) != 1 or value is None:
        return None
    return _Bound(letter, (sign[0] in "<≤") == (letter == left), sign in "<>", value)


def _compare_bounds(answer: _Bound | None, key: _Bound) -> Mark:
    if answer is None or answer.letter != key.letter:
        return _UNREADABLE
    if answer.is_upper == key.is_upper and answer.is_strict != key.is_strict and answer.value != key.value:
        return Mark("review", "the answer may mean the same for whole numbers")
    return RIGHT if answer == key else WRONG


def _value(expression: Expression, letters: list[str], trial: int) -> float:
    """Evaluate at a point where two different school expressions do not meet."""
    point = {letter: math.sqrt(2 + 3.7 * index + 1.3 * trial) for index, letter in enumerate(letters)}
    return expression.fold(
        lambda leaf: point[leaf] if isinstance(leaf, str) else float(leaf),
        lambda name, operands: _OPERATORS[name](*operands),
    )


def _text(terms: _Terms) -> str:
    signed = (("-" if is_negative else "+") + "*".join(factors) for is_negative, factors in sorted(terms))
    return f"({''.join(signed)})"


def _factors(terms: _Terms) -> tuple[bool, list[str]]:
    return terms[0] if len(terms) == 1 else (False, [_text(terms)])


def _combine(name: str, operands: list[_Terms]) -> _Terms:
    negated = [(not is_negative, factors) for is_negative, factors in operands[-1]]
    if name == "neg":
        return negated
    if name in ("add", "sub"):
        return operands[0] + (operands[1] if name == "add" else negated)
    if name == "mul":
        (left_is_negative, left), (right_is_negative, right) = map(_factors, operands)
        return [(left_is_negative != right_is_negative, sorted(left + right))]
    return [(False, [name + "".join(map(_text, operands))])]


def _form(expression: Expression) -> str:
    """Return what is equal for two expressions that differ only in the order of terms and factors."""
    return _text(expression.fold(lambda leaf: [(False, [str(leaf)])], _combine))


def _compare_expressions(answer_text: str, key_text: str) -> Mark:
    answer, key = parse_expression(answer_text), parse_expression(key_text)
    letters = sorted(key.names)
    if not set(answer.names) <= set(letters) or not (answer.names or re.search(r"x|.[-+]", key_text)):
        return _UNREADABLE  # 5n may be five newtons
    if all(math.isclose(_value(answer, letters, n), _value(key, letters, n)) for n in range(3)):
        if _form(answer) == _form(key):
            return RIGHT
        return Mark("review", "the answer equals the key, but is written in another form")
    if re.search(r"/ ?\w+ ?[a-z(]", f"{answer_text} ; {key_text}"):  # 1/2x has two readings
        return _UNREADABLE
    return WRONG


def mark_algebra(answer: str, key: str) -> Mark | None:
    """Return None where the key is no algebra. Both texts are in lower case.

    >>> [mark_algebra(answer, "2x + 6").mark for answer in ("6 + 2x", "2x + 3", "2(x + 3)")]
    ['right', 'wrong', 'review']
    """
    if bound := _read_bound(key):
        return _compare_bounds(_read_bound(answer), bound)
    true, given = _EXPRESSION.fullmatch(key), _EXPRESSION.fullmatch(answer)
    if not true or _NOT_ALGEBRA.search(true[2]):
        return None
    if not (re.search("[a-z]", true[2]) and _SUM_OR_PRODUCT.search(true[2])) or re.search(r"\dx\d", true[2]):
        return None
    if not given or (given[1] and true[1] and given[1] != true[1]):
        return _UNREADABLE
    try:
        return _compare_expressions(given[2], true[2])
    except (MdagError, ArithmeticError, ValueError, KeyError):
        return RIGHT if answer.replace(" ", "") == key.replace(" ", "") else _UNREADABLE
