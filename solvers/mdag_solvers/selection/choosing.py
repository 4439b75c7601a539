"""Chooses among a solver's candidates, and judges how sure the choice is."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from mdag import MdagError, PluginError
from mdag_operators import Answer, Execution
from mdag_operators.values import to_fraction
from mdag_solvers.plugin import Candidate, Problem
from mdag_solvers.plugin.scoring import Calibration, Features, Ranking
from mdag_solvers.selection.calibration import OVERRULED, log_odds
from mdag_solvers.selection.evidence import evidence_of
from mdag_solvers.selection.givens import unused_inputs
from mdag_solvers.selection.ranking import prior, rank_by
from mdag_solvers.selection.verifier import LOG_PROBABILITY, PRIOR, features_of_none, verdicts
from mdag_solvers.selection.voting import Support, judge_samples

UNSURE_BELOW = 0.5  # for a model that is not calibrated
_CHECK_BELOW = 0.98  # on new kinds of problem, 3 in 10 `solved` answers below this are wrong
_UNSEEN_PLAUSIBLE = 0.3  # the weight of programs outside the beam, whose answers are unknown


@dataclass
class AnswerGroup:
    """The candidates that reach one answer. `best` is the first of them, and `execution` its run."""

    best: Candidate
    execution: Execution
    members: list[Candidate] = field(default_factory=list)

    @property
    def probability(self) -> float | None:
        log_probs = {tuple(member.tokens): member.log_prob for member in self.members}
        known = [math.exp(min(p, 0.0)) for p in log_probs.values() if p is not None]
        return min(1.0, sum(known)) if known and not math.isnan(sum(known)) else None


class Selection(NamedTuple):
    """`runs` has one run for each answer, the chosen one first. With no `doubt`, that one is sure."""

    runs: tuple[Execution, ...]
    features: Features
    confidence: float | None
    doubt: str | None
    support: Support


def comparable(answers: Iterable[Answer]) -> tuple[Fraction, ...]:
    """Return answers in a form for `==`, which raises between a Fraction and one of sympy's Floats."""
    return tuple(to_fraction(answer.value) for answer in answers)


def group_by_answer(
    candidates: Sequence[Candidate], run: Callable[[Candidate], Execution]
) -> list[AnswerGroup]:
    """If there are candidates and none runs, raise the first one's error."""
    groups: dict[tuple[Fraction, ...], AnswerGroup] = {}
    errors: list[MdagError] = []
    for candidate in candidates:
        try:
            execution = run(candidate)
        except PluginError:  # a bug in an operator must not pass for a poor candidate
            raise
        except MdagError as error:
            errors.append(error)
            continue
        group = groups.setdefault(comparable(execution.answers), AnswerGroup(candidate, execution))
        group.members.append(candidate)
    if errors and not groups:
        raise errors[0]
    return list(groups.values())


def confidence_features(groups: Sequence[AnswerGroup], problem: Problem, ranking: Ranking) -> Features:
    """Describe the first answer for a calibration. Checkpoints store weights under these names."""
    probabilities, run = [group.probability or 0.0 for group in groups], groups[0].execution
    priors = [prior(group.best, problem, replace(ranking, per_unused=0.0)) for group in groups]
    weighted = [p * math.exp(log_prior) for p, log_prior in zip(probabilities, priors, strict=True)]
    unseen = _UNSEEN_PLAUSIBLE * max(1 - sum(probabilities), 1e-6)
    return {
        "bias": 1.0,
        "chance": log_odds(probabilities[0]),
        "chance_among_plausible": log_odds(weighted[0] / (sum(weighted) + unseen)),
        "untidiness": -priors[0],
        "unused_numbers": min(len(unused_inputs(run.equations or run.program)), 2),
        "steps": math.log(max(len(run.steps), 1)),
        OVERRULED: float(probabilities[0] < max(probabilities)),
    }


def verifier_options(groups: Sequence[AnswerGroup], problem: Problem, ranking: Ranking) -> list[Features]:
    """Describe each answer for the verifier, and last the option that none is right."""
    by_form = replace(ranking, per_unused=0.0)
    options: list[Features] = [
        {
            LOG_PROBABILITY: math.log(max(group.probability or 0.0, 1e-12)),
            PRIOR: prior(group.best, problem, by_form),
            "other_programs": math.log(len(group.members)),
            **evidence_of(group.execution, problem.text, problem.quantities),
        }
        for group in groups
    ]
    return [*options, features_of_none(1 - sum(group.probability or 0.0 for group in groups))]


def _verified(
    groups: Sequence[AnswerGroup], problem: Problem, ranking: Ranking
) -> tuple[list[AnswerGroup], Features]:
    """Return the answers in the verifier's order, and what it adds to the first one's features."""
    chances = verdicts(ranking.verifier, verifier_options(groups, problem, ranking))
    order = sorted(range(len(groups)), key=lambda index: -chances[index])
    return [groups[index] for index in order], {
        "verdict": log_odds(chances[order[0]]),
        "numbers": math.log(len(problem.quantities) + 1),
    }


def _choose_by_vote(samples: Sequence[Candidate], run: Callable[[Candidate], Execution]) -> Selection:
    """The commonest answer wins, and its first sample with no doubt gives the program."""
    programs = [sample for sample in samples if sample.tokens] or samples
    groups = group_by_answer(sorted(programs, key=lambda sample: bool(sample.doubt)), run)
    groups.sort(key=lambda group: -len(group.members))
    support, doubt = judge_samples([group.members for group in groups], len(samples))
    return Selection(tuple(group.execution for group in groups), {}, groups[0].probability, doubt, support)


def choose(
    problem: Problem,
    candidates: Sequence[Candidate],
    run: Callable[[Candidate], Execution],
    ranking: Ranking,
    calibration: Calibration | None,
) -> Selection | None:
    """Return None if there is no candidate. Uncalibrated, the confidence is the answer's probability."""
    if candidates and all(candidate.is_sample for candidate in candidates):
        return _choose_by_vote(candidates, run)
    if is_scored := all(candidate.log_prob is not None for candidate in candidates):
        candidates = rank_by(candidates, problem, ranking)
    if not (groups := group_by_answer(candidates, run)):
        return None
    verdict: Features = {}
    if is_scored and ranking.verifier:
        groups, verdict = _verified(groups, problem, ranking)
    first, features = groups[0], {**confidence_features(groups, problem, ranking), **verdict}
    confidence, threshold = first.probability, UNSURE_BELOW
    if calibration and confidence is not None:
        confidence, threshold = calibration.confidence(features), calibration.threshold
    doubt = first.best.doubt or None
    if doubt is None and confidence is not None:
        # Only a calibration that was fitted on overruled answers knows how far to trust one.
        if features[OVERRULED] and not (calibration and OVERRULED in calibration.weights):
            doubt = "the solver's first choice is another, less plausible answer"
        elif confidence < threshold:
            has_rival = any((other.probability or 0) > (first.probability or 0) / 5 for other in groups[1:])
            doubt = "another reading gives another answer" if has_rival else "the confidence is too low"
    is_worth_checking = calibration is not None and confidence is not None and confidence < _CHECK_BELOW
    support = Support(needs_evidence=not first.best.doubt, is_worth_checking=is_worth_checking)
    return Selection(tuple(group.execution for group in groups), features, confidence, doubt, support)
