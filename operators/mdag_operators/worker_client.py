"""Talks to the equation worker, a process that speaks JSON lines and is killed when it is late."""

from __future__ import annotations

import atexit
import contextlib
import json
import os
import subprocess
import sys
import threading
from typing import Any

from mdag import LimitError

TIME_LIMIT = 10.0  # seconds for one equation set

_lock = threading.Lock()
_workers: dict[int, subprocess.Popen[str]] = {}  # by process, so that a fork starts its own


def _start() -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "mdag_operators.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )


@atexit.register
def _stop() -> None:
    if worker := _workers.pop(os.getpid(), None):
        worker.kill()
        with contextlib.suppress(OSError, ValueError):
            worker.communicate()


def ask(request: dict[str, Any]) -> dict[str, Any]:
    """Send one request and return the reply. The worker is started once and kept."""
    with _lock:
        if (worker := _workers.get(os.getpid())) is None or worker.poll() is not None:
            _stop()
            worker = _workers[os.getpid()] = _start()
        assert worker.stdin and worker.stdout
        timer = threading.Timer(TIME_LIMIT, worker.kill)
        timer.start()
        line = ""
        try:
            with contextlib.suppress(OSError):
                worker.stdin.write(json.dumps(request) + "\n")
                worker.stdin.flush()
                line = worker.stdout.readline()
        finally:
            timer.cancel()
            if not line.endswith("\n"):  # also on an interrupt, or its reply would answer the next request
                _stop()
    if not line.endswith("\n"):
        raise LimitError(f"the equations were not solved within {TIME_LIMIT:g} seconds")
    reply: dict[str, Any] = json.loads(line)
    return reply
