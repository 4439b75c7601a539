"""Trains a small NS-Solver with and without the auxiliary tasks, from several seeds, and scores them.

Usage: python tests/benchmarks/ablation.py DATA OUTPUT math23k|mixed. It trains a model on each core, and resumes.
"""

import json
import statistics
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy
import torch
from scipy.stats import ttest_ind

from mdag import DataError, LimitError, to_tree
from mdag_plugins.ns_solver.config import LOCATIONS
from mdag_plugins.ns_solver.inputs import read_text
from mdag_solvers import Host
from mdag_solvers.datasets.labels import make_example
from mdag_solvers.datasets.reading import read_files
from mdag_solvers.evaluation.predictions import predict
from mdag_solvers.evaluation.scores import accuracy
from mdag_solvers.support.storage import write_file
from mdag_solvers.training.devices import Processes
from mdag_solvers.training.run import train
from mdag_solvers.training.settings import read_settings

RECIPES = Path(__file__).parents[2] / "docs/recipes"
VARIANTS = {
    "none": dict.fromkeys(("numbers", "constants", "consistency", "duality"), False),
    "all": {},
    "no-numbers": {"numbers": False},
    "heavier": {
        "numbers_weight": 10,
        "constants_weight": 10,
        "consistency_weight": 0.1,
        "duality_weight": 0.005,
    },
}


class Experiment(NamedTuple):
    recipe: str
    tests: dict[str, str]  # the predictors are scored on the first
    variants: tuple[str, ...]
    seeds: tuple[int, ...]


EXPERIMENTS = {
    "math23k": Experiment(
        "ns-solver-ablation.toml",
        {"Math23K": "math23k/math23k_test.json", "Ape210K": "ape210k/test.ape.json"},
        ("none", "all", "no-numbers", "heavier"),
        (0, 1, 2),
    ),
    "mixed": Experiment(
        "ns-solver-ablation-mixed.toml", {"CM17K": "cm17k/test.json"}, ("none", "all"), (0, 1)
    ),
}


def predictor_scores(solver, rows, host):
    """Score the predictors on the rows whose labels can be tied to their text."""
    config, outcomes = solver.config, {}
    for row in rows:
        try:
            example = make_example(row, host.operators)
            reading = solver.read(example)
        except (DataError, LimitError):
            continue
        logits, tokens = reading.predictions, set(to_tree(example.program, host.operators.signatures))
        places = numpy.isin(numpy.arange(LOCATIONS), read_text(example, config, solver.vocabulary).markers)
        used = numpy.array([constant in tokens for constant in config.constants])
        for name, hits in {
            "Number quantity": logits["count"].argmax() == len(example.quantities),
            "Number locations, each position": (logits["locations"] > 0) == places,
            "Number locations, if always no": ~places,
            "Number locations, all of a problem": numpy.array_equal(logits["locations"] > 0, places),
            "Constants, each one": (logits["constants"] > 0) == used,
            "Constants, if always no": ~used,
            "Constants, all of a problem": numpy.array_equal(logits["constants"] > 0, used),
            "Constants, all within the narrowed table": tokens & {*config.constants}
            <= {*solver.constants(reading)},
        }.items():
            outcomes.setdefault(name, []).append(numpy.mean(hits))
    return {name: float(numpy.mean(shares)) for name, shares in outcomes.items()}


def run(data, output, experiment, job):
    """Return a model's scores and training history, which stay beside it in a file."""
    variant, seed = job
    folder, kept = output / f"{variant}-{seed}", output / f"{variant}-{seed}.json"
    if not kept.exists():
        torch.set_num_threads(1)
        host = Host(discover=False)
        settings = read_settings(RECIPES / experiment.recipe, {"seed": seed}, data)
        settings = replace(settings, options=settings.options | VARIANTS[variant])
        history = train(settings, folder, host, Processes())["history"]
        result = {"history": history, "accuracy": {}, "predictors": {}}
        for name, file in experiment.tests.items():
            rows = read_files([data / file], host.formats.values())
            predictions = predict(rows, solver=None, model=str(folder), beam=1, host=host)
            result["accuracy"][name] = accuracy(predictions)["accuracy"]
            if variant == "all" and not result["predictors"]:
                solver = host.load_solver(None, folder, "zh").solver
                result["predictors"] = predictor_scores(solver, rows, host)
        write_file(kept, json.dumps(result))
    return json.loads(kept.read_bytes())


def print_means(title, records):
    if not records[0]:
        return
    print(f"  {title}")
    for name in records[0]:
        print(f"    {name}: {statistics.mean(record[name] for record in records):.2%}")


def print_variant(results, baselines):
    for test in results[0]["accuracy"]:
        scores, others = ([result["accuracy"][test] for result in group] for group in (results, baselines))
        print(
            f"  {test}: {', '.join(f'{score:.1%}' for score in scores)}; mean {statistics.mean(scores):.1%},",
            f"deviation {statistics.stdev(scores):.1%}, p = {ttest_ind(scores, others).pvalue:.2g} against none",
        )
    histories = [result["history"] for result in results]
    scored = [{e["epoch"]: e["dev_accuracy"] for e in h if e["dev_accuracy"] is not None} for h in histories]
    print_means("Dev accuracy, by epoch", scored)
    print_means("Shares of the gradient", [e["gradient_shares"] for history in histories for e in history])
    print_means("Predictors", [result["predictors"] for result in results])


def main(data, output, experiment):
    jobs, results = [*product(experiment.variants, experiment.seeds)], defaultdict(list)
    with ProcessPoolExecutor() as pool:
        finished = pool.map(partial(run, data, output, experiment), jobs)
        for (variant, _), result in zip(jobs, finished, strict=True):
            results[variant].append(result)
    for variant in experiment.variants:
        print(variant)
        print_variant(results[variant], results["none"])


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[3] not in EXPERIMENTS:
        sys.exit(__doc__)
    data, output, name = sys.argv[1:]
    main(Path(data), Path(output) / name, EXPERIMENTS[name])
