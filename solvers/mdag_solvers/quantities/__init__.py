"""Finds the quantities of an English or Chinese problem, as exact values with their places in the text.

Trained models depend on what is found, so a version of the rules never changes: add one in `_rules.py`.
"""

from ._finder import find_quantities
from ._language import detect_language
from ._records import Quantity
from ._rules import RULES_VERSION

__all__ = ["RULES_VERSION", "Quantity", "detect_language", "find_quantities"]
