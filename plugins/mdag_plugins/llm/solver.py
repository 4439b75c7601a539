"""Asks a language model for a program, checks it here, and asks again with what was wrong."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple, Protocol

from mdag import LimitError, MdagError, ModelError
from mdag_plugins.llm.language import grammar_of, read_reply
from mdag_plugins.llm.prompt import Message, conversation, correction
from mdag_solvers.plugin import Candidate, Problem

ATTEMPTS = 3
MAX_QUANTITIES = 64


class Reply(NamedTuple):
    text: str
    log_prob: float | None = None
    is_cut: bool = False


class Backend(Protocol):
    def complete(self, messages: list[Message], grammar: str) -> Reply:
        """Continue a conversation, under a GBNF grammar if it can."""


class LlmSolver:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend

    def propose(self, problem: Problem) -> list[Candidate]:
        if not problem.quantities:
            return []
        if len(problem.quantities) > MAX_QUANTITIES:
            raise LimitError(f"the llm solver reads at most {MAX_QUANTITIES} numbers")
        messages, grammar = conversation(problem), grammar_of(problem.signatures, len(problem.quantities))
        valid, fault = [], ""
        for _ in range(ATTEMPTS):
            reply = self.backend.complete(messages, grammar)
            try:
                if reply.is_cut:  # its first lines may well be a program, with another answer
                    raise ModelError("the reply was cut off at the length limit")
                valid = [replace(read_reply(reply.text, problem), log_prob=reply.log_prob)]
            except MdagError as error:
                fault = str(error)
            else:
                if not (fault := problem.fault(valid[0])):
                    break
            messages = [*messages, *correction(reply.text, fault)]
        if not valid:
            raise ModelError(f"the language model gave no valid program in {ATTEMPTS} attempts: {fault}")
        return valid  # if it does not run, the host says why
