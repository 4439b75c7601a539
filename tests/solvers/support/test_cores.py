import os

import pytest

from mdag_solvers.support.cores import usable_cores


@pytest.mark.parametrize(
    ("asked", "cores"), [("", 6), ("2", 2), ("64", 6), ("0", 6), ("4,2", 6), ("many", 6)]
)
def test_omp_num_threads_can_only_lower_the_count(monkeypatch, asked, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(6), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", asked)
    assert usable_cores() == cores
