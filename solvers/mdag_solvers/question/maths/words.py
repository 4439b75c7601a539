"""The words that people put around typed maths and into it, and the signs that they stand for."""

from __future__ import annotations

import re

_NUMBER = r"(?:-?(?:\d+ \d+/\d+|\d*\.\d+\.\.\.|\d*\.?\d+(?:/\d+)?|\d*[¼-¾⅐-⅞])%?|\([^()]+\))"
_LIST = rf"{_NUMBER}(?:(?:,? and |, ?|[，、和与]){_NUMBER})+"
_SEPARATOR = r",? and |, ?|[，、和与]"


def _table(*rows: tuple[str, str]) -> list[tuple[str, str]]:
    """The patterns stay text, for `re` to compile on first use: a story needs none of them."""
    return [
        ("(?i)" + pattern.replace("#", f"({_NUMBER})").replace("@", f"({_LIST})"), new)
        for pattern, new in rows
    ]


# These say nothing about the value, wherever they stand.
ASIDES = re.compile(
    r"(?:,? ?(?:and )?(?:giv|leav|writ|express)(?:e|ing)? (?:your|the) answers? )?"
    r"\b(?:(?:as|to|into|in) (?:an? |its )?"
    r"(?:(?:single|simplified|improper|common|mixed|whole|ordinary|vulgar) )*"
    r"(?:fraction|decimal|number|percent(?:age)?|integer)(?! of)(?: form)?"
    r"|in (?:its |the )?(?:simplest form|lowest terms|form p/q))\b"
    r"|\b(?:show (?:all )?(?:of )?your work(?:ing)?s?|step by step|without (?:using )?a calculator"
    r"|(?:by|using) (?:long |short |column )?"
    r"(?:division|multiplication|addition|subtraction|substitution|elimination"
    r"|factori[sz]ing|factoring|completing the square|the quadratic formula|[bp][eio][dm]{2}as))\b"
    r"|[化写]?[成为]最?简?(?:分数|小数|百分数|带分数)|用简便方法|能简算的要简算|并验算",
    re.IGNORECASE,
)
# These do so at the start of a clause, and fewer at its end: "25% of the number" is not 25%.
_OPENING = """
    what's whats what is are the values? of find solve calculate compute evaluate work out simplify reduce
    determine please pls thanks hi hey can could you help me tell i.need following this expression
    equations? system simultaneous(?:ly)? quadratic linear answers? result does do get equals? to makes?
    true missing number how.much write express convert change round fill.in blank exact solutions? roots?
    all real ratio fraction satisf(?:y|ies) suppose let off up down it hence that each be
"""
_CLOSING = "please pls thanks is what how.much equals? equal.to true be exactly simultaneously up down"
_CHINESE = (
    "请问|请|帮我|[口笔心]算|(?:脱式|列?竖式|简便|递等式)?计算|算一算|算|解下列|下列|解|方程组?|比例|化简比?|比值|代数式"
    "|未知数|的[值解根]|的?结果|答案|等于|多少|[是为得几把将呢题]|一下|填空"
)
_MARKS = r"[\s:,，。？、]|\.(?![\d.])"
_LEADING = re.compile(
    rf"(?:(?:{'|'.join(_OPENING.split())})(?![a-z])|{_CHINESE}|{_MARKS}|[?!](?! ?[-+*/×÷=%]))*+",
    re.IGNORECASE,
)
_TRAILING = re.compile(
    rf"(?:(?<![a-z])(?<!of )(?:{'|'.join(_CLOSING.split())})|{_CHINESE}|{_MARKS}|\?|(?<![\d)!])!)\Z",
    re.IGNORECASE,
)

