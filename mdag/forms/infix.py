"""Parses infix expressions and equations. Text is parsed, never evaluated."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction

from mdag.equations import Equation, EquationSet, Program
from mdag.errors import GrammarError, LimitError, MdagError, ParseError, quote
from mdag.expression import Call, Expression, Node
from mdag.forms.scanner import OPENERS, Token, locate, scan
from mdag.graph import Input
from mdag.literals import NAMED_CONSTANTS
from mdag.rewrites.trees import from_expressions
from mdag.signatures import Signatures, check_shape

# The sign, its operator, and how tightly it binds.
_BINARY = {
    "+": ("add", 1),
    "-": ("sub", 1),
    ":": ("div", 2),
    "*": ("mul", 3),
    "÷": ("div", 3),
    "/": ("div", 3),
    "of": ("mul", 3),
    "^": ("pow", 5),
}
_PREFIX = {"-": ("neg", 4), "√": ("sqrt", 4)}
_CLOSERS = OPENERS | {"|": "|"}
_MOST_DOUBLE_FACTORIAL = 2_000
_SEPARATORS = (";", ",", "\n")


@dataclass(slots=True)
class _Waiting:
    """An operator waiting for its last operand, or an open bracket (binding 0), perhaps a call's."""

    operator: str
    arity: int
    binding: int
    token: Token


def _brackets_with_commas(tokens: list[Token]) -> set[int]:
    """Return where the token ends that stands before each bracket with a comma of its own."""
    opened: list[int] = []
    found: set[int] = set()
    for index, token in enumerate(tokens):
        if token.text in OPENERS:
            opened.append(tokens[index - 1].end)
        elif token.text in OPENERS.values():
            del opened[-1:]
        elif token.text == ",":
            found.update(opened[-1:])
    return found


class _Parser:
    """A shunting-yard parser: its stack is a list, so depth costs no recursion."""

    def __init__(
        self, text: str, signatures: Signatures | None, names: Collection[str], *, free_names: bool = True
    ) -> None:
        self.text = text
        self.signatures = signatures
        self.names = names
        self.position = 0
        tokens = scan(text, names, free_names=free_names)
        self.with_commas = _brackets_with_commas(tokens)
        before_bracket = {i - 1 for i, token in enumerate(tokens) if token.text == "("}
        self.variables = {
            t.text for i, t in enumerate(tokens) if t.kind == "name" and i not in before_bracket
        }
        self.variables.update(names, ["pi"])
        letters = {t.text for t in tokens if t.kind == "name" and len(t.text) == 1} | set(names)
        self.tokens: list[Token] = []
        for index, token in enumerate(tokens):  # xy is x times y where both letters also stand alone
            joined = token.kind == "name" and token.text not in names and token.text != "pi"
            if joined and letters.issuperset(token.text) and not self.is_call(token, index in before_bracket):
                self.tokens += [token._replace(text=letter) for letter in token.text]
            else:
                self.tokens.append(token)

    def is_call(self, token: Token, before_bracket: bool) -> bool:
        """A variable may have an operator's name: `share(1 + x)` is then a product, as it can be no call."""
        if not before_bracket:
            return False
        signature = self.signatures and self.signatures.get(token.text)
        if token.text not in self.variables:
            return bool(signature) or len(token.text) > 1
        return bool(signature and (1 in signature.shapes(1) or token.end in self.with_commas))

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self, *signs: str) -> bool:
        found = self.next.kind == "sign" and self.next.text in signs
        self.position += found
        return found

    def at(self, error: MdagError, token: Token) -> MdagError:
        return locate(error, self.text, token.start, token.end)

    def expected(self, what: str, hint: str = "") -> MdagError:
        found = "the end" if self.next.kind == "end" else quote(self.next.text)
        return self.at(ParseError(f"expected {what}, found {found}", hint=hint), self.next)

    def expression(self) -> Expression:
        """Read up to a `=`, a separator or the end."""
        self.output: list[Node] = []
        self.stack: list[_Waiting] = []
        self.operand()
        while self.operator():
            self.operand()
        return Expression(self.output)

    def operand(self) -> None:
        while True:
            token = self.next
            if self.take(*_PREFIX):
                self.stack.append(_Waiting(_PREFIX[token.text][0], 1, _PREFIX[token.text][1], token))
            elif self.take(*OPENERS):
                self.stack.append(_Waiting("", 1, 0, token))
            elif self.take("|"):
                self.stack.append(_Waiting("abs", 1, 0, token))
            elif token.kind == "name" and self.is_call(token, self.tokens[self.position + 1].text == "("):
                self.stack.append(_Waiting(token.text, 1, 0, token))
                self.position += 2
            elif token.kind in ("name", "number"):
                self.output.append(token.text if token.kind == "name" else token.value)
                self.position += 1
                return
            elif not self.take("+", "\n"):
                raise self.expected("a number, a name or a bracket")

    def operator(self) -> bool:
        """Read what follows an operand, and say whether another operand must come."""
        while True:
            token, previous = self.next, self.tokens[self.position - 1]
            if self.take(*_BINARY):
                return self.push(token.text, token)
            if token.text == "of" and "of" not in self.names and self.begins_operand(self.position + 1):
                self.position += 1
                return self.push("of", token)
            if token.kind == "number" and previous.text not in (*_CLOSERS.values(), "!"):
                hint = "Write mod(a, b) for a remainder." if previous.text == "%" else "Write * to multiply."
                raise self.expected("an operator", hint)
            if self.begins_operand(self.position) or (token.text == "|" and not self.is_between_bars()):
                return self.push("*", token)
            if self.take("%"):
                if isinstance(last := self.output[-1], Fraction):
                    self.output[-1] = last / 100
                else:
                    self.output += [Fraction(100), Call("div", 2)]
            elif self.take("!!"):
                self.double_factorial(token)
            elif self.take("!"):
                if self.next.text == "!!":
                    raise self.expected("! or !!")
                self.emit(_Waiting("factorial", 1, 6, token))
            else:
                self.reduce(1)
                if not self.stack:
                    return False
                bracket = self.stack[-1]
                if bracket.operator and self.take(","):
                    bracket.arity += 1
                    return True
                closer = _CLOSERS.get(bracket.token.text, ")")
                if not self.take(closer):
                    raise self.expected(repr(closer))
                if self.stack.pop().operator:
                    self.emit(bracket)

    def begins_operand(self, position: int) -> bool:
        token = self.tokens[position]
        return token.kind in ("name", "number") or token.text in (*OPENERS, "√")

    def is_between_bars(self) -> bool:
        bracket = next((waiting for waiting in reversed(self.stack) if not waiting.binding), None)
        return bracket is not None and bracket.token.text == "|"

    def double_factorial(self, token: Token) -> None:
        """Write 5!! as 5 * 3 * 1."""
        number = self.output.pop()
        if not isinstance(number, Fraction) or number.denominator != 1:
            raise self.at(ParseError("!! must follow a whole number", hint="Or write (n!)!."), token)
        if number > _MOST_DOUBLE_FACTORIAL:
            raise self.at(LimitError(f"!! takes numbers up to {_MOST_DOUBLE_FACTORIAL:,}"), token)
        self.output.append(max(number, Fraction(1)))
        for factor in range(int(number) - 2, 0, -2):
            self.output += [Fraction(factor), Call("mul", 2)]

    def push(self, sign: str, token: Token) -> bool:
        operator, binding = _BINARY[sign]
        if sign in ("/", "of"):  # they go on with a divisor: 6 ÷ 2/3 is 6 ÷ (2/3)
            while self.stack and self.stack[-1].binding >= binding and self.stack[-1].token.text != "÷":
                self.emit(self.stack.pop())
        else:
            self.reduce(binding + (sign == "^"))  # powers group to the right
        self.stack.append(_Waiting(operator, 2, binding, token))
        return True

    def reduce(self, binding: int) -> None:
        while self.stack and self.stack[-1].binding >= binding:
            self.emit(self.stack.pop())

    def emit(self, waiting: _Waiting) -> None:
        if self.signatures is not None:
            try:
                check_shape(self.signatures, waiting.operator, waiting.arity, 1)
            except GrammarError as error:
                raise self.at(error, waiting.token) from None
        self.output.append(Call(waiting.operator, waiting.arity))

    def equations(self, first: Expression) -> list[Equation]:
        found: list[Equation] = []
        left = first
        while True:
            if not self.take("="):
                raise self.expected("'='")
            found.append(Equation(left, self.expression()))
            if self.next.text == "=":
                left = found[-1].right
                continue
            if self.next.text not in _SEPARATORS:
                self.finish()
            while self.take(*_SEPARATORS):
                pass
            if self.next.kind == "end":
                return found
            left = self.expression()

    def finish(self) -> None:
        if self.next.kind != "end":
            raise self.expected("an operator or the end")


