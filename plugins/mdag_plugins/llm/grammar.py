"""The shapes of replies, as GBNF grammars.

Names and numbers are free, since a model that is forced off the token it wants goes on with a wrong one.
They are checked when the reply is read.
"""

from __future__ import annotations

from collections.abc import Iterable

WORDS_GRAMMAR = "root ::= [^`]+\n"
_PROGRAM = r"""program ::= "```\n" line{0,20} "answer = " sum (", " sum){0,3} "\n```"
line ::= (name (", " name){0,5} " = " sum | "equation " sum " = " sum) "\n"
sum ::= term (" "? sign " "? term)*
sign ::= "+" | "-" | "*" | "/" | "^" | "**" | "//" | "%"
term ::= "-"? (number | name | "(" sum ")" | operator "(" sum (", " sum)* ")")
number ::= [0-9]{1,15} ("." [0-9]{1,10})?
name ::= [a-zA-Z\u4e00-\u9fff] [a-zA-Z0-9_\u4e00-\u9fff]{0,40}
operator ::= """


def program_grammar(operators: Iterable[str], root: str = "program") -> str:
    """Return the grammar of a program in a code fence."""
    return f"root ::= {root}\n{_PROGRAM}" + " | ".join(f'"{name}"' for name in operators) + "\n"


def working_grammar(operators: Iterable[str]) -> str:
    """Return the grammar of any words, which a program may follow."""
    return program_grammar(operators, "[^`]+ program? | program")
