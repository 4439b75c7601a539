"""Turns the signs that an answer is right into a probability, by a logistic model fitted on dev data."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

Signs = Mapping[str, float]
_RIDGE = 1.0
_LOWEST_THRESHOLD = 0.5


@dataclass(frozen=True)
class Calibration:
    """A weight for each sign, and the confidence from which an answer is `solved`."""

    weights: Signs
    threshold: float

    def confidence(self, signs: Signs) -> float:
        total = sum(weight * signs.get(name, 0.0) for name, weight in self.weights.items())
        return (1 + math.tanh(total / 2)) / 2


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


def fit_calibration(trials: Sequence[tuple[Signs, bool]], precision: float) -> Calibration:
    """Fit the weights, and take the lowest threshold at which this share of the sure answers is right."""
    import numpy as np
    from scipy.optimize import minimize
    from scipy.special import expit

    names = list(trials[0][0])
    table = np.array([[signs[name] for name in names] for signs, _ in trials])
    right = np.array([is_right for _, is_right in trials], float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        totals = table @ weights
        value = (np.logaddexp(0, totals) - right * totals).sum() + _RIDGE * weights @ weights / 2
        return value, table.T @ (expit(totals) - right) + _RIDGE * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True).x.round(4)
    ranked = sorted(zip(expit(table @ weights).tolist(), right.tolist(), strict=True), reverse=True)
    hits = accumulate(is_right for _, is_right in ranked)
    enough = [ranked[place][0] for place, count in enumerate(hits) if count >= precision * (place + 1)]
    threshold = max(min(enough, default=1.0), _LOWEST_THRESHOLD)
    return Calibration(dict(zip(names, weights.tolist(), strict=True)), math.floor(threshold * 1e4) / 1e4)
