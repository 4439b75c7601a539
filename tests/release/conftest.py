from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def released():
    """What the released commit wrote, through `surface.py` and `stored_files.py` in tests/support."""
    return Path(__file__).parent / "d315452"
