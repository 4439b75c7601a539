"""Formulas, each written three ways at once: as plain text, LaTeX and MathML."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from mdag.literals import format_decimal
from mdag_operators import Operator, Value, is_zero, sign
from mdag_operators.values import is_approximate, to_fraction

_RELATION, _SUM, _PRODUCT, _FRACTION, _POWER, _ATOM = range(6)
_SIGNS = {  # the LaTeX of each, and how tightly it binds
    "+": ("+", _SUM),
    "−": ("-", _SUM),
    "×": (r"\times", _PRODUCT),
    "÷": (r"\div", _PRODUCT),
    "≈": (r"\approx", _RELATION),
    "≤": (r"\le", _RELATION),
    "≥": (r"\ge", _RELATION),
}
_FENCES = {
    "abs": ("|", "|", "|", "|"),
    "": ("(", ")", "(", ")"),
}
_ARITHMETIC = {"add": "+", "sub": "−", "mul": "×", "div": "÷"}
SIGNED = frozenset({*_ARITHMETIC, "pow", "neg", "abs", "sqrt", "factorial"})  # those that infix has signs for


class Formula(NamedTuple):
    """`mathml` is one element."""

    text: str
    latex: str
    mathml: str
    binding: int = _ATOM


def _row(*parts: str) -> str:
    return f"<mrow>{''.join(parts)}</mrow>"


def _mo(symbol: str) -> str:
    return f"<mo>{html.escape(symbol)}</mo>"


def digits(text: str) -> Formula:
    """Write a decimal, such as -2.5 or 1.2e+30."""
    if text.startswith("-"):
        return negative(digits(text[1:]))
    mantissa, _, exponent = text.partition("e")
    if exponent:
        return joined(digits(mantissa), "×", power(digits("10"), digits(str(int(exponent)))))
    return Formula(text, text, f"<mn>{text}</mn>")


def name(text: str) -> Formula:
    """Write an identifier."""
    if indexed := re.fullmatch(r"([A-Za-z])([0-9]+)", text):
        letter, index = indexed.groups()
        return Formula(text, f"{letter}_{{{index}}}", f"<msub><mi>{letter}</mi><mn>{index}</mn></msub>")
    if text == "pi":
        return Formula("π", r"\pi ", "<mi>π</mi>")
    style = "mathit" if text.isascii() else "text"
    latex = text if re.fullmatch("[A-Za-z]", text) else f"\\{style}{{{text}}}".replace("_", r"\_")
    return Formula(text, latex, f"<mi>{html.escape(text)}</mi>")


def _fenced(inner: Formula, kind: str = "") -> Formula:
    left, right, latex_left, latex_right = _FENCES[kind]
    return Formula(
        left + inner.text + right,
        rf"\left{latex_left}{inner.latex}\right{latex_right}",
        _row(_mo(left), inner.mathml, _mo(right)),
    )


def _operand(part: Formula, binding: int, *, first: bool = False) -> Formula:
    """Bracket a part that binds less tightly, or whose sign would follow another."""
    if part.binding < binding or (part.text.startswith("-") and not first):
        return _fenced(part)
    if part.binding == _FRACTION and binding >= _PRODUCT:  # a stacked fraction needs none
        return part._replace(text=f"({part.text})")
    return part


def joined(left: Formula, symbol: str, right: Formula) -> Formula:
    """Put an operator or a relation between two formulas."""
    latex, binding = _SIGNS.get(symbol, (symbol, _RELATION))
    if binding > _RELATION:
        left = _operand(left, binding, first=True)
        if (binding, right.binding) != (_SUM, _FRACTION) or right.text.startswith("-"):
            right = _operand(right, binding + 1)
    return Formula(
        f"{left.text} {symbol} {right.text}",
        f"{left.latex} {latex} {right.latex}",
        _row(left.mathml, _mo(symbol), right.mathml),
        binding,
    )


def equal(*parts: Formula) -> Formula:
    """Chain formulas with =, leaving out one that repeats the one before."""
    distinct = [part for i, part in enumerate(parts) if not i or part.text != parts[i - 1].text]
    return reduce(lambda left, right: joined(left, "=", right), distinct)


def listed(parts: Sequence[Formula]) -> Formula:
    if len(parts) == 1:
        return parts[0]
    texts, latex, mathml, _ = zip(*parts, strict=True)
    return Formula(", ".join(texts), r",\ ".join(latex), _row(_mo(",").join(mathml)), _RELATION)


def negative(part: Formula) -> Formula:
    part = part if part.binding == _FRACTION and part.text[0] != "-" else _operand(part, _PRODUCT)
    return Formula(f"-{part.text}", f"-{part.latex}", _row(_mo("−"), part.mathml), min(part.binding, _POWER))


def over(above: Formula, below: Formula) -> Formula:
    return Formula(
        f"{_operand(above, _PRODUCT, first=True).text}/{_operand(below, _ATOM).text}",
        rf"\frac{{{above.latex}}}{{{below.latex}}}",
        f"<mfrac>{above.mathml}{below.mathml}</mfrac>",
        _FRACTION,
    )


def power(base: Formula, exponent: Formula) -> Formula:
    base = _operand(base, _ATOM)
    raised = {"2": "²", "3": "³"}.get(exponent.text) or f"^{_operand(exponent, _ATOM).text}"
    mathml = f"<msup>{base.mathml}{exponent.mathml}</msup>"
    return Formula(base.text + raised, f"{base.latex}^{{{exponent.latex}}}", mathml, _POWER)


def beside(factor: Formula, part: Formula) -> Formula:
    """Write a product with no sign, as in 2x or 3√2."""
    factor = _operand(factor, _PRODUCT, first=True)
    return Formula(
        factor.text + part.text, f"{factor.latex} {part.latex}", _row(factor.mathml, part.mathml), _PRODUCT
    )


def call(operator: str, operands: Sequence[Formula]) -> Formula:
    """Write a use of an operator with its sign of infix, or else as a call."""
    first = operands[0]
    if operator in _ARITHMETIC:
        return joined(first, _ARITHMETIC[operator], operands[1])
    if operator == "pow":
        return power(*operands)
    if operator == "neg":
        return negative(first)
    if operator in _FENCES:
        return _fenced(first, operator)
    if operator == "sqrt":
        text = f"√{_operand(first, _ATOM).text}"
        return Formula(text, rf"\sqrt{{{first.latex}}}", f"<msqrt>{first.mathml}</msqrt>", _POWER)
    if operator == "factorial":
        first = _operand(first, _ATOM)
        return Formula(f"{first.text}!", f"{first.latex}!", _row(first.mathml, _mo("!")), _POWER)
    return beside(name(operator), _fenced(listed(operands)))._replace(binding=_ATOM)


def declared(operator: Operator, operands: Sequence[Formula], language: str | None = None) -> Formula:
    """Write a use of an operator with its own LaTeX, and in its wording if a language is given."""
    formula = call(operator.name, operands)
    if operator.signature.latex:
        formula = formula._replace(latex=operator.signature.latex(*(part.latex for part in operands)))
    if language and operator.name not in SIGNED:
        text = operator.in_words([part.text for part in operands], language)
        formula = formula._replace(text=text, mathml=f"<mtext>{html.escape(text)}</mtext>")
    return formula


def decimal(value: Value) -> Formula:
    """Write a value to eight digits."""
    fraction = to_fraction(value)
    return digits(f"{Decimal(fraction.numerator) / Decimal(fraction.denominator):.8g}")


def fraction(value: Fraction) -> Formula:
    stacked = over(digits(str(abs(value.numerator))), digits(str(value.denominator)))
    return negative(stacked) if value < 0 else stacked


def number(value: Value) -> Formula:
    """Write a value exactly, as a short decimal if it is one. An approximation gets eight digits."""
    if isinstance(value, Fraction | int):
        short = format_decimal(Fraction(value), 6)
        return digits(short) if short else fraction(Fraction(value))
    return decimal(value) if is_approximate(value) else _irrational(value)


def _irrational(value: Any) -> Formula:
    if value.is_Rational:
        return number(Fraction(int(value.p), int(value.q)))
    if value.is_Add:
        terms = sorted(value.as_ordered_terms(), key=lambda term: not term.is_Rational)
        return _sum([(term, _irrational(sign(term) * term)) for term in terms])
    above, below = value.as_numer_denom()
    if below != 1 and (not value.is_Pow or above == 1):
        return over(_irrational(above), _irrational(below))
    if value.is_Mul:
        factor, rest = value.as_coeff_Mul()
        product = reduce(lambda a, b: joined(a, "×", b), map(_irrational, rest.as_ordered_factors()))
        if factor in (1, -1):
            return product if factor == 1 else negative(product)
        scale = _irrational(factor)
        return beside(scale, product) if product.text[0] in "√πe" else joined(scale, "×", product)
    if value.is_Pow:
        base = _irrational(value.base)
        return call("sqrt", [base]) if 2 * value.exp == 1 else power(base, _irrational(value.exp))
    if type(value).__name__ == "exp":
        return power(name("e"), _irrational(value.args[0]))
    if value.args:
        return call(type(value).__name__.replace("log", "ln"), [*map(_irrational, value.args)])
    return name({"E": "e"}.get(str(value), str(value)))


def _sum(terms: Sequence[tuple[Value, Formula]]) -> Formula:
    """Add terms, each given by its signed value and its formula without the sign."""
    if not terms:
        return digits("0")
    total = negative(terms[0][1]) if sign(terms[0][0]) < 0 else terms[0][1]
    for value, term in terms[1:]:
        total = joined(total, "−" if sign(value) < 0 else "+", term)
    return total


def combination(
    factors: Sequence[Value], parts: Sequence[Formula | None], *, numeric: bool = False
) -> Formula:
    """Write a sum of multiples as people do: x − 2y + 5. A part of None is the constant term's."""
    terms = []
    for factor, part in zip(factors, parts, strict=True):
        if not is_zero(factor):
            size = number(sign(factor) * factor)
            if part is not None:
                size = (
                    part if size.text == "1" else joined(size, "×", part) if numeric else beside(size, part)
                )
            terms.append((factor, size))
    return _sum(terms)


def polynomial(coefficients: Sequence[Value], x: Formula, *, numeric: bool = False) -> Formula:
    """Write a polynomial from its highest power down."""
    powers = [power(x, digits(str(n))) for n in range(len(coefficients) - 1, 1, -1)]
    return combination(coefficients, [*powers, x, None], numeric=numeric)


def result(value: Value, *working: Formula) -> Formula:
    """Write working = value, or with ≈ for an approximation."""
    if is_approximate(value):
        return joined(equal(*working), "≈", number(value))
    return equal(*working, number(value))
