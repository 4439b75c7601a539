"""The settings of a training run, from a TOML file and from flags."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any

from mdag import DataError
from mdag.errors import suggest
from mdag_solvers.quantities import RULES_VERSION
from mdag_solvers.support.files import read_text

SETTINGS_VERSION = 1
PATH_LISTS = ("train", "dev", "hold_out", "no_answer", "no_answer_dev")
_POSITIVE = ("epochs", "batch_size", "beam", "dev_limit", "score_every")


@dataclass(frozen=True, kw_only=True)
class Settings:
    solver: str = ""  # by default the starting checkpoint's, or else the first that can be trained
    start: str = ""  # a checkpoint to go on from; a solver's name means its bundled model
    quantity_rules: int = 0  # their version; by default the starting model's, or else the newest
    train: list[str] = field(default_factory=list)  # a file listed twice counts twice
    dev: list[str] = field(default_factory=list)
    hold_out: list[str] = field(default_factory=list)  # their problems, and near-duplicates, stay out
    no_answer: list[str] = field(default_factory=list)  # problems that lack a fact, to learn refusing from
    no_answer_dev: list[str] = field(default_factory=list)  # more of them, for the calibration
    find_programs: bool = False  # for rows with only an answer, by searching with the starting model
    encoding: str = ""  # of those files; by default, detected
    dev_share: float = -1.0  # of the training files; by default 0.1 if there is no dev file, else 0
    dev_limit: int = 1000
    stories: int = -1  # generated problems; by default none, or enough to replay when fine-tuning
    templates: int = -1
    situations: int = -1
    curves: int = -1
    augmented: int = 0  # variations of the training files' problems
    unanswerable: int = -1  # problems edited to have no answer, to learn refusing from
    constants: list[str] = field(default_factory=list)  # allowed in labels, beside the common ones
    epochs: int = 3
    steps: int = 0  # end after this many batches, if the epochs have more
    batch_size: int = 24  # over all processes
    beam: int = 1  # on the dev set
    score_every: int = 1  # epochs between scorings of the dev set, counted back from the last
    precision: float = 0.0  # calibrate, so that this share of the dev set's `solved` answers is right
    seed: int = 0
    int8: bool = False
    bf16: bool = True  # where the processor has it
    save_minutes: float = 2.0
    options: dict[str, Any] = field(default_factory=dict)  # the solver's own


def read_settings(path: Path | None, flags: Mapping[str, Any], data_dir: Path | None = None) -> Settings:
    """Return the file's settings under the flags.

    Its paths start at `data_dir`. With none, or where they begin with a dot, they start at its folder.
    """
    values: dict[str, Any] = {}
    if path is not None:
        try:
            values = tomllib.loads(read_text(path))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise DataError(f"{path} is not valid TOML: {error}") from error
        if (version := values.pop("version", SETTINGS_VERSION)) != SETTINGS_VERSION:
            raise DataError(f"{path} has settings version {version}", hint="Upgrade mdag to read it.")
        values = _checked(values)
        for name in values.keys() & {*PATH_LISTS}:
            values[name] = [
                str((path.parent if item.startswith(".") else data_dir or path.parent) / item)
                for item in values[name]
            ]
        if values.get("start") and (path.parent / values["start"]).is_dir():
            values["start"] = str(path.parent / values["start"])
    options = values.get("options", {}) | flags.get("options", {})
    return Settings(**values | _checked(flags) | {"options": options})


def _checked(values: Mapping[str, Any]) -> dict[str, Any]:
    kinds = {
        f.name: type(f.default) if f.default is not MISSING else f.default_factory for f in fields(Settings)
    }
    checked = {}
    for name, value in values.items():
        if name not in kinds:
            raise DataError(f"there is no setting {name!r}", hint=suggest(name, kinds))
        if kinds[name] is list:
            value = [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
        elif kinds[name] is float and type(value) is int:
            value = float(value)
        if type(value) is not kinds[name]:
            raise DataError(
                f"the setting {name} must be of type {getattr(kinds[name], '__name__', '')}, not {value!r}"
            )
        if (
            (name in _POSITIVE and value < 1)
            or (name == "steps" and value < 0)
            or (name == "quantity_rules" and not 0 <= value <= RULES_VERSION)
            or (name in ("dev_share", "precision") and not 0 <= value < 1)
        ):
            raise DataError(f"the setting {name} can't be {value}")
        checked[name] = value
    return checked
