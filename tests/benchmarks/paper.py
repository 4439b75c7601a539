"""Trains and scores one experiment of the GeDe paper, by its recipe in docs/recipes/paper.

Usage: python tests/benchmarks/paper.py DATA OUTPUT EXPERIMENT. It resumes, and prints each command that it runs.
"""

import json
import subprocess
import sys
from pathlib import Path

import mathqa_splits

from mdag_solvers.evaluation.scores import accuracy, paired_test

RECIPES = Path(__file__).parents[2] / "docs/recipes/paper"
ABLATIONS = {"cached": "mode=cached", "static": "static=true", "once": "mode=once", "full": "mode=full"}
GROUPS = {
    "All rows": lambda row: True,
    "Seen wording": lambda row: row["seen"],
    "Unseen wording": lambda row: not row["seen"],
    "1 operation": lambda row: row["operations"] == 1,
    "2 operations": lambda row: row["operations"] == 2,
    "3 operations": lambda row: row["operations"] == 3,
    "4 operations": lambda row: row["operations"] == 4,
    "5 or more": lambda row: (row["operations"] or 0) >= 5,
}


class Experiments:
    """Each public method is one. Models and their predictions go into `output`."""

    def __init__(self, data, output):
        self._data, self._output = data, output

    def _mdag(self, *arguments):
        print("\n$ mdag", *arguments, flush=True)
        subprocess.run([sys.executable, "-m", "mdag_solvers", *map(str, arguments)], check=True)

    def _training(self, recipe, name):
        config = RECIPES / f"{recipe}.toml"
        return "--config", config, "--data-dir", self._data, "--output", self._output / name

    def _train(self, recipe, name, *flags):
        self._mdag("train", *self._training(recipe, name), *flags)
        return self._output / name

    def _score(self, name, files, *flags):
        paths = (self._data / file for file in files)
        self._mdag("eval", *paths, *flags, "--predictions", self._output / f"{name}.jsonl")

    def _split(self, recipe, name, test, *flags):
        self._score(name, [test], "--model", self._train(recipe, name, *flags))

    def _folds(self, recipe, name, pattern, *flags):
        self._score(name, map(pattern.format, range(5)), "--folds", 5, *self._training(recipe, name), *flags)

    def _mathqa(self, name, *flags):
        train, dev = mathqa_splits.write(self._data / "mathqa", self._output)
        model = self._train("mathqa", name, train, "--dev", dev, *flags)
        test, seen = "mathqa/mathqa_test_nodup_our_filtered.json", ("--train", train)
        self._score(name, [test], "--model", model, *seen)

    def _predictions(self, name):
        return [*map(json.loads, (self._output / f"{name}.jsonl").read_bytes().splitlines())]

    def _compare_groups(self, *names):
        print("Group", "Rows", *names, "McNemar's p", sep=" | ")
        predictions = [*map(self._predictions, names)]
        for group, belongs in GROUPS.items():
            first, second = ([*filter(belongs, rows)] for rows in predictions)
            scores = (f"{accuracy(rows)['accuracy']:.1%}" for rows in (first, second))
            print(group, len(first), *scores, f"{paired_test(first, second)['p_value']:.2g}", sep=" | ")

    def _compare(self, *names):
        test = paired_test(*map(self._predictions, names))
        wins = "{0} alone gets {only_first} rows, {1} alone {only_second}".format(*names, **test)
        print(f"{wins}: p = {test['p_value']:.3g} (McNemar).")

    def svamp(self):
        self._split("svamp", "svamp", "svamp/SVAMP.json")

    def mawps(self):
        self._folds("mawps", "mawps", "mawps/five-fold/test_{}.json")

    def math23k(self):
        self._split("math23k", "math23k", "math23k/math23k_test.json")

    def mathqa(self):
        self._mathqa("mathqa")

    def re_encoder(self):
        for mode in ("cached", "once"):
            self._mathqa(f"re-encoder-{mode}", "--set", "layers=6", "--set", f"mode={mode}", "--epochs", 12)
        self._compare_groups("re-encoder-cached", "re-encoder-once")

    def ablations(self):
        test = "math23k/math23k_test.json"
        for name, option in ABLATIONS.items():
            self._split("ablations", f"ablation-{name}", test, "--set", option)
        self._score("ablation-greedy", [test], "--model", self._output / "ablation-cached", "--beam", 1)
        for name in ("full", "static", "once", "greedy"):
            self._compare("ablation-cached", f"ablation-{name}")

    def equations(self):
        for form, flags in {"linsolve": (), "binary": ("--set", "binary=true")}.items():
            self._split("draw", f"draw-{form}", "draw/testset.json", *flags)
            start = ("--from", self._output / f"draw-{form}")
            self._folds("alg514", f"alg514-{form}", "alg514/testset_fold{}.json", *start, *flags)
        for name in ("draw", "alg514"):
            self._compare(f"{name}-linsolve", f"{name}-binary")


if __name__ == "__main__":
    names = [name for name in vars(Experiments) if not name.startswith("_")]
    if len(sys.argv) != 4 or sys.argv[3] not in names:
        sys.exit(f"{__doc__}The experiments are {', '.join(names)}.")
    getattr(Experiments(*map(Path, sys.argv[1:3])), sys.argv[3])()
