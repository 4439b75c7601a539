"""Finds the unit that a question names. Where it is in doubt there is none."""

from __future__ import annotations

import re

_CURRENCIES = {"dollars": "$", "euros": "€"}
_IRREGULAR = {
    "people": "person",
    "children": "child",
    "men": "man",
    "women": "woman",
    "feet": "foot",
    "teeth": "tooth",
    "geese": "goose",
    "mice": "mouse",
    "loaves": "loaf",
    "shelves": "shelf",
    "leaves": "leaf",
    "knives": "knife",
    "halves": "half",
    "buses": "bus",
    "cookies": "cookie",
    "movies": "movie",
    "brownies": "brownie",
    "calories": "calorie",
    "pies": "pie",
    "ties": "tie",
    "potatoes": "potato",
    "tomatoes": "tomato",
    "mangoes": "mango",
}
_SHORT = "km/h|m/s|mph|km|cm|mm|ml|kg|mg|ft|lb|oz|m|g"
_MEASURES = (
    r"(?:(?:square|cubic) )?(?:(?:kilo|centi|milli)?(?:met(?:er|re)s|gram(?:me)?s|lit(?:er|re)s)|miles"
    r"|yards|feet|inches|pounds|ounces|tons|gallons|quarts|pints|cups|acres|seconds|minutes|hours|days|weeks"
    rf"|months|years|degrees|dollars|cents|euros|{_SHORT})(?: per (?:second|minute|hour|day|gallon))?"
)
_IN_UNIT = re.compile(rf"\bin ({_MEASURES})\b")
_HOW_MANY = re.compile(
    r"\bhow many (?:(?:more|fewer|less|extra|total|other|additional|of the|of) )*([a-z/ -]+)"
)
_ENDS_A_NOUN = re.compile(
    r"is|are|was|were|has|have|had|do|does|did|will|would|can|could|should|must|may|might|in|on|at|for|to|of|and"
    r"|or|than|each|his|her|its|their|this|these|those|they|he|she|you|we|left|now|remains?|fits?|go(?:es)?|gets?"
)
_MONEY = (
    "money|change|cost|price|balance|bill|profit|loss|discount|tax|tip|interest|wages?|salary|pay"
    "|earnings|fare"
)
_ASKS_MONEY = re.compile(
    rf"how much (?:more |less )?(?:{_MONEY})\b"
    rf"|(?:how much|what (?:does|do|did|will|would)) (?:[\w'-]+ ){{0,8}}"
    r"(?:cost|pay|spend|earn|save|owe|charge)\b(?! \w+ (?:time|water|fuel))"
    r"|(?:what(?:'s| is| was| will be)|how much (?:is|was)|find) (?:the|his|her|their|its) "
    rf"(?:\w+ ){{0,2}}(?:{_MONEY})\b(?! (?:rate|percent|in))"
)
_CHINESE_UNITS = (
    "(?:平方|立方)?(?:千|公|分|厘|毫)?米(?:/(?:小时|时|分钟|分|秒))?|公里|公顷|公斤|千克|毫升|小时|分钟|秒钟|个月|[万亿][元吨人]"
    "|[元角吨克斤升亩岁度天年周秒页人名个只本支枝棵株辆台件张条根块袋箱盒瓶筐桶包套双头匹朵盆颗粒枚间排行组次道题份册把架艘杯户层圈倍]"
)
_HOW_MANY_CHINESE = re.compile(rf"(?:多少|几|[(（] *[)）]|_)({_CHINESE_UNITS})(?!级|分之)")


def _english(text: str) -> str | None:
    asking = list(re.finditer(r"\b(?:how (?:many|much|long|far|old|fast|tall|high|wide)|what|find)\b", text))
    if len(asking) != 1:
        return None
    start = max(text.rfind(end, 0, asking[0].start()) for end in (". ", "! ")) + 1
    if counted := _HOW_MANY.match(text, asking[0].start()):
        if measure := re.match(rf"{_MEASURES}\b", counted[1]):
            return measure[0]
        words = counted[1].split()
        for count, word in enumerate(words[:3], 1):
            if _ENDS_A_NOUN.fullmatch(word):
                break
            if word in _IRREGULAR or word in ("fish", "sheep", "deer") or re.search("[^su]s$", word):
                return None if words[count : count + 1] in (["and"], ["or"]) else " ".join(words[:count])
        return None
    if named := _IN_UNIT.search(text, start):
        return named[1]
    if asking[0][0] == "how old":
        return None if "month" in text else "years"
    signs = set(re.findall("[$€£₹]", text))
    if (
        len(signs) == 1
        and not re.search(r"\bcents?\b|¢|pence|\dp\b", text)
        and _ASKS_MONEY.match(text, asking[0].start())
    ):
        return str(signs.pop())
    return None


def unit_of(text: str) -> str | None:
    """Return the unit of a problem's one question.

    >>> unit_of("Ann has $9 and gets $4. How much money has she now?"), unit_of("7盒一共有多少支笔？")
    ('$', '支')
    """
    if asked := re.findall(r"多少|几(?!何)|[(（] *[)）]|_(?=[一-鿿])", text):
        found = _HOW_MANY_CHINESE.search(text.replace("多少钱", "多少元") if "元" in text else text)
        return found[1] if found and len(asked) == 1 and not re.search("各|分别", text) else None
    unit = _english(" ".join(text.lower().split()))
    return unit and _CURRENCIES.get(unit, unit)


def singular(unit: str) -> str:
    """Return the unit as it reads after 1.

    >>> singular("red boxes"), singular("feet per second"), singular("cm")
    ('red box', 'foot per second', 'cm')
    """
    things, per, rest = unit.partition(" per ")
    before, space, noun = things.rpartition(" ")
    plain = re.sub(r"(?:(?<=ch|sh|ss)e|(?<=x)e|(?<!/))s$", "", re.sub("ies$", "y", noun))
    return before + space + _IRREGULAR.get(noun, plain) + per + rest
