"""Training ESIM and predicting with it. Importing this file imports PyTorch."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lexanchor.core.errors import InputError, TrainingError
from lexanchor.core.events import Note, Progress, ignore
from lexanchor.core.run import Device, Run
from lexanchor.core.types import Floats, Ints
from lexanchor.xnli.esim import Esim
from lexanchor.xnli.inputs import EncodedPairs
from lexanchor.xnli.settings import EsimSettings

_SCORING_BATCH = 64
# Batches are cut from this many batches' worth of shuffled pairs, sorted by length.
_POOL_BATCHES = 64
_BAND_BATCHES = 4
_MAX_GRADIENT_NORM = 5.0


def check_device(device: Device) -> None:
    """Refuse a GPU that PyTorch cannot reach."""
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError(
            f"--device cuda needs an NVIDIA GPU, and PyTorch {torch.__version__} finds none. "
            "Use --device cpu, or check the driver and install a CUDA build of PyTorch."
        )


@contextmanager
def _torch_session(run: Run) -> Iterator[None]:
    """Set PyTorch's threads and random state, and give the caller's back afterwards."""
    earlier = torch.get_num_threads()
    torch.set_num_threads(run.threads)
    try:
        with torch.random.fork_rng(devices=[torch.cuda.current_device()] if run.device == "cuda" else []):
            torch.default_generator.manual_seed(run.seed)
            if run.device == "cuda":
                torch.cuda.manual_seed(run.seed)
            yield
    except torch.cuda.OutOfMemoryError as error:
        raise TrainingError("The GPU is out of memory. Lower --batch-size or --hidden, or use --device cpu.") from error
    finally:
        torch.set_num_threads(earlier)


def length_batches(pairs: EncodedPairs, size: int, random: np.random.Generator) -> list[Ints]:
    """Return every pair once, in shuffled batches of similar lengths, so that little time goes on padding."""

    def sorted_parts(chosen: Ints, lengths: Ints, part: int) -> list[Ints]:
        return np.split(chosen[np.argsort(lengths[chosen], kind="stable")], range(part, len(chosen), part))

    pool = size * _POOL_BATCHES
    batches = [
        batch
        for pooled in np.split(random.permutation(len(pairs)), range(pool, len(pairs), pool))
        for band in sorted_parts(pooled, pairs.premises.lengths, size * _BAND_BATCHES)
        for batch in sorted_parts(band, pairs.hypotheses.lengths, size)
    ]
    return [batches[place] for place in random.permutation(len(batches))]


def _logits(network: Esim, pairs: EncodedPairs, table: Tensor, batch: Ints) -> Tensor:
    inputs = []
    for side in (pairs.premises, pairs.hypotheses):
        tokens, lengths = (torch.as_tensor(array, device=table.device) for array in side.padded(batch))
        inputs += [torch.nn.functional.embedding(tokens.T, table), lengths]
    return network(*inputs)


def _predict(network: Esim, pairs: EncodedPairs, run: Run) -> Ints:
    table, labels = torch.as_tensor(pairs.table, device=run.device), np.empty(len(pairs), np.int64)
    batches = length_batches(pairs, _SCORING_BATCH, np.random.default_rng(0))
    network.eval()
    with torch.no_grad():
        for done, batch in enumerate(batches, 1):
            labels[batch] = _logits(network, pairs, table, batch).argmax(dim=1).cpu().numpy()
            run.callback(Progress("Scoring", done, len(batches)))
    return labels


def predict(weights: Mapping[str, Floats], settings: EsimSettings, pairs: EncodedPairs, run: Run) -> Ints:
    """Return the likeliest label of each pair."""
    with _torch_session(run):
        network = Esim(pairs.table.shape[1], settings)
        shapes = {name: tuple(values.shape) for name, values in network.state_dict().items()}
        if shapes != {name: values.shape for name, values in weights.items()}:
            raise InputError("The classifier's weights do not fit its settings. Restore it, or train it again.")
        network.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
        return _predict(network.to(run.device), pairs, run)


def fit(
    train: EncodedPairs, dev: EncodedPairs, settings: EsimSettings, run: Run
) -> tuple[dict[str, Floats], list[dict[str, Any]]]:
    """Return the weights of the first epoch with the best development accuracy, and a record of each epoch."""
    random = np.random.default_rng(run.seed)
    steps, done = settings.epochs * math.ceil(len(train) / settings.batch_size), 0
    history: list[dict[str, Any]] = []
    weights, best_epoch, best_accuracy = {}, 0, -1.0
    with _torch_session(run), torch.enable_grad():
        network = Esim(train.table.shape[1], settings).to(run.device)
        optimizer = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
        table, labels = (torch.as_tensor(array, device=run.device) for array in (train.table, train.labels))
        for epoch in range(1, settings.epochs + 1):
            network.train()
            total = 0.0
            for batch in length_batches(train, settings.batch_size, random):
                if settings.decay:
                    optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - done / steps)
                loss = torch.nn.functional.cross_entropy(_logits(network, train, table, batch), labels[batch])
                optimizer.zero_grad()
                loss.backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT_NORM)
                optimizer.step()
                total, done = total + loss.item() * len(batch), done + 1
                if not math.isfinite(total):
                    raise TrainingError(f"Training diverged in epoch {epoch}. Lower --learning-rate.")
                run.callback(Progress("Training the classifier", done, steps))
            accuracy = 100 * float(np.mean(_predict(network, dev, replace(run, callback=ignore)) == dev.labels))
            history.append({"epoch": epoch, "loss": total / len(train), "dev_accuracy": accuracy})
            run.callback(Note(f"Epoch {epoch}: loss {total / len(train):.3f}, development accuracy {accuracy:.2f}"))
            if accuracy > best_accuracy:
                best_epoch, best_accuracy = epoch, accuracy
                weights = {name: values.cpu().numpy().copy() for name, values in network.state_dict().items()}
            elif epoch - best_epoch >= settings.patience:
                break
    run.callback(Progress("Training the classifier", steps, steps))
    return weights, history
