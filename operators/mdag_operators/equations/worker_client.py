"""Talks to the equation workers: processes that speak JSON lines, and are killed when they are late."""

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
MAX_WORKERS = 4  # a second one starts only when a second thread asks

_Worker = subprocess.Popen[str]
_places = threading.BoundedSemaphore(MAX_WORKERS)
_idle: dict[int, list[_Worker]] = {}  # by process, so that a fork starts its own


def _start() -> _Worker:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "mdag_operators.equations.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )


def _stop(worker: _Worker) -> None:
    worker.kill()
    with contextlib.suppress(OSError, ValueError):
        worker.communicate()


@atexit.register
def _stop_idle() -> None:
    for worker in _idle.pop(os.getpid(), ()):
        _stop(worker)


def _take(idle: list[_Worker]) -> _Worker:
    with contextlib.suppress(IndexError):
        while (worker := idle.pop()).poll() is not None:
            _stop(worker)
        return worker
    return _start()


def ask(request: dict[str, Any]) -> dict[str, Any]:
    """Send one request and return the reply. A worker is started once and kept."""
    idle = _idle.setdefault(os.getpid(), [])
    with _places:
        worker = _take(idle)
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
            if line.endswith("\n"):
                idle.append(worker)
            else:  # also on an interrupt, or its reply would answer the next request
                _stop(worker)
    if not line.endswith("\n"):
        raise LimitError(f"the equations were not solved within {TIME_LIMIT:g} seconds")
    reply: dict[str, Any] = json.loads(line)
    return reply
