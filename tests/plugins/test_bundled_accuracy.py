"""Floors under the bundled models, a few rows below their scores, since int8 rounds by processor."""

import pytest

from mdag_solvers.datasets.formats import FORMATS
from mdag_solvers.datasets.reading import read_rows


@pytest.fixture
def score(cli_json, write_rows, tmp_path):
    def right_and_sure(path, every):
        rows = [
            {"text": row.text, "answer": [*map(str, row.answers)]}
            for row in read_rows(path, FORMATS)[::every]
        ]
        report = cli_json("eval", write_rows(tmp_path / "rows.jsonl", rows))
        return report["accuracy"], report["by_status"]["solved"]["accuracy"]

    return right_and_sure


@pytest.mark.parametrize(
    ("name", "every", "right", "sure"), [("everyday-dev", 4, 0.76, 0.9), ("chinese-dev", 1, 0.9, 0.9)]
)
def test_on_our_own_problems(score, root, name, every, right, sure):
    found = score(root / f"tests/benchmarks/problems/{name}.jsonl", every)
    assert found[0] >= right and found[1] >= sure


@pytest.mark.parametrize(
    ("name", "every", "right", "sure"),
    [("asdiv-a/fold0/dev.csv", 4, 0.9, 0.94), ("math23k/Math_23K_valid.json", 10, 0.78, 0.91)],
)
def test_on_public_dev_sets(score, public_data, name, every, right, sure):
    found = score(public_data / name, every)
    assert found[0] >= right and found[1] >= sure
