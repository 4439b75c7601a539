"""Splits infix text into tokens, reading the signs that people type."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from fractions import Fraction
from typing import Literal, NamedTuple

from mdag.errors import LimitError, MdagError, ParseError, quote
from mdag.limits import MAX_CHARACTERS, MAX_NESTING, MAX_TREE_NODES
from mdag.literals import DECIMAL, RECURRING, parse_literal, parse_recurring

# One character for one, so that positions still index the text as typed.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(typed): ord(plain)
    for plain, forms in {
        "*": "×✕✖·∙⋅∗﹡",
        "/": "∕⁄",
        "|": "∣",
        "-": "−–—‐‑﹣",
        "+": "﹢",
        "=": "﹦",
        ":": "∶",
        "[": "【〔",
        "]": "】〕",
        " ": "\ufeff\u200b",
    }.items()
    for typed in forms
}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_RAISED + "⁻", "0123456789-")
_VULGAR = "¼-¾⅐-⅞"
_NOT_LETTER = rf"\W{_RAISED}{_VULGAR}π"
_TOKEN = re.compile(
    rf"""[^\S\n]*+(?:
      (?P<recurring>{RECURRING})
    | (?P<mixed>[0-9]++\ [0-9]++/[0-9]++(?![.^{_RAISED}]))
    | (?P<vulgar>(?:[0-9]++\ ?)?[{_VULGAR}])
    | (?P<grouped>[1-9][0-9]{{0,2}}(?:,[0-9]{{3}})++(?![0-9])(?:\.[0-9]+)?)
    | (?P<number>{DECIMAL}(?:[eE][-+]?[0-9]++(?![A-Za-z.]))?)
    | (?P<name>π|[^{_NOT_LETTER}\d][^{_NOT_LETTER}]*)
    | (?P<raised>⁻?[{_RAISED}]+)
    | (?P<sign>\*\*|!!(?!!)|[-+*/÷^:%!√=;,|\n()\[\]{{}}])
    | (?P<other>\S)
    )""",
    re.VERBOSE,
)
OPENERS = {"(": ")", "[": "]", "{": "}"}
_HINTS = dict.fromkeys("<>≤≥≠", "Inequalities are not supported.")
_ENDS, _BEGINS = rf"0-9)\]}}%!{_RAISED}{_VULGAR}", rf"0-9.(\[{{√π{_VULGAR}"
_X_BETWEEN_NUMBERS = re.compile(rf"(?<=[{_ENDS}] )[xX](?= [0-9.{_VULGAR}])")
_X_BETWEEN_OPERANDS = re.compile(
    rf"(?<=[{_ENDS}])[xX](?= ?[{_BEGINS}])|(?<=[{_ENDS}|] )[xX](?= ?[{_BEGINS}]| \|| -[0-9])"
)


class Token(NamedTuple):
    kind: Literal["number", "name", "sign", "end"]
    text: str
    start: int
    end: int
    value: Fraction = Fraction(0)


def locate(error: MdagError, text: str, start: int, end: int) -> MdagError:
    """Point an error at `text[start:end]`, and at its line if the text has several."""
    first = text.rfind("\n", 0, start) + 1
    if "\n" in text.strip():
        error.line = text.count("\n", 0, start) + 1
    return error.pointing_at(text[first:].partition("\n")[0], start - first, max(1, end - start))


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"the text has more than {MAX_CHARACTERS:,} characters")


def scan(text: str, names: Collection[str] = (), *, free_names: bool = True) -> list[Token]:
    """Return the tokens of the text, closed by one of kind `end`.

    The x of `7 x 6` is a times sign, unless it is among the `names`. So is that of `12x8`, in a text
    that can have no other names: one with no equation, where `free_names` is false.
    """
    check_length(text)
    plain = text.translate(_PLAIN).rstrip()
    if not any(re.fullmatch("[xX][0-9]*", name) for name in names):
        is_sum = not free_names and "=" not in plain.rstrip("=")
        plain = (_X_BETWEEN_OPERANDS if is_sum else _X_BETWEEN_NUMBERS).sub("*", plain)
    if sum(map(plain.count, "+-*/÷^")) > MAX_TREE_NODES // 2:
        raise LimitError(f"the expression has more than {MAX_TREE_NODES:,} nodes")
    tokens: list[Token] = []
    in_call = [False]  # for each open bracket: does a comma in it separate operands?
    for match in _TOKEN.finditer(plain):
        kind = str(match.lastgroup)
        word, (start, end) = match[kind], match.span(kind)
        try:
            if word in OPENERS:
                in_call.append(bool(tokens) and tokens[-1].kind == "name" and len(tokens[-1].text) > 1)
            elif word in OPENERS.values() and len(in_call) > 1:
                in_call.pop()
            if len(in_call) > MAX_NESTING + 1:
                raise LimitError(f"brackets are nested more than {MAX_NESTING:,} deep")
            if len(tokens) > 2 * MAX_TREE_NODES:
                raise LimitError(f"the expression has more than {MAX_TREE_NODES:,} nodes")
            tokens += _read(kind, word, start, end, in_call[-1])
        except MdagError as error:
            raise locate(error, text, start, end) from None
    return [*tokens, Token("end", "", len(plain), len(plain))]


def _read(kind: str, word: str, start: int, end: int, in_call: bool) -> list[Token]:
    def number(*parts: str) -> Token:
        return Token("number", word, start, end, Fraction(sum(parse_literal(p) or 0 for p in parts)))

    def sign(text: str) -> Token:
        return Token("sign", text, start, end)

    match kind:
        case "number" | "mixed":
            return [number(*word.split())]
        case "recurring":
            if (value := parse_recurring(word)) is None:
                raise ParseError(f"no digits of {quote(word)} repeat", hint="Write 0.1666... or 0.(3).")
            return [Token("number", word, start, end, value)]
        case "vulgar":
            return [number(word[:-1].strip(), unicodedata.normalize("NFKC", word[-1]).replace("⁄", "/"))]
        case "grouped" if in_call:
            return [token for part in word.split(",") for token in (sign(","), number(part))][1:]
        case "grouped":
            return [number(word.replace(",", ""))]
        case "raised":
            digits = word.translate(_LOWERED)
            minus = [sign("-")] if digits.startswith("-") else []
            return [sign("^"), *minus, number(digits.lstrip("-"))]
        case "name" if word.isidentifier():
            return [Token("name", "pi" if word == "π" else word, start, end)]
        case "sign":
            return [sign("^" if word == "**" else word)]
    raise ParseError(f"{quote(word)} has no meaning in an expression", hint=_HINTS.get(word, ""))
