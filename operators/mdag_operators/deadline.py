"""The limit on the processor time of one execution. It is checked as work goes on, and uses no signals."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from mdag import LimitError

TIME_LIMIT = 10.0  # seconds
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


@contextmanager
def time_limit() -> Iterator[None]:
    token = _deadline.set(_deadline.get() or time.thread_time() + TIME_LIMIT)
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    if (deadline := _deadline.get()) and time.thread_time() > deadline:
        raise LimitError(f"the program did not finish within {TIME_LIMIT:g} seconds")
