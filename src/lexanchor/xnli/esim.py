"""The Enhanced Sequential Inference Model. Importing this file imports PyTorch."""

import torch
from torch import Tensor, nn

from lexanchor.xnli.files import LABELS
from lexanchor.xnli.settings import EsimSettings


class BiLstm(nn.Module):
    """A bidirectional LSTM whose states do not depend on the padding.

    Packed sequences do the same, but miss the CPU's fused kernel. So each sentence is reversed within its own length,
    and padding comes last in both directions.
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.rightward, self.leftward = nn.LSTM(inputs, hidden), nn.LSTM(inputs, hidden)

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        """Take (tokens, batch, inputs) to (tokens, batch, 2 × hidden)."""
        tokens, batch, _ = rows.shape
        places = torch.arange(tokens, device=rows.device)[:, None]
        mirrored = torch.where(places < lengths, lengths - 1 - places, places)
        order = (mirrored * batch + torch.arange(batch, device=rows.device)).flatten()

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, order).view(tokens, batch, -1)

        return torch.cat([self.rightward(rows)[0], reverse(self.leftward(reverse(rows))[0])], dim=2)


class _Reader(nn.Module):
    """The layers that read one sentence of a pair."""

    def __init__(self, dim: int, settings: EsimSettings) -> None:
        super().__init__()
        hidden = settings.hidden
        self.encoder = BiLstm(dim, hidden)
        self.projection = nn.Linear(8 * hidden, hidden) if settings.projection else None
        self.composer = BiLstm(hidden if settings.projection else 8 * hidden, hidden)

    def compose(self, own: Tensor, attended: Tensor, lengths: Tensor, padding: Tensor) -> Tensor:
        """Compare each token with what it attends to, and pool to (batch, 4 × hidden). `padding` is (tokens, batch)."""
        features = torch.cat([own, attended, own - attended, own * attended], dim=2)
        if self.projection is not None:
            features = self.projection(features).relu()
        states = self.composer(features, lengths)
        absent = padding[:, :, None].to(states.dtype)
        # States lie between -1 and 1, so padding that is lowered by 2 is never the maximum.
        return torch.cat([(states * (1 - absent)).sum(0) / lengths[:, None], (states - 2 * absent).max(0).values], 1)


class Esim(nn.Module):
    """Scores the three labels from the word vectors of a premise and a hypothesis. It holds no vocabulary."""

    def __init__(self, dim: int, settings: EsimSettings) -> None:
        super().__init__()
        self.dropout = nn.Dropout(settings.dropout)
        self.premise = _Reader(dim, settings)
        self.hypothesis = None if settings.shared_weights else _Reader(dim, settings)
        self.hidden = nn.Linear(8 * settings.hidden, settings.hidden)
        self.output = nn.Linear(settings.hidden, len(LABELS))

    def forward(self, premises: Tensor, a_lengths: Tensor, hypotheses: Tensor, b_lengths: Tensor) -> Tensor:
        """Take each side's (tokens, batch, dim) vectors and (batch,) lengths to (batch, 3) logits."""
        first, second = self.premise, self.hypothesis or self.premise
        a = first.encoder(self.dropout(premises), a_lengths)
        b = second.encoder(self.dropout(hypotheses), b_lengths)
        a_padding = torch.arange(len(a), device=a.device)[:, None] >= a_lengths
        b_padding = torch.arange(len(b), device=b.device)[:, None] >= b_lengths
        scores = a.transpose(0, 1) @ b.permute(1, 2, 0)  # (batch, premise tokens, hypothesis tokens)
        pooled = [
            first.compose(a, _attend(scores, b, b_padding), a_lengths, a_padding),
            second.compose(b, _attend(scores.transpose(1, 2), a, a_padding), b_lengths, b_padding),
        ]
        return self.output(self.dropout(self.hidden(torch.cat(pooled, dim=1)).tanh()))


def _attend(scores: Tensor, other: Tensor, padding: Tensor) -> Tensor:
    """Return each token's weighted mean of the other sentence's states, as (tokens, batch, 2 × hidden)."""
    weights = scores.masked_fill(padding.T[:, None, :], -torch.inf).softmax(dim=2)
    return (weights @ other.transpose(0, 1)).transpose(0, 1)
