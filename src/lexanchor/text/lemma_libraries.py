"""The libraries that supply lemmas: simplemma, LemmaGen and spaCy."""

import importlib.metadata
import importlib.util
from collections.abc import Callable
from contextlib import chdir
from functools import cache
from pathlib import Path
from typing import TypeAlias

from lexanchor.core.errors import InputError, import_extra
from lexanchor.text.lemma_guards import with_negation

# None means that the word is unknown.
RawLemmatizer: TypeAlias = Callable[[str], str | None]

SIMPLEMMA, LEMMAGEN = "simplemma", "lemmagen"
# benchmarks/lemma_accuracy.py finds LemmaGen the more accurate for these languages.
LEMMAGEN_FIRST = frozenset({"cs", "hu", "sk"})

_NON_COMMERCIAL_LEMMAGEN = frozenset({"fa", "mk", "pl", "ru"})
# LemmaGen keeps a word's length in a signed byte.
_LEMMAGEN_MAX_BYTES = 127
_SIMPLEMMA_CODES = {"bs": "hbs", "hr": "hbs", "no": "nb", "sr": "hbs"}


@cache
def languages_of(library: str) -> frozenset[str]:
    """Return the language codes that a built-in library serves here."""
    if library == SIMPLEMMA:
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        return frozenset({*SUPPORTED_LANGUAGES, *_SIMPLEMMA_CODES})
    # It is not installed on platforms for which it has no wheel.
    if importlib.util.find_spec("lemmagen3") is None:
        return frozenset()
    from lemmagen3 import Lemmatizer

    return frozenset(Lemmatizer.list_supported_languages()) - _NON_COMMERCIAL_LEMMAGEN


def version_of(name: str) -> str | None:
    """Return the version of a built-in library or a spaCy pipeline that is at hand, and otherwise None."""
    if name in (SIMPLEMMA, LEMMAGEN):
        return importlib.metadata.version("lemmagen3" if name == LEMMAGEN else name) if languages_of(name) else None
    if is_spacy_folder(name):
        return str(import_extra("spacy", "spacy", f"The lemmatiser {name}").util.get_model_meta(name)["version"])
    packages = importlib.metadata.entry_points(group="spacy_models", name=name)
    return next((entry.dist.version for entry in packages if entry.dist), None)


@cache
def load_library(library: str, language: str) -> RawLemmatizer:
    """Load a built-in library's model for one of its languages."""
    lemmatize = _simplemma(language) if library == SIMPLEMMA else _lemmagen(language)

    def words_only(word: str) -> str | None:
        # Suffix rules would rewrite numbers, codes and punctuation too.
        is_word = word.isalpha() or (any(map(str.isalpha, word)) and not any(map(str.isdigit, word)))
        lemma = lemmatize(word) if is_word else None
        return with_negation(word, lemma) if lemma and language == "cs" else lemma

    return words_only


def _simplemma(language: str) -> RawLemmatizer:
    from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY, DefaultStrategy

    code = _SIMPLEMMA_CODES.get(language, language)
    look_up = DEFAULT_DICTIONARY_FACTORY.get_dictionary(code).get
    analyse = DefaultStrategy().get_lemma
    if code != "en":
        return lambda word: analyse(word, code)

    def english(word: str) -> str | None:
        # On plain English words the analysis gains under 0.1 point over the word list, at three times the cost.
        if word.isalpha() and word.islower():
            # Plurals such as "Parisians" are listed with a capital.
            return look_up(word) or (look_up(word.capitalize()) if word.endswith("s") else None)
        return analyse(word, code)

    return english


def _lemmagen(language: str) -> RawLemmatizer:
    import lemmagen3

    model, folder = lemmagen3.Lemmatizer(), Path(lemmagen3.__file__).with_name("models")
    if str(folder).isascii():
        model.load_language(language)
    else:
        with chdir(folder):  # On Windows its C++ reader opens only ASCII paths.
            model.load_model(f"{language}.bin")

    def lemmatize(word: str) -> str | None:
        if not word.isprintable() or len(word.encode()) > _LEMMAGEN_MAX_BYTES:
            return None
        try:
            return str(model.lemmatize(word.lower()))
        except UnicodeDecodeError:  # Its rules cut bytes, and may cut a letter of another alphabet in two.
            return None

    return lemmatize


def is_spacy_package(name: str) -> bool:
    """Return whether a spaCy pipeline of this name is installed."""
    return name in importlib.metadata.entry_points(group="spacy_models").names


def is_spacy_folder(name: str) -> bool:
    """Return whether this is the path of a saved spaCy pipeline."""
    return (Path(name) / "config.cfg").is_file()


@cache
def load_spacy(name: str) -> RawLemmatizer:
    """Load a spaCy pipeline, which then sees each word alone."""
    spacy = import_extra("spacy", "spacy", f"The lemmatiser {name}")
    try:
        pipeline = spacy.load(name, exclude=["parser", "ner", "senter"])
    except (OSError, ValueError, ImportError) as error:
        raise InputError(f"spaCy cannot load the pipeline {name}: {error}") from error

    def lemmatize(word: str) -> str:
        # A ready-made Doc keeps spaCy's tokeniser from cutting the word up.
        return str(pipeline(spacy.tokens.Doc(pipeline.vocab, words=[word]))[0].lemma_)

    if not lemmatize("a"):
        raise InputError(f"The spaCy pipeline {name} assigns no lemmas. Choose one that has a lemmatiser.")
    return lemmatize
