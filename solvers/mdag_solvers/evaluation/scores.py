"""Figures from predictions."""

from __future__ import annotations

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from mdag_solvers.datasets.matching import RULES
from mdag_solvers.evaluation.predictions import Prediction

_Z = statistics.NormalDist().inv_cdf(0.975)
_MANY_OPERATIONS = 5


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    """Return the 95% Wilson score interval of a proportion."""
    centre = (right + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(right * (total - right) / total + _Z**2 / 4) / (total + _Z**2)
    return (centre - reach if right else 0.0), (centre + reach if right < total else 1.0)


def accuracy(predictions: Sequence[Prediction]) -> dict[str, Any]:
    right, total = sum(p["correct"] for p in predictions), len(predictions)
    return {
        "rows": total,
        "correct": right,
        "accuracy": right / total,
        "interval": wilson_interval(right, total),
    }


def _by(predictions: Sequence[Prediction], key: Callable[[Prediction], Any]) -> dict[str, Any]:
    groups = defaultdict(list)
    for prediction in predictions:
        groups["unknown" if (value := key(prediction)) is None else str(value)].append(prediction)
    return {} if [*groups] == ["unknown"] else {name: accuracy(groups[name]) for name in sorted(groups)}


def _size(prediction: Prediction) -> str | int | None:
    count: int | None = prediction["operations"]
    return f"{_MANY_OPERATIONS}+" if count is not None and count >= _MANY_OPERATIONS else count


def summarise(predictions: Sequence[Prediction], beam: int) -> dict[str, Any]:
    seconds = sorted(p["seconds"] for p in predictions)
    rules = Counter((p["rule"], p["absolute_tolerance"], p["tolerance"]) for p in predictions)
    return accuracy(predictions) | {
        "without_gold": sum(not p["gold"] for p in predictions),
        "matching": [
            {
                "rule": rule,
                "meaning": RULES[rule],
                "absolute": absolute,
                "relative": relative,
                "rows": n,
            }
            for (rule, absolute, relative), n in rules.items()
        ],
        "top_k": {
            str(k): sum(0 < (p["rank"] or 0) <= k for p in predictions) / len(predictions)
            for k in range(1, beam + 1)
        },
        "by_status": _by(predictions, lambda p: p["status"]),
        "by_operations": _by(predictions, _size),
        "by_type": _by(predictions, lambda p: p["type"]),
        "by_wording": _by(predictions, lambda p: {True: "seen", False: "unseen"}.get(p["seen"])),
        "by_fold": _by(predictions, lambda p: p.get("fold")),
        "latency_ms": {
            "median": 1000 * statistics.median(seconds),
            "p95": 1000 * seconds[math.ceil(0.95 * len(seconds)) - 1],
            "mean": 1000 * statistics.fmean(seconds),
        },
    }


def paired_test(first: Sequence[Prediction], second: Sequence[Prediction]) -> dict[str, Any]:
    """McNemar's exact test: under no difference, a row that one solver alone gets is a coin toss."""
    from scipy.stats import binomtest

    outcomes = Counter((a["correct"], b["correct"]) for a, b in zip(first, second, strict=True))
    wins, losses = outcomes[True, False], outcomes[False, True]
    p_value = float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
    return {
        "only_first": wins,
        "only_second": losses,
        "difference": (wins - losses) / len(first),
        "p_value": p_value,
    }
