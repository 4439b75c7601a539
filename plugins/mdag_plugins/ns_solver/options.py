"""The settings of an NS-Solver training run. The defaults are the paper's (section 4.2.2)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mdag import DataError
from mdag_plugins.ns_solver import NAME
from mdag_solvers.neural import check_options

GRU = "gru"
_SIZE = {"range": (1, 4096)}
_WEIGHT = {"range": (0, 100)}
_PRETRAINED: dict[str, Any] = {"dropout": 0.1}
_FINE_TUNING: dict[str, Any] = {"encoder_rate": 3e-5, "rate": 1.5e-4, "dropout": 0}
_FIXED_BY_CHECKPOINT = ("encoder", "layers", "embedding", "hidden", "min_count", "max_quantities")


@dataclass(frozen=True)
class Options:
    encoder: str = GRU  # or a Hugging Face id or folder
    layers: int = 0  # keep only this many of a pretrained encoder's; 0 keeps all
    embedding: int = field(default=128, metadata=_SIZE)
    hidden: int = field(default=512, metadata=_SIZE)
    min_count: int = 5  # to the BiGRU, a rarer word is unknown
    max_quantities: int = field(default=32, metadata={"range": (1, 256)})
    rate: float = 1e-3
    encoder_rate: float = 2e-4  # of pretrained weights
    dropout: float = 0.5

    numbers: bool = True
    constants: bool = True
    consistency: bool = True
    duality: bool = True
    duality_hidden: int = field(default=128, metadata=_SIZE)
    duality_weight: float = field(default=0.0005, metadata=_WEIGHT)  # λ1
    consistency_weight: float = field(default=0.01, metadata=_WEIGHT)  # λ2
    numbers_weight: float = field(default=1.0, metadata=_WEIGHT)  # λ3
    constants_weight: float = field(default=1.0, metadata=_WEIGHT)  # λ4
    tag_duality_weight: float = field(default=0.005, metadata=_WEIGHT)  # λ5
    tag_consistency_weight: float = field(default=0.1, metadata=_WEIGHT)  # λ6


def read_options(given: Mapping[str, Any], *, fine_tuning: bool) -> Options:
    """Check the user's options. A pretrained reader and fine-tuning have gentler defaults."""
    check_options(NAME, Options, given, _FIXED_BY_CHECKPOINT if fine_tuning else ())
    is_gru = given.get("encoder", GRU) == GRU
    for name in {"layers"} & given.keys() if is_gru else {"embedding", "min_count"} & given.keys():
        raise DataError(f"the option {name} does not apply to the encoder {given.get('encoder', GRU)}")
    return Options(**{**(_FINE_TUNING if fine_tuning else {} if is_gru else _PRETRAINED), **given})
