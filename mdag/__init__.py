"""The symbolic core: programs, their forms and their grammars. It runs nothing."""

from mdag.dialects.grammar import EOO, EOS, RETURN, Grammar
from mdag.dialects.steps import StepsGrammar, to_steps
from mdag.dialects.tree import UNKNOWNS, TreeGrammar, to_tree, tree_arities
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
from mdag.forms.diagrams import to_dot, to_mermaid
from mdag.forms.infix import parse_expression, parse_infix
from mdag.forms.json_form import from_json, to_json
from mdag.forms.latex import to_latex
from mdag.forms.notation import parse_postfix, parse_prefix, to_infix, to_postfix, to_prefix
from mdag.forms.text import format_program, parse_program
from mdag.graph import Graph, Input, Operand, Operation
from mdag.literals import format_literal, parse_literal
from mdag.rewrites.binary import to_binary
from mdag.rewrites.lowering import lower
from mdag.rewrites.ordering import topological_order
from mdag.rewrites.simplifying import canonical, remove_dead_steps, simplified
from mdag.rewrites.trees import from_expressions, to_expressions
from mdag.signatures import Signature

__all__ = [
    "EOO",
    "EOS",
    "RETURN",
    "UNKNOWNS",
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
    "Operand",
    "Operation",
    "ParseError",
    "PluginError",
    "Program",
    "Signature",
    "StepsGrammar",
    "TreeGrammar",
    "UndeterminedError",
    "canonical",
    "format_literal",
    "format_program",
    "from_expressions",
    "from_json",
    "lower",
    "parse_expression",
    "parse_infix",
    "parse_literal",
    "parse_postfix",
    "parse_prefix",
    "parse_program",
    "remove_dead_steps",
    "simplified",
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
    "tree_arities",
]
