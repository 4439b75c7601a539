"""From text to an answer: read the question, ask a solver about its story, and run what that proposes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mdag import MdagError
from mdag_solvers.plugin import Solver
from mdag_solvers.quantities import detect_language
from mdag_solvers.question.checking import check_text, read_problem
from mdag_solvers.question.passage import Passage
from mdag_solvers.question.reading import Question, read_question, read_task
from mdag_solvers.question.task import Task
from mdag_solvers.solving.answering import RULES, answer_by_rules, answer_by_solver, failed, with_choice
from mdag_solvers.solving.asking import DEFAULT_BEAM, MAX_BEAM
from mdag_solvers.solving.chain import SolverChoice, ask_in_turn, settle
from mdag_solvers.solving.finishing import typed_quantities
from mdag_solvers.solving.host import Host, LoadedSolver, default_host
from mdag_solvers.solving.parts import join_parts, solve_parts
from mdag_solvers.solving.solution import Solution


def check_beam(beam: int) -> None:
    if not 1 <= beam <= MAX_BEAM:
        raise ValueError(f"beam must be from 1 to {MAX_BEAM}, not {beam}")


def solve(
    text: str,
    *,
    solver: str | Solver | None = None,
    model: str | os.PathLike[str] | None = None,
    base_url: str | None = None,
    beam: int = DEFAULT_BEAM,
    host: Host | None = None,
) -> Solution:
    """Solve a question as people type it. Rules take what has one meaning, and a solver reads the story.

    `solver` is a registered name or a solver object; by default the model or the text's language
    chooses. With several names, as in "gede,llm", the next is asked only while there is no sure
    answer. `model` is a checkpoint folder or a Hugging Face id, and is loaded once for each host;
    with `base_url`, it is a model's name on that OpenAI-compatible server.
    A problem that can't be solved raises nothing: see the solution's `status` and `error`.
    """
    if not isinstance(text, str):
        raise TypeError(f"the problem must be a string, not {type(text).__name__}")
    check_beam(beam)
    host = host or default_host()
    try:
        check_text(text)
        if solver is None or isinstance(solver, str):
            chain = SolverChoice(solver, None if model is None else os.fspath(model), base_url).split(host)
            return _Solving(read_question(text), host, beam, chain).solve()
        return _Solving(
            read_question(text), host, beam, LoadedSolver.of(type(solver).__name__, solver)
        ).solve()
    except MdagError as error:
        return failed(Solution(status="refused", text=text), error)


@dataclass
class _Solving:
    question: Question
    host: Host
    beam: int
    solvers: Sequence[SolverChoice] | LoadedSolver

    def solve(self) -> Solution:
        whole, parts, has_labels, _ = self.question
        if not parts:
            return self.answer(whole)
        registry = self.host.operators
        if not has_labels and "=" in whole.text and (solution := self.by_rules(whole)):
            return solution  # "Solve x + y = 3, x - y = 1. What is x?"
        # A solver may answer such questions together, as the unknowns of one system.
        if not has_labels and len((together := self.answer(whole)).answers) == len(parts):
            return together
        return join_parts(solve_parts(parts, self.answer, self.by_rules, registry), registry)

    def by_rules(self, passage: Passage) -> Solution | None:
        """Return an answer that needs no solver, if there is one."""
        try:
            task = read_task(passage, self.host.operators.signatures)
        except MdagError:
            return None
        return None if task.direct is None else answer_by_rules(task, self.host.operators)

    def answer(self, passage: Passage) -> Solution:
        registry = self.host.operators
        try:
            task = read_task(passage, registry.signatures)
        except MdagError as error:
            return failed(Solution(status="refused", text=passage.typed, solver=RULES), error)
        if task.direct is not None:
            return with_choice(answer_by_rules(task, registry), self.question.options, registry)
        if isinstance(self.solvers, LoadedSolver):
            return settle([self.ask(task, self.solvers)])
        return ask_in_turn(self.solvers, lambda choice: self.load_and_ask(task, choice), self.host)

    def load_and_ask(self, task: Task, choice: SolverChoice) -> Solution:
        story = task.story
        known = Solution(status="refused", text=story.typed)
        try:
            numbers = [story.term_of(quantity) for quantity in read_problem(story.text)]
            known = replace(known, quantities=typed_quantities(numbers), solver=choice.solver)
            loaded = self.host.load_solver(
                choice.solver, choice.model, detect_language(story.text), choice.base_url
            )
        except MdagError as error:
            return failed(known, error)
        return self.ask(task, loaded)

    def ask(self, task: Task, loaded: LoadedSolver) -> Solution:
        solution = answer_by_solver(task, loaded, self.host.operators, self.beam)
        return with_choice(solution, self.question.options, self.host.operators)
