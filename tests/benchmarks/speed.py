"""The English model's speed beside the GeDe paper's way of decoding, in one run. Linux only.

python tests/benchmarks/speed.py PROBLEMS [MODEL]

The baseline replays our model's decisions, so that both sides find the same programs, and pays for them
as the paper's code does: no pruning, one fp32 roberta-base call on the whole context for each live
beam, and a decoder in fp32 torch. The time that the replay spends in our model is not counted.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

SAMPLE = 100
# A child starts with the peak memory of its parent, so one that has not loaded torch measures it.
WATCH = """
import os, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
seconds = time.perf_counter() - started
import resource
print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)
"""


class PapersCost:
    def __init__(self, runtime, checkpoint, config):
        import torch
        import transformers

        from mdag_plugins.gede.network import Network
        from mdag_solvers.training.networks import TorchRuntime, load_weights

        self.torch, self.runtime, self.ours, self.encoder_calls = torch, runtime, 0.0, 0
        self.roberta = transformers.AutoModel.from_pretrained("FacebookAI/roberta-base").eval()
        self.in_torch = TorchRuntime(load_weights(Network(config), checkpoint))

    def run(self, step, **inputs):
        if step == "encoder":
            new, length = len(inputs["ids"]), len(inputs["ids"]) + inputs["past"].shape[2]
            with self.torch.no_grad():
                self.roberta(self.torch.arange(5, 5 + length)[None])
            inputs["bias"] = self.torch.zeros(new, length).numpy()
            self.encoder_calls += 1
        else:
            self.in_torch.run(step, **inputs)
        started = time.perf_counter()
        results = self.runtime.run(step, **inputs)
        self.ours += time.perf_counter() - started
        return results


def watched(*arguments):
    """Return a Python process's seconds and peak megabytes."""
    command = [sys.executable, "-c", WATCH, sys.executable, *map(str, arguments)]
    return tuple(map(float, subprocess.run(command, capture_output=True, check=True).stdout.split()))


def warm(texts, model):
    """Print how one problem at a time compares, and return the baseline's seconds for each."""
    from mdag_plugins.gede.inputs import Inputs
    from mdag_plugins.gede.search import NO_PRUNING
    from mdag_plugins.gede.solver import GedeSolver, load
    from mdag_solvers import solve
    from mdag_solvers.plugin import open_checkpoint

    ours = load(model)
    config = replace(ours.inputs.config, takes_mask=False)
    cost = PapersCost(ours.runtime, open_checkpoint(model), config)
    baseline = GedeSolver(Inputs(config, ours.inputs.tokenizer_json), cost)
    baseline.pruning = NO_PRUNING
    seconds, programs = {ours: 0.0, baseline: 0.0}, {ours: [], baseline: []}
    for solver in seconds:
        solve(texts[0], solver=solver)
    cost.ours, cost.encoder_calls = 0.0, 0
    for start in range(0, len(texts), 20):  # by turns, so that a busy moment hits both
        for solver in seconds:
            time.sleep(0.3)  # the other side's threads stop spinning
            started = time.perf_counter()
            programs[solver] += (solve(text, solver=solver).program for text in texts[start : start + 20])
            seconds[solver] += time.perf_counter() - started
    fast, slow = seconds[ours] / len(texts), (seconds[baseline] - cost.ours) / len(texts)
    same = sum(a == b for a, b in zip(*programs.values(), strict=True))
    print(f"One problem: {1000 * fast:.1f} ms against {1000 * slow:.0f} ms, {slow / fast:.1f} times faster")
    print(f"  {same} of {len(texts)} programs are the same")
    print(f"  The baseline calls its encoder {cost.encoder_calls / len(texts):.1f} times a problem,", end=" ")
    print(f"on {cost.torch.get_num_threads()} of {len(os.sched_getaffinity(0))} cores")
    return slow


def main(path, model=None):
    from mdag_plugins.gede import BUNDLED
    from mdag_solvers.datasets.formats import FORMATS
    from mdag_solvers.datasets.reading import read_rows

    texts = [row.text for row in read_rows(Path(path), FORMATS)]
    solve = ("-m", "mdag_solvers", "solve", *(("--model", model) if model else ()))
    starts = [(watched(*solve, texts[0])[0], watched("-c", "import torch")[0]) for _ in range(5)]
    ours, torch = map(statistics.median, zip(*starts, strict=True))
    print(f"From a cold start: {ours:.2f} s, which is {ours / torch:.2f} of importing torch")
    slow = warm(random.Random(0).sample(texts, min(SAMPLE, len(texts))), model or BUNDLED)
    with tempfile.TemporaryDirectory() as folder:
        for rows in (1000, 10_000):
            source = Path(folder, f"{rows}.jsonl")
            source.write_text("".join(json.dumps({"text": t}) + "\n" for t in islice(cycle(texts), rows)))
            seconds, memory = watched(*solve, "--input", source, "--output", source.with_suffix(".out"))
            rate = rows / seconds
            print(
                f"{rows:,} rows: {rate:.0f} a second, {rate * slow:.1f} times the baseline; {memory:.0f} MB"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
