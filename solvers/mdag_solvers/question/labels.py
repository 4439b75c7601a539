"""Finds a run of labels, such as (a), (b), (c), which may mark either parts or options."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mdag_solvers.question.passage import Passage

_SERIES = [
    list("abcdefgh"),
    list("ABCDEFGH"),
    ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii"],
    [str(number) for number in range(1, 13)],
    list("①②③④⑤⑥⑦⑧"),
]
_NAME = r"([a-hA-H]|[iv]{1,4}|\d{1,2})"
_APART = r"(?<![^\s.?!:;,，。])"
_STYLES = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"(?:(?<![A-Za-z\d(+*/×÷^-])|(?=\([A-H]))(?<!part )(?<!from )\({_NAME}\)(?!\s*[班+*/×÷^=])",
        rf"\[{_NAME}\]",
        rf"{_APART}(?<![-+*/×÷] ){_NAME}\)",
        rf"\b[Pp]art {_NAME}[:.)]",
        r"(?:(?<![A-Za-z])([A-H])[.、:]|(?<![^\s.?:。])([a-h])\.(?= ))",
        r"(?:^|(?<=[.?:] )|(?<=[?。]))(\d{1,2})[.、](?!\d)",
        r"^ ?([A-H]) ",
        r"([①-⑧])",
    )
]


class Labelled(NamedTuple):
    stem: Passage  # what stands before the first label
    items: dict[str, Passage]


def _name(match: re.Match[str]) -> str:
    return match[match.lastindex or 0]


def _run(matches: list[re.Match[str]], series: list[str]) -> list[re.Match[str]]:
    run: list[re.Match[str]] = []
    for match in matches:
        if _name(match) == series[0] and len(run) < 2:
            run = [match]
        elif len(run) < len(series) and _name(match) == series[len(run)]:
            run.append(match)
    return run


def labelled_runs(passage: Passage) -> Iterator[Labelled]:
    """Yield each way to split a passage at two or more labels that count up from the first."""
    for style in _STYLES:
        if len(matches := list(style.finditer(passage.text))) < 2:
            continue
        for series in _SERIES:
            if len(run := _run(matches, series)) > 1:
                ends = [*(match.start() for match in run[1:]), len(passage.text)]
                items = {_name(m): passage[m.end() : end].strip() for m, end in zip(run, ends, strict=True)}
                yield Labelled(passage[: run[0].start()].strip(), items)
