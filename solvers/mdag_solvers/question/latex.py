"""Turns pasted LaTeX into plain notation. A price in dollars is left as it is."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mdag_solvers.question.passage import Edit, Passage

_MOST_NESTING = 30
# A price's sign has a digit after it, and words between it and the next one.
_DOLLARS = re.compile(r"(?<![\\\d$])(\$\$?)(?!\$)((?:[^$\\]|\\.){1,500})\1(?!\d)", re.DOTALL)
_WORDS = re.compile(r"(?<![\\A-Za-z{])[A-Za-z]{3,}|[\u4e00-\u9fff]")
_SIGNS = {
    "times": "×",
    "cdot": "×",
    "ast": "×",
    "div": "÷",
    "pi": "π",
    "le": "≤",
    "leq": "≤",
    "ge": "≥",
    "geq": "≥",
    "ne": "≠",
    "neq": "≠",
    "lt": "<",
    "gt": ">",
    "approx": "≈",
    "square": "□",
    "Box": "□",
    "degree": "°",
    "pounds": "£",
    **dict.fromkeys(("lvert", "rvert", "vert", "mid"), "|"),
    **dict.fromkeys(("ldots", "cdots", "dots"), "..."),
    **dict.fromkeys(("quad", "qquad"), " "),
    **dict.fromkeys(("left", "right", "big", "Big", "bigl", "bigr", "displaystyle"), ""),
}
_SIMPLE = [
    (re.compile(pattern), new)
    for pattern, new in [
        (r"\\(?:begin|end)\{(?:cases|aligned|align\*?|array|equation\*?)\}(?:\{[lcr]+\})?|\\right\.", " "),
        (r"\\left\\\{(?=\s*\w[^{}]*=)|&(?==)|(?<==)&", ""),
        (r"\\\\", "; "),
        (r"\\[()\[\]!]", ""),
        (r"(?<=\d)(?:\{,\}|\\,(?=\d{3}))", ","),
        (r"\\[,;: ]|(?<=\d)~(?=\\|[a-z])", " "),
        (r"\^ ?(?:\\circ|\{\\circ\})", "°"),
    ]
]
_RECURRING = re.compile(
    r"(?:\\(?:overline|bar)\{(\d+)\}|\\(?:overline|bar|dot) ?(\d)|(\\dot\{\d\}(?:\d*\\dot\{\d\})?)"
    r"|((?:\d[\u0304\u0305])+|\d\u0307(?:\d*\u0307)?))"
)
_ARGUMENT = r" ?(\{[^{}]*\}|[\dA-Za-zπ])"
_FRACTION = re.compile(rf"(?:(?<=\d)( ?))?\\[cdt]?frac{_ARGUMENT}{_ARGUMENT}")
# Each command, and what goes before, between and after its arguments.
_COMMANDS = [
    (re.compile(pattern), pieces)
    for pattern, pieces in [
        (r"\\(?:text|textrm|textbf|mathrm|mathbf|mbox|operatorname|boxed)(\{[^{}]*\})", ("", "")),
        (rf"\\[dt]?binom{_ARGUMENT}{_ARGUMENT}", ("choose(", ", ", ")")),
        (rf"\\sqrt{_ARGUMENT}", ("√(", ")")),
        (r"\^(\{\d+\})", ("^", "")),
        (r"\^(\{[^{}]*\})", ("^(", ")")),
        (r"_(\{\d+\})", ("", "")),
    ]
]
_ROOT = re.compile(r"\\sqrt\[(\d+)\](\{[^{}]*\})")


def _delimiters(text: str) -> Iterator[Edit]:
    position = 0
    while match := _DOLLARS.search(text, position):
        inside = match[2]
        may_be_prices = inside != inside.strip() and re.match(r" \d", text[match.end() : match.end() + 2])
        if not may_be_prices and ("\\" in inside or not (_WORDS.search(inside) or inside.isspace())):
            yield from (Edit(match.start(), match.start(2)), Edit(match.end(2), match.end()))
            position = match.end()
        else:
            position = match.start(2)


def _around(match: re.Match[str], groups: range, pieces: tuple[str, ...]) -> Iterator[Edit]:
    """Replace all of a match but the insides of its arguments, so that their numbers keep their places."""
    position = match.start()
    for group, piece in zip(groups, pieces, strict=False):
        braces = match[group].startswith("{")
        yield Edit(position, match.start(group) + braces, piece)
        position = match.end(group) - braces
    yield Edit(position, match.end(), pieces[-1])


def _fraction(match: re.Match[str]) -> Iterator[Edit]:
    above, below = (match[group].strip("{} ") for group in (2, 3))
    if not (above.isdecimal() and below.isdecimal()):
        return _around(match, range(2, 4), ("((", ")/(", "))"))
    after_power = re.search(r"\^\d\Z", match.string[max(0, match.start() - 2) : match.start()])
    is_mixed = match[1] is not None and not after_power and (len(above), above) < (len(below), below)
    return iter([Edit(*match.span(), f" {above}/{below}" if is_mixed else f"({above}/{below})")])


def _one_level(passage: Passage) -> Passage:
    for pattern, pieces in _COMMANDS:
        matches = pattern.finditer(passage.text)
        passage = passage.edited(edit for m in matches for edit in _around(m, range(1, len(pieces)), pieces))
    roots = _ROOT.finditer(passage.text)
    passage = passage.edited(e for m in roots for e in _around(m, range(2, 3), ("((", f")^(1/{m[1]}))")))
    return passage.edited(edit for match in _FRACTION.finditer(passage.text) for edit in _fraction(match))


def without_latex(passage: Passage) -> Passage:
    r"""Unknown commands stay.

    >>> without_latex(Passage.of(r"Pay $5 for $\frac34$ of $12{,}500 \times \sqrt{x}$.")).text
    'Pay $5 for (3/4) of 12,500 × √(x).'
    """
    if not re.search(r"[\\${\u0304\u0305\u0307]", passage.text):
        return passage
    passage = passage.edited(_delimiters(passage.text))
    for pattern, new in _SIMPLE:
        passage = passage.sub(pattern, new)
    if re.search(r"\d\.\d*(?:\\(?:overline|bar|dot)|\d[\u0304\u0305\u0307])", passage.text):
        passage = passage.sub(_RECURRING, lambda match: re.sub(r"\D", "", match[0]) * 3 + "...")
    passage = passage.sub(rf"\\({'|'.join(_SIGNS)})(?![A-Za-z])", lambda match: _SIGNS[match[1]])
    for _ in range(_MOST_NESTING):
        before, passage = passage, _one_level(passage)
        if passage is before:
            break
    return passage.sub(r"\\(?=[%$_{}#])", "")
