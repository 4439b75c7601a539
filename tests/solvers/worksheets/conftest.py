import pytest

from mdag_solvers.datasets.formats import FORMATS
from mdag_solvers.worksheets.reading import read_sheet


@pytest.fixture
def read():
    """Read a worksheet from its text or its bytes."""

    def sheet(content, name="sheet.txt"):
        return read_sheet(content if isinstance(content, bytes) else content.encode(), name, FORMATS)

    return sheet
