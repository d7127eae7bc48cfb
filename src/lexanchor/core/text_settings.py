"""How a language's text was turned into words."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from lexanchor.core.checks import check_choice
from lexanchor.core.orthography import Orthography
from lexanchor.core.paths import PathLike

Case: TypeAlias = Literal["lower", "keep"]
Tokenizer: TypeAlias = Literal["regex", "moses", "jieba", "sudachi", "icu", "none"]
ChineseScript: TypeAlias = Literal["keep", "simplified", "traditional"]
Lemmatizer: TypeAlias = str | Callable[[str], str]

# The `lemmatizer` of settings whose lemmas come from their own `lemma_table`.
STORED_TABLE = "stored-table"


@dataclass(frozen=True)
class TextSettings:
    """Travels with a corpus and its vectors, so queries, seeds and gold words are normalised as the vocabulary was.

    Attributes:
        language: A code such as "es".
        case: Fold to lower case, or keep it.
        tokenizer: How lines are cut into tokens. "regex" gives way to the language's segmenter in unspaced text.
        word_chars: Further characters that may stand inside a word, such as "'-".
        chinese: Unify traditional and simplified characters.
        split_sentences: End context windows at sentence ends as well as line ends.
        lemmatizer: None leaves words as they are. Otherwise "default", a lemmatiser's or spaCy pipeline's name,
            the path of a form-to-lemma TSV, or any callable.
        lemma_table: Form to lemma. Stands in for a file or callable, which a saved model cannot count on finding.
        orthography: "default" for the language's rules of spelling, "none" for Unicode's letters and case alone, or
            the path of a TOML file of further rules. Once text is read, this holds the rules themselves.
    """

    language: str | None = None
    case: Case = "lower"
    tokenizer: Tokenizer = "regex"
    word_chars: str = ""
    chinese: ChineseScript = "keep"
    split_sentences: bool = False
    lemmatizer: Lemmatizer | None = None
    lemma_table: Mapping[str, str] | None = field(default=None, compare=False, repr=False)
    orthography: Orthography | PathLike = field(default="default", compare=False, repr=False)

    def __post_init__(self) -> None:
        check_choice("case", self.case, get_args(Case))
        check_choice("tokenizer", self.tokenizer, get_args(Tokenizer))
        check_choice("chinese", self.chinese, get_args(ChineseScript))
