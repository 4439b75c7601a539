"""Notation that has two meanings."""

from __future__ import annotations

import re

from mdag.literals import repeating

_BRACKETED_MIXED = re.compile(r"(?<![\d.^])(?<!\d/)(\d+)\((\d+/\d+)\)")
_PERCENT_CHANGE = re.compile(r"(\d+(?:\.\d+)?)((?: ?[-+] ?[\d.]+%)+)")
_PERCENT_AFTER_A_SUM = re.compile(
    r"[^%]*(?<![\d.])(?:[2-9]|\d\d)(?![\d.]*[%/])[^%()]*\)? ?[-+] ?[\d.]+%(?: ?[-+].*)?"
)
_DECIMAL_AND_BRACKET = re.compile(r"(\d+\.\d+)\((\d+)\)")
_DIVISOR_AND_BRACKET = re.compile(r"÷ ?[\d.]+\(|(?<![\d.])(?!1/)\d+/\d+\([^a-z]*\Z")
_NEGATIVE_SQUARED = re.compile(r"(?<![\d)])-[\d.]+(?: squared|的平方)")
_SAYS_MULTIPLIED = re.compile(r"(?i)\d ?(?:doubled|tripled|翻一?[倍番]|加倍)[^\d]*\Z")
_SUM_AND_MULTIPLIER = re.compile(r"(.*\d) ([23])")
_END_OF_PRODUCT = r"(?![a-z(]| ?\d)"  # not a word, a function, or x for times
_PRODUCT_AS_EXPONENT = re.compile(rf"(?<![a-z\d.])([\d.]+ ?\^ ?)(-?\d+[a-z]){_END_OF_PRODUCT}")
_PRODUCT_AS_DIVISOR = re.compile(
    rf"((?:(?<=[a-z)]) ?/ ?(?=\d))|/ ?(?=[a-z]))((?!pi)(?:[\d.]+ ?|[a-z]+)[a-z]){_END_OF_PRODUCT}"
)
_SAYS_RECURRING = re.compile("(?i)recurring|repeating|fraction|循环|分数")


def with_mixed_numbers(clause: str) -> str:
    """Read 1(1/4) as 1¼, as Chinese sources mean it."""
    return _BRACKETED_MIXED.sub(r"(\1 \2)", clause)


def with_products_bracketed(clause: str) -> str:
    """Bracket a product that is probably meant as a whole exponent or divisor. `1/2x` is not.

    >>> with_products_bracketed("2^2n = a/bc + x/2y + 1/2x")
    '2^(2n) = a/(bc) + x/(2y) + 1/2x'
    """
    return _PRODUCT_AS_DIVISOR.sub(r"\1(\2)", _PRODUCT_AS_EXPONENT.sub(r"\1(\2)", clause))


def settled(clause: str, text: str, is_chinese: bool) -> tuple[str, bool]:
    """Return a sum in the likelier of its meanings, and whether that is only a guess.

    >>> settled("80 + 15%", "What is $80 + 15%?", False), settled("6 ÷ 2(1+2)", "", False)
    (('80 × (1 + 15%)', False), ('6 ÷ 2(1+2)', True))
    """
    if (match := _SUM_AND_MULTIPLIER.fullmatch(clause)) and _SAYS_MULTIPLIED.search(text):
        return f"({match[1]}) × {match[2]}", True  # in "2 + 3 doubled", only the 3 may be meant
    if _NEGATIVE_SQUARED.search(text):
        return re.sub(r"(?<![\d)])(-[\d.]+)\^2", r"(\1)^2", clause), True
    if _BRACKETED_MIXED.search(clause):
        return with_mixed_numbers(clause), not is_chinese
    if (match := _PERCENT_CHANGE.fullmatch(clause)) and float(match[1]) > 1:
        if re.search("[$£€₹¥]", text) or (float(match[1]) >= 10 and not is_chinese):
            changes = re.findall(r"([-+]) ?([\d.]+%)", match[2])
            return match[1] + "".join(f" × (1 {sign} {share})" for sign, share in changes), False
        return clause, True
    if (
        not is_chinese and "%" in clause and _PERCENT_AFTER_A_SUM.fullmatch(clause[-200:])
    ):  # of the sum, or of 1?
        return clause, True
    if match := _DECIMAL_AND_BRACKET.search(clause):  # 0.1(6) is a sixth, and 2.5(4) is ten
        value, is_said = repeating(*match.groups()), bool(_SAYS_RECURRING.search(text))
        is_recurring = is_said or value.denominator < 25
        return clause.replace(match[0], f"({value})") if is_recurring else clause, not is_said
    return clause, bool(_DIVISOR_AND_BRACKET.search(clause))