def parse_expression(
    text: str, signatures: Signatures | None = None, *, names: Collection[str] = ()
) -> Expression:
    """Parse one infix expression. `names` are known variables, never split into letters.

    >>> from mdag import to_prefix
    >>> to_prefix(parse_expression("2x² − 15%"))
    '- * 2 ^ x 2 0.15'
    """
    parser = _Parser(text, signatures, names)
    expression = parser.expression()
    parser.finish()
    return expression


def parse_equations(
    text: str, signatures: Signatures | None = None, *, names: Collection[str] = ()
) -> list[Equation]:
    """Parse equations separated by semicolons, commas or line breaks. `a = b = c` is two."""
    parser = _Parser(text, signatures, names)
    return parser.equations(parser.expression())


def parse_infix(text: str, signatures: Signatures | None = None, *, inputs: Iterable[Input] = ()) -> Program:
    """Parse an expression to a Graph, or equations to an EquationSet.

    In equations, each name that is not an input is an unknown. `pi` is the constant; so is `e`,
    unless there are more equations than other unknowns.

    >>> parse_infix("x + y = 35; 2x + 4y = 94").unknowns
    ('x', 'y')
    """
    inputs = tuple(inputs)
    known = {item.name for item in inputs}
    parser = _Parser(text, signatures, set(known), free_names=False)
    first = parser.expression()
    known.update(NAMED_CONSTANTS)
    if parser.next.text == "=" and parser.tokens[parser.position + 1].kind == "end":
        parser.take("=")  # "3 + 4 =", as on a worksheet
    if parser.next.text != "=":
        parser.finish()
        for name in first.names:
            if name not in known:
                error = GrammarError(
                    f"{quote(name)} has no value", hint="To solve for it, write an equation."
                )
                raise parser.at(error, next(token for token in parser.tokens if token.text == name))
        return from_expressions([first], inputs)

    equations = parser.equations(first)
    names = dict.fromkeys(name for equation in equations for side in equation for name in side.names)
    if len(equations) > len(names.keys() - known) and all(item.name != "e" for item in inputs):
        known.remove("e")
    return EquationSet(inputs, (name for name in names if name not in known), equations)
