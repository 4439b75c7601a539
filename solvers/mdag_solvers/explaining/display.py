"""Writes an answer as a person would for its question: $3.65, 3/8, 25% or 2:35 pm."""

from __future__ import annotations

from fractions import Fraction

from mdag import EquationSet
from mdag.literals import format_decimal
from mdag_operators import Execution, Value
from mdag_operators.values import is_approximate, normalise, to_fraction
from mdag_solvers.explaining.formulas import Formula, beside, digits
from mdag_solvers.explaining.numbers import decimal, fraction, number
from mdag_solvers.explaining.phrases import Line
from mdag_solvers.question.forms import AnswerForm
from mdag_solvers.question.units import singular

CURRENCIES = ("$", "€", "£", "₹")
_LARGEST_SHARE = 10
_CHINESE_PERIODS = ((5, "凌晨"), (12, "上午"), (13, "中午"), (18, "下午"), (24, "晚上"))


def percent_scale(run: Execution) -> int:
    """Return 1 if a run's answer counts percent, as it does after a step "× 100", and 100 for a share."""
    if any(abs(to_fraction(answer.value)) > _LARGEST_SHARE for answer in run.answers):
        return 1
    program = run.equations or run.program
    if isinstance(program, EquationSet):
        return 1 if any(100 in side.postfix for side in program.sides) else 100
    return 1 if any(step.operator != "div" and 100 in step.operands for step in program.operations) else 100


def _clock(minutes: int, style: str, language: str) -> str:
    hour, minute = divmod(minutes % 1440, 60)
    if style == "clock24":
        return f"{hour:02}:{minute:02}"
    time = f"{hour % 12 or 12}:{minute:02}"
    if style == "clock":
        return time
    if language == "zh":
        return next(word for end, word in _CHINESE_PERIODS if hour < end) + (
            time if hour else f"0:{minute:02}"
        )
    return f"{time} {'am' if hour < 12 else 'pm'}"


def _fixed(value: Fraction, places: int) -> str:
    """Write a value with this many decimal places, rounded if need be."""
    scaled = str(int(abs(value) * 10**places + Fraction(1, 2))).rjust(places + 1, "0")
    return ("-" if value < 0 else "") + (f"{scaled[:-places]}.{scaled[-places:]}" if places else scaled)


def _money(value: Value, sign: str, places: int | None) -> Line:
    amount = to_fraction(value)
    short = format_decimal(amount, 6) if isinstance(value, Fraction) else None
    shown = short.lstrip("-") if short and (amount * 100).denominator > 1 else _fixed(abs(amount), 2)
    shown = shown.removesuffix(".00") if not places or places < 0 else shown
    return (("" if short else "≈ ") + ("-" if amount < 0 else "") + sign, digits(shown))


def _figure(value: Value, form: AnswerForm) -> Line:
    if is_approximate(value) and form.places is not None:
        return ("≈ ", digits(_fixed(to_fraction(value), max(form.places, 0))))
    if not isinstance(value, Fraction):
        return ("≈ ", number(value)) if is_approximate(value) else (number(value),)
    if form.places and form.places > 0 and (value * 10**form.places).denominator == 1:
        return (digits(_fixed(value, form.places)),)
    if form.style == "ratio" and value > 0:
        return (f"{value.numerator}:{value.denominator}",)
    if value.denominator == 1 or form.places is not None:
        return (number(value),)
    if form.style == "mixed" and abs(value) > 1:
        whole, part = digits(str(int(value))), fraction(abs(value) % 1)
        return (beside(whole, part)._replace(text=f"{whole.text} {part.text}"),)
    if form.style in ("fraction", "mixed"):
        return (fraction(value),)
    if form.style in ("percent", "decimal") and not format_decimal(value, 6):
        return ("≈ ", digits(_fixed(value, 2 if form.style == "percent" else 6)))
    return (number(value),)


def display(value: Value, form: AnswerForm, run: Execution, language: str) -> Line:
    if form.style and form.style.startswith("clock") and isinstance(value, Fraction):
        return (("" if value.denominator == 1 else "≈ ") + _clock(round(value), form.style, language),)
    if form.style == "percent":
        return (*_figure(normalise(value * percent_scale(run)), form), "%")
    if form.unit in CURRENCIES:
        return _money(value, str(form.unit), form.places)
    return _figure(value, form)


def unit_after(value: Value, form: AnswerForm) -> Line:
    if not form.unit or form.unit in CURRENCIES:
        return ()
    return (" " + (singular(form.unit) if value == 1 else form.unit),)


def other_form(value: Value, shown: Line, form: AnswerForm) -> Line:
    """Return what follows a display: the fraction of a decimal, or the decimal of anything else."""
    first = next((part for part in shown if isinstance(part, Formula)), None)
    if first is None or is_approximate(value) or form.places is not None or value == int(to_fraction(value)):
        return ()
    if form.style == "percent":
        return ()
    short = format_decimal(value, 6) if isinstance(value, Fraction) else None
    if shown[0] != first and str(shown[0]).startswith("≈"):
        return (" (= ", number(value), ")")
    if short:
        return (" (= ", digits(short) if "/" in first.text else fraction(value), ")")
    return (" ≈ ", decimal(value))
