"""The user's files: found, tried and hashed once each, before any work."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from lexanchor.core.errors import InputError
from lexanchor.core.text_settings import TextSettings
from lexanchor.experiments.parsing import located
from lexanchor.experiments.steps import InputFile, installed
from lexanchor.experiments.study import Study, filled
from lexanchor.formats.dictionaries.files import read_dictionary
from lexanchor.formats.vectors.files import read_vectors
from lexanchor.recipes.runs import CorpusInput
from lexanchor.text.lemmatizers import lemmatizer_name, load_lemmatizer
from lexanchor.text.orthographies import orthography_of
from lexanchor.text.segmenters import SEGMENTERS, segmenter
from lexanchor.text.sources import estimate_tokens, settled_text
from lexanchor.xnli.files import read_nli


class Inputs:
    """The files that a study names, relative to the folder `data`; its code is relative to its own folder, `home`."""

    def __init__(self, study: Study, data: Path, home: Path) -> None:
        self._study, self._data, self._home = study, data, home
        self._files: dict[Path, InputFile] = {}
        self._tried: set[tuple[Path, str]] = set()
        self._nli_languages: dict[Path, str] = {}
        self._tokens: dict[str, int] = {}

    def text(self, name: str) -> TextSettings:
        """Return a language's text settings but for the lemmatiser."""
        language = self._study.languages[name]
        text = TextSettings(name, **language.text())
        if (choice := language.orthography) is None:
            return text
        with located(f"languages: {name}: orthography"):
            if language.corpus is None:
                raise InputError("It applies to a corpus, and finished vectors keep their words. Leave it out.")
            choice = choice if choice in ("default", "none") else str(self._path(choice))
            # The rules themselves, so that the cache notices an edit to the file.
            return replace(text, orthography=orthography_of(replace(text, orthography=choice)))

    def corpus(self, name: str) -> InputFile:
        """Return a language's corpus."""
        language, text = self._study.languages[name], self.text(name)
        place = f"languages: {name}: corpus"
        return self._file(
            place, language.corpus, lambda path: (CorpusInput(path, text, language.encoding), segmenter(text))
        )

    def tokens(self, name: str) -> int:
        """Return roughly how many tokens a language's corpus has."""
        if name not in self._tokens:
            self._tokens[name] = estimate_tokens(self.corpus(name).path, self._study.languages[name].encoding, name)
        return self._tokens[name]

    def versions(self, name: str) -> dict[str, str]:
        """Return the versions of what turns a language's text into words. A lemmatiser's is in its name."""
        language, text = self._study.languages[name], self.text(name)
        if language.corpus is not None:
            text = settled_text(self.corpus(name).path, language.encoding, text)
        segmenting = SEGMENTERS[text.tokenizer].packages if text.tokenizer in SEGMENTERS else ()
        return installed("regex", "sacremoses", *segmenting, *["opencc"] * (text.chinese != "keep"))

    def vectors(self, name: str, lemmas: bool) -> InputFile:
        """Return a language's finished vectors."""
        language, key = self._study.languages[name], "lemma_vectors" if lemmas else "vectors"
        trial = partial(
            read_vectors, encoding=language.encoding, skip_undecodable=language.skip_undecodable, max_vocab=1
        )
        return self._file(f"languages: {name}: {key}", getattr(language, key), trial)

    def lemmatizer(self, name: str) -> str | InputFile:
        """Return a language's lemmatiser: a library's name and version, or the user's file."""
        place, choice = f"languages: {name}: lemmatizer", self._study.languages[name].lemmatizer
        if self._path(choice).exists():
            return self._file(place, choice, lambda path: load_lemmatizer(TextSettings(name, lemmatizer=str(path))))
        with located(place):
            if Path(choice).exists():
                raise InputError(f"{self._data / choice} does not exist. Give the path from the data folder.")
            return lemmatizer_name(TextSettings(name, lemmatizer=choice))

    def dictionary(self, part: str, source: str, target: str) -> InputFile:
        """Return the "train" or "test" dictionary of one direction."""
        path = filled(getattr(self._study.dictionaries, part), src=source, tgt=target)
        return self._file(f"dictionaries: {part}", path, partial(read_dictionary, languages=(source, target)))

    def seed(self, name: str, source: str, target: str) -> InputFile:
        """Return a supervised system's dictionary."""
        system = self._study.systems[name]
        if system.train is None and system.train_pairs is None:
            return self.dictionary("train", source, target)

        def trial(path: Path) -> None:
            if (found := len(read_dictionary(path, case="keep", languages=(source, target)))) < (
                system.train_pairs or 0
            ):
                raise InputError(f"train_pairs is {system.train_pairs:,}, and {path} has only {found:,} pairs.")

        pattern = (self._study.dictionaries.train or "") if system.train is None else system.train
        return self._file(f"systems: {name}: train", filled(pattern, src=source, tgt=target), trial)

    def code(self, file: str) -> InputFile:
        """Return the file of a user's function."""
        if not (path := (self._home / file).absolute()).is_file():
            raise InputError(f"{path} does not exist. Give the path from the study file's folder.")
        return self._file("method", str(path), lambda _: None)

    def nli(self, part: str, name: str) -> InputFile:
        """Return a language's "train", "dev" or "test" sentence pairs."""

        def trial(path: Path) -> None:
            # XNLI is published as one file, whose rows name their languages.
            if read_nli(path, name).language is None and (other := self._nli_languages.setdefault(path, name)) != name:
                raise InputError(
                    f"{path} has no language column, so it cannot serve both {other} and {name}. "
                    "Put {lang} in the path."
                )

        return self._file(f"xnli: {part} ({name})", filled(getattr(self._study.xnli, part), lang=name), trial)

    def _path(self, given: str) -> Path:
        # `Path.expanduser` raises for a name such as ~old.txt, which is no user's home.
        return (self._data / os.path.expanduser(given)).absolute()  # noqa: PTH111

    def _file(self, place: str, given: str | None, trial: Callable[[Path], object]) -> InputFile:
        path = self._path(given or "")
        if (path, place) not in self._tried:
            with located(place):
                if not given or not path.exists():
                    raise InputError(f"{path} does not exist. Check the name, and give the data folder with --data.")
                trial(path)
                if path not in self._files:
                    self._files[path] = InputFile.at(path)
            self._tried.add((path, place))
        return self._files[path]

    def paths(self) -> list[Path]:
        """Return all that were asked for."""
        return list(self._files)
