"""Splits typed maths into clauses in signs, without the words around them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mdag.signatures import Signatures
from mdag_solvers.quantities import Quantity
from mdag_solvers.question.maths.words import ASIDES, in_signs, without_filler
from mdag_solvers.question.passage import Edit, Passage
from mdag_solvers.question.terms import written

VULGAR = "¼-¾⅐-⅞"
LETTER = rf"[^\W\d_²³{VULGAR}π]"
SIGN_OF_ROOT = re.compile(r"(?i)\b(positive|negative) (?=solution|root|value)|的?([正负])(?:数解|根)")
_STORY_WORDS = re.compile(r"(?i)\b(?:how many|has|have|had|he|she|they|there|were)\b|[有每共了]")
_NOT_PLAIN_DIGITS = re.compile(r"(?i)[a-df-wyz一-鿿]|\d[, ]\d{3}")
_MULTIPLIES_THE_LAST = re.compile("(?i)doubled|tripled|翻.+|加倍")
_DOUBLED_AGAIN = re.compile(r"\A([\d.]+)翻([2-5两三四五])番")  # each 番 doubles
_TIMES = str.maketrans("两三四五", "2345")
_SPACED_THOUSANDS = re.compile(r"(?<![\d.])\d{1,3}(?: \d{3})+(?![\d/])")
_BREAK = re.compile(
    r"(?i)[;；，。？]|\. |\? (?=[a-z]{2})|(?<=\D),|,(?=\D)|[()\[\]]"
    r"|\b(?:and|when|where|if|given|with|such that|then|so|for|at)\b|已知|如果|那么|[当时则若且求和]"
)
_ASKED_LETTERS = re.compile(  # "solve for x and y: …"
    r"(?i)((?:\b(?:for|find|of|is) |[求数])[a-z](?:(?:, ?| and |[，、和])[a-z])*)"
    r"(?: ?:(?![^:]*=[^:]*:)| ?: (?=.*:.*:)| (?=\d))"
)
_RUN_ON = re.compile(r"(=[^=;]*?\d) (?=\d*[a-z]\b(?! \d)[^=;]*=)")  # x + y = 7 x - y = 1
_LAST_BLANK = re.compile(r"(?:=|是|为|等于) ?(?:多少|几|_+|\( \)|[□☐?？])(?! ?[-+*/×÷=])")
_BLANK = re.compile(r"_+|\( \)|\[ ?\]|[□☐]|\?(?= ?[-+*/×÷=%])|(?<=[-+*/×÷] )\?|(?<=[-+*/×÷])\?")
_TIMES_A_BLANK = re.compile(r"(?:(?<=[_□☐])|(?<=\A\?)) x (?=\d)|(?<=\d) x ?(?=[_□☐]|\? ?=)")
_WORD_FOR_A_BLANK = re.compile(
    r"(?i)(?:多少|几|\bwhat(?: number)?)(?= ?(?:[+*/×÷:]|- |(?:of|plus|minus|times|divided)\b)|[加减乘除])"
    r"|(?<=[-+*/×÷:…的加减乘以上去]) ?(?:多少|几|what(?: number)?\b)"
)
_WITH_REMAINDER = re.compile(r"([\w.]+) ?[/÷] ?([\w.]+) ?= ?([\w.]+?) ?(?:…+|\.{3,}|余| r ?)([\w.]+)")
_FUNCTION = re.compile(r"([fgh])\(([a-z])\) ?= ?(.+)")
_NOT_MATHS = re.compile(
    r"[^\w\s.,+*/×÷·∙⋅^:%!√=|<>≤≥≠…()\[\]{}-]|[一-鿿]"
    r"|\(\( ?\)|[-+×*] ?(?:…|\.\.\.)|(?<![.\d])\d+…"  # blanks for digits, and sums that go on
    r"|[A-Z]\d|\d:\d\d ?[-+] ?\d\d?:\d\d"
    r"|(?<![\d./])\d+ of (?!\(?\d+/|[\d.]+%)"  # B3 for a missing digit, clocks, "3 of 4"
)


def _plain(quantity: Quantity) -> str:
    if re.fullmatch("(?i)twice|double|triple", quantity.text):
        return f"{quantity.value} ×"
    number = f"{written(quantity.value * 100)}%" if quantity.kind == "percent" else written(quantity.value)
    return f"({number})" if "/" in number or quantity.value < 0 else number


def _in_digits(passage: Passage) -> str:
    """Write number words, prices and digits in groups as plain numbers."""
    worded = (quantity for quantity in passage.quantities if _NOT_PLAIN_DIGITS.search(quantity.text))
    edits = []
    for quantity in worded:
        if len(passage.quantities) == 2 and _MULTIPLIES_THE_LAST.fullmatch(quantity.text):
            gap = " × "
        else:  # 35一半 must not become 350.5
            gap = " " if passage.text[quantity.start - 1 : quantity.start].isdigit() else ""
        edits.append(Edit(quantity.start, quantity.end, gap + _plain(quantity)))
    text = passage.edited(edits).text
    text = _DOUBLED_AGAIN.sub(lambda match: f"{match[1]} × 2^{match[2].translate(_TIMES)}", text)
    text = _SPACED_THOUSANDS.sub(lambda match: match[0].replace(" ", ""), text)
    text = re.sub(r"(?<=\.)(\d)\1* (?:recurring|repeating)", r"\1\1\1...", text)
    return re.sub(r"[$£€₹¥] ?(?=[\d.])", "", text)


def _split(text: str) -> Iterator[str]:
    depth = start = 0
    for match in _BREAK.finditer(text):
        if match[0] in "()[]":
            depth += 1 if match[0] in "([" else -1
        elif depth <= 0 and not text.endswith("..", 0, match.start()):
            yield text[start : match.start()]
            start = match.end()
    yield text[start:]


def _with_functions_applied(clauses: list[str]) -> list[str]:
    """Replace f(4) by the formula of f(x), with 4 for x."""
    for clause in clauses:
        if (match := _FUNCTION.fullmatch(clause)) and match[2] in match[3] and "\\" not in clause:
            name, letter, formula = match.groups()
            body = re.sub(rf"(?<![a-z]){letter}(?![a-z])", r"(\\1)", formula)
            return [
                re.sub(rf"{name}\(([^()]+)\)", f"({body})", other) for other in clauses if other != clause
            ]
    return clauses


def _is_maths(clauses: list[str], signatures: Signatures) -> bool:
    """Every word must be an operator, or made of letters that also stand alone."""
    text = " ; ".join(clauses)
    if not re.search(rf"[\d{VULGAR}π]", text) or _NOT_MATHS.search(text.replace(" ; ", " , ")):
        return False
    words = re.findall(f"{LETTER}+", text)
    letters = {word for word in words if len(word) == 1}
    return all(letters.issuperset(w) or w == "of" or (w in signatures and f"{w}(" in text) for w in words)


def read_clauses(passage: Passage, signatures: Signatures) -> list[str]:
    """Return the sums, equations and asked letters of a text, or none if it has other words too.

    >>> read_clauses(Passage.of("Solve for y: 5y = 3y + 8."), {})
    ['y', '5y = 3y + 8']
    """
    if _STORY_WORDS.search(passage.text):
        return []
    text = SIGN_OF_ROOT.sub(" ", ASIDES.sub(" ", _in_digits(passage))).replace("  ", " ")
    if re.search(r"=|等于|equals \d", text):
        text = _TIMES_A_BLANK.sub(" × ", text)
        text = _RUN_ON.sub(r"\1; ", _ASKED_LETTERS.sub(r"\1; ", text))
        text = _WORD_FOR_A_BLANK.sub(" _", text).replace("的 _", " × _")
    else:
        text = re.sub(
            r"(?i)(?:\A|(?<=the )|(?<=is )|(?<=[+×÷*-] )|(?<=times ))root (?:of )?(?=\d)", "√", text
        )
    text = _LAST_BLANK.sub(" ", in_signs(text.strip() if "( )" in text else without_filler(text)))
    if "=" in text:
        if len(blanks := _BLANK.findall(text)) > 1 and set(blanks) != {"□"}:
            return []
        text = _BLANK.sub(next((letter for letter in "xnk" if letter not in text), "z"), text)
        text = _WITH_REMAINDER.sub(r"\1 = \2 × \3 + \4", text)
    clauses = (without_filler(clause).rstrip("= ") for clause in _split(text))
    found = _with_functions_applied([clause for clause in clauses if clause])
    return found if _is_maths(found, signatures) else []
