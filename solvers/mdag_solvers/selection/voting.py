"""Weighs the evidence for an answer: a solver's samples, its own check, and other solvers' candidates."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from mdag_solvers.plugin import Candidate

Values = tuple[Any, ...]
WORKING = " working"  # after a solver's name, for its own check of its program
SAMPLES_DIFFER = "the solver's samples give different answers"
CONTESTED = "another solver gives another answer"
UNCONFIRMED = "nothing confirms the program"


class Support(NamedTuple):
    """What stands behind one solver's answer.

    `samples` is how many of its samples reached it, and 0 for a solver that draws none. `runner_up` is how
    many reached its second answer. The answer `needs_evidence` if little is known against it, but too little
    for it. One that `is_worth_checking` is sure, but not by much.
    """

    samples: int = 0
    is_confirmed: bool = False
    needs_evidence: bool = False
    runner_up: int = 0
    is_worth_checking: bool = False


class Opinion(NamedTuple):
    """One solver's answers, the chosen one first."""

    solver: str
    answers: Sequence[Values]
    support: Support
    is_sure: bool
    confidence: float | None


class Verdict(NamedTuple):
    """`winner` is an index of the opinions, and `agreed` has a solver's name for each vote."""

    winner: int
    is_sure: bool
    agreed: tuple[str, ...]


def judge_samples(groups: Sequence[Sequence[Candidate]], drawn: int) -> tuple[Support, str | None]:
    """Return the support for the first group of samples, and any doubt. `drawn` counts failed ones too."""
    sound = [candidate for candidate in groups[0] if not candidate.doubt]
    support = Support(len(sound or groups[0]), runner_up=len(groups[1]) if len(groups) > 1 else 0)
    if not sound:
        return support, groups[0][0].doubt
    support = support._replace(is_confirmed=any(candidate.is_confirmed for candidate in sound))
    if len(sound) < drawn:
        return support._replace(needs_evidence=2 * len(sound) > drawn), SAMPLES_DIFFER
    if len(sound) > 1 or support.is_confirmed:
        return support, None
    return support._replace(needs_evidence=True), UNCONFIRMED


def _votes(voter: Opinion, opinion: Opinion) -> int:
    """Return how many of the voter's tries reached the opinion's answer.

    A search counts once. Its lower candidates are weak evidence, and count only for samples with no
    rival: two searches over the same few numbers share many of theirs by chance.
    """
    answer, support = opinion.answers[0], voter.support
    if answer == voter.answers[0]:
        return max(support.samples, 1)
    if support.samples:
        return support.runner_up if answer in voter.answers[1:2] else 0
    return int(opinion.support.samples > 0 and not opinion.support.runner_up and answer in voter.answers)


def _is_seconded(opinion: Opinion, others: Sequence[Opinion]) -> bool:
    """A sample that its own solver outvoted is no evidence."""
    return opinion.support.needs_evidence and any(
        other.support.needs_evidence
        and _votes(other, opinion)
        and (not other.support.samples or other.answers[0] == opinion.answers[0])
        for other in others
    )


def _is_contested(opinion: Opinion, others: Sequence[Opinion]) -> bool:
    """Another answer contests it if that is sure, or has most of its solver's samples."""
    return any(
        other.is_sure or (other.support.samples > 1 and other.support.needs_evidence)
        for other in others
        if other.answers[0] != opinion.answers[0]
    )


def _verdict(index: int, opinions: Sequence[Opinion]) -> Verdict:
    opinion, others = opinions[index], [*opinions[:index], *opinions[index + 1 :]]
    agreed = [voter.solver for voter in (opinion, *others) for _ in range(_votes(voter, opinion))]
    if opinion.support.is_confirmed and opinion.support.samples == 1:
        agreed.insert(1, opinion.solver + WORKING)
    is_sure = (opinion.is_sure or _is_seconded(opinion, others)) and not _is_contested(opinion, others)
    return Verdict(index, is_sure, tuple(agreed))


def vote(opinions: Sequence[Opinion]) -> Verdict:
    """An answer that only lacks evidence is sure once another solver has found it too."""

    def strength(verdict: Verdict) -> tuple[bool, bool, int, bool, int, float]:
        opinion = opinions[verdict.winner]
        is_shared = sum(other.answers[0] == opinion.answers[0] for other in opinions) > 1
        is_clean = is_shared and opinion.support.needs_evidence  # the better program for the same answer
        votes, confidence = len(verdict.agreed), opinion.confidence or 0
        return (
            verdict.is_sure,
            verdict.is_sure and opinion.is_sure,
            votes,
            is_clean,
            opinion.support.samples,
            confidence,
        )

    best = max((_verdict(index, opinions) for index in range(len(opinions))), key=strength)
    return best if len(best.agreed) > 1 else best._replace(agreed=())