# A whole question, and what it means. # is a number, and @ a list of them.
_WHOLE = _table(
    (r"(?:sum|total) of @|add(?: up| together)? @|@的和", "sum({list})"),
    (r"product of @|multiply @|@的乘?积", "{product}"),
    (
        r"(?:average|(?:arithmetic )?mean) of(?: the numbers| these numbers)?:? @|@的平均[数值]",
        "mean({list})",
    ),
    (r"median of(?: the numbers| these numbers)?:? @|@的中位数", "median({list})"),
    (r"mode of(?: the numbers| these numbers)?:? @|@的众数", "mode({list})"),
    (r"range of(?: the numbers| these numbers)?:? @|@的极差", "max({list}) - min({list})"),
    (
        r"(?:hcf|gcd|gcf|(?:highest|greatest) common (?:factor|divisor))(?: \(\w+\))? of @|@的最大公[因约]数",
        "gcd({list})",
    ),
    (r"(?:lcm|(?:lowest|least) common multiple)(?: \(\w+\))? of @|@的最小公倍数", "lcm({list})"),
    (r"difference (?:between|of) # and #", "|{0} - {1}|"),
    (r"#[和与]#的差", "{0} - {1}"),
    (r"quotient of # and #|divide # by #", "{0} ÷ {1}"),
    (r"#除#", "{1} ÷ {0}"),
    (r"(?:increase # by|# increased by) #(?<=%)", "{0} × (1 + {1})"),
    (r"(?:decrease # by|# (?:decreased|reduced) by) #(?<=%)", "{0} × (1 - {1})"),
    (r"#(?<=%) more than #|add #(?<=%) to #(?<!%)", "{1} × (1 + {0})"),
    (r"#(?<=%) (?:less than|off(?: of)?) #", "{1} × (1 - {0})"),
    (r"add # to #|# (?:more than|added to) #", "{1} + {0}"),
    (r"(?:subtract|take(?: away)?) # from #|# (?:less than|subtracted from) #", "{1} - {0}"),
    (r"multiply # by #", "{0} × {1}"),
    (r"increase # by #|# increased by #", "{0} + {1}"),
    (r"decrease # by #|# (?:decreased|reduced) by #", "{0} - {1}"),
    (
        r"remainder (?:when|of) # (?:is divided by|divided by|÷) #|# mod(?:ulo)? #|#除以#的余数",
        "mod({0}, {1})",
    ),
    (r"# (?:(?:is what|as a) percent(?:age)? of|out of) #", "{0} ÷ {1}"),
    (r"percent(?:age)? of # is #", "{1} ÷ {0}"),
    (r"# is #(?<=%) of what(?: number)?", "{0} ÷ {1}"),
    (r"#(?<=%) of (?:what|a) number is #", "{1} ÷ {0}"),
    (r"reciprocal of #|#的倒数", "1 ÷ {0}"),
    (r"#的相反数", "-{0}"),
    (
        r"(?:divide|share|split) # (?:in|into) the ratio (\d+(?: ?: ?\d+)+)|#按(\d+(?::\d+)+)分配?",
        "share({0}, {ratio})",
    ),
    (
        r"quotient and (?:the )?remainder (?:when|of) # (?:is divided by|divided by|÷) #"
        r"|# ?(?:÷|divided by) ?#,? with (?:a )?remainders?",
        "divmod({0}, {1})",
    ),
    (r"#÷#=\( \)(?:…+|\.{3,})\( \)", "divmod({0}, {1})"),
)
_WITHIN = _table(
    (r"\b(?:the )?square root of |\bsqrt (?=\d)|根号", "√"),
    (r"\b(?:the )?cube root of #|∛#|#的立方根", r"(\1\2\3)^(1/3)"),
    (r"\b(?:the )?square of #", r"(\1)^2"),
    (r"\b(?:the )?cube of #", r"(\1)^3"),
    (r"\b(?:the )?absolute value of #|#的绝对值", r"|\1\2|"),
    (r"\b(?:the )?factorial of #", r"(\1)!"),
    (r"#的算术平方根", r"√(\1)"),
    (r"# choose #", r"choose(\1, \2)"),
    (r"\b(?:hcf|gcf|gcd) ?\(", "gcd("),
    (r"\blcm ?\(", "lcm("),
    (r" squared\b|的平方(?!根)", "^2"),
    (r" cubed\b|的立方", "^3"),
    (r" factorial\b(?!\()", "!"),
    (r" (?:raised )?to the (?:power(?: of)? #|(\d+)(?:st|nd|rd|th)(?: power)?)|的#次[方幂]", r"^(\1\2\3)"),
    (r" plus |加上?", " + "),
    (r" (?:minus|take away) |减去?", " - "),
    (r" (?:times|multiplied by) |乘以?", " × "),
    (r" divided by |除以", " ÷ "),
    (r"(?<=\d) over (?=\d)", "/"),
    (r" (?:is equal to|equals) (?=[-\d(]|[a-z]\b)|等于(?=[-\d(a-z])", " = "),
    (r"(?<![a-z])([a-z]) is (?=-?\d)", r"\1 = "),
    (r"的#倍", r" × \1"),
    (r"的(?=\(\d+/\d+\)|\d+/\d+|[\d.]+%)", " of "),
    (r"\bpi\b", "π"),
)


def without_filler(clause: str) -> str:
    clause = _LEADING.sub("", clause, count=1)
    while not clause.endswith(("...", "…")) and (
        filler := _TRAILING.search(clause, max(0, len(clause) - 20))
    ):
        clause = clause[: filler.start()]
    return clause


def in_signs(question: str) -> str:
    """Write a question, stripped of its filler, in signs as far as the tables know its words.

    >>> in_signs("average of 6, 10 and 14"), in_signs("9 squared plus 2")
    ('mean((6), (10), (14))', '9^2 + 2')
    """
    for pattern, meaning in _WHOLE:
        if match := re.fullmatch(pattern, question):
            found = [group for group in match.groups() if group]
            items = [f"({item})" for item in re.split(_SEPARATOR, found[0])]
            return meaning.format(
                *(f"({group})" for group in found),
                list=", ".join(items),
                product=" × ".join(items),
                ratio=found[-1].replace(":", ", "),
            )
    for pattern, sign in _WITHIN:
        question = re.sub(pattern, sign, question)
    return question
