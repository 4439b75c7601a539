WATCH = """
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
class Watch:
    def find_spec(self, name, path, target=None):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.meta_path.insert(0, Watch())
from mdag_solvers import solve
print(solve("Ana has 30 pens and finds 3 more. How many now?", model=sys.argv[1]).status)
"""


def test_telemetry_is_off_before_onnxruntime_loads(python, root):
    assert python("-c", WATCH, root / "tests/release/d315452/stored/gede-int8").stdout.split() == [
        "1",
        "solved",
    ]
