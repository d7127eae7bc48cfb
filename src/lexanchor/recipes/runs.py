"""What `embed` and `train` share: corpora as users give them, and what tells one input from another."""

import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from lexanchor.core.corpus import Corpus
from lexanchor.core.errors import InputError
from lexanchor.core.events import Note, Progress
from lexanchor.core.run import Run
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.fingerprints import fingerprint
from lexanchor.formats.folders.manifests import is_stored_folder
from lexanchor.formats.outputs import check_output
from lexanchor.formats.streams import open_whole
from lexanchor.text.encode import read_corpus
from lexanchor.text.lemmatizers import has_lemmatizer, lemmatizer_name
from lexanchor.text.normalize import word_normalizer
from lexanchor.text.orthographies import orthography_of
from lexanchor.text.phrases import with_phrases
from lexanchor.text.sources import as_paths, check_corpus, estimate_tokens, settled_text
from lexanchor.training.settings import SkipGramSettings

CorpusLike: TypeAlias = Corpus | PathLike | Sequence[PathLike]

# A word2vec header, a word and a decimal or raw bytes; or a GloVe line.
_VECTOR_FILE = re.compile(
    rb"(\xef\xbb\xbf)?(\d+ \d+\s*\n\S+ (-?\d+\.\d|.*[\x00-\x08])|\S+( -?\d+\.\d+(e-?\d+)?){10})", re.DOTALL
)
_CHECKED_AT_ONCE = 1 << 22


def is_vector_file(path: Path) -> bool:
    """Say whether a file given as a corpus holds word vectors, which would read as a text of numbers."""
    if not path.is_file():
        return False
    with open_whole(path) as stream:
        return bool(_VECTOR_FILE.match(stream.read(1000)) or {".vec", ".bin"} & set(path.suffixes[-2:]))


def check_run_output(
    output: PathLike | None, inputs: Sequence[CorpusLike | Vectors | None], overwrite: bool, *, folder: bool
) -> None:
    """Refuse an output that cannot be written, or would be read as part of a corpus."""
    if output is None:
        return
    paths = [path for given in inputs if not isinstance(given, Corpus | Vectors | None) for path in as_paths(given)]
    for path in paths:
        if path.resolve() in Path(output).resolve().parents and path.is_dir() and not is_stored_folder(path):
            raise InputError(f"{output} is inside the corpus {path}, all of which is read as text. Write it elsewhere.")
    check_output(output, overwrite, folder=folder)


@dataclass(frozen=True)
class CorpusInput:
    """A corpus that has passed the quick checks, and may not have been read yet."""

    given: CorpusLike
    text: TextSettings
    encoding: str

    def __post_init__(self) -> None:
        if isinstance(self.given, Corpus):
            return
        for path in as_paths(self.given):
            if is_stored_folder(path) or is_vector_file(path):
                raise InputError(f"{path} holds vectors or a model, and text is needed here. Give a corpus.")
        check_corpus(self.given, self.encoding, self.text)
        word_normalizer(self.settled)  # an unknown lemmatiser fails here, not after the other corpus is read

    @cached_property
    def settled(self) -> TextSettings:
        """The text settings that the corpus has, or will have."""
        return self.given.text if isinstance(self.given, Corpus) else settled_text(self.given, self.encoding, self.text)

    def tokens(self) -> int:
        """Return the number of tokens, roughly if the text is unread."""
        if isinstance(self.given, Corpus):
            return len(self.given.tokens)
        return estimate_tokens(self.given, self.encoding, self.text.language)

    def identity(self) -> dict[str, Any]:
        """Return plain data that changes with the text or the way in which it is read."""
        if isinstance(self.given, Corpus):
            return {"sha256": digest(self.given.words, self.given.tokens, self.given.offsets)}
        files = {f"file {number}": fingerprint(path) for number, path in enumerate(as_paths(self.given), 1)}
        return {**files, "encoding": self.encoding, **text_identity(self.text)}

    def read(self, name: str, min_count: int, max_vocab: int | None, run: Run) -> Corpus:
        """Encode the text, or take it from the checkpoint `name`."""
        given = self.given
        corpus = (
            given
            if isinstance(given, Corpus)
            else run.checkpoints.corpus(
                name,
                lambda: read_corpus(
                    given,
                    self.settled,
                    encoding=self.encoding,
                    min_count=min_count,
                    max_vocab=max_vocab,
                    # Not inside the checkpoint: Windows cannot discard a folder while a map of it is open.
                    scratch=run.checkpoints.folder and run.checkpoints.folder.parent,
                    threads=run.threads,
                    summarize=True,
                    callback=run.callback,
                ),
            )
        )
        _check_ids(corpus, name)
        if len(corpus.tokens) == len(corpus.offsets) - 1:
            raise InputError(
                f"No line of the {name} has two words that reach the minimum count, so no word has a context. "
                "Give running text rather than a word list, or lower --min-count."
            )
        run.callback(Note(f"The {name} has {len(corpus.tokens):,} tokens of {len(corpus.counts):,} words to train on."))
        return corpus


