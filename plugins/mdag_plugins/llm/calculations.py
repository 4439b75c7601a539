"""The calculations in a working, such as `6 * 15 = 90` in "Jo starts with 6 * 15 = 90 olives"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mdag import format_literal
from mdag_solvers.plugin import Candidate, Problem

_NUMERIC = re.compile(r"[-(\d][-+*/^()\d.,% ]*$", re.ASCII)
_OPERATION = re.compile(r"[\d)%] ?[-+*/^] ?[-(\d]")
# After any other arithmetic, a model may go on with a simpler form of it, and not with its result.
_ONE_STEP = re.compile(r"-?[\d.,]+(?:(?: [-+] [\d.,]+)+|(?: \* [\d.,]+)+| / [\d.,]+)")
_UNITS = re.compile(r"(?<=\d)(?:[ /][a-z]+|°| \([a-z' ]+\)){1,5}(?= [-+*/=] )")
_GOES_ON = re.compile(
    r"(?i)(?:[-+*/^√±]|(?:[\d%)]|half|third|fourth|fifth|quarter|root|square|percent)s? of"
    r"|\b(?:times|twice|plus|minus|by|mod|sqrt)|(?<![\w'’])[b-z])\s*$|[a-z}:]$"
)
_PLAIN = {r"\times": "*", r"\cdot": "*", r"\div": "/", r"\%": "%", "×": "*", "÷": "/", "**": ""}
_PLAIN |= {"−": "-", "–": "-", "－": "-", "＋": "+", "·": "*", "-$": "-", "-£": "-", "-€": "-"}
_MOST_PLACES = 4
_SHARE_OF = re.compile(r"(\d%|\d/\d+) of +(?=\d|[b-z]\b)")
_SUBJECT = re.compile(
    r"(?:(?:so|then|now|and|calculate|find|the) )*([a-z' ]+?)(?: is| are| was| will be| would be| ?[:=])"
)
_CHINESE_SUBJECT = re.compile(r"(?:所以|那么|因此)?([\u4e00-\u9fff]{2,8}?)(?:共有|是|为|有|[:：=])")
_THING = re.compile(r" *[\d.,/]*\d ([a-z]{2,}s)\b")
_NO_LABEL = frozenset(
    word
    for words in (
        "which that this it there he she they answer equation return unknown",
        "and for per the each more less from with after but where thus",
        "add subtract multiply divide convert use plus times gives",
    )
    for word in words.split()
)
_LONGEST_LABEL = 5


def plain(text: str) -> str:
    """Write a working's signs as the parser knows them, without marks of money or LaTeX."""
    for sign, replacement in _PLAIN.items():
        text = text.replace(sign, replacement)
    text = re.sub(r"\\d?frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1) / (\2))", text)
    text = re.sub(r"(?<![^\s($£€=*/+-])\.(?=\d)", "0.", text)
    return re.sub(r"\\?[$£€¥]|\\[][()]|\\left|\\right", " ", text)


def closing_arithmetic(text: str) -> tuple[str, str] | None:
    """Split a text into its words and the arithmetic that ends it, if that is a whole side of an equation.

    >>> closing_arithmetic("Jo has 6 * 15"), closing_arithmetic("So 3t + 6 * 15")
    (('Jo has ', '6 * 15'), None)
    """
    text = re.sub(" +", " ", text[-300:]).rstrip()
    start = max((gap.end() for gap in re.finditer("[,.] ", text)), default=0)
    if not (match := _NUMERIC.search(text, start)):
        return None
    words, arithmetic = text[: match.start()], match[0]
    if arithmetic.startswith("- ") and not words.strip():  # an item of a list
        words, arithmetic = "", arithmetic[2:]
    is_whole = arithmetic.count("(") == arithmetic.count(")") and not arithmetic.startswith("- ")
    if is_whole and _OPERATION.search(arithmetic) and not _GOES_ON.search(words):
        return words, arithmetic
    return None


def result_to_write(working: str, problem: Problem) -> str:
    """Where a working has just come to the = of a calculation, return its result, if that is a short one."""
    line = plain(working.rpartition("\n")[2])
    found = closing_arithmetic(line[:-1]) if line.endswith("=") else None
    if not found or not _ONE_STEP.fullmatch(found[1]):
        return ""
    values = problem.answers(Candidate.from_infix(found[1]))
    is_short = len(values) == 1 and 10**_MOST_PLACES % values[0].denominator == 0 and abs(values[0]) < 10**15
    return f" {format_literal(values[0])}" if is_short else ""


def _label(before: str, after: str) -> str:
    """Name a result as its sentence does: "The total cost is …", or "… = 90 olives"."""
    clause = re.split(r"[,.;，。；]\s*", before.strip())[-1].lower()
    subject = _SUBJECT.fullmatch(clause) or _CHINESE_SUBJECT.fullmatch(clause) or _THING.match(after)
    words = subject[1].replace("'s", "").split() if subject else []
    is_plain = 0 < len(words) <= _LONGEST_LABEL and _NO_LABEL.isdisjoint([words[0], words[-1]])
    return "_".join(words) if is_plain and len(words[-1]) > 1 else ""  # a letter is an unknown


def without_units(working: str) -> str:
    return _SHARE_OF.sub(r"\1 * ", _UNITS.sub("", plain(working)))


def calculations_in(text: str) -> Iterator[tuple[int, str]]:
    """Yield where each calculation ends, and its line of a program. The text is `without_units`."""
    names: set[str] = set()
    for line in re.finditer(".+", text):
        is_restated = False  # as 3 + 8 is in 3 + 2 * 4 = 3 + 8 = 11
        for sign in re.finditer("[=≈]", line[0]):
            found = closing_arithmetic(line[0][: sign.start()])
            if found and not (is_restated and found[0].rstrip().endswith(("=", "≈"))):
                name = _label(found[0], line[0][sign.end() :])
                name = name if name and name not in names else f"q{1000 + len(names)}"
                names.add(name)
                yield line.start() + sign.start(), f"{name} = {found[1]}"
            is_restated = found is not None


def lines_of_working(working: str) -> list[str]:
    """Return a working's calculations as the lines of a program.

    >>> lines_of_working("Jo has 6 * 15 = 90 olives. The rest is 90 - 11 = 79.")
    ['olives = 6 * 15', 'rest = 90 - 11']
    """
    return [line for _, line in calculations_in(without_units(working))]
