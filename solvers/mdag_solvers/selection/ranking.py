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
_ARITHMETIC = {"add", "sub", "mul", "div", "neg", "pow", "linsolve"}
# What an answer's form adds to its log-probability. A conditional logit on the Chinese model's beams for
# Math23K valid gave these; they are rounded, and no form fares better than a tidier one.
PENALTIES = {
    "wholes": {"whole": 0.0, "decimal": -2.0, "fraction": -5.0, "untidy": -5.0, "negative": -6.5},
    "parts": {"whole": 0.0, "decimal": -1.5, "fraction": -2.5, "untidy": -4.0, "negative": -5.5},
    "share": {"whole": 0.0, "decimal": 0.0, "fraction": -1.0, "untidy": -3.0, "negative": -3.0},
}


def _setting(problem: Problem) -> str:
    """Say whether a problem asks for a share, or else whether its own numbers are all whole."""
    if _ASKS_A_SHARE.search(problem.text):
        return "share"
    return "wholes" if all(quantity.value.denominator == 1 for quantity in problem.quantities) else "parts"


def _form(value: Fraction) -> str:
    if value <= 0:
        return "negative"
    if value.denominator == 1:
        return "whole"
    return "decimal" if 1000 % value.denominator == 0 else "fraction" if value.denominator < 100 else "untidy"


def penalty(candidate: Candidate, problem: Problem, *, per_unused: float = 0.0) -> float:
    """Return what its answer's form adds to a program's log-probability: 0 if it is tidy, or less.

    A root, a minimum or an integral may well be untidy, so only arithmetic is judged. Any program
    also loses `per_unused` for each number of the text that it leaves out.
    """
    if not (answers := problem.answers(candidate)):
        return -math.inf
    waste = per_unused * sum(quantity.name not in candidate.tokens for quantity in problem.quantities)
    if (problem.signatures.keys() & {*candidate.tokens}) - _ARITHMETIC:
        return -waste
    penalties, signed = PENALTIES[_setting(problem)], any(q.value < 0 for q in problem.quantities)
    return (
        min(penalties[_form((abs(value) or Fraction(1)) if signed else value)] for value in answers) - waste
    )


def rank(candidates: Sequence[Candidate], problem: Problem, *, per_unused: float = 0.0) -> list[Candidate]:
    """Pool the programs that reach one answer, and prefer the kind of answer that set problems have.

    They come likeliest first. Those that do not run go last, so that the host can say why if none does.
    """
    pools: dict[tuple[Fraction, ...], list[Candidate]] = {}
    for candidate in candidates:
        pools.setdefault(problem.answers(candidate), []).append(candidate)
    failed, ranked = pools.pop((), []), []
    for pool in pools.values():
        best, *_ = log_probs = [candidate.log_prob or 0.0 for candidate in pool]
        pooled = best + math.log(sum(math.exp(p - best) for p in log_probs))
        score = pooled + penalty(pool[0], problem, per_unused=per_unused)
        ranked += [replace(candidate, score=score) for candidate in pool]
    return sorted(ranked, key=lambda candidate: -candidate.score) + failed
