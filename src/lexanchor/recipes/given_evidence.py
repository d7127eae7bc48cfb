"""The evidence that a user gives `train` or `fit_reranker`, from her arguments to prepared kinds."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from lexanchor.core.corpus import Corpus
from lexanchor.core.errors import InputError
from lexanchor.core.events import Note
from lexanchor.core.run import Run, State
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.evidence.encoder import Encoder
from lexanchor.evidence.kinds import Kind, check_evidence, prepare, stored_as, stored_kind
from lexanchor.evidence.parallel import Parallel
from lexanchor.evidence.parallel_checks import check_parallel
from lexanchor.evidence.protocols import Evidence
from lexanchor.evidence.vocabulary import Vocabulary
from lexanchor.formats.fingerprints import fingerprint
from lexanchor.formats.parallel.files import FilePair, check_parallel_files, parallel_paths
from lexanchor.text.parallel import ParallelText, read_parallel

ParallelFiles: TypeAlias = PathLike | Sequence[PathLike] | None


class GivenEvidence:
    """Checks all that is quick to check when it is made."""

    def __init__(
        self,
        parallel: ParallelFiles,
        parallel_pairs: Sequence[FilePair] | None,
        encoder: PathLike | None,
        own: Sequence[Evidence],
        encoding: str,
    ) -> None:
        self._files = [parallel] if isinstance(parallel, str | os.PathLike) else list(parallel or ())
        self._pairs, self._encoding = list(parallel_pairs or ()), encoding
        if not all(map(_is_path, self._files)):
            raise InputError("parallel takes paths. Give two files that hold one language each as parallel_pairs.")
        if not all(isinstance(pair, list | tuple) and [*map(_is_path, pair)] == [True] * 2 for pair in self._pairs):
            raise InputError('parallel_pairs takes a list of pairs of paths, such as [("nt.sw", "nt.en")].')
        if encoder is not None and not (_is_path(encoder) and os.fspath(encoder)):
            raise InputError("encoder takes the name or the folder of a sentence-transformers model.")
        check_evidence(own)
        self.quotes: Mapping[str, Sequence[str]] = {}  # from the parallel text, once it is read
        self._encoder = None if encoder is None else Encoder(os.fspath(encoder))
        self._evidence = [*filter(None, [self._encoder]), *own]

    def __bool__(self) -> bool:
        return self.has_parallel or bool(self._evidence)

    @property
    def has_parallel(self) -> bool:
        """Whether there is parallel text."""
        return bool(self._files or self._pairs)

    def check(self, source: TextSettings, target: TextSettings, run: Run) -> None:
        """Refuse a file that cannot be read, or an encoder that cannot be loaded."""
        check_parallel_files(self._files, self._pairs, (source.language, target.language), self._encoding)
        if self._encoder:
            self._encoder.load(run)

    def identity(self) -> dict[str, Any]:
        """Return plain data that changes with the evidence."""
        paths = parallel_paths(self._files, self._pairs)
        found: dict[str, Any] = {f"parallel {number}": fingerprint(path) for number, path in enumerate(paths, 1)}
        if paths:
            found["parallel encoding"] = self._encoding
        return found | {each.name: getattr(each, "identity", None) for each in self._evidence}

    def read(
        self, texts: Sequence[TextSettings], sides: Sequence[Corpus | Vectors | None], run: Run
    ) -> ParallelText | None:
        """Return the parallel text, once it has been checked against each side's vocabulary."""
        if not self.has_parallel:
            return None
        text = read_parallel(self._files, self._pairs, texts[0], texts[1], self._encoding, run, sides)
        self.quotes = text.quotes
        check_parallel(text, sides[0], sides[1], run)
        run.callback(Note(f"The parallel text has {len(text):,} sentence pairs."))
        names = [Path(path).name for path in (*self._files, *(pair[0] for pair in self._pairs))]
        self._evidence.insert(0, Parallel(f"parallel text ({', '.join(names[:3])}{', ...' * (len(names) > 3)})", text))
        return text

    def prepared(self, source: Vocabulary, target: Vocabulary, run: Run) -> list[Kind]:
        """Do each kind's costly work, or take it from a checkpoint. What that work needed is then let go."""
        kinds: list[Kind] = []
        while self._evidence:
            each, stage = self._evidence.pop(0), f"evidence {len(kinds)}"
            if isinstance(each, Parallel | Encoder):
                state = run.checkpoints.remembered(stage, partial(_state, each, source, target, run))
                arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
                kinds.append(stored_kind(each.name, state["type"], arrays))
            else:
                kinds.append(prepare(each, source, target, run))
        self._encoder = None
        return kinds


def _state(evidence: Parallel | Encoder, source: Vocabulary, target: Vocabulary, run: Run) -> State:
    scorer = evidence.prepare(source, target, run)
    return {**scorer.arrays, "type": stored_as(scorer)}


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)
