"""The two languages of a run, from what `train` is given to what a recipe needs."""

from dataclasses import dataclass, replace
from typing import Any, get_args

from lexanchor.core.checks import check_choice
from lexanchor.core.corpus import Corpus
from lexanchor.core.errors import InputError, warn
from lexanchor.core.languages import standard_code
from lexanchor.core.run import Run
from lexanchor.core.text_settings import Lemmatizer, TextSettings
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.folders.manifests import is_stored_folder
from lexanchor.formats.folders.models import load_vectors
from lexanchor.recipes.given_evidence import GivenEvidence
from lexanchor.recipes.runs import CorpusInput, CorpusLike, is_vector_file, text_identity, vectors_identity
from lexanchor.recipes.train_settings import Sides, TrainSettings
from lexanchor.text.joining import joined_corpus, joined_vectors
from lexanchor.text.sources import as_paths
from lexanchor.training.settings import SkipGramSettings


@dataclass(frozen=True)
class BothSides:
    """Each language's unread corpus, or None where parallel text is all there is, and how its words are made."""

    source: CorpusInput | None
    target: CorpusInput | Vectors | None
    texts: tuple[TextSettings, TextSettings]

    @classmethod
    def open(
        cls,
        source: CorpusLike | None,
        target: CorpusLike | Vectors | None,
        texts: tuple[TextSettings, TextSettings],
        encodings: tuple[str, str],
        evidence: GivenEvidence,
        settings: TrainSettings,
    ) -> "BothSides":
        """Make the quick checks."""
        if (source is None or target is None) and not evidence.has_parallel:
            raise InputError("Give a corpus for each language, or translated sentences with --parallel.")
        first = None if source is None else CorpusInput(source, texts[0], encodings[0])
        second = None if target is None else _open_target(target, texts[1], encodings[1], settings)
        # Text that was read or trained on earlier brings its own settings.
        source_text = first.settled if first else texts[0]
        target_text = second.text if isinstance(second, Vectors) else second.settled if second else texts[1]
        return cls(first, second, (source_text, target_text))

    def tokens(self) -> list[int]:
        """Return the rough size of each corpus that is given."""
        return [side.tokens() for side in (self.source, self.target) if isinstance(side, CorpusInput)]

    def identity(self) -> dict[str, Any]:
        """Return plain data that changes with the text, or with the way in which it is read."""
        return {
            name: vectors_identity(side)
            if isinstance(side, Vectors)
            else side.identity()
            if side
            else text_identity(text)
            for name, side, text in zip(("source", "target"), (self.source, self.target), self.texts, strict=True)
        }

    def read(
        self, evidence: GivenEvidence, guess: SkipGramSettings, min_count: int | None, run: Run
    ) -> tuple[Corpus, Corpus | Vectors]:
        """Read the corpora, and join the parallel text to them. A translated word counts even if it is seen once."""
        source = self.source.read("source corpus", guess.min_count, guess.max_vocab, run) if self.source else None
        target: Any = self.target
        if isinstance(target, CorpusInput):
            target = target.read("target corpus", guess.min_count, guess.max_vocab, run)
        parallel = evidence.read(self.texts, (source, target), run)
        if parallel is None:
            assert source
            return source, target
        limits = min_count or 1, guess.max_vocab
        join = joined_vectors if isinstance(target, Vectors) else joined_corpus
        return joined_corpus(source, parallel.source, *limits), join(target, parallel.target, *limits)


def side_text(
    text: TextSettings,
    side: str,
    language: str | None,
    lemmatized: Sides | None,
    lemmatizer: Lemmatizer | None,
    orthography: PathLike | None = None,
) -> TextSettings:
    """Return the settings of the "source" or the "target"."""
    if lemmatized is not None:
        check_choice("lemmatize_corpus", lemmatized, get_args(Sides))
    wanted = lemmatized in (side, "both")
    if not wanted and (lemmatizer is not None or (lemmatized is None and text.lemmatizer is not None)):
        raise InputError(
            f"A lemmatiser is given, but the {side} is not to be lemmatised. Add --lemmatize-corpus, or leave it out."
        )
    chosen = (lemmatizer or text.lemmatizer or "default") if wanted else None
    return replace(
        text, language=language or text.language, lemmatizer=chosen, orthography=orthography or text.orthography
    )


def _open_target(
    target: CorpusLike | Vectors, text: TextSettings, encoding: str, settings: TrainSettings
) -> CorpusInput | Vectors:
    no_outputs = (
        "{} has no output vectors, so it can be mapped but not anchored to. "
        "Use lexanchor map, or give a corpus, or a vectors folder from lexanchor embed."
    )
    if not isinstance(target, Vectors):
        path = None if isinstance(target, Corpus) else next(iter(as_paths(target)), None)
        if path is not None and is_vector_file(path):
            raise InputError(no_outputs.format(f"The vector file {path}"))
        if path is None or not is_stored_folder(path):
            return CorpusInput(target, text, encoding)
        target = load_vectors(path)
    if target.outputs is None or target.counts is None:
        raise InputError(no_outputs.format("The target"))
    if settings.dim not in (None, target.dim):
        raise InputError(f"--dim is {settings.dim}, but the target vectors have {target.dim} dimensions. Leave it out.")
    if text.lemmatizer is not None and target.text.lemmatizer is None:
        raise InputError("Saved target vectors cannot be lemmatised. Make them with embed --lemmatize-corpus.")
    if len({standard_code(code) or code for code in (text.language, target.text.language) if code}) > 1:
        warn(
            f"--tgt-lang is {text.language}, but the target vectors were made for {target.text.language}, which stands."
        )
    return replace(target, text=replace(target.text, language=target.text.language or text.language))
