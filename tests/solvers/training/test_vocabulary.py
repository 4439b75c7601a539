import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from mdag import DataError
from mdag_solvers.training.networks.vocabulary import cut_merges, cut_vocabulary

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


def test_a_byte_level_vocabulary_keeps_the_words_in_use_and_can_spell_any_other(toy_rows):
    whole = Tokenizer(models.BPE())
    whole.pre_tokenizer, whole.decoder = (
        pre_tokenizers.ByteLevel(add_prefix_space=False),
        decoders.ByteLevel(),
    )
    trainer = trainers.BpeTrainer(
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), special_tokens=["<s>"], show_progress=False
    )
    whole.train_from_iterator([row["text"] for row in toy_rows], trainer)
    used = whole.encode(" doubles friends").ids
    content, kept = cut_merges(whole.to_str(), 280, used)
    cut = Tokenizer.from_str(content)
    assert cut.get_vocab_size() == len(kept) <= 282 < whole.get_vocab_size()
    assert [kept[new] for new in cut.encode(" doubles friends").ids] == used
    for text in (toy_rows[7]["text"], "Zoë’s 7 盒 🙂\t"):
        assert cut.decode(cut.encode(text).ids) == text


def test_only_a_byte_level_vocabulary_is_cut_to_a_size(whole):
    with pytest.raises(DataError, match="byte-level"):
        cut_merges(whole.to_str(), 5, [])
