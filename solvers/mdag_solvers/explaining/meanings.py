"""Says what a number stands for, where the text or the rules leave no doubt."""

from __future__ import annotations

import re
from fractions import Fraction

from mdag_operators import Execution, Step, Value
from mdag_solvers.explaining.display import CURRENCIES, display, unit_after
from mdag_solvers.explaining.numbers import number
from mdag_solvers.explaining.outline import Outcome
from mdag_solvers.explaining.phrases import Line, say, word
from mdag_solvers.explaining.steps import is_builtin
from mdag_solvers.quantities import Quantity
from mdag_solvers.question.measures.factors import factor
from mdag_solvers.question.measures.table import UNIT_WORD, UNITS, Unit, raised, unit_named
from mdag_solvers.question.units import singular

_CLOCK_FACTORS = {"minute_per_hour": 60, "minute_per_day": 1440}  # the clock's rules do without pint
_TIME_OF_DAY = re.compile(r"(?i)(\d\d?)(?::(\d\d))? ?(?:([ap])\.?m\.?)?")


def _unit(label: str) -> Unit | None:
    power, name = re.findall(r"^(sq_|cubic_|)(.*)", label)[0]
    if name not in UNITS or (power and UNITS[name].family != "length"):
        return None
    return raised(UNITS[name], {"": 1, "sq_": 2, "cubic_": 3}[power])


def _units_of_factor(name: str, value: Value) -> tuple[Unit, Unit] | None:
    """Return the small and the large unit of a name such as cm_per_m, if the value is their true factor."""
    small, large = map(_unit, name.partition("_per_")[::2])
    if not small or not large or small.family != large.family or small.family == "temperature":
        return None
    return (small, large) if value == (_CLOCK_FACTORS.get(name) or factor(large, small)) else None


def _amount(value: Value, unit: Unit, language: str) -> str:
    is_one = value == 1 and language == "en"
    return f"{number(value).text} {singular(unit.english) if is_one else unit.word(language == 'zh')}"


def stated_factor(name: str, value: Value, language: str) -> Line | None:
    """Write cm_per_m = 100 as 1 meter = 100 centimeters."""
    if not (units := _units_of_factor(name, value)):
        return None
    return (f"{_amount(1, units[1], language)} = {_amount(value, units[0], language)}",)


def minutes_after_midnight(quantity: Quantity, language: str) -> Line | None:
    """Say why a time of day is the number that it is."""
    time = _TIME_OF_DAY.fullmatch(quantity.text)
    if not time or not (time[3] or (time[2] and 12 < int(time[1]) < 24)):
        return None
    hour = int(time[1]) % 12 + (0 if (time[3] or "p").lower() == "a" else 12)
    if quantity.value != 60 * hour + int(time[2] or 0):
        return None
    return say("{} is {} minutes after midnight", language, f"“{quantity.text}”", number(quantity.value))


def conversion_label(step: Step, solution: Outcome, language: str) -> str:
    """Say "3 meters in centimeters" of a step that converts an amount from its unit in the text."""
    if not is_builtin(step, "mul", "div"):
        return ""
    (amount, named), (value, size) = step.operation.operands, step.operands
    quantity = next((q for q in solution.quantities if q.name == amount and q.value == value), None)
    if not quantity or not isinstance(named, str) or not (units := _units_of_factor(named, size)):
        return ""
    source, target = reversed(units) if step.operator.name == "mul" else units
    typed = UNIT_WORD.match(solution.text[quantity.end :].lstrip(" -"))
    if not typed or unit_named(typed) != source or not isinstance(value, Fraction):
        return ""
    return word("{} in {}", language).format(_amount(value, source, language), target.word(language == "zh"))


def answer_note(solution: Outcome, run: Execution, language: str) -> Line:
    """Return what follows a sure answer to say what it is: (pens), ($3.65), (25%)."""
    form, answer = solution.form, run.answers[0]
    if solution.status != "solved" or len(run.answers) > 1:
        return ()
    if unit := unit_after(answer.value, form):
        return say(" ({})", language, str(unit[0]).strip())
    is_written_otherwise = form.style not in (None, "fraction", "decimal") or form.unit in CURRENCIES
    shown = display(answer.value, form, run, language)
    is_new = shown not in ((number(answer.value),), (number(answer.value, as_fraction=True),))
    if not (is_written_otherwise and is_new):
        return ()
    return (" = ", *shown) if form.style == "mixed" and form.unit is None else say(" ({})", language, shown)
