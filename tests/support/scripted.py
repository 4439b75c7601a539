"""A language model that plays back replies, and a host that has it as its `llm` solver."""

from mdag_plugins.llm.backend import Reply
from mdag_plugins.llm.solver import LlmSolver
from mdag_solvers import Host
from mdag_solvers.solving.host import LoadedSolver


class Scripted:
    """Each turn is a reply, or a list of samples. The last turn repeats."""

    def __init__(self, *turns, has_calculator=False):
        self.turns, self.has_calculator, self.requests = turns, has_calculator, []
        self.host = Host(discover=False)
        self.host._loaded["llm", None, None] = LoadedSolver.of("llm", LlmSolver(self))

    def complete(self, request):
        self.requests.append(request)
        turn = self.turns[min(len(self.requests), len(self.turns)) - 1]
        return [Reply(text) for text in ([turn] if isinstance(turn, str) else turn)]
