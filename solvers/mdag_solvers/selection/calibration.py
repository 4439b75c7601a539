"""Fits a logistic model that estimates, from features of the search, how likely an answer is to be right."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate

from mdag_solvers.plugin.scoring import Calibration, Features

OVERRULED = "overruled"  # the feature that is 1 where the prior overruled the solver's first choice
_FEWEST_OVERRULED = 20  # with fewer examples, that feature gets no weight
_RIDGE = 1.0
_LOWEST_THRESHOLD = 0.5


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(probability / (1 - probability))


def fit_calibration(outcomes: Sequence[tuple[Features, bool]], precision: float) -> Calibration:
    """Fit the weights, and take the lowest threshold at which this share of the sure answers is right."""
    import numpy as np
    from scipy.optimize import minimize
    from scipy.special import expit

    names = list(outcomes[0][0])
    if sum(features.get(OVERRULED, 0) for features, _ in outcomes) < _FEWEST_OVERRULED:
        names = [name for name in names if name != OVERRULED]
    table = np.array([[features[name] for name in names] for features, _ in outcomes])
    right = np.array([is_right for _, is_right in outcomes], float)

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
