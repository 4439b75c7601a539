"""The symbolic core: programs, their forms and their grammars. It runs nothing."""

from mdag.binary import to_binary
from mdag.diagrams import to_dot, to_mermaid
from mdag.equations import Condition, Equation, EquationSet, Program
from mdag.errors import (
    DataError,
    DomainError,
    GrammarError,
    LimitError,
    MdagError,
    ModelError,
    NoSolutionError,
    ParseError,
    PluginError,
    UndeterminedError,
)
from mdag.expression import Call, Expression
from mdag.grammar import EOO, EOS, RETURN, Grammar
from mdag.graph import Graph, Input, Operation
from mdag.infix import parse_expression, parse_infix
from mdag.json_form import from_json, to_json
from mdag.latex import to_latex
from mdag.lowering import lower
from mdag.notation import parse_postfix, parse_prefix, to_infix, to_postfix, to_prefix
from mdag.ordering import topological_order
from mdag.rewriting import canonical, remove_dead_steps
from mdag.signatures import Signature
from mdag.steps_dialect import StepsGrammar, to_steps
from mdag.text import format_program, parse_program
from mdag.tree_dialect import TreeGrammar, to_tree
from mdag.trees import from_expressions, to_expressions

__all__ = [
    "EOO",
    "EOS",
    "RETURN",
    "Call",
    "Condition",
    "DataError",
    "DomainError",
    "Equation",
    "EquationSet",
    "Expression",
    "Grammar",
    "GrammarError",
    "Graph",
    "Input",
    "LimitError",
    "MdagError",
    "ModelError",
    "NoSolutionError",
    "Operation",
    "ParseError",
    "PluginError",
    "Program",
    "Signature",
    "StepsGrammar",
    "TreeGrammar",
    "UndeterminedError",
    "canonical",
    "format_program",
    "from_expressions",
    "from_json",
    "lower",
    "parse_expression",
    "parse_infix",
    "parse_postfix",
    "parse_prefix",
    "parse_program",
    "remove_dead_steps",
    "to_binary",
    "to_dot",
    "to_expressions",
    "to_infix",
    "to_json",
    "to_latex",
    "to_mermaid",
    "to_postfix",
    "to_prefix",
    "to_steps",
    "to_tree",
    "topological_order",
]
