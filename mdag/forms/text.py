"""The text form of a program. It prints and parses back to an equal program.

program  = ["format 1"] (input | step)* [return]
         | ["format 1"] (input | unknown | equation | where)* [return]
input    = name "=" constant
step     = name {"," name} "=" operator "(" operand {"," operand} ")"
unknown  = "unknown" name {"," name}
equation = "equation" infix "=" infix
where    = "where" infix ("<" | "<=" | ">" | ">=") infix
return   = "return" name {"," name}
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from mdag.equations import Condition, Equation, EquationSet, Program
from mdag.errors import GrammarError, LimitError, MdagError, ParseError, quote
from mdag.expression import Expression
from mdag.forms.infix import parse_equations, parse_expression
from mdag.forms.notation import to_infix
from mdag.forms.scanner import check_length
from mdag.graph import Graph, Input, Operand, Operation, Scope
from mdag.limits import MAX_OPERATIONS
from mdag.literals import NAMED_CONSTANTS, parse_literal
from mdag.signatures import Signatures, check_shape

T = TypeVar("T")
TEXT_VERSION = 1
_KEYWORD = re.compile(r"\s*+(format|return|unknown|equation|where)(?:\s++(?![=,])|$)")
_CALL = re.compile(r"\s*+([^\s(]++)\s*+\((.*)\)")
_RELATION = re.compile(r"[<>]=?|[≤≥]")
_SHAPES = "A line is like `a = 12`, `b = mul(a, 7)` or `return b`."


def format_program(program: Program) -> str:
    """Write a program in the text form."""
    lines = [str(item) for item in program.inputs]
    if isinstance(program, Graph):
        lines += map(str, program.operations)
        selects = program.answer != program.default_answer
    else:
        lines.append(f"unknown {', '.join(program.unknowns)}")
        lines += (f"equation {to_infix(left)} = {to_infix(right)}" for left, right in program.equations)
        lines += (f"where {to_infix(a)} {relation} {to_infix(b)}" for a, relation, b in program.conditions)
        selects = bool(program.answer)
    if selects:
        lines.append(f"return {', '.join(program.answer)}")
    return "\n".join(lines)


class _Word(NamedTuple):
    text: str
    start: int


class _Line(NamedTuple):
    number: int
    source: str
    kind: str  # a keyword, or "=" for an input or a step
    names: list[_Word]  # the names that it defines or returns
    rest: _Word


def _split(text: str, start: int) -> Iterator[_Word]:
    for part in text.split(","):
        yield _Word(part.strip(), start + len(part) - len(part.lstrip()))
        start += len(part) + 1


def _lines(text: str) -> Iterator[_Line]:
    for number, source in enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1):
        code = source.partition("#")[0].rstrip()
        if keyword := _KEYWORD.match(code):
            rest = _Word(code[keyword.end() :], keyword.end())
            names = [*_split(*rest)] if keyword[1] in ("return", "unknown") else []
            yield _Line(number, source, keyword[1], names, rest)
        elif code:
            left, equals, right = code.partition("=")
            rest = _Word(right.lstrip(), len(code) - len(right.lstrip()))
            yield _Line(number, source, equals, [*_split(left, 0)], rest)


class _Reader:
    def __init__(self, lines: list[_Line], signatures: Signatures | None) -> None:
        self.signatures = signatures
        self.names = {word.text for line in lines if line.kind != "return" for word in line.names}
        self.scope = Scope(self.names)
        self.inputs: list[Input] = []
        self.operations: list[Operation] = []
        self.unknowns: list[str] = []
        self.equations: list[Equation] = []
        self.conditions: list[Condition] = []
        self.answer: list[str] = []
        self.word = _Word("", 0)  # what is being read, for an error to point at

    def read(self, line: _Line) -> None:
        self.word = _Word(line.source.strip(), len(line.source) - len(line.source.lstrip()))
        if not line.kind:
            raise ParseError("this is no line of a program", hint=_SHAPES)
        if self.answer:
            raise ParseError("nothing may follow the return line")
        for self.word in line.names:
            if not self.word.text.isidentifier():
                raise ParseError(f"expected a name, found {quote(self.word.text)}", hint=_SHAPES)
        self.word = line.rest
        if line.kind == "format":
            if line.rest.text != str(TEXT_VERSION):
                raise ParseError(f"this release reads format {TEXT_VERSION} only", hint="Upgrade mdag.")
        elif line.kind == "equation":
            self.equation(line.rest)
        elif line.kind == "where":
            self.condition(line.rest)
        elif line.kind == "unknown":
            self.unknowns += (word.text for word in line.names)
        elif line.kind == "=":
            self.assignment([word.text for word in line.names], line.rest)
        if self.operations and (self.unknowns or self.equations):
            raise GrammarError("a program has either steps or equations, not both")
        if self.conditions and not self.unknowns:
            raise GrammarError(
                "a `where` line chooses among the solutions of equations, after their unknowns"
            )
        for self.word in line.names:
            if line.kind == "return":
                self.scope.select(self.word.text)
                self.answer.append(self.word.text)
            else:
                self.scope.define(self.word.text)

    def assignment(self, names: list[str], right: _Word) -> None:
        if call := _CALL.fullmatch(right.text):
            words = [*_split(call[2], right.start + call.start(2))] if call[2].strip() else []
            operands = [self.operand(word) for word in words]
            self.word = _Word(call[1], right.start)
            if not call[1].isidentifier():
                raise ParseError(f"expected an operator's name, found {quote(call[1])}", hint=_SHAPES)
            if self.signatures is not None:
                check_shape(self.signatures, call[1], len(operands), len(names))
            self.operations.append(Operation(call[1], operands, names))
            return
        value = right.text if right.text in NAMED_CONSTANTS else parse_literal(right.text)
        if value is None or len(names) > 1:
            raise ParseError(f"expected a number or an operation, found {quote(right.text)}", hint=_SHAPES)
        self.inputs.append(Input(names[0], value))
        self.scope.check_value(self.inputs[-1])

    def operand(self, word: _Word) -> Operand:
        self.word = word
        if word.text.isidentifier():
            self.scope.use(word.text)
            return word.text
        if (value := parse_literal(word.text)) is None:
            hint = "Give each operation a line of its own."
            raise ParseError(f"expected a name or a number, found {quote(word.text)}", hint=hint)
        return value

    def infix(self, parse: Callable[..., T], word: _Word) -> T:
        try:
            return parse(word.text, self.signatures, names=self.names)
        except MdagError as error:
            self.word = _Word(" ", word.start + (error.column or 1) - 1)
            raise

    def use(self, sides: Iterable[Expression]) -> None:
        for name in (name for side in sides for name in side.names):
            self.scope.use(name)

    def equation(self, rest: _Word) -> None:
        equations = self.infix(parse_equations, rest)
        self.use(side for equation in equations for side in equation)
        self.equations += equations

    def condition(self, rest: _Word) -> None:
        if len(signs := [*_RELATION.finditer(rest.text)]) != 1:
            raise ParseError(
                "a condition has one of < <= > >=", hint="Write it like `where x > 0`, one a line."
            )
        start, end = signs[0].span()
        left = self.infix(parse_expression, _Word(rest.text[:start], rest.start))
        right = self.infix(parse_expression, _Word(rest.text[end:], rest.start + end))
        self.use((left, right))
        self.conditions.append(Condition(left, {"≤": "<=", "≥": ">="}.get(signs[0][0], signs[0][0]), right))


def parse_program(text: str, signatures: Signatures | None = None) -> Program:
    """Parse the text form. With `signatures`, operators and their operand counts are checked too.

    >>> print(format_program(parse_program("pens = 12  # in a box\\ntotal = mul(pens, 7/2)")))
    pens = 12
    total = mul(pens, 3.5)
    """
    check_length(text)
    if text.count("\n") > 2 * MAX_OPERATIONS:
        raise LimitError(f"the program has more than {2 * MAX_OPERATIONS:,} lines")
    lines = list(_lines(text))
    if not lines:
        raise ParseError("the program is empty", hint=_SHAPES)
    reader = _Reader(lines, signatures)
    for line in lines:
        try:
            reader.read(line)
        except MdagError as error:
            error.line = line.number
            raise error.pointing_at(line.source, reader.word.start, len(reader.word.text) or 1) from None
    if reader.unknowns or reader.equations:
        return EquationSet(reader.inputs, reader.unknowns, reader.equations, reader.answer, reader.conditions)
    return Graph(reader.inputs, reader.operations, reader.answer)
