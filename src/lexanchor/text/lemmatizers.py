"""From the `lemmatizer` of a language's text settings to a function on words."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from weakref import WeakValueDictionary

from lexanchor.core.errors import InputError
from lexanchor.core.languages import key_among
from lexanchor.core.text_settings import STORED_TABLE, Lemmatizer, TextSettings
from lexanchor.text import lemma_libraries as libraries
from lexanchor.text.lemma_guards import guarded
from lexanchor.text.lemma_libraries import LEMMAGEN, SIMPLEMMA
from lexanchor.text.lemma_tables import read_lemma_table, spelled_table
from lexanchor.text.orthographies import orthography_of
from lexanchor.text.spelling_rules import speller

_BUILT_IN = (SIMPLEMMA, LEMMAGEN)
_OWN_TABLE = "give --lemmatizer a form-to-lemma TSV file or a spaCy pipeline"
# Slow lemmatisers remember their answers for as long as they are in use, so `portable` asks for no word twice.
_IN_USE: WeakValueDictionary[int, Callable[[str], str]] = WeakValueDictionary()


def load_lemmatizer(text: TextSettings) -> Callable[[str], str]:
    """Return the guarded word-to-lemma function of these settings.

    Raises:
        InputError: If there is no such lemmatiser, or none for the language.
    """
    lemmatize, rules = _load(text), speller(orthography_of(text), False)

    def spelled_lemma(word: str) -> str:
        lemma = lemmatize(word)
        return rules.spell(lemma) if lemma != word and rules.may_change(lemma) else lemma

    return spelled_lemma


def _load(text: TextSettings) -> Callable[[str], str]:
    choice = _resolve(text)
    if callable(choice):
        return _remembering(choice)
    if choice in _BUILT_IN:
        return guarded(libraries.load_library(choice, _language_code(text.language)))
    if choice == STORED_TABLE:
        return _from_table(text.lemma_table or {})
    if Path(choice).is_file():
        return _from_table(spelled_table(read_lemma_table(choice), text))
    return _remembering(libraries.load_spacy(choice))


def portable(text: TextSettings, forms: Iterable[str]) -> TextSettings:
    """Return settings that lemmatise `forms` alike after being saved, with no need of a file or a callable."""
    if text.lemmatizer is None:
        return text
    choice = _resolve(text)
    if isinstance(choice, str):
        if choice in (*_BUILT_IN, STORED_TABLE) or libraries.is_spacy_package(choice):
            return replace(text, lemmatizer=choice)
        if Path(choice).is_file():
            return replace(text, lemmatizer=STORED_TABLE, lemma_table=spelled_table(read_lemma_table(choice), text))
    lemmatize = load_lemmatizer(text)
    # An unchanged capitalised form is listed too, or it would get the lemma of its lower-case twin.
    table = {form: lemma for form in forms if (lemma := lemmatize(form)) != form or form != form.lower()}
    return replace(text, lemmatizer=STORED_TABLE, lemma_table=table)


def has_lemmatizer(language: str | None) -> bool:
    """Return whether a built-in lemmatiser serves the language."""
    return any(_language_code(language) in libraries.languages_of(library) for library in _BUILT_IN)


def lemmatizer_name(text: TextSettings, override: Lemmatizer | None = None) -> str:
    """Return a short name for the lemmatiser of these settings, or for the one that overrides it.

    That of a library or spaCy pipeline has its version, as in "simplemma==2.0.0", and can be given as `lemmatizer`.
    """
    if override is not None:
        text = replace(text, lemmatizer=override)
    if text.lemmatizer is None:
        return "none"
    choice = _resolve(text)
    if callable(choice):
        return "callable"
    version = libraries.version_of(choice)
    return Path(choice).name + (f"=={version}" if version else "")


def _language_code(language: str | None) -> str:
    return key_among(language, frozenset().union(*map(libraries.languages_of, _BUILT_IN))) or (language or "").strip()


def _resolve(text: TextSettings) -> Lemmatizer:
    """Return a callable, a built-in library's name, `STORED_TABLE`, a table's path or a spaCy pipeline."""
    choice = "default" if text.lemmatizer is None else text.lemmatizer
    if callable(choice):
        return choice
    if not isinstance(choice, str | os.PathLike):
        raise InputError(f"lemmatizer must be a name, a path or a callable, not a {type(choice).__name__}.")
    name = os.fspath(choice)
    if name.lower() in ("default", *_BUILT_IN):
        return _built_in(name.lower(), text.language)
    if name == STORED_TABLE and text.lemma_table is not None:
        return name
    if Path(name).is_file() or libraries.is_spacy_folder(name) or libraries.is_spacy_package(name):
        return name
    unpinned, _, version = name.rpartition("==")
    if unpinned and (installed := libraries.version_of(unpinned)):
        if installed != version:
            raise InputError(f"The lemmatiser {name} is wanted, and {installed} is installed. Install that version.")
        return _resolve(replace(text, lemmatizer=unpinned))
    raise InputError(
        f"The lemmatiser {name} is neither a file nor an installed spaCy pipeline. Choose from: default, "
        f"{', '.join(_BUILT_IN)}, the path of a form-to-lemma TSV file, or a spaCy pipeline "
        "(install one with: python -m spacy download NAME)."
    )


def _built_in(name: str, language: str | None) -> str:
    code = _language_code(language)
    if not code:
        raise InputError(
            "Lemmatising needs to know the language, and none is recorded. Give its code, such as en, with --lang, "
            f"--src-lang or --tgt-lang when making the model, or {_OWN_TABLE}."
        )
    preferred = _BUILT_IN[::-1] if code in libraries.LEMMAGEN_FIRST else _BUILT_IN
    allowed = preferred if name == "default" else (name,)
    for library in allowed:
        if code in libraries.languages_of(library):
            return library
    choices = sorted(set().union(*map(libraries.languages_of, allowed)))
    if not choices:
        raise InputError(f"The lemmatiser {name} is not installed. Install it with: pip install lemmagen3")
    kind = "built-in" if name == "default" else name
    raise InputError(
        f"There is no {kind} lemmatiser for the language {language!r}. Choose from: {', '.join(choices)}. "
        f"For any other language, {_OWN_TABLE}."
    )


def _from_table(table: Mapping[str, str]) -> Callable[[str], str]:
    return guarded(lambda word: table.get(word) or table.get(word.lower()))


def _remembering(lemmatize: Callable[[str], str | None]) -> Callable[[str], str]:
    return _IN_USE.setdefault(id(lemmatize), cache(guarded(lemmatize)))
