"""Tells Chinese from English."""

import re

_HAN = re.compile(r"[\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]")
LANGUAGE_NAMES = {"en": "English", "zh": "Chinese"}
_ENGLISH_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}")


def detect_language(text: str) -> str:
    """Return "zh" if Chinese characters outnumber English words, and otherwise "en".

    Variables and labels such as x and AB are not words.

    >>> detect_language("小明 has 3 apples and eats one."), detect_language("Tom有3个苹果。")
    ('en', 'zh')
    """
    return "zh" if len(_HAN.findall(text)) > len(_ENGLISH_WORD.findall(text)) else "en"
