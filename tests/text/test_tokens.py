import unicodedata

import pytest
import regex
from corpus_tools import block_size, encode_lines, tokenised
from hypothesis import given
from hypothesis import strategies as st

from lexanchor import TextSettings
from lexanchor.text.normalize import word_normalizer


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("¿Qué tal, 3.5 x_y?", {}, "¿ qué tal , 3 . 5 x_y ?"),
        ("Haus haus", {"case": "keep"}, "Haus haus"),
        ("ri\u0301o RÍO", {}, "río río"),
        ("ΟΔΟΣ οδος", {}, "οδος οδος"),
        ("बच्चा பள்ளி كَتَبَ", {}, "बच्चा பள்ளி كَتَبَ"),
        ("می\u200cروم ශ්\u200dරී", {}, "می\u200cروم ශ්\u200dරී"),
        ("a\u00a0b\u2009c\u3000d\u200be\tf\x0cg\u2028h", {}, "a b c d e f g h"),
        ("\ufeffSil\u00adbe \u200e \u200fשם\u200e.\ufeffx", {}, "silbe שם . x"),
        ("❤\ufe0f❤\ufe0f", {}, "❤\ufe0f ❤\ufe0f"),
        ('{"text": "half \\ud83d pair"}', {}, "half pair"),
        ("l'eau 'tis so-so a--b end-", {"word_chars": "'-"}, "l'eau ' tis so-so a - - b end -"),
        ("l’eau so\u2011so", {"word_chars": "'-"}, "l'eau so-so"),
        ("stray\0 zero", {}, "stray zero"),
        ("a]b c^d e\\f", {"word_chars": "]^\\ "}, "a]b c^d e\\f"),
        ("Keep-it, whole!", {"tokenizer": "none"}, "keep-it, whole!"),
        ("Mr. Li isn't <5,300 & up.", {"tokenizer": "moses"}, "mr. li isn 't < 5,300 & up ."),
        ("L'eau, c'est ri\u0301\u00ado.", {"tokenizer": "moses", "language": "fr-CA"}, "l' eau , c' est río ."),
        ("我们在Python3里学习自然语言。It's", {"tokenizer": "jieba"}, "我们 在 python3 里 学习 自然语言 。 it ' s"),
        ("我們學習歷史", {"tokenizer": "jieba"}, "我們 學習 歷史"),
        ("我們學習历史", {"tokenizer": "jieba", "chinese": "simplified"}, "我们 学习 历史"),
        ("我們學習历史", {"tokenizer": "jieba", "chinese": "traditional"}, "我們 學習 歷史"),
    ],
)
def test_tokens(text, settings, expected):
    assert tokenised(text, **settings) == [expected]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. Who met J. K. Rowling in the U.S. Senate. ", "Why? ", '"See No. 5 etc. and go." ', "No. ", "End"]),
        ("en", ["It cost 3.50. ", "2020 was long... ", "Then it ended."]),
        ("de", ["Am 3. Mai kam er bzw. Anna. ", "„Gut“, sagte sie."]),
        ("es", ["Vino el Sr. Ruiz. ", "¿Quién? ", "¡Él!"]),
        ("hi", ["नदी बहती है। ", "बच्चा आया।"]),
        ("zh", ["他说：“好。”", "我走了！", "真的？"]),
        ("xx", ["One thing.\u00a0", "Another."]),
    ],
)
def test_sentences(language, sentences):
    expected = [tokenised(sentence)[0] for sentence in sentences]
    assert tokenised("".join(sentences), language=language, split_sentences=True) == expected


_ALPHABET = "abAÉé1_'-.,?。字 \n\t\u00a0\u0301\u094d\u200c"
_NAIVE_TOKEN = regex.compile(r"\w+(?:['-]\w+)*|\S[\p{M}\u200c]*")


@given(st.text(_ALPHABET, max_size=80), st.integers(1, 30))
def test_tokens_equal_a_regular_expression_at_any_block_size(text, size):
    text = "x" + text
    lines = [" ".join(_NAIVE_TOKEN.findall(line)) for line in text.split("\n")]
    with block_size(size):
        found = tokenised(text, word_chars="'-", orthography="none")
    assert found == [unicodedata.normalize("NFC", line.lower()) for line in lines if line]


_PHRASES = ["The", "cat", "Dr.", "sat.", "No.", "5", "U.S.", '"Go!"', "历史。", "學習", "\n"]


@pytest.mark.parametrize("tokenizer", ["regex", "moses", "jieba", "none"])
@given(st.lists(st.sampled_from(_PHRASES), max_size=30), st.integers(1, 30))
def test_sentences_do_not_depend_on_block_size(tokenizer, phrases, size):
    text = " ".join(["x", *phrases])
    whole = tokenised(text, tokenizer=tokenizer, split_sentences=True)
    with block_size(size):
        assert tokenised(text, tokenizer=tokenizer, split_sentences=True) == whole


@pytest.mark.parametrize("script", ["simplified", "traditional"])
def test_a_dictionary_word_in_either_script_finds_its_corpus_entry(script):
    text = TextSettings(tokenizer="jieba", chinese=script)
    corpus = encode_lines(["她的頭髮很乾燥，後來皇后著名。", "她的头发很干燥，后来皇后著名。"], text, min_count=1)
    for word in ("頭髮", "头发", "乾燥", "干燥", "後來", "后来", "皇后", "著名"):
        assert corpus.counts[word_normalizer(text)(word)] == 2
