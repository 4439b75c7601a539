import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from mdag_solvers.training.networks.vocabulary import cut_vocabulary

PIECES = ["<unk>", "▁", "привет", "▁apples", "苹果", "个", "12", "cm", "สวัสดี", *"aples?"]


@pytest.fixture
def whole():
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in [*PIECES, "<mask>"]], 0, False))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.add_special_tokens(["<unk>", "<mask>"])
    return tokenizer


@pytest.mark.parametrize(
    ("language", "text", "gone"),
    [
        ("zh", "12个苹果cm?<mask>", {"привет", "สวัสดี", "▁apples"}),
        ("en", "12 apples?", {"привет", "สวัสดี", "苹果", "个"}),
    ],
)
def test_text_in_the_kept_language_gets_the_same_embeddings(whole, language, text, gone):
    content, kept = cut_vocabulary(whole.to_str(), [language])
    cut = Tokenizer.from_str(content)
    assert set(whole.get_vocab()) - set(cut.get_vocab()) == gone
    assert [kept[new] for new in cut.encode(text).ids] == whole.encode(text).ids


def test_other_kinds_of_tokenizer_stay_whole():
    assert cut_vocabulary(Tokenizer(models.WordPiece({"[UNK]": 0})).to_str(), ["zh"]) is None
