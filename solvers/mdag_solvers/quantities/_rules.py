"""The versions of the rules. All share one scanner, and each adds readers that are tried before its own."""

from collections.abc import Callable

from ._records import Number, Skip
from ._typed import read_typed

# It gets the text as typed, the folded text, and the index at which a number may begin.
Reader = Callable[[str, str, int], Number | Skip | None]

RULES: dict[int, tuple[Reader, ...]] = {1: (), 2: (read_typed,)}
RULES_VERSION = max(RULES)
