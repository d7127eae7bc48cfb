"""Settings of the entailment classifier. They load without PyTorch."""

from dataclasses import dataclass

from lexanchor.core.checks import check_choice, check_integer, check_number


@dataclass(frozen=True, kw_only=True)
class EsimSettings:
    """ESIM and its training. The defaults are those of MultiNLI's own baseline, for its full training set.

    Attributes:
        hidden: Units in each direction of each LSTM, and in the last hidden layer.
        epochs: Passes over the training pairs, at most. The best on the development pairs is kept.
        patience: Stop after this many epochs without a gain on the development pairs.
        batch_size: Pairs in each step.
        dropout: The share dropped from the word vectors and the last hidden layer.
        learning_rate: Adam's rate.
        decay: Let the rate fall linearly to zero over `epochs`.
        max_tokens: Longer sentences are cut, in training and in scoring.
        shared_weights: Read premise and hypothesis with the same LSTMs.
        projection: Reduce the second LSTM's input to `hidden` values with a ReLU layer.
    """

    hidden: int = 300
    epochs: int = 10
    patience: int = 3
    batch_size: int = 32
    dropout: float = 0.5
    learning_rate: float = 0.0004
    decay: bool = False
    max_tokens: int = 50
    shared_weights: bool = False
    projection: bool = False

    def __post_init__(self) -> None:
        check_integer("hidden", self.hidden, 1, 2048)
        for name in ("epochs", "patience", "batch_size", "max_tokens"):
            check_integer(name, getattr(self, name), 1, 1_000_000)
        check_number("dropout", self.dropout, 0, 0.99)
        check_number("learning_rate", self.learning_rate, 1e-8, 1)
        for name in ("decay", "shared_weights", "projection"):
            check_choice(name, getattr(self, name), (False, True))
