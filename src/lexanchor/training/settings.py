"""Settings of skip-gram and of context anchoring. The defaults are the anchoring paper's."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from lexanchor.core.checks import MAX_DIMENSION, check_choice, check_integer, check_number

NegativeSharing: TypeAlias = Literal["window", "none"]
EmbedFormat: TypeAlias = Literal["folder", "text", "binary"]
CHECKPOINT_SECONDS = 120.0


@dataclass(frozen=True, kw_only=True)
class SkipGramSettings:
    """Skip-gram with negative sampling.

    Attributes:
        dim: The length of each vector.
        window: The largest distance between a word and its context.
        negatives: Noise words for each pair.
        negative_sharing: "window" draws them once for sixteen windows; "none" afresh for every pair, as word2vec does.
        sample: The sub-sampling threshold; 0 keeps every token.
        epochs: Passes over the text; may be fractional.
        learning_rate: The starting rate, which falls linearly.
        min_count: Rarer words are left out.
        max_vocab: At most this many words are kept; None keeps all.
    """

    dim: int = 300
    window: int = 5
    negatives: int = 10
    negative_sharing: NegativeSharing = "window"
    sample: float = 1e-5
    epochs: float = 10
    learning_rate: float = 0.025
    min_count: int = 5
    max_vocab: int | None = 200_000

    def __post_init__(self) -> None:
        check_integer("dim", self.dim, 1, MAX_DIMENSION)
        check_integer("window", self.window, 1, 1000)
        check_integer("negatives", self.negatives, 1, 1000)
        check_choice("negative_sharing", self.negative_sharing, get_args(NegativeSharing))
        check_number("sample", self.sample, 0, 1)
        check_number("epochs", self.epochs, 0.001, 1_000_000)
        check_number("learning_rate", self.learning_rate, 1e-6)
        check_integer("min_count", self.min_count, 1)
        check_integer("max_vocab", self.max_vocab, 2)


@dataclass(frozen=True, kw_only=True)
class AnchoringSettings:
    """The source's training against the frozen target.

    Attributes:
        runs: Runs in all. Each starts afresh, but for the dictionary.
        reinductions: How often a run re-induces the dictionary; 0 is the paper's basic method.
        src_epochs: Passes over the source in each run; None gives it as many tokens as the target's training read.
    """

    runs: int = 3
    reinductions: int = 50
    src_epochs: float | None = None

    def __post_init__(self) -> None:
        check_integer("runs", self.runs, 1)
        check_integer("reinductions", self.reinductions, 0)
        check_number("src_epochs", self.src_epochs, 0.001, 1_000_000)

    @property
    def effective_runs(self) -> int:
        """Without re-inductions a restart would only repeat the run."""
        return self.runs if self.reinductions else 1


@dataclass(frozen=True, kw_only=True)
class JointAlignSettings:
    """Settings of Joint_Align: fastText's defaults, with the paper's 300 dimensions.

    Attributes:
        dim: The length of each vector.
        window: The largest distance from a word to its context.
        negatives: Noise words for each pair.
        sample: The sub-sampling threshold; 0 keeps every token.
        epochs: Passes over the joint corpus.
        buckets: Rows for hashed character 3- to 6-grams.
        gamma: A word of both languages goes to the one that has this share of its relative frequency.
    """

    dim: int = 300
    window: int = 5
    negatives: int = 5
    sample: float = 1e-4
    epochs: int = 5
    buckets: int = 2_000_000
    gamma: float = 0.9

    def __post_init__(self) -> None:
        check_integer("dim", self.dim, 1, MAX_DIMENSION)
        for name in ("window", "negatives", "epochs", "buckets"):
            check_integer(name, getattr(self, name), 1, 2**31 - 1)
        check_number("sample", self.sample, 0, 0.999)
        check_number("gamma", self.gamma, 0.51, 1)
