"""The settings of a GeDe training run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

from mdag import DataError
from mdag.errors import suggest

_ENCODERS = {
    "en": "sentence-transformers/all-MiniLM-L12-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_GENTLE: dict[str, Any] = {"encoder_rate": 3e-5, "decoder_rate": 1.5e-4, "dropout": 0}
_CHOICES = {"mode": ("cached", "full"), "dialect": ("steps", "tree")}
_RANGES: dict[type, str] = {float: "at least 0 and below 1", int: "a whole number up to 256"}
_FIXED_BY_CHECKPOINT = ("encoder", "layers", "mode", "dialect", "max_size", "max_quantities")


@dataclass(frozen=True)
class Options:
    encoder: str = ""
    mode: Literal["cached", "full"] = "cached"
    dialect: Literal["steps", "tree"] = "steps"
    encoder_rate: float = 2e-4
    decoder_rate: float = 6e-4
    dropout: float = 0.1
    layers: int = 0  # keep only this many of the encoder's; 0 keeps all
    frozen_layers: int = 0
    max_size: int = 3
    max_quantities: int = 32


def _in_range(name: str, value: float) -> bool:
    return (
        0 <= value < 1 if type(getattr(Options, name)) is float else name.startswith("max_") <= value <= 256
    )


def read_options(given: Mapping[str, Any], languages: list[str], *, fine_tuning: bool) -> Options:
    """Check the user's options. Fine-tuning has gentler defaults, so that old skills stay."""
    defaults = {field.name: field.default for field in fields(Options)}
    for name, value in given.items():
        if name not in defaults:
            raise DataError(f"gede has no option {name!r}", hint=suggest(name, defaults))
        if fine_tuning and name in _FIXED_BY_CHECKPOINT:
            raise DataError(f"the option {name} is fixed by the checkpoint that training starts from")
        kind = type(defaults[name])
        fits = type(value) is kind or (kind is float and type(value) is int)
        if (
            not fits
            or value not in _CHOICES.get(name, [value])
            or (kind is not str and not _in_range(name, value))
        ):
            expected = " or ".join(_CHOICES.get(name, [])) or _RANGES.get(kind, "text")
            raise DataError(f"the option {name} must be {expected}, not {value!r}")
    gentle = _GENTLE if fine_tuning else {}
    return Options(**{"encoder": _ENCODERS[max(languages, default="en")], **gentle, **given})
