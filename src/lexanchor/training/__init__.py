"""Skip-gram, context anchoring and checkpoints."""
