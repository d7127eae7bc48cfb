"""A run that can be resumed, however late it was stopped."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexanchor.core.checks import check_number
from lexanchor.core.errors import InputError, TrainingError
from lexanchor.core.events import Note
from lexanchor.core.run import Run
from lexanchor.core.types import PathLike
from lexanchor.core.version import __version__
from lexanchor.formats.folders.manifests import reading
from lexanchor.formats.outputs import OutputError, check_output, clear_drafts
from lexanchor.formats.private import private_path
from lexanchor.recipes.runs import digest
from lexanchor.training.checkpoints import FolderCheckpoints, checkpoint_folder


def run_key(identity: Mapping[str, Any]) -> str:
    """Return a hash of a run's inputs and settings, and of this release."""
    return digest(json.dumps(_versioned(identity), sort_keys=True))


def has_finished(run: Run, output: PathLike, identity: Mapping[str, Any], format: str = "folder") -> bool:
    """Say whether `output` is this very run's result, and tidy up after it if so. Refuse any other that exists."""
    finished = False
    with suppress(InputError, OSError, RuntimeError):  # There is no output, or none that can be vouched for.
        if format == "folder":
            with reading(output) as (_, manifest):
                finished = manifest.get("run_key") == run_key(identity)
        else:
            finished = _receipt(Path(output), identity, format).exists()
    if not finished:
        check_output(output, folder=format == "folder")
        return False
    checkpoints = FolderCheckpoints(checkpoint_folder(output))
    with checkpoints.claimed(), suppress(InputError, OSError):
        if checkpoints.belongs_to(_versioned(identity)):
            checkpoints.discard()
    clear_drafts(output)
    run.callback(Note(f"Nothing to resume: this run has finished, and {output} is its result."))
    return True


def note_finished_file(output: PathLike, identity: Mapping[str, Any], format: str) -> None:
    """Let `has_finished` know a vector file, which has no manifest to hold the run's key."""
    with suppress(OSError, RuntimeError):
        _receipt(Path(output), identity, format, create=True).touch()


@contextmanager
def resumable(
    run: Run, output: PathLike | None, identity: Mapping[str, Any], resume: bool, interval: float
) -> Iterator[Run]:
    """Yield the run with checkpoints beside `output`, and delete them once nothing in them is of use."""
    check_number("checkpoint_seconds", interval, 0)
    if output is None:
        if resume:
            raise InputError("Only a run with an output keeps checkpoints. Give the same output to resume it.")
        yield run
        return
    checkpoints = FolderCheckpoints(checkpoint_folder(output), interval)
    with checkpoints.claimed():
        clear_drafts(output)
        resumed = checkpoints.begin(_versioned(identity), resume)
        if resume:
            news = f"Resuming from {checkpoints.folder}." if resumed else "Nothing to resume; starting afresh."
            run.callback(Note(news))
        try:
            yield replace(run, checkpoints=checkpoints)
        except OutputError as error:
            raise OutputError(f"{error} The run is kept: clear the way, and repeat it with --resume.") from error
        except (InputError, TrainingError) as error:
            # These recur with the same inputs, and the checkpoint would stand in the way of a corrected command.
            if isinstance(error, TrainingError) or not (resumed or checkpoints.holds_training()):
                checkpoints.discard()
            raise
        checkpoints.discard()


def _versioned(identity: Mapping[str, Any]) -> dict[str, Any]:
    return {**identity, "lexanchor version": __version__}


def _receipt(output: Path, identity: Mapping[str, Any], format: str, create: bool = False) -> Path:
    status = output.stat()
    name = digest(run_key(identity), format, status.st_size, status.st_mtime_ns)
    return private_path("finished", name, create=create)
