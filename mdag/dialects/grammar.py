"""What the two token dialects share: an incremental grammar.

A dialect defines one transition function. Masks, validation and random generation all derive
from it, so they can't disagree.
"""

from __future__ import annotations

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Generic, TypeVar

from mdag.equations import Program
from mdag.errors import GrammarError, MdagError, listing, quote
from mdag.graph import Input
from mdag.literals import NAMED_CONSTANTS, parse_literal
from mdag.signatures import Signatures

EOS = "[EOS]"
EOO = "[EOO]"
RETURN = "return"
_REFERENCE = re.compile(r"q(0|[1-9][0-9]{0,8})")

State = TypeVar("State")


def reference_index(token: str) -> int | None:
    """Return 3 for the token `q3`, and None for a token that is no reference."""
    return int(token[1:]) if _REFERENCE.fullmatch(token) else None


class Grammar(ABC, Generic[State]):
    """Answers "which tokens may come next?". States are immutable, so beams can share them.

    From every state that it allows, a complete program can be reached. With `constants=None`
    every literal is accepted as a constant, and `allowed` lists none of them.
    """

    start: State

    def __init__(self, signatures: Signatures, quantities: int, constants: Iterable[str] | None) -> None:
        self.signatures = signatures
        self.quantities = quantities
        self._constants = None if constants is None else dict.fromkeys(constants)
        for token in self._constants or ():
            if not _is_literal(token):
                raise GrammarError(f"the constant {quote(token)} is no literal")
        if not quantities and constants is not None and not self._constants:
            raise GrammarError("a grammar needs at least one quantity or constant")

    @abstractmethod
    def _step(self, state: State, token: str) -> State | None:
        """Return the state after a token, or None if it may not come next."""

    @abstractmethod
    def _vocabulary(self, state: State) -> Iterable[str]:
        """Return every token that could possibly come next."""

    @abstractmethod
    def _build(self, tokens: Sequence[str], inputs: list[Input]) -> Program:
        """Return the program of a valid sequence."""

    @abstractmethod
    def is_complete(self, state: State) -> bool:
        """Say whether the tokens so far are a whole program. Nothing may follow one."""

    def _is_operand(self, token: str, values: int) -> bool:
        if (index := reference_index(token)) is not None:
            return index < values
        return _is_literal(token) if self._constants is None else token in self._constants

    def _operands(self, values: int) -> list[str]:
        return [*(f"q{index}" for index in range(values)), *(self._constants or ())]

    def allowed(self, state: State) -> tuple[str, ...]:
        """Return the tokens that may come next."""
        return tuple(token for token in self._vocabulary(state) if self._step(state, token) is not None)

    def advance(self, state: State, token: str) -> State:
        """Return the state after a token, or raise GrammarError."""
        after = self._step(state, token) if isinstance(token, str) else None
        if after is None:
            raise GrammarError(f"{quote(token)} can't come here", hint=self._hint(state))
        return after

    def _hint(self, state: State) -> str:
        if self.is_complete(state):
            return "The program has already ended."
        return f"Allowed here: {listing(self.allowed(state), 40)}."

    def validate(self, tokens: Sequence[str]) -> None:
        """Raise a GrammarError that points at the first token that is wrong or missing."""
        state, index = self.start, 0
        try:
            for token in tokens:
                state = self.advance(state, token)
                index += 1
            if not self.is_complete(state):
                raise GrammarError("the program ends too early", hint=self._hint(state))
        except GrammarError as error:
            error.token = index + 1
            before = "".join(f"{token} " for token in tokens[:index])
            width = len(str(tokens[index])) if index < len(tokens) else 1
            raise error.pointing_at(" ".join(map(str, tokens)), len(before), width) from None

    def parse(self, tokens: Sequence[str], values: Sequence[Fraction | int | str]) -> Program:
        """Validate tokens and return their program, with `values` as the inputs q0, q1, …."""
        if len(values) != self.quantities:
            raise GrammarError(f"this grammar is for {self.quantities} quantities, not {len(values)}")
        self.validate(tokens)
        return self._build(tokens, [Input(f"q{index}", value) for index, value in enumerate(values)])

    def sample(self, rng: random.Random) -> tuple[str, ...]:
        """Return a random valid sequence."""
        state, tokens = self.start, []
        while not self.is_complete(state):
            tokens.append(rng.choice(self.allowed(state)))
            state = self.advance(state, tokens[-1])
        return tuple(tokens)


def _is_literal(token: str) -> bool:
    try:
        return token in NAMED_CONSTANTS or parse_literal(token) is not None
    except MdagError:
        return False
