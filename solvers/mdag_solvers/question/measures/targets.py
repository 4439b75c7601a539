"""Chooses, for each family of units in a story, the one unit that its solver will see."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from mdag.literals import format_decimal
from mdag_solvers.question.cues import read_cues
from mdag_solvers.question.measures.factors import factor
from mdag_solvers.question.measures.mentions import Mention
from mdag_solvers.question.measures.table import MONEY, UNITS, US_UNITS, Unit, raised
from mdag_solvers.question.terms import value_of

Targets = dict[str, Unit]  # by family
_MOST_CHOICES = 200
_FLAT = re.compile(r"(?i)\b(?:long|wide|length|width|side|radius|diameter|base|by)\b|[长宽]|半径|直径|底")
_SOLID = re.compile(
    r"(?i)\b(?:deep|depth|high|height|tall|thick|cube|cuboid|edge|by .* by)\b|[深高厚棱]|[容体]积"
)
_BY_AREA = re.compile(r"(?i)(?:per|each|every) square|每平方")
_STATES_A_FACTOR = re.compile(
    r"(?i) ?(?:[=≈:]|is|equals?|in|to|makes?|per|stands for|represents?|等于|是|合|表示|代表)"
    r"(?: (?:about|roughly|approximately|equal to|the same as))?(?: an?| one| each| every)? ?"
)
_MAP = re.compile(r"(?i)\b(?:map|blueprint|scale (?:model|drawing))\b")
_SHARES_ITS_UNIT = re.compile(r"(?i)\d ?(?:by|x|×|to|or|-|[和或至到、]) ?\Z")


def target_of(mention: Mention, targets: Targets) -> tuple[Unit, Unit | None]:
    """Return the unit that a mention takes, and that of its "per"."""
    per = mention.per and targets.get(mention.per.family, mention.per)
    return targets.get(mention.unit.family, mention.unit), per


def _groups(text: str, units: Sequence[Unit]) -> list[list[str]]:
    """Return the families, with area and volume beside length where the story is about a shape."""
    families = list(dict.fromkeys(unit.family for unit in units))
    sizes = [unit for unit in units if unit.family in ("length", "area", "volume")]
    shape = ["length"]
    if "length" in families and len(families) > 1 and len({unit.name in US_UNITS for unit in sizes}) == 1:
        is_solid = _SOLID.search(text) and not _BY_AREA.search(text)
        if "area" in families and (is_solid or _FLAT.search(text)):
            shape.append("area")
        if "volume" in families and is_solid and not any(unit.name in ("km", "mile") for unit in sizes):
            shape.append("volume")
    return [shape if family == "length" else [family] for family in families if family not in shape[1:]]


def _relates_its_units(text: str, group: list[str], mentions: Sequence[Mention]) -> bool:
    """Say whether the text gives a factor of its own: "15 minutes an hour", "1 mile = 1.6 km", a map."""
    if group == ["length"] and _MAP.search(text) and not re.search(r"\d ?: ?\d", text):
        return True
    return any(mention.per and mention.per.family == mention.unit.family for mention in mentions) or any(
        a.unit != b.unit
        and a.unit.family == b.unit.family
        and "asked" not in (a.role, b.role)
        and _STATES_A_FACTOR.fullmatch(text, a.end, b.start)
        for a, b in itertools.pairwise(mentions)
    )


def _is_unclear(text: str, group: list[str], mentions: Sequence[Mention]) -> bool:
    given = [mention for mention in mentions if mention.role != "asked"]
    asked = {(mention.unit, mention.per) for mention in mentions if mention.role == "asked"}
    units = {unit for mention in given for unit in mention.units if unit.family in group}
    if group == ["temperature"]:  # a rise of 9 degrees converts otherwise than a level does
        return len(units) > 1 or not read_cues(text).asks_signed
    if len({unit.name in US_UNITS for unit in units}) > 1 and not (asked and len(given) == 2):
        return True  # kilograms of rice and pounds of meat are seldom meant to be compared
    return len(asked) > 1


def _choices(text: str, group: list[str], mentions: Sequence[Mention]) -> list[Targets]:
    """Some units can't change: that of "each hour", and that of "3 by 4 cm", which two numbers share."""
    units = list(
        dict.fromkeys(unit for mention in mentions for unit in mention.units if unit.family in group)
    )
    fixed = (
        {
            unit
            for mention in mentions
            for unit in mention.units
            if mention.role == "alone"
            or (unit.name == "cup" and not mention.numbers)  # it may be any cup
            or (
                mention.numbers
                and (unit.family == "temperature" or _SHARES_ITS_UNIT.search(text[: mention.start][-8:]))
            )
        }
        & set(units)
    )
    if len(group) > 1:
        lengths = dict.fromkeys(UNITS[unit.name] for unit in units if UNITS[unit.name].family == "length")
        powers = ([raised(length, power) for power in (1, 2, 3)] for length in lengths)
        choices = [{unit.family: unit for unit in each if unit.family in group} for each in powers]
    elif group[0] in MONEY and not fixed and all(mention.role != "asked" for mention in mentions):
        choices = [{group[0]: max(units, key=lambda unit: factor(unit, units[0]))}]
    else:
        choices = [{group[0]: unit} for unit in units]
    return [choice for choice in choices if fixed <= {*choice.values()}]


def _awkwardness(mentions: Sequence[Mention], targets: Targets) -> tuple[int, ...]:
    """Solvers do best with short decimals, and with a story that is as near as can be to the typed one."""
    values = [value_of(m.in_units(*target_of(m, targets))) for m in mentions if m.numbers]
    changed = [m for m in mentions if target_of(m, targets) != (m.unit, m.per)]
    return (
        sum(format_decimal(value, 4) is None for value in values),
        sum(mention.per != target_of(mention, targets)[1] for mention in changed),
        len(changed),
        sum(value.denominator > 1 for value in values),
    )


def choose_targets(text: str, mentions: Sequence[Mention]) -> tuple[Targets, bool]:
    """Return the targets, and whether unlike units remain that the solver must convert itself."""
    options, some_remain = [], False
    for group in _groups(text, [unit for mention in mentions for unit in mention.units]):
        own = [mention for mention in mentions if any(unit.family in group for unit in mention.units)]
        names = {unit.name for mention in own for unit in mention.units if unit.family in group}
        if (
            len(names) < 2
            or all(mention.role == "asked" for mention in own)
            or _relates_its_units(text, group, own)
        ):
            continue
        if choices := [] if _is_unclear(text, group, own) else _choices(text, group, own):
            options.append(choices)
        else:
            some_remain = True
    if not options:
        return {}, some_remain
    combinations = itertools.islice(itertools.product(*options), _MOST_CHOICES)
    merged = (
        {family: unit for choice in chosen for family, unit in choice.items()} for chosen in combinations
    )
    return min(merged, key=lambda targets: _awkwardness(mentions, targets)), some_remain
