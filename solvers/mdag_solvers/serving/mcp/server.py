"""The tools. Their docstrings are what an agent reads about them."""

import json
from importlib import metadata
from typing import Annotated, Any, Literal

from mcp.server import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from mdag import MdagError
from mdag_solvers.question.checking import MAX_PROBLEM_CHARACTERS
from mdag_solvers.serving import service
from mdag_solvers.solving import problems
from mdag_solvers.solving.chain import SolverChoice
from mdag_solvers.solving.host import Host
from mdag_solvers.solving.solution import Solution

Text = Annotated[str, Field(max_length=MAX_PROBLEM_CHARACTERS)]


def _result(content: dict[str, Any], *words: str) -> CallToolResult:
    """A client that knows no structured content finds the same JSON in the last block of text."""
    texts = [*words, json.dumps(content, ensure_ascii=False)]
    return CallToolResult(
        content=[TextContent(type="text", text=text) for text in texts],
        structured_content=content,
        is_error=bool(content.get("error")),
    )


def _explained(solution: Solution) -> CallToolResult:
    try:
        return _result(solution.to_dict(), solution.explain())
    except MdagError as error:  # an operator's wording failed
        return _result(Solution(status="error", error=error).to_dict())


def create_server(host: Host, choice: SolverChoice) -> MCPServer:
    server = MCPServer("mdag", version=metadata.version("mdag"), log_level="WARNING")
    hints = ToolAnnotations(read_only_hint=True, open_world_hint=choice.base_url is not None)

    @server.tool(annotations=hints)
    def solve(text: Text) -> CallToolResult:
        """Solve a math word problem or typed maths, in English or Chinese, and show the steps.

        The arithmetic is exact, but a model may misread a story, so check the steps. The status `unsure`
        means that the answer is only a guess. A corrected `program` can be given to `run`.
        """
        return _explained(problems.solve(text, **choice._asdict(), host=host))

    @server.tool(annotations=hints)
    def run(program: Text, form: Literal["text", "infix", "json"] = "text") -> CallToolResult:
        """Run a program exactly, with no model.

        The form `text` has one operation on each line, such as `a = 12` and then `b = mul(a, 7)`. The form
        `infix` is an expression or equations, such as `x + y = 35; 2x + 4y = 94`.
        """
        return _explained(service.run_program(program, form, "", host))

    @server.tool(annotations=hints)
    def mark(
        answer: Text | int | float,
        key: Text | int | float,
        require_unit: bool = False,
        simplest: bool = False,
        tolerance: Text | float | None = None,
    ) -> CallToolResult:
        """Mark an answer against a key: `right`, `wrong`, `blank`, or `review` where a person must decide.

        Units are converted, and any usual form of a value counts. A tolerance is such as 0.05 or "1%".
        """
        demands = {"require_unit": require_unit, "simplest": simplest, "tolerance": tolerance}
        return _result(service.mark_answer(answer, key, **demands))

    return server
