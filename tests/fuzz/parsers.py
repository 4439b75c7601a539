"""Coverage-guided fuzzing of every parser. Anything but an MdagError is a finding.

pip install atheris && python tests/fuzz/parsers.py CORPUS_DIR -max_total_time=600 -max_len=200 -timeout=20
"""

import json
import sys
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["mdag", "mdag_solvers"]):
    import mdag
    from mdag_operators import Registry
    from mdag_solvers import find_quantities
    from mdag_solvers.datasets import numbers
    from mdag_solvers.solving import conversion
    from mdag_solvers.support import files

REGISTRY = Registry()


def parse_program(form, text):
    program = conversion.read(text, form, REGISTRY, ["3", "1/2"])
    printed = mdag.format_program(program)
    try:
        assert mdag.parse_program(printed, REGISTRY.signatures) == program, printed
    except mdag.MdagError as error:
        raise AssertionError(f"its own text does not parse: {printed}") from error
    if isinstance(program, mdag.EquationSet):
        mdag.lower(program)


TARGETS = [
    *(
        lambda data, form=form: parse_program(form, data.decode("utf-8", "ignore"))
        for form in conversion.SOURCES
    ),
    lambda data: find_quantities(data.decode("utf-8", "ignore")),
    lambda data: numbers.parse_answers(data.decode("utf-8", "ignore"), ""),
    lambda data: files.parse_records(data, "", lambda names: "text" in names),
]


def one_input(data):
    with suppress(mdag.MdagError):
        TARGETS[data[0] % len(TARGETS) if data else 0](data[1:])


def seed(corpus):
    """Start from the test cases, in every form."""
    lines = [
        line
        for path in (Path(__file__).parents[1] / "cases").iterdir()
        for line in path.read_text("utf-8").splitlines()
    ]
    inputs = [(9, lines[0]), (9, "text;answer\na;1,5\n"), (8, "$1,250.50; 3 1/2; 15%")]
    for case in map(json.loads, lines):
        inputs.append(
            (7, case["text"])
            if "text" in case
            else (2, case["expr"])
            if "expr" in case
            else (0, case["program"])
        )
        for number, form in enumerate(conversion.SOURCES if "text" not in case else ()):
            with suppress(mdag.MdagError):
                program = (
                    mdag.parse_infix(case["expr"]) if "expr" in case else mdag.parse_program(case["program"])
                )
                inputs.append((number, conversion.write(program, form, REGISTRY, values=True)))
    corpus.mkdir(parents=True, exist_ok=True)
    for index, (number, text) in enumerate(inputs):
        (corpus / f"seed-{index}").write_bytes(bytes([number]) + text.encode())


if __name__ == "__main__":
    seed(Path(sys.argv[1]))
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
