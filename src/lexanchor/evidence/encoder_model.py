"""Running a pretrained sentence encoder over single words, each only once."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from lexanchor.core.errors import InputError, import_extra, warn
from lexanchor.core.events import Progress
from lexanchor.core.run import Run

_BATCH_WORDS = 256
_LONGEST_WORD = 100
_SAMPLED_WEIGHTS = 1000


class WordEncoder:
    """A sentence-transformers model, by its name on the Hugging Face hub or its folder."""

    def __init__(self, name: str, run: Run) -> None:
        library = import_extra("sentence_transformers", "encoder", "--encoder")
        import torch
        from transformers.utils import logging

        logging.disable_progress_bar()
        try:
            self._model = library.SentenceTransformer(name, device=run.device)
        except Exception as error:  # the hub, the tokenisers and the weights' readers each have their own classes
            reason = next(iter(str(error).strip().splitlines()), type(error).__name__)
            raise InputError(
                f"Cannot load the encoder {name}: {reason} Give a sentence-transformers model's folder or, with a "
                "network, its name, such as sentence-transformers/LaBSE."
            ) from error
        self._name, self._run, self._identity = name, run, _identity(self._model)
        # Five times as fast where the CPU has the instructions, and slower where they are emulated.
        if run.device == "cpu" and (torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()):
            self._model.to(torch.bfloat16)

    def __call__(self, words: Sequence[str]) -> NDArray[np.float16]:
        """Return the (words, dim) unit vectors, from the user's cache as far as it has them."""
        words = self._as_known([word[:_LONGEST_WORD] for word in words])
        with self._cache() as cache:
            stored = (cache.execute("SELECT * FROM vectors WHERE word = ?", (word,)).fetchone() for word in words)
            found = dict(filter(None, stored))
            missing = [word for word in dict.fromkeys(words) if word not in found]
            for rows in self._encoded(missing):
                found.update(rows)
                with cache:  # each batch is kept, so an interrupted run loses nothing
                    cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        return np.array([np.frombuffer(found[word], "<f2") for word in words], np.float16)

    def _lengths(self, words: Sequence[str]) -> list[int]:
        return list(self._model.tokenizer(words, return_length=True)["length"]) if words else []

    def _as_known(self, words: list[str]) -> list[str]:
        """Give a word its capital back where the encoder has it in fewer pieces that way, as it has a name."""
        capitalised = [word[:1].upper() + word[1:] for word in words]
        options = zip(words, capitalised, self._lengths(words), self._lengths(capitalised), strict=True)
        return [name if shorter < length else word for word, name, length, shorter in options]

    def _encoded(self, words: Sequence[str]) -> Iterator[list[tuple[str, bytes]]]:
        import torch

        if not words:
            return
        lengths = self._lengths(words)
        stage, done, threads = f"Encoding words with {Path(self._name).name}", 0, torch.get_num_threads()
        torch.set_num_threads(self._run.threads)
        try:
            # Words of one length in tokens need no padding.
            for _, group in groupby(sorted(zip(lengths, words, strict=True)), key=lambda entry: entry[0]):
                alike = [word for _, word in group]
                for start in range(0, len(alike), _BATCH_WORDS):
                    self._run.callback(Progress(stage, done, len(words)))
                    batch = alike[start : start + _BATCH_WORDS]
                    vectors = self._model.encode(
                        batch, batch_size=_BATCH_WORDS, normalize_embeddings=True, show_progress_bar=False
                    )
                    yield [(word, row.astype("<f2").tobytes()) for word, row in zip(batch, vectors, strict=True)]
                    done += len(batch)
        finally:
            torch.set_num_threads(threads)
        self._run.callback(Progress(stage, done, len(words)))

    @contextmanager
    def _cache(self) -> Iterator[sqlite3.Connection]:
        folder = user_cache_path("lexanchor") / "encoders"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it lists the words of private corpora
            cache = _opened(folder / f"{self._identity}.sqlite")
        except (OSError, sqlite3.Error) as error:
            warn(f"Cannot keep encoded words in {folder} ({error}), so the next run will encode them again.")
            cache = _opened(":memory:")
        with closing(cache):
            yield cache


def _opened(path: Path | str) -> sqlite3.Connection:
    cache = sqlite3.connect(path, timeout=60)
    cache.execute("CREATE TABLE IF NOT EXISTS vectors (word TEXT PRIMARY KEY, vector BLOB)")
    return cache


def _identity(model: Any) -> str:
    """Return a digest that changes with the model's layers and weights, which its name need not."""
    total = hashlib.sha256(repr(model).encode())
    for weights in model.state_dict().values():
        values = weights.flatten()
        total.update(values[:: len(values) // _SAMPLED_WEIGHTS + 1].float().cpu().numpy().tobytes())
    return total.hexdigest()[:32]
