"""Finds the quantities of an English or Chinese problem, as exact values with their places in the text.

Trained models depend on these rules: raise `RULES_VERSION` with any change to what is found.
"""

from ._finder import find_quantities
from ._language import detect_language
from ._records import Quantity

RULES_VERSION = 1

__all__ = ["RULES_VERSION", "Quantity", "detect_language", "find_quantities"]
