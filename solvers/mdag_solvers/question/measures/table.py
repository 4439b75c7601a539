"""The units that mdag knows, and how people write them."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple


class Unit(NamedTuple):
    """Units of one `family` convert exactly. Money has a family for each currency."""

    name: str  # as in definitions.txt
    family: str
    english: str
    chinese: str
    power: int = 1  # 2 for a square of the named unit, and 3 for a cube

    def word(self, is_chinese: bool) -> str:
        return self.chinese if is_chinese else self.english


# The name, the English plural, the Chinese word, and every other spelling.
_FAMILIES = {
    "length": """
        mm      millimeters  毫米  millimet(?:er|re)s?|mm
        cm      centimeters  厘米  centimet(?:er|re)s?|cms?|公分
        dm      decimeters   分米  decimet(?:er|re)s?|dm
        m       meters       米    met(?:er|re)s?|m
        km      kilometers   千米  kilomet(?:er|re)s?|kms?|公里
        inch    inches       英寸  inch|in
        ft      feet         英尺  foot|ft
        yd      yards        码    yard|yds?
        mile    miles        英里  mile|mi""",
    "area": """
        hectare hectares     公顷  hectare|ha
        acre    acres        英亩  acre
        mu      mu           亩    亩""",
    "volume": """
        ml      milliliters  毫升  millilit(?:er|re)s?|mls?|cc
        cl      centiliters  厘升  centilit(?:er|re)s?|cl
        litre   liters       升    lit(?:er|re)s?|ltrs?|l|公升
        kl      kiloliters   千升  kilolit(?:er|re)s?|kl
        tsp     teaspoons    茶匙  teaspoon|tsp
        tbsp    tablespoons  汤匙  tablespoon|tbsp
        fl_oz   fluid_ounces 液盎司 fluid ounce|fl[.]? ?oz
        cup     cups         量杯  cup
        pint    pints        品脱  pint|pt
        quart   quarts       夸脱  quart|qts?
        gallon  gallons      加仑  gallon|gal""",
    "mass": """
        mg      milligrams   毫克  milligram(?:me)?s?|mg
        g       grams        克    gram(?:me)?s?|gms?|g
        jin     jin          斤    斤
        kg      kilograms    千克  kilogram(?:me)?s?|kilos?|kgs?|公斤
        quintal quintals     公担  quintal
        tonne   tonnes       吨    tonne|metric tons?|t
        oz      ounces       盎司  ounce|oz
        lb      pounds       磅    pound|lbs?
        stone   stone        英石  stone
        ton     tons         美吨  ton""",
    "time": """
        second  seconds      秒    second|secs?|s|秒钟
        minute  minutes      分钟  minute|mins?|分
        hour    hours        小时  hour|hrs?|h|时
        day     days         天    day|昼夜
        week    weeks        周    week|星期
        fortnight fortnights 双周  fortnight""",
    "months": """
        month   months       个月  month
        year    years        年    year|yrs?
        decade  decades      个十年 decade
        century centuries    世纪  century""",
    "dollars": """
        cent    cents        美分  cent|¢|c
        dollar  dollars      美元  dollar""",
    "euros": """
        euro_cent cents      欧分  欧分
        euro    euros        欧元  euro""",
    "pounds": """
        penny   pence        便士  p
        pound   pounds       英镑  英镑""",
    "rupees": """
        paisa   paise        派萨  paisa
        rupee   rupees       卢比  rupee""",
    "yuan": """
        fen     fen          分    分钱
        jiao    jiao         角    毛钱?|角钱
        yuan    yuan         元    块钱|元钱|块""",
    "temperature": """
        celsius    °C  ℃  ° ?c|(?:degrees? )?(?:celsius|centigrade)|degrees? c|摄氏度
        fahrenheit °F  ℉  ° ?f|(?:degrees? )?fahrenheit|degrees? f|华氏度
        kelvin     kelvins 开尔文 kelvin""",
}
UNITS: dict[str, Unit] = {}
_SPELLINGS: list[tuple[str, Unit]] = []
for _family, _rows in _FAMILIES.items():
    for _name, _english, _chinese, _others in (row.split(maxsplit=3) for row in _rows.strip().splitlines()):
        UNITS[_name] = Unit(_name, _family, _english.replace("_", " "), _chinese)
        _SPELLINGS.append((f"{UNITS[_name].english}|{_chinese}|{_others}", UNITS[_name]))

CURRENCY_SIGNS = {
    "$": "dollar",
    "€": "euro",
    "£": "pound",
    "₹": "rupee",
    "rs": "rupee",
    "¥": "yuan",
    "￥": "yuan",
}
SIGN_OF_CURRENCY = {"dollar": "$", "euro": "€", "pound": "£", "rupee": "₹"}
MONEY = frozenset(UNITS[name].family for name in CURRENCY_SIGNS.values())
CALENDAR = frozenset({"day", "week", "fortnight", "month", "year", "decade", "century"})
US_UNITS = frozenset(
    [
        "inch",
        "ft",
        "yd",
        "mile",
        "acre",
        "tsp",
        "tbsp",
        "fl_oz",
        "cup",
        "pint",
        "quart",
        "gallon",
        "oz",
        "lb",
        "stone",
        "ton",
    ]
)

_WORDS = [word for spellings, _ in _SPELLINGS for word in re.split(r"\|(?![^(]*\))", spellings)]
_WORDS.sort(key=len, reverse=True)
_LATIN = "|".join(word for word in _WORDS if word.isascii())
_OTHERS = "|".join(word for word in _WORDS if not word.isascii())
UNIT_WORD = re.compile(
    r"(?:(?<![a-z'])|(?![a-z]))(?P<before>(?:square|sq\.?|cubic|cu\.?) ?|[平立]方)?"
    rf"(?P<word>(?:{_LATIN})(?![a-z'])|{_OTHERS})"
    r"(?P<after>\^?[²³]|\^[23]|(?<=[mtn])[23](?![\d.a-z]| ?(?:cm|in|mm|s)\b)| (?:squared|cubed))?",
    re.IGNORECASE,
)


def raised(length: Unit, power: int) -> Unit:
    """Return the square or the cube of a unit of length."""
    if power == 1:
        return length
    family, english, chinese = ("area", "square", "平方") if power == 2 else ("volume", "cubic", "立方")
    return Unit(length.name, family, f"{english} {length.english}", chinese + length.chinese, power)


@cache
def _spelled(word: str) -> Unit:
    return next(unit for spellings, unit in _SPELLINGS if re.fullmatch(spellings, word, re.IGNORECASE))


def unit_named(match: re.Match[str]) -> Unit | None:
    """Return the usual meaning of a match of UNIT_WORD."""
    unit = _spelled(match["word"].lower())
    if not (mark := (match["before"] or match["after"] or "").lower()):
        return unit
    return raised(unit, 3 if re.search("cu|立|[3³]", mark) else 2) if unit.family == "length" else None
