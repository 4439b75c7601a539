"""Orders a beam's programs by their answers. The network itself never sees a digit."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from mdag_solvers.plugin import Candidate, Problem

_ASKS_A_SHARE = re.compile(
    r"分之几|百分之多少|多少 ?%|\)%|率|比值|浓度|几折|几成"
    r"|\b(?:what|which) (?:fraction|percent|part)|\brate\b",
    re.I,
)
# What an answer's form adds to its log-probability. A conditional logit on the bundled model's beams for
# Math23K valid gave these; they are rounded, and no form fares better than a tidier one.
PENALTIES = {
    "wholes": {"whole": 0.0, "decimal": -2.0, "fraction": -5.0, "untidy": -5.0, "negative": -6.5},
    "parts": {"whole": 0.0, "decimal": -1.5, "fraction": -2.5, "untidy": -4.0, "negative": -5.5},
    "share": {"whole": 0.0, "decimal": 0.0, "fraction": -1.0, "untidy": -3.0, "negative": -3.0},
}


def setting_of(problem: Problem) -> str:
    """Say whether a problem asks for a share, or else whether its own numbers are all whole."""
    if _ASKS_A_SHARE.search(problem.text):
        return "share"
    return "wholes" if all(quantity.value.denominator == 1 for quantity in problem.quantities) else "parts"


def form_of(value: Fraction) -> str:
    if value <= 0:
        return "negative"
    if value.denominator == 1:
        return "whole"
    return "decimal" if 1000 % value.denominator == 0 else "fraction" if value.denominator < 100 else "untidy"


def rank(candidates: Sequence[Candidate], problem: Problem) -> list[Candidate]:
    """Pool the programs that reach one answer, and prefer the kind of answer that set problems have.

    Those that do not run come last, so that the host can say why if none does.
    """
    pools: dict[tuple[Fraction, ...], list[Candidate]] = {}
    for candidate in candidates:
        pools.setdefault(problem.answers(candidate), []).append(candidate)
    failed, penalties, ranked = pools.pop((), []), PENALTIES[setting_of(problem)], []
    signed = any(quantity.value < 0 for quantity in problem.quantities)
    for answers, pool in pools.items():
        penalty = min(
            penalties[form_of((abs(value) or Fraction(1)) if signed else value)] for value in answers
        )
        best = pool[0].score
        score = best + math.log(sum(math.exp(candidate.score - best) for candidate in pool)) + penalty
        ranked += [replace(candidate, score=score) for candidate in pool]
    return sorted(ranked, key=lambda candidate: -candidate.score) + failed
