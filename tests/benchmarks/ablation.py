"""Trains a small NS-Solver with all auxiliary tasks and with none, from three seeds each, and scores them.

Usage: python tests/benchmarks/ablation.py DATA OUTPUT, or the same under torchrun. It resumes.
"""

import statistics
import sys
from dataclasses import replace
from pathlib import Path

import numpy

from mdag import DataError, LimitError, to_tree
from mdag_plugins.ns_solver.config import LOCATIONS
from mdag_plugins.ns_solver.inputs import read_text
from mdag_solvers import Host
from mdag_solvers.cli.scoring import figure, predict_in_parallel
from mdag_solvers.datasets.labels import make_example
from mdag_solvers.datasets.reading import read_files
from mdag_solvers.evaluation.scores import accuracy, paired_test
from mdag_solvers.training.devices import start_distributed
from mdag_solvers.training.run import train
from mdag_solvers.training.settings import read_settings

RECIPE = Path(__file__).parents[2] / "docs/recipes/ns-solver-ablation.toml"
TASKS = ("numbers", "constants", "consistency", "duality")
VARIANTS = {"all": (), "none": TASKS}
SEEDS = (0, 1, 2)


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
    return {name: f"{numpy.mean(shares):.1%} of {len(shares)} rows" for name, shares in outcomes.items()}


def main(data, output):
    host, settings = Host(discover=False), read_settings(RECIPE, {}, data)
    rows, results = read_files([data / "math23k/math23k_test.json"], host.formats.values()), {}
    with start_distributed() as processes:
        for seed in SEEDS:
            for name, off in VARIANTS.items():
                folder, options = output / f"{name}-{seed}", settings.options | dict.fromkeys(off, False)
                train(replace(settings, seed=seed, options=options), folder, host, processes)
                predictions = predict_in_parallel(
                    rows, processes, solver=None, model=str(folder), beam=1, host=host
                )
                results[name, seed] = predictions
                if processes.rank == 0:
                    p_value = paired_test(results["all", seed], predictions)["p_value"]
                    print(
                        name,
                        seed,
                        *figure(accuracy(predictions)),
                        f"p = {p_value:.2g}",
                        sep=" | ",
                        flush=True,
                    )
        if processes.rank == 0:
            for name in VARIANTS:
                scores = [statistics.mean(p["correct"] for p in results[name, seed]) for seed in SEEDS]
                print(
                    f"{name} | mean {statistics.mean(scores):.1%} | deviation {statistics.stdev(scores):.1%}"
                )
            solver = host.load_solver(None, output / "all-0", "zh").solver
            for name, score in predictor_scores(solver, rows, host).items():
                print(name, score, sep=" | ")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
