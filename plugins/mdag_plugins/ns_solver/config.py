"""What an NS-Solver checkpoint records: the network's sizes, and the symbol table that it owns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from mdag import EOO, RETURN, UNKNOWNS, Operand, Signature, TreeGrammar, parse_literal, tree_arities
from mdag_plugins.ns_solver import NAME
from mdag_solvers.neural import EncoderShape, read_settings
from mdag_solvers.plugin import Checkpoint, Quantity

VERSION = 1
# A node's slot is its place among its parent's children, up to LAST_SLOT, or one of these.
ROOT, ENDING = -1, 7  # ENDING: the tokens after the tree, which select the answer and close it
LAST_SLOT = ENDING - 1
LOCATIONS = 128  # the number locator covers this many tokens
LACKS = ("nothing", "question", "fact")


@dataclass(frozen=True, kw_only=True)
class Config:
    encoder: EncoderShape | None  # None for the BiGRU reader, which has the next two sizes
    words: int
    embedding: int
    hidden: int
    segmenter: str  # of Chinese words and their parts of speech, with its version
    languages: list[str]
    operators: dict[str, int]  # each with its number of operands
    constants: list[str]
    max_quantities: int
    max_nodes: int
    predicts_numbers: bool
    predicts_constants: bool
    refuses: bool = False  # it predicts what a text lacks

    @cached_property
    def symbols(self) -> dict[str, int]:
        """Number the tokens that are not quantities. Quantity i has the number len(symbols) + i."""
        tokens = [EOO, RETURN, "=", ";", *UNKNOWNS, *self.operators, *self.constants]
        return {token: number for number, token in enumerate(tokens)}

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Number every token."""
        return self.symbols | {f"q{index}": len(self.symbols) + index for index in range(self.max_quantities)}

    @cached_property
    def arities(self) -> dict[str, int]:
        return {"=": 2, ";": 2} | self.operators

    def grammar(
        self, signatures: Mapping[str, Signature], quantities: int, constants: Iterable[str]
    ) -> TreeGrammar:
        """Return the grammar over the operators that both the checkpoint and the registry know."""
        shared = {
            name: signatures[name]
            for name, arity in tree_arities(signatures).items()
            if self.operators.get(name) == arity
        }
        return TreeGrammar(shared, quantities, constants=constants, max_nodes=self.max_nodes)

    def equal_tokens(self, quantities: Sequence[Quantity]) -> list[tuple[int, ...]]:
        """Return, for each token's number, those of the quantities and constants that have its value.

        A label gives values and not their sources, so these count as one choice, with one embedding.
        """
        values = [*self._values, *(quantity.value for quantity in quantities)]
        groups: dict[Operand, tuple[int, ...]] = {}
        for number, value in enumerate(values):
            groups[value] = (*groups.get(value, ()), number)
        return [groups[value] for value in values]

    @cached_property
    def _values(self) -> list[Operand]:
        return [token if (value := parse_literal(token)) is None else value for token in self.symbols]

    def to_dict(self) -> dict[str, Any]:
        """Without `refuses`, the first release can read it too."""
        settings = {name: value for name, value in asdict(self).items() if name != "refuses" or value}
        return {"version": VERSION} | settings


def read_config(checkpoint: Checkpoint) -> Config:
    return read_settings(checkpoint, NAME, VERSION, Config)
