"""Streaming a corpus as blocks of segmented text, on all cores."""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import groupby

from lexanchor.core.events import Callback, Progress
from lexanchor.core.text_settings import TextSettings
from lexanchor.formats.corpora.files import Document, read_documents
from lexanchor.formats.corpora.table import pieces_of
from lexanchor.text.blocks import blocks_of
from lexanchor.text.segmenters import Segmenting, finished_blocks
from lexanchor.text.sources import Paths, as_paths, corpus_files, corpus_name
from lexanchor.text.workers import Job, results


def read_blocks(
    paths: Paths, encoding: str, text: TextSettings, formats: Counter[str], threads: int, callback: Callback
) -> Generator[str, None, None]:
    """Yield the blocks, which do not depend on `threads`. Count the files of each format, and report their bytes."""
    paths = as_paths(paths)
    sizes = [(file, file.stat().st_size) for file in corpus_files(paths)]
    stage, total = f"Reading {corpus_name(path.name or path for path in paths)}", sum(size for _, size in sizes)
    segmenting = Segmenting.of(text)

    def jobs_of(done: int, document: Document) -> Iterator[Job]:
        formats[document.format.name] += 1
        name = document.reading.name
        for is_deferred, pieces in groupby(pieces_of(document.format, document.reading), callable):
            for piece in pieces if is_deferred else blocks_of(pieces, name):  # type: ignore[arg-type]
                share = min(1.0, (done + document.position()) / max(total, 1))
                yield Job(partial(finished_blocks, piece, segmenting, name), is_deferred or segmenting.is_slow, share)

    def jobs() -> Generator[Job, None, None]:
        done = 0
        for file, size in sizes:
            yield from read_documents(file, partial(jobs_of, done), encoding, text.language, threads)
            done += size

    callback(Progress(stage, 0, total))
    with closing(jobs()) as all_jobs, closing(results(all_jobs, threads)) as finished:
        for job, blocks in finished:
            yield from blocks
            callback(Progress(stage, round(job.share * total), total))
    callback(Progress(stage, total, total))
