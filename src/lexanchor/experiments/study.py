"""What a study file holds."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from lexanchor.core.entries import Retrieval
from lexanchor.core.text_settings import Case, ChineseScript, Tokenizer
from lexanchor.evaluation.predictions import Protocol
from lexanchor.recipes.train_settings import Init
from lexanchor.training.settings import AnchoringSettings, SkipGramSettings
from lexanchor.xnli.settings import EsimSettings

Kind: TypeAlias = Literal["bli", "seed-size", "lemma-test", "xnli", "curves"]
Metric: TypeAlias = Literal["p_at_1_copy", "p_at_1", "p_at_1_strict", "p_at_5", "p_at_10", "mrr", "r_at_1", "coverage"]
Direction: TypeAlias = Literal["forward", "reverse"]
Lemmatize: TypeAlias = Literal["none", "pre", "post"]

UNALIGNED = "Unaligned (control)"
_TEXT_KEYS = ("case", "tokenizer", "word_chars", "chinese", "split_sentences")


@dataclass(frozen=True, kw_only=True)
class Language:
    """A corpus, or finished vectors, and how its text becomes words. None leaves a setting at its default."""

    corpus: str | None = None
    vectors: str | None = None
    lemma_vectors: str | None = None
    encoding: str = "utf-8"
    skip_undecodable: bool = False
    lemmatizer: str = "default"
    case: Case | None = None
    tokenizer: Tokenizer | None = None
    word_chars: str | None = None
    chinese: ChineseScript | None = None
    split_sentences: bool | None = None
    orthography: str | None = None

    def text(self) -> dict[str, Any]:
        """Return the text settings that are given."""
        return {name: getattr(self, name) for name in _TEXT_KEYS if getattr(self, name) is not None}


@dataclass(frozen=True, kw_only=True)
class Dictionaries:
    """Paths in which {src} and {tgt} stand for the languages translated from and into."""

    train: str | None = None
    test: str | None = None


@dataclass(frozen=True, kw_only=True)
class System:
    """A method, its seed dictionary and its settings: one row of a table.

    `train` and `train_pairs` make it supervised. For `retrieval`, None is "cosine" under XLING's protocol, else "csls".
    """

    method: str
    init: Init | None = None
    supervised: bool = False
    train: str | None = None
    train_pairs: int | None = None
    self_learning: bool | None = None
    mapping: str | None = None
    retrieval: Retrieval | None = None
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Xnli:
    """The classifier's data and settings. In `test`, {lang} stands for the language."""

    train: str
    dev: str
    test: str
    settings: EsimSettings = field(default_factory=EsimSettings)


@dataclass(frozen=True, kw_only=True)
class Table:
    """A table or figure. Empty `pairs` and `seeds` stand for the study's, and empty `metrics` for the one `metric`."""

    kind: Kind = "bli"
    title: str = ""
    systems: tuple[str, ...]
    pairs: tuple[str, ...] = ()
    seeds: tuple[int, ...] = ()
    directions: tuple[Direction, ...] = ("forward",)
    lemmatize: tuple[Lemmatize, ...] = ("none",)
    metric: Metric = "p_at_1_copy"
    metrics: tuple[Metric, ...] = ()
    protocol: Protocol = "muse"
    no_identical: bool = False
    lemmatize_test: bool = False
    baseline: str | None = None


@dataclass(frozen=True, kw_only=True)
class Study:
    """A whole study file."""

    pairs: tuple[str, ...] = ()
    seeds: tuple[int, ...] = (0,)
    languages: dict[str, Language]
    dictionaries: Dictionaries = field(default_factory=Dictionaries)
    skipgram: SkipGramSettings = field(default_factory=SkipGramSettings)
    anchoring: AnchoringSettings = field(default_factory=AnchoringSettings)
    xnli: Xnli | None = None
    systems: dict[str, System]
    tables: dict[str, Table]


def languages_of(pair: str, reverse: bool = False) -> tuple[str, str]:
    """Return the languages translated from and into, for a pair such as "es-en"."""
    source, _, target = pair.partition("-")
    return (target, source) if reverse else (source, target)


def filled(pattern: str, **names: str) -> str:
    """Return a path with its {placeholders} replaced."""
    return re.sub(r"\{(\w+)\}", lambda match: names.get(match[1], match[0]), pattern)
