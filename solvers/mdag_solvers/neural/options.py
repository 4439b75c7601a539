"""Checks the options that a user gives a learner."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import fields
from typing import Any, get_args, get_type_hints

from mdag import DataError
from mdag.errors import suggest

_RANGES = {float: (0, 1), int: (0, 256)}


def check_options(solver: str, options: type, given: Mapping[str, Any], fixed: Collection[str] = ()) -> None:
    """Raise DataError unless `given` fits the dataclass `options` and names nothing in `fixed`.

    A `Literal` field takes its choices. A number's range is its field's `metadata["range"]`, by
    default 0 to 256 for an int, and from 0 to below 1 for a float.
    """
    known, types = {field.name: field for field in fields(options)}, get_type_hints(options)
    for name, value in given.items():
        if name not in known:
            raise DataError(f"{solver} has no option {name!r}", hint=suggest(name, known))
        if name in fixed:
            raise DataError(f"the option {name} is fixed by the checkpoint that training starts from")
        kind = types[name]
        if kind in _RANGES:
            low, high = known[name].metadata.get("range", _RANGES[kind])
            fits = (
                type(value) in (kind, int)
                and low <= value
                and (value < high or (kind is int and value == high))
            )
            expected = (
                f"a whole number from {low} to {high}" if kind is int else f"at least {low} and below {high}"
            )
        elif choices := get_args(kind):
            fits, expected = value in choices, " or ".join(choices)
        else:
            fits, expected = type(value) is kind, "true or false" if kind is bool else "text"
        if not fits:
            raise DataError(f"the option {name} must be {expected}, not {value!r}")
