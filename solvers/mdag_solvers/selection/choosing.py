"""Chooses among a solver's candidates, and judges how sure the choice is."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mdag import MdagError, ModelError, PluginError
from mdag_operators import Execution
from mdag_solvers.plugin import Candidate, Problem
from mdag_solvers.selection.calibration import Calibration, Signs, log_odds
from mdag_solvers.selection.givens import unused_inputs
from mdag_solvers.selection.ranking import penalty
from mdag_solvers.solving.solution import Solution

UNSURE_BELOW = 0.5  # for a model that is not calibrated
_UNSEEN_PLAUSIBLE = 0.3  # the weight of programs outside the beam, whose answers are unknown


@dataclass
class Reading:
    """The candidates that reach one answer. `best` is the first of them, and `execution` its run."""

    best: Candidate
    execution: Execution
    log_probs: dict[tuple[str, ...], float | None] = field(default_factory=dict)

    @property
    def chance(self) -> float | None:
        chances = [math.exp(min(p, 0.0)) for p in self.log_probs.values() if p is not None]
        return min(1.0, sum(chances)) if chances and not math.isnan(sum(chances)) else None


def readings_of(candidates: Sequence[Candidate], run: Callable[[Candidate], Execution]) -> list[Reading]:
    """Merge candidates by their answers. If there are some and none runs, raise the first's error."""
    readings: dict[tuple[Any, ...], Reading] = {}
    errors: list[MdagError] = []
    for candidate in candidates:
        try:
            execution = run(candidate)
        except PluginError:  # a bug in an operator must not pass for a poor candidate
            raise
        except MdagError as error:
            errors.append(error)
            continue
        values = tuple(answer.value for answer in execution.answers)
        reading = readings.setdefault(values, Reading(candidate, execution))
        reading.log_probs[tuple(candidate.tokens)] = candidate.log_prob
    if errors and not readings:
        raise errors[0]
    return list(readings.values())


def signs_of(readings: Sequence[Reading], problem: Problem) -> Signs:
    """Return what a calibration weighs. Checkpoints store weights under these names."""
    chances, run = [reading.chance or 0.0 for reading in readings], readings[0].execution
    penalties = [penalty(reading.best, problem) for reading in readings]
    merits = [chance * math.exp(loss) for chance, loss in zip(chances, penalties, strict=True)]
    rest = _UNSEEN_PLAUSIBLE * max(1 - sum(chances), 1e-6)
    return {
        "bias": 1.0,
        "chance": log_odds(chances[0]),
        "chance_among_plausible": log_odds(merits[0] / (sum(merits) + rest)),
        "untidiness": -penalties[0],
        "unused_numbers": min(len(unused_inputs(run.equations or run.program)), 2),
        "steps": math.log(max(len(run.steps), 1)),
    }


def choose(
    known: Solution,
    problem: Problem,
    candidates: Sequence[Candidate],
    run: Callable[[Candidate], Execution],
    calibration: Calibration | None,
) -> Solution:
    """Take the first candidate that runs. Uncalibrated, its confidence is the chance of all that agree."""
    try:
        readings = readings_of(candidates, run)
    except MdagError as error:
        return replace(known, status="error", error=error)
    if not readings:
        return replace(
            known, error=ModelError(f"the solver {known.solver} found no program for this problem")
        )
    first, confidence, threshold = readings[0], readings[0].chance, UNSURE_BELOW
    if calibration and confidence is not None:
        confidence, threshold = calibration.confidence(signs_of(readings, problem)), calibration.threshold
    doubt = first.best.doubt
    if not doubt and confidence is not None and confidence < threshold:
        has_rival = any((other.chance or 0) > (first.chance or 0) / 5 for other in readings[1:])
        doubt = "another reading gives another answer" if has_rival else "the confidence is too low"
    return replace(
        known,
        status="unsure" if doubt else "solved",
        doubt=doubt or None,
        execution=first.execution,
        confidence=confidence,
        alternatives=tuple(other.execution for other in readings[1:]),
    )