def phrases_added(corpus: Corpus, name: str, given: Iterable[str], settings: SkipGramSettings, run: Run) -> Corpus:
    """Return the corpus with its phrases, among them those of the `given` entries, and say how many they are."""
    run.callback(Progress(f"Finding the phrases of the {name}", 0, 1))
    found = with_phrases(corpus, given, settings.min_count, settings.max_vocab, run.seed)
    run.callback(Progress(f"Finding the phrases of the {name}", 1, 1))
    run.callback(Note(f"The {name} has {len(found.counts) - len(corpus.counts):,} phrases."))
    return found


def text_identity(text: TextSettings) -> dict[str, Any]:
    """Return plain data that changes with the way in which text becomes words."""
    plain = {field.name: getattr(text, field.name) for field in fields(text) if field.compare}
    plain["orthography"] = digest(asdict(orthography_of(text)))
    is_file = isinstance(text.lemmatizer, str | os.PathLike) and os.path.isfile(text.lemmatizer)  # noqa: PTH113
    plain["lemmatizer"] = fingerprint(str(text.lemmatizer)) if is_file else lemmatizer_name(text)
    if text.lemmatizer is None and has_lemmatizer(text.language):  # which the evidence on word forms consults
        plain["default lemmatizer"] = lemmatizer_name(text, "default")
    return plain


def _check_ids(corpus: Corpus, name: str) -> None:
    """Refuse what would take the kernels out of bounds: a corpus built by hand, or damaged in a checkpoint."""
    tokens, offsets = np.asarray(corpus.tokens), np.asarray(corpus.offsets)
    sound = len(offsets) > 0 and offsets[0] == 0 and offsets[-1] == len(tokens)
    for start in range(0, max(len(tokens), len(offsets)), _CHECKED_AT_ONCE):
        ids, ends = (array[start : start + _CHECKED_AT_ONCE + 1] for array in (tokens, offsets))
        sound &= ids.min(initial=0) >= 0 and ids.max(initial=0) < len(corpus.counts) and (ends[1:] >= ends[:-1]).all()
    if not sound:
        raise InputError(
            f"The {name} has token ids outside its vocabulary, or offsets outside its tokens. "
            "Make it with read_corpus or, if it came from a checkpoint, delete that folder."
        )


def digest(*parts: object) -> str:
    """Return the SHA-256 of arrays and plain data."""
    total = hashlib.sha256()
    for part in parts:
        total.update(np.ascontiguousarray(part).data if isinstance(part, np.ndarray) else ascii(part).encode())
    return total.hexdigest()


def vectors_identity(vectors: Vectors) -> dict[str, Any]:
    """Return plain data that changes with the vectors."""
    return {"sha256": digest(list(vectors.words), vectors.matrix, vectors.outputs)}
