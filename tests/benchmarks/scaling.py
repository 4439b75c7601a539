"""Time and peak memory at 50,000 operations over those at 5,000. Linear growth gives 10.

python tests/benchmarks/scaling.py
"""

import gc
import time
import tracemalloc

import mdag
from mdag_operators import Registry, execute

SIGNATURES = Registry().signatures


def stages(size):
    steps = (mdag.Operation("sub" if i % 3 else "add", [i % 7, f"q{i}"], [f"q{i + 1}"]) for i in range(size))
    graph = mdag.Graph([mdag.Input("q0", 1)], steps)
    text, tokens, [tree] = (
        mdag.format_program(graph),
        mdag.to_steps(graph),
        mdag.to_expressions(graph, SIGNATURES, values=True),
    )
    infix, prefix = mdag.to_infix(tree), mdag.to_tree(graph, SIGNATURES)
    return {
        "parse text": lambda: mdag.parse_program(text, SIGNATURES),
        "parse infix": lambda: mdag.parse_infix(infix, SIGNATURES),
        "parse steps": lambda: mdag.StepsGrammar(SIGNATURES, 1).parse(tokens, [1]),
        "parse tree": lambda: mdag.TreeGrammar(SIGNATURES, 1).parse(prefix, [1]),
        "order": lambda: mdag.topological_order(reversed(graph.operations)),
        "execute": lambda: execute(graph),
        "binary": lambda: mdag.to_binary(graph, SIGNATURES),
        "canonical": lambda: mdag.canonical(graph, SIGNATURES),
        "to infix": lambda: mdag.to_infix(mdag.to_expressions(graph, SIGNATURES)[0]),
    }


def cost(stage, repeats):
    passes = []
    for _ in range(3):
        started = time.process_time()
        for _ in range(repeats):
            stage()
        passes.append((time.process_time() - started) / repeats)
    tracemalloc.start()
    stage()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(passes), peak


if __name__ == "__main__":
    small, large = stages(5_000), stages(50_000)
    gc.freeze()  # or each collection would also walk every other stage's inputs
    for name in small:
        (t0, m0), (t1, m1) = cost(small[name], 10), cost(large[name], 1)
        print(f"{name:12} time ×{t1 / t0:4.1f}  memory ×{m1 / m0:4.1f}  ({t1:.2f} s, {m1 / 1e6:.0f} MB)")
