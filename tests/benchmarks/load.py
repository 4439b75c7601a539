"""Sixteen clients call `mdag serve`. Counts replies that differ from serial ones, and watches memory.

Usage: PYTHONPATH=tests/support python tests/benchmarks/load.py [SECONDS]
"""

import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import psutil
from serving import serving

from mdag_solvers.generators.situations import generate_situations

CLIENTS = 16


def main(seconds=60):
    rows = list(islice(generate_situations(random.Random(0), stories=True), 60))
    calls = [("/solve", {"text": row.text}) for row in rows]
    calls += [
        ("/solve", {"text": f"果园有{n}棵桃树，梨树比桃树多20%，梨树有多少棵？"}) for n in range(50, 150, 5)
    ]
    calls += [("/run", {"program": row.label, "form": "infix"}) for row in rows[:20]]
    calls += [("/run", {"program": source, "form": "infix"}) for source in ("x^3 = 2", "√8 + pi", "1/0")]
    calls += [("/quantities", {"text": rows[0].text}), ("/solve", {"text": 1}), ("/health",)]
    with serving() as server, ThreadPoolExecutor(CLIENTS) as pool:
        serial, end = [server.call(*call) for call in calls], time.monotonic() + seconds

        def client(seed):
            rng, counts = random.Random(seed), Counter()
            while time.monotonic() < end:
                index = rng.randrange(len(calls))
                reply = server.call(*calls[index])
                counts.update(calls=1, different=reply != serial[index], server_errors=reply[0] >= 500)
            return counts

        clients, megabytes = [pool.submit(client, seed) for seed in range(CLIENTS)], []
        for _ in range(6):
            time.sleep(seconds / 6)
            megabytes.append(psutil.Process(server.pid).memory_info().rss // 10**6)
        counts = [done.result() for done in clients]
    print({key: sum(c[key] for c in counts) for key in counts[0]}, "MB after each sixth:", megabytes)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
