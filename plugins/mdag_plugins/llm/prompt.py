"""The conversation that a language model is asked to continue. The operators in it are the registry's."""

from __future__ import annotations

from mdag_plugins.llm.backend import Message, Request
from mdag_plugins.llm.calculations import result_to_write
from mdag_plugins.llm.grammar import WORDS_GRAMMAR, program_grammar, working_grammar
from mdag_solvers.plugin import Problem

_WORKING = (
    "Solve the math problem step by step. Be brief: plain text, no headings, no LaTeX, one short sentence "
    "with its calculation for each step. End with 'Answer: ' and the number."
)
_PROGRAM = """\
Write the calculation as a program, from the problem's own numbers. It is not Python: each line is \
`name = arithmetic`, or `equation … = …` where there is an unknown, and the last line is `answer = …`.
A program may call: {operators}"""
_BOTH = """\
Solve the math problem. First work it out step by step, briefly and in plain text, and end that with \
'Answer: ' and the number, or with 'Answer: none' if a needed fact is missing.
{program}
Two examples:
{examples}"""
_EXAMPLES = [
    (
        "A rack holds 19 bicycles and tricycles, with 45 wheels. How many are bicycles?",
        "Let t be the tricycles. The wheels give t + 38 = 45, so t = 7, and 12 are bicycles. Answer: 12",
        "```\nequation 3 * t + 2 * (19 - t) = 45\nanswer = 19 - t\n```",
    ),
    (
        "Jo has 6 jars of 15 olives. She uses 40% of them and eats 11. How many are left?",
        "She has 90 olives and uses 36, so 43 are left. Answer: 43",
        "```\nolives = 6 * 15\nused = olives * 0.4\nleft = olives - used - 11\nanswer = left\n```",
    ),
    (
        "After a 20% discount a lamp costs $28. What did it cost before?",
        "The sale price is 0.8 times the price, so the price is 35. Answer: 35",
        "```\nprice = 28 / (1 - 0.2)\nanswer = price\n```",
    ),
]
# Every token of a prompt costs time, so these operators get no help, and those that signs replace no mention.
_FAMILIAR = {"sqrt", "abs", "min", "max", "floor", "ceil", "mod", "round", "gcd", "lcm", "factorial"}
_FAMILIAR |= {"choose", "permutations", "sum", "mean", "median", "mode", "exp", "ln", "divmod"}
_UNMENTIONED = {"add", "sub", "mul", "div", "pow", "neg"}
_LONGEST_REPLY = 2000  # characters of its own reply that a model is shown again


def _program_rules(problem: Problem) -> str:
    names = [name for name in problem.signatures if name in _FAMILIAR]
    others = [name for name in problem.signatures if name not in _FAMILIAR | _UNMENTIONED]
    lines = [", ".join(names), *(problem.usages.get(name, name) for name in others)]
    return _PROGRAM.format(operators="\n".join(lines))


def _request(rules: str, problem: Problem, grammar: str) -> Request:
    return Request(
        [{"role": "system", "content": rules}],
        [{"role": "user", "content": problem.text.strip()}],
        grammar,
        wants_samples=True,
        calculate=lambda working: result_to_write(working, problem),
    )


def words_request(problem: Problem) -> Request:
    """Ask for the working alone. A small model reasons worse once it has seen an example of a program."""
    return _request(_WORKING, problem, WORDS_GRAMMAR)


def working_request(problem: Problem) -> Request:
    """Ask for the working and its program in one reply."""
    examples = "\n".join(program for _, _, program in _EXAMPLES[:2])
    rules = _BOTH.format(program=_program_rules(problem), examples=examples)
    return _request(rules, problem, working_grammar(problem.signatures))


def _said(reply: str) -> str:
    return reply.rpartition("</think>")[2][-_LONGEST_REPLY:].strip() or "(nothing)"


def translation_request(problem: Problem, working: str) -> Request:
    """Ask afresh for a working's program. A small model needs whole examples, or it writes Python."""
    opening: list[Message] = [{"role": "system", "content": _program_rules(problem)}]
    for text, words, program in _EXAMPLES:
        opening.append({"role": "user", "content": f"{text}\nWorking: {words}"})
        opening.append({"role": "assistant", "content": program})
    turn = {"role": "user", "content": f"{problem.text.strip()}\nWorking: {_said(working)}"}
    return Request(opening, [turn], program_grammar(problem.signatures))


def correction_request(request: Request, problem: Problem, reply: str, fault: str) -> Request:
    """Go on from a reply. `fault` says what is wrong with its program, if it has one."""
    words = f"That fails: {fault}\nWrite the corrected program." if fault else "Write the program."
    turns = [{"role": "assistant", "content": _said(reply)}, {"role": "user", "content": words}]
    return Request(request.opening, request.turns + turns, program_grammar(problem.signatures))
