"""What a model needs to read text: a pretrained encoder's sizes and tokenizer, and its limits."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from tokenizers import Tokenizer

from mdag import DataError, LimitError, ModelError
from mdag_solvers.plugin import Example, Problem, Unanswerable
from mdag_solvers.quantities._language import LANGUAGE_NAMES

TOKENIZER_FILE = "tokenizer.json"


@dataclass(frozen=True, kw_only=True)
class EncoderShape:
    words: int
    hidden: int
    layers: int
    heads: int
    inner: int
    positions: int
    epsilon: float
    first_token: int  # [CLS]
    last_token: int  # [SEP]


def load_tokenizer(content: str) -> Tokenizer:
    """Return a tokenizer that neither cuts nor pads, and to which a typed [SEP] is text."""
    try:
        tokenizer = Tokenizer.from_str(content)
    except Exception as error:  # the library raises plain Exception
        raise ModelError(f"the model's tokenizer is damaged: {error}") from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer


def check_problem(
    problem: Problem | Example | Unanswerable, languages: Collection[str], max_quantities: int
) -> None:
    """Refuse a problem in a language that the model never saw, or with too many numbers."""
    if problem.language not in languages:
        known = " and ".join(LANGUAGE_NAMES.get(language, language) for language in languages)
        raise DataError(
            f"the model was trained on {known} text, and this is {LANGUAGE_NAMES[problem.language]}"
        )
    if (count := len(problem.quantities)) > max_quantities:
        raise LimitError(f"the problem has {count} numbers, and the model takes {max_quantities}")
